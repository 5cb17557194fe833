// The inferred manifests beside a corpus. A hidden twin of each holds the bare guess, by which corrections show.
import { existsSync, readdirSync, statSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { FILE_COLUMNS, type ManifestEntry, type ManifestRow, manifestCsv } from "../../formats/manifest.js";
import { listed, type OnWarning } from "../../formats/text.js";
import { fileError, readBytes, writeAtomically } from "../files.js";
import { readManifestFile, withPaths } from "./manifest-file.js";

function pathOf(corpus: string, number: number): string {
  return relative(".", `${resolve(corpus)}.manifest${number > 1 ? `-${number}` : ""}.csv`);
}

function numberOf(path: string): number {
  return Number(/-(\d+)\.csv$/.exec(path)?.[1] ?? 1);
}

/** Oldest first. */
function manifestsBeside(corpus: string): string[] {
  const folder = dirname(resolve(corpus));
  const numbers = (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name === basename(pathOf(corpus, numberOf(name))))
    .map(numberOf);
  return numbers.sort((a, b) => a - b).map((number) => pathOf(corpus, number));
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
      const found = [...filesOf(own)].flatMap((file) => corrections.get(file) ?? []);
      const entries = found.flatMap((correction) => correction.entries);
      for (const { error } of entries) if (error) throw error;
      return found.length > 0 ? rowsOf(entries) : own;
    }),
  );
  const text = textOf([...rows], corpus);
  const newest = manifestsBeside(corpus).at(-1);
  const isCurrent = newest !== undefined && Buffer.from(text).equals(await readBytes(newest));
  const path = isCurrent
    ? newest
    : await claimPath(corpus, newest ? numberOf(newest) + 1 : 1, textOf(guessed, corpus));
  if (!isCurrent) await writeAtomically(path, text);
  const leftOut = [...filesOf(guessed).difference(filesOf([...rows]))].map((file) => basename(file));
  if (leftOut.length > 0)
    onWarning?.(
      `${path}: Your corrected rows do not name ${listed(leftOut)}. To import those, add them there.`,
    );
  return path;
}

/** Whoever writes a twin has its number, since imports of other folders may run at the same time. */
async function claimPath(corpus: string, number: number, guess: string): Promise<string> {
  const path = pathOf(corpus, number);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(twinOf(path), guess, { flag: "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST" || !existsSync(twinOf(path)))
      throw fileError(error, path);
  }
  return Buffer.from(guess).equals(await readBytes(twinOf(path)))
    ? path
    : claimPath(corpus, number + 1, guess);
}

/** What became of a file's recordings. No entries: the user took the file out. */
interface Correction {
  entries: ManifestEntry[];
  editedMs: number;
}

/** A later manifest carries an earlier one's corrections, so it overrules that one. */
async function correctionsByFile(corpus: string): Promise<Map<string, Correction>> {
  const corrections = new Map<string, Correction>();
  for (const path of manifestsBeside(corpus)) {
    const editedMs = statSync(path).mtimeMs;
    const guesses = existsSync(twinOf(path)) ? rowsOf(await readManifestFile(twinOf(path))) : [];
    const untouched = new Set(recordingsIn(guesses).map((rows) => textOf(rows, corpus)));
    const own = new Map([...filesOf(guesses)].map((file): [string, ManifestEntry[]] => [file, []]));
    for (const entries of Map.groupBy(await readManifestFile(path), ({ row }) => row.recording).values()) {
      const isUntouched = untouched.has(textOf(rowsOf(entries), corpus));
      for (const file of filesOf(rowsOf(entries))) {
        if (!isUntouched) own.getOrInsert(file, []).push(...entries);
        else if (own.get(file)?.length === 0) own.delete(file);
        // Unless the earlier one was corrected since.
        if (isUntouched && (corrections.get(file)?.editedMs ?? 0) <= editedMs) corrections.delete(file);
      }
    }
    for (const [file, entries] of own) corrections.set(file, { entries, editedMs });
  }
  return corrections;
}

function rowsOf(entries: readonly ManifestEntry[]): ManifestRow[] {
  return entries.map(({ row }) => row);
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
