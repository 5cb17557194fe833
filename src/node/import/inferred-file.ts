// The inferred manifests beside a corpus. A hidden twin of each holds the bare guess, by which corrections show.
import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { FILE_COLUMNS, type ManifestRow, manifestCsv } from "../../formats/manifest.js";
import { listed, type OnWarning } from "../../formats/text.js";
import { readBytes, writeAtomically } from "../files.js";
import { readManifestFile, withPaths } from "./manifest-file.js";

function pathOf(corpus: string, number: number): string {
  return relative(".", `${resolve(corpus)}.manifest${number > 1 ? `-${number}` : ""}.csv`);
}

function twinOf(path: string): string {
  return join(dirname(path), `.${basename(path)}`);
}

/** Writes the rows, with earlier corrections in place of the guesses that they mended, and overwrites none. */
export async function writeInferred(
  guessed: readonly ManifestRow[],
  corpus: string,
  onWarning?: OnWarning,
): Promise<string> {
  const corrections = await correctionsByFile(corpus);
  const rows = new Set(
    recordingsIn(guessed).flatMap((own) => {
      const corrected = [...filesOf(own)].flatMap((file) => corrections.get(file) ?? []);
      return corrected.length > 0 ? corrected : own;
    }),
  );
  const text = textOf([...rows], corpus);
  for (let number = 1; ; number++) {
    const path = pathOf(corpus, number);
    if (!existsSync(path)) {
      await writeAtomically(twinOf(path), textOf(guessed, corpus));
      await writeAtomically(path, text);
    }
    if (!Buffer.from(text).equals(await readBytes(path))) continue;
    const leftOut = [...filesOf(guessed).difference(filesOf([...rows]))].map((file) => basename(file));
    if (leftOut.length > 0)
      onWarning?.(
        `${path}: Your corrected rows do not name ${listed(leftOut)}. To import those, add them there.`,
      );
    return path;
  }
}

/** For each file, the rows of its recordings, if those differ from the guess in the newest manifest that has it. */
async function correctionsByFile(corpus: string): Promise<Map<string, ManifestRow[]>> {
  const paths: string[] = [];
  while (existsSync(pathOf(corpus, paths.length + 1))) paths.push(pathOf(corpus, paths.length + 1));
  const corrections = new Map<string, ManifestRow[]>();
  for (const path of paths.sort((a, b) => statSync(a).mtimeMs - statSync(b).mtimeMs)) {
    const guesses = existsSync(twinOf(path)) ? recordingsIn(await rowsIn(twinOf(path))) : [];
    const untouched = new Set(guesses.map((rows) => textOf(rows, corpus)));
    const recordings = recordingsIn(await rowsIn(path));
    for (const file of filesOf(recordings.flat())) corrections.set(file, []);
    for (const rows of recordings.filter((rows) => !untouched.has(textOf(rows, corpus))))
      for (const file of filesOf(rows)) corrections.get(file)?.push(...rows);
  }
  return corrections;
}

async function rowsIn(path: string): Promise<ManifestRow[]> {
  return (await readManifestFile(path)).map(({ row, error }) => {
    if (error) throw error;
    return row;
  });
}

function recordingsIn(rows: readonly ManifestRow[]): ManifestRow[][] {
  return [...Map.groupBy(rows, ({ recording }) => recording).values()];
}

function filesOf(rows: readonly ManifestRow[]): Set<string> {
  return new Set(rows.flatMap((row) => FILE_COLUMNS.flatMap((column) => row[column] ?? [])));
}

function textOf(rows: readonly ManifestRow[], corpus: string): string {
  const besideCorpus = (file: string): string =>
    relative(dirname(resolve(corpus)), file).replaceAll(sep, "/");
  return [...manifestCsv(rows.map((row) => withPaths(row, besideCorpus)))].join("");
}
