import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { openCorpus } from "../../src/node/corpus-folder.js";
import { exportCorpus } from "../../src/node/export-corpus.js";
import { importCorpus } from "../../src/node/import/import-corpus.js";
import { fileFingerprint } from "../../src/node/import/sources.js";
import { resultOf, runJob } from "../../src/node/jobs.js";
import { readTableFile } from "../../src/node/read-files.js";
import { landmarksOf } from "../../src/perception/face/landmark-map.js";
import { npy, OPENFACE, PY_FEAT, TRANSCRIPTS } from "../formats/examples.js";
import { nodling, scratchFolder } from "../support/cli.js";

const scratch = scratchFolder();
let count = 0;

function folderOf(files) {
  const folder = join(scratch, `case ${count++}`);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** As a queue would, it passes everything through JSON. */
const copy = (value) => JSON.parse(JSON.stringify(value));
const runner = {
  size: 2,
  run: async (name, input) => resultOf(copy(await runJob(name, copy(input), () => {}))),
};
const importFrom = (folder, name = "m.csv", options = {}) =>
  importCorpus([join(folder, name)], join(folder, "corpus"), runner, options);

/** Ten seconds, with a smile from 2 to 4 s and a face that is lost at 6 s. */
function face(fps, pitch = 0.25) {
  const rows = Array.from({ length: 10 * fps }, (_, row) => row / fps).map((time) =>
    time === 6 ? "6,," : `${time.toFixed(4)},${time >= 2 && time < 4 ? 0.8 : time / 100},${pitch}`,
  );
  return `time,mouthSmileLeft,headPitch\n${rows.join("\n")}\n`;
}
const FACES = { "a.csv": face(30), "b.csv": face(25) };
const smilesOf = (track) => track.events.filter(({ label }) => label === "smile");

test("mixed frame rates and an offset come to one clock", async () => {
  const manifest =
    "\ufeffStudy 2;;;\r\n\r\nRecording;Person;Face;Offset;Sex\r\nr;Zoë;a.csv;;Female\r\n;;;;\r\nr;Bob;.\\b.csv;1,5;NA\r\n";
  const folder = folderOf({ ...FACES, "m.csv": manifest });
  expect(await importFrom(folder)).toMatchObject([{ status: "imported" }]);
  const [recording] = await openCorpus(join(folder, "corpus"));
  expect(recording).toMatchObject({ rateHz: 30, people: [{ id: "Zoë", sex: "female" }, { id: "Bob" }] });
  const [zoe, bob] = await recording.read();
  expect(smilesOf(bob)[0].start - smilesOf(zoe)[0].start).toBeCloseTo(1.5, 1);
  const smile = bob.signals.channels.mouthSmileLeft;
  expect([smile[44], smile[45], smile[225]]).toEqual([NaN, 0, NaN]);
  expect(smile[46]).toBeCloseTo(1 / 3000, 6);
  expect(zoe.signals.channels.headPitch[9]).toBe(0);
});

test("a transcript of both is divided by speaker, and keeps the recording's clock", async () => {
  const manifest =
    "recording,person,face,words,speaker,offset\nr,p1,a.csv,t.vtt,Zoë,2\nr,Bob,b.csv,t.vtt,,\n";
  const folder = folderOf({ ...FACES, "t.vtt": TRANSCRIPTS["Zoom VTT"], "m.csv": manifest });
  await importFrom(folder);
  const [recording] = await openCorpus(join(folder, "corpus"));
  const [zoe, bob] = await recording.read();
  expect([zoe.words[0], bob.words[0]]).toEqual([
    { start: 1, end: 2, word: "yes" },
    { start: 3, end: 4, word: "no" },
  ]);
  expect([zoe, bob].map(({ signals }) => signals.channels.speaking[45])).toEqual([1, 0]);
  expect(recording.people.map((person) => person.wordsInterpolated)).toEqual([true, false]);
  expect(recording.notes).toEqual([expect.stringMatching(/^t\.vtt: .*interpolated/)]);
});

test.each([
  ["r,a,a.csv\nr,b,gone.csv", /m\.csv, row 3: .*gone\.csv: There is no such file.*Check the path/],
  ["r,a,a.csv", /row 2: "a" is the only person.*Add a row/],
  ["r,a,a.csv\nr,a,b.csv", /row 3: "a" is in this recording twice/],
  ["r,a,a.csv\nr,b,", /row 3: The row names no file/],
  ["r,a,a.csv\nr,b,stuck.csv", /row 3: .*stuck\.csv, row 3: The timestamps are unusable.*"fps"/],
  ["r,a,a.csv\nr,b,b.csv,middle", /row 3: "middle" is not a side/],
  ["r,a,a.csv,left\nr,b,a.csv,right", /is for two people, but holds one face/],
  ["r,a,a.csv\nr,b,a.csv", /is for two people, but holds one face/],
  ["r,a,a.csv,,t.vtt\nr,b,b.csv,,t.vtt", /row 2: .*which speaker is "a".*"Zoë", "Bob"/],
  ["r,a,a.csv,,t.vtt,Zoë\nr,b,b.csv,,t.vtt,Rob", /row 3: .*no speaker "Rob"/],
  ["r,a,a.csv,,t.vtt,Bob\nr,b,b.csv,,t.vtt,Bob", /same speaker/],
])("a bad recording is reported and the rest goes on: %j", async (rows, message) => {
  const manifest = `recording,person,face,side,words,speaker\n${rows}\ngood,c,a.csv\ngood,d,b.csv\n`;
  const stuck = OPENFACE.replace(/0\.\d{3},/g, "0,");
  const folder = folderOf({
    ...FACES,
    "stuck.csv": stuck,
    "t.vtt": TRANSCRIPTS["Zoom VTT"],
    "m.csv": manifest,
  });
  expect(await importFrom(folder)).toMatchObject([
    { error: expect.stringMatching(message) },
    { status: "imported" },
  ]);
});

test("the command adds to a corpus, skips what it has, and replaces nothing unasked", async () => {
  const pair = (recording) => `${recording},a,a.csv\n${recording},b,b.csv\n`;
  const cwd = folderOf({
    ...FACES,
    "1.csv": `recording,person,face\n${pair("../r")}`,
    "2.csv": `recording,person,face\n${pair("../r")}${pair("s")}`,
  });
  const run = (...args) => nodling(["import", "--out", "corpus", "--workers", "1", ...args], { cwd });
  expect(await run("1.csv")).toMatchObject({ code: 0, stdout: "corpus: 1 imported (0.2 minutes).\n" });
  expect(JSON.parse((await run("2.csv", "--json")).stdout).recordings).toMatchObject([
    { status: "unchanged" },
    { status: "imported" },
  ]);
  writeFileSync(join(cwd, "a.csv"), face(30, 0.35));
  expect(await run("1.csv")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/1\.csv, row 2: .*--force/),
  });
  expect(await importFrom(cwd, "1.csv", { force: true })).toMatchObject([{ status: "imported" }]);
  expect(readdirSync(join(cwd, "corpus"))).toEqual(["corpus.json", "recordings"]);
  expect(await openCorpus(join(cwd, "corpus"))).toHaveLength(2);
});

test("a frame rate for exports without times leaves the other recordings as they are", async () => {
  const manifest = "recording,person,face\nr,a,a.csv\nr,b,b.csv\ns,a,a.csv\ns,b,p.csv\n";
  const folder = folderOf({ ...FACES, "p.csv": PY_FEAT, "m.csv": manifest });
  const statuses = [];
  for (const fps of [undefined, 25, 25, 30])
    statuses.push((await importFrom(folder, "m.csv", { fps })).map(({ status }) => status).join());
  expect(statuses).toEqual([
    "imported,failed",
    "unchanged,imported",
    "unchanged,unchanged",
    "unchanged,failed",
  ]);
});

test("a name in another letter case is the same person", async () => {
  const manifest = "recording,person,face,sex\nr,Ann,a.csv,F\nr,b,b.csv,\ns,ann,a.csv,female\ns,c,b.csv,\n";
  const folder = folderOf({ ...FACES, "m.csv": manifest });
  await importFrom(folder);
  const ann = { people: [{ id: "Ann", sex: "female" }, {}] };
  expect(await openCorpus(join(folder, "corpus"))).toMatchObject([ann, ann]);
});

test("an edit late in a long file counts as a change", async () => {
  const path = join(folderOf({ "a.wav": "" }), "a.wav");
  const bytes = Buffer.alloc(2 ** 25 + 1);
  writeFileSync(path, bytes);
  const before = await fileFingerprint(path);
  writeFileSync(path, bytes.fill(1, 2 ** 25));
  expect(await fileFingerprint(path)).not.toBe(before);
});

test("an import in which everything fails leaves no corpus", async () => {
  const folder = folderOf({ ...FACES, "m.csv": "recording,person,face\nr,a,a.csv\n" });
  await importFrom(folder);
  expect(existsSync(join(folder, "corpus"))).toBe(false);
});

test("a folder's names give a manifest, and corrections to it are kept", async () => {
  const folder = folderOf({
    "in/talk 1_Zoë_face.csv": face(30),
    "in/talk 1_Bob.csv": face(30),
    "in/talk 1.vtt": TRANSCRIPTS["Zoom VTT"],
    "in/2/A.csv": face(30),
    "in/2/B.csv": face(30),
    "in/2/B_of_details.txt": "Input:B.mp4",
    "in/2/B.avi": "",
    "in/.DS_Store": "",
  });
  expect(await importFrom(folder, "in")).toMatchObject([{ status: "imported" }, { status: "imported" }]);
  const path = join(folder, "corpus.manifest.csv");
  expect(await readTableFile(path)).toMatchObject({
    person: ["2-A", "2-B", "Bob", "Zoë"],
    face: ["in/2/A.csv", "in/2/B.csv", "in/talk 1_Bob.csv", "in/talk 1_Zoë_face.csv"],
    words: ["", "", "in/talk 1.vtt", "in/talk 1.vtt"],
  });
  const corrected = readFileSync(path, "utf8").replace("2-A", "Cy");
  writeFileSync(path, corrected);
  await importFrom(folder, "corpus.manifest.csv", { force: true });
  for (const name of ["3_A.csv", "3_B.csv"]) writeFileSync(join(folder, "in", name), face(25));
  const statuses = (await importFrom(folder, "in", { force: true })).map(({ status }) => status);
  expect(statuses).toEqual(["unchanged", "imported", "unchanged"]);
  expect(readFileSync(path, "utf8")).toBe(corrected);
  expect((await readTableFile(join(folder, "corpus.manifest-2.csv"))).person).toContain("Cy");
});

test("a file that is added later joins its recording, unless that was corrected", async () => {
  const pairs = ["1_Zoë", "1_Bob", "2_A", "2_B"].map((name) => [`in/${name}.csv`, face(30)]);
  const folder = folderOf(Object.fromEntries(pairs));
  await importFrom(folder, "in");
  const path = join(folder, "corpus.manifest.csv");
  writeFileSync(path, readFileSync(path, "utf8").replace("2-A", "Cy"));
  await importFrom(folder, "corpus.manifest.csv", { force: true });
  for (const name of ["1.vtt", "2.vtt"]) writeFileSync(join(folder, "in", name), TRANSCRIPTS["Zoom VTT"]);
  const warnings = [];
  const results = await importFrom(folder, "in", { force: true, onWarning: (text) => warnings.push(text) });
  expect(results.map(({ status }) => status)).toEqual(["imported", "unchanged"]);
  expect(warnings[0]).toMatch(/corrected rows do not name .*\. To import/);
});

test.each([
  ["101A 101B", ["101-A", "101-B"], undefined],
  ["d_1A d_1B d_2A d_2B", ["d_1-A", "d_1-B", "d_2-A", "d_2-B"], undefined],
  ["1_ann 1_bob 2_ann 2_bob", ["1-ann", "1-bob", "2-ann", "2-bob"], /"ann", "bob" are taken as roles/],
  ["1_ann 1_bob 2_ann 2_cy", ["ann", "bob", "ann", "cy"], /"ann" is taken as one person/],
])("the files %s are paired, and any guess is told", async (names, people, guess) => {
  const folder = folderOf(Object.fromEntries(names.split(" ").map((name) => [`in/${name}.csv`, face(30)])));
  const warnings = [];
  await importFrom(folder, "in", { onWarning: (text) => warnings.push(text) });
  expect((await readTableFile(join(folder, "corpus.manifest.csv"))).person).toEqual(people);
  expect(warnings.slice(0, -1)).toEqual(guess ? [expect.stringMatching(guess)] : []);
});

test("folders that are imported at once each get their own manifest", async () => {
  const folder = folderOf(
    Object.fromEntries(["x/1_A", "x/1_B", "y/2_A", "y/2_B"].map((name) => [`${name}.csv`, face(30)])),
  );
  const results = await Promise.all(["x", "y"].map((name) => importFrom(folder, name)));
  expect(results).toMatchObject([[{ recording: "1" }], [{ recording: "2" }]]);
  expect(readdirSync(folder).filter((name) => name.startsWith("corpus.manifest"))).toHaveLength(2);
});

test("a wrong guess that nobody corrected gives way to a better one", async () => {
  const folder = folderOf({ "in/1_A.csv": face(30) });
  expect(await importFrom(folder, "in")).toMatchObject([{ status: "failed" }]);
  writeFileSync(join(folder, "in", "1_B.csv"), face(25));
  expect(await importFrom(folder, "in")).toMatchObject([{ recording: "1", status: "imported" }]);
});

test("corrections and deletions outlast later manifests", async () => {
  const folder = folderOf({});
  const add = (id) => {
    mkdirSync(join(folder, "in"), { recursive: true });
    for (const who of "AB") writeFileSync(join(folder, "in", `${id}_${who}.csv`), face(30));
  };
  const at = (suffix) => join(folder, `corpus.manifest${suffix}.csv`);
  const edit = (suffix, from, to) =>
    writeFileSync(at(suffix), readFileSync(at(suffix), "utf8").replace(from, to));
  const imported = async () => {
    const names = (await importFrom(folder, "in", { force: true })).map(({ recording }) => recording);
    const recordings = (await openCorpus(join(folder, "corpus"))).filter(({ id }) => names.includes(id));
    return recordings.map(({ people }) => people[0].id).join();
  };
  for (const id of "123") add(id);
  await imported();
  edit("", "1-A", "Ann");
  edit("", /^3,.*\r?\n/gm, "");
  add("4");
  expect(await imported()).toBe("Ann,2-A,4-A");
  edit("-2", "Ann", "Anna");
  // Later, in the earlier manifest: one correction, and a slip in a row that is superseded.
  edit("", "2-A", "Cy");
  edit("", "Ann,,", "Ann,,middle");
  utimesSync(at(""), Date.now() / 1000 + 9, Date.now() / 1000 + 9);
  expect(await imported()).toBe("Anna,Cy,4-A");
  rmSync(at(""));
  expect(await imported()).toBe("Anna,Cy,4-A");
});

test.each(["pre post", "pretest posttest", "ses-1 ses-2", "day_1 day_2"])(
  "%s is not taken for a conversation",
  async (times) => {
    const folder = folderOf(
      Object.fromEntries(times.split(" ").map((time) => [`in/P01_${time}.csv`, face(30)])),
    );
    const failed = { error: expect.stringContaining("write a manifest") };
    expect(await importFrom(folder, "in")).toMatchObject([failed, failed]);
  },
);

test("a trip through ELAN changes only what was corrected, and a lost face stays unknown", async () => {
  const lost = face(30)
    .replace(/^([678]\.\d+),.*/gm, "$1,,")
    .replace(/^(9\.[4-9]\d+),[^,]*/gm, "$1,0.9");
  const manifest = (events) => `recording,person,face,events\nr,a,a.csv,${events}\nr,b,b.csv,${events}\n`;
  const folder = folderOf({
    ...FACES,
    "a.csv": lost,
    "m.csv": manifest(""),
    "again.csv": manifest("out/r.eaf"),
  });
  const corpus = () => openCorpus(join(folder, "corpus"));
  await importFrom(folder);
  const before = await (await corpus())[0].read();
  const [path] = await exportCorpus(await corpus(), join(folder, "out"), { format: "elan" });
  await importFrom(folder, "again.csv", { force: true });
  expect(await (await corpus())[0].read()).toEqual(before);
  const [people] = await exportCorpus(await corpus(), join(folder, "out"));
  expect((await readTableFile(people)).smileSeconds[0]).toBeCloseTo(7, 0);

  writeFileSync(path, readFileSync(path, "utf8").replace(">smile 0.80<", ">smile 0.5<"));
  await importFrom(folder, "again.csv", { force: true });
  const [{ annotated, events }] = await (await corpus())[0].read();
  expect(annotated).toEqual(before[0].annotated);
  expect(events).toMatchObject([
    { intensity: 0.5, leadSeconds: before[0].events[0].leadSeconds },
    { detected: true },
  ]);
  expect(events[0].detected).toBeUndefined();
});

test("events go out to ELAN, and come back corrected and unshifted", async () => {
  const manifest = (events) =>
    `recording,person,face,offset,events\nr,=Zoë & co,a.csv,1,${events}\nr,Bob,b.csv,,\n`;
  const folder = folderOf({ ...FACES, "m.csv": manifest(""), "again.csv": manifest("out/r.eaf") });
  const corpus = () => openCorpus(join(folder, "corpus"));
  await importFrom(folder);
  const [detected] = smilesOf((await (await corpus())[0].read())[0]);
  const [path] = await exportCorpus(await corpus(), join(folder, "out"), { format: "elan" });
  writeFileSync(path, readFileSync(path, "utf8").replace(">smile 0.80<", ">laugh<"));
  await expect(exportCorpus(await corpus(), join(folder, "out"), { format: "elan" })).rejects.toThrow(
    /--force/,
  );

  await importFrom(folder, "again.csv", { force: true });
  const tables = await exportCorpus(await corpus(), join(folder, "out"), { channels: ["mouthSmileLeft"] });
  const [people, events, , signals] = await Promise.all(tables.map((table) => readTableFile(table)));
  expect(events).toMatchObject({
    person: ["=Zoë & co", "Bob"],
    label: ["laugh", "smile"],
    detected: ["FALSE", "TRUE"],
  });
  expect(events.start[0]).toBeCloseTo(detected.start, 2);
  expect(people.person).toEqual(events.person);
  expect(Object.keys(signals)).toEqual(["recording", "person", "time", "mouthSmileLeft"]);
  expect(signals.time).toHaveLength(2 * 330);
  expect(readFileSync(tables[0], "utf8")).toContain(`"'=Zoë & co"`);
});

test("Learn2Smile's arrays give a recording for each sequence, with its smiles", async () => {
  const points = (smile) => {
    const flat = landmarksOf({ blendshapes: { mouthSmileLeft: smile, mouthSmileRight: smile } });
    return Array.from(flat, (_, at) => flat[(at % 2) * 68 + (at >> 1)]);
  };
  const frames = Array.from({ length: 100 }, (_, frame) => [
    frame === 50 ? Array(136).fill(0) : points(0),
    points(frame >= 60 && frame < 75 ? 0.9 : 0),
  ]);
  const folder = folderOf({
    "in/facial_landmark_keypoint_array.npy": npy([100, 2, 68, 2], frames.flat(2)),
    "in/sequence_range_array.npy": npy([2, 2], [40, 100, 0, 45]),
  });
  await importFrom(folder, "in");
  const recordings = await openCorpus(join(folder, "corpus"));
  expect(recordings.map(({ seconds }) => seconds)).toEqual([2, 1.5]);
  const [left, right] = await recordings[0].read();
  expect(left.signals.channels.y_8.slice(9, 11)).toEqual(Float32Array.of(landmarksOf({})[76], NaN));
  expect([smilesOf(left).length, smilesOf(right).length]).toEqual([0, 1]);
});
