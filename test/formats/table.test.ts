import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { readColumns, Table } from "../../src/formats/table/read.js";
import { csvChunks } from "../../src/formats/table/write.js";
import { openText } from "../../src/formats/text.js";
import { readTableFile } from "../../src/node/read-files.js";
import { scratchFolder } from "../support/cli.js";

const folder = scratchFolder();
const read = async (content) => readColumns(new Table(await openText("t.csv", content)));
const CLEAN = "name,size,kind\nZoë,1.5,a\nBo,,b\nAl,1234.25,c\n";
const EXPECTED = {
  name: ["Zoë", "Bo", "Al"],
  size: Float64Array.of(1.5, NaN, 1234.25),
  kind: ["a", "b", "c"],
};

describe("a table gives the clean result with", () => {
  test.each(
    Object.entries({
      "nothing unusual": CLEAN,
      "Windows line ends and a byte-order mark": `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`,
      "old Mac line ends": CLEAN.replaceAll("\n", "\r"),
      "no last line end": CLEAN.trimEnd(),
      "semicolons and decimal commas": CLEAN.replaceAll(",", ";").replaceAll(".", ","),
      "tabs and decimal commas": CLEAN.replaceAll(",", "\t").replaceAll(".", ","),
      "spaces, as R writes them": '"name" "size" "kind"\n"Zoë" 1.5 "a"\n"Bo" NA "b"\n"Al" 1234.25 "c"\n',
      "quoted decimal commas": CLEAN.replace(/(\d+)\.(\d+)/g, '"$1,$2"'),
      thousands: CLEAN.replace("1234.25", '"1,234.25"'),
      "title rows": `Study 4,,\nExported today\n\n${CLEAN}`,
      "Excel's delimiter hint": `sep=;\n${CLEAN.replaceAll(",", ";")}`,
      "empty rows and comments": CLEAN.replace("Bo", "\n,,\n# checked\nBo"),
      "empty columns at the end": CLEAN.replaceAll("\n", ",,\n"),
      "spaces after commas": CLEAN.replaceAll(",", ", "),
      "#N/A": CLEAN.replace(",,", ",#N/A,"),
      "a title in Windows-1252": [Buffer.from("Größe\n", "latin1"), Buffer.from(CLEAN)],
      "a title that names another encoding": `<meta charset=windows-1251>\n${CLEAN}`,
      "accents as a Mac stores them": CLEAN.normalize("NFD"),
      "full-width digits": CLEAN.replace("1.5", "１．５"),
      "UTF-16": [Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
    }),
  )("%s", async (_, content) => {
    expect(await read(content)).toEqual(EXPECTED);
  });
});

test.each([
  ["a,b\n1,2\n\n0,5,2,5\n1,2", /t\.csv, row 4: The row has 4 cells.*decimal/],
  ['a,b\n1,2\n3,"open\n4,5\n', /row 3: A quote is not closed/],
  ["a,a\n1,2\n", /row 1: Two columns are named "a"/],
  [`a,b,c\n${"1,25,3\n".repeat(30)}1,2`, /row 32: The file is cut off/],
  ["", /empty/],
  [[Buffer.from("a,b\nZoë,1\n", "latin1")], /row 2: "Zo\?" is not UTF-8.*Windows-1252.*CSV UTF-8/],
  [[Buffer.from("a,b\n1,café", "latin1")], /row 2: "caf\?" is not UTF-8/],
  ["PK\x03\x04\x14\0", /not a text file.*workbook/],
  ['a,b\n"1,234",2\n980,3\n', /row 2: "1,234".*thousands/],
  ['a,b\n2.345,"0,123"\n1.5,"0,5"\n', /row 2: "2.345".*thousands/],
])("a table that cannot be read says why: %#", async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

test("a row of totals is refused, but a level of that name is not", async () => {
  await expect(read(`${CLEAN}Total,1235.75,\n`)).rejects.toThrow(/row 5: The last row sums up/);
  expect((await read("score,n\ntotal,1\npart,2\ntotal,3\n")).n).toHaveLength(3);
});

test("a table stops at its limit of rows", async () => {
  const table = new Table(await openText("t.csv", CLEAN));
  await expect(table.eachRow(() => {}, 2)).rejects.toMatchObject({ code: "limit", place: "t.csv" });
});

test("names that differ by case alone stay apart", async () => {
  const table = new Table(await openText("t.csv", "X_0,x_0,Head Pitch\n1,2,3\n"));
  expect([table.column("x_0"), table.column("X_0"), table.column("headPitch")]).toEqual([1, 0, 2]);
});

test("a number that may hold thousands is not guessed", async () => {
  const table = new Table(await openText("t.csv", "a\tb\n1,234\t2\n"));
  await expect(table.eachRow((row) => row.number(0))).rejects.toThrow(/row 2: "1,234".*thousands/);
});

test("written text cannot run as a formula, and reads back", async () => {
  const words = ["=1+1", "@x", 'say "hi", twice', "two\nlines"];
  const text = [
    ...csvChunks(
      ["word", "n"],
      words.map((word) => [word, -1]),
    ),
  ].join("");
  expect(text).toContain(`"'=1+1",-1\n`);
  expect((await read(text)).word).toEqual(words);
});

test("files may be gzipped, and a cut-off or missing one is named", async () => {
  const path = join(folder, "t.csv.gz");
  writeFileSync(path, gzipSync(CLEAN.replace("size", "SIZE")));
  expect(await readTableFile(path, ["size"])).toEqual(EXPECTED);
  writeFileSync(path, gzipSync(CLEAN).subarray(0, 30));
  await expect(readTableFile(path)).rejects.toThrow(/t\.csv\.gz: The gzip file is cut off/);
  await expect(readTableFile(join(folder, "none.csv"))).rejects.toThrow(/none\.csv: There is no such file/);
});
