// Which of a recording's files give each person's face and voice.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { messageOf, NodlingError } from "../../core/errors.js";
import { digest } from "../../corpus/hash.js";
import {
  FILE_COLUMNS,
  type FileColumn,
  type ManifestEntry,
  type ManifestRow,
} from "../../formats/manifest.js";
import { badInput, quoted } from "../../formats/text.js";
import { isVideoName } from "../file-kinds.js";
import { fileError } from "../files.js";

/** Names the manifest's row in a failure of the file that the row names. */
export async function inRow<T>(place: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw new NodlingError(error instanceof NodlingError ? error.code : "io", messageOf(error), {
      place,
      cause: error,
    });
  }
}

export function voiceFile({ audio, video }: ManifestRow): string | undefined {
  return audio ?? video;
}

export function isShared(path: string | undefined, rows: readonly ManifestRow[]): boolean {
  return (
    rows.filter((row) => path !== undefined && FILE_COLUMNS.some((column) => row[column] === path)).length > 1
  );
}

/** With a camera each and one recorder or transcript for both, the offset is the camera's alone. */
export function offsetOf(row: ManifestRow, path: string | undefined, rows: readonly ManifestRow[]): number {
  const hasOwnCamera = [row.face, row.video].some((own) => own !== undefined && !isShared(own, rows));
  return hasOwnCamera && isShared(path, rows) ? 0 : (row.offset ?? 0);
}

/** Refuses rows that cannot make a recording, before any long work. */
export function checkRows(entries: readonly ManifestEntry[]): void {
  for (const [index, { row, place, error }] of entries.entries()) {
    if (error) throw error;
    const earlier = entries.slice(0, index).map((entry) => entry.row);
    if (earlier.some(({ person }) => person === row.person)) {
      const problem = `${quoted(row.person)} is in this recording twice.`;
      throw badInput(
        place,
        problem,
        "Put all of a person's files on one row, and give each recording its own name.",
      );
    }
    if (FILE_COLUMNS.every((column) => !row[column])) {
      throw badInput(place, "The row names no file.", `Fill in at least one of: ${FILE_COLUMNS.join(", ")}.`);
    }
    const sharesPicture = (other: ManifestRow): boolean =>
      !other.face && other.video === row.video && (other.side === row.side || !other.side || !row.side);
    if (row.video && !row.face && earlier.some(sharesPicture)) {
      throw badInput(
        place,
        "Two people have the same picture.",
        'Write left and right in the "side" column.',
      );
    }
    for (const column of ["group", "relationship"] as const) {
      if (!row[column] || earlier.every((other) => (other[column] ?? row[column]) === row[column])) continue;
      throw badInput(place, `The recording's rows differ in their ${column}.`, "Give them the same one.");
    }
  }
  if (entries.length > 1) return;
  const [{ row, place }] = entries;
  const problem = `${quoted(row.person)} is the only person in the recording ${quoted(row.recording)}.`;
  throw badInput(place, problem, "Add a row for their partner, with the same recording.");
}

const SAMPLED_BYTES = 2 ** 25;

/**
 * Stands for a file's content wherever it is copied. Videos and arrays are huge and are not edited in place,
 * so their size and first 32 MB stand for them. A corrected cell or a muted name changes neither.
 */
export async function fileFingerprint(path: string): Promise<string> {
  const end = isVideoName(path) || path.endsWith(".npy") ? SAMPLED_BYTES - 1 : undefined;
  try {
    const hash = createHash("sha256").update(`${(await stat(path)).size}/`);
    for await (const chunk of createReadStream(path, { end })) hash.update(chunk);
    return hash.digest("hex");
  } catch (error) {
    throw fileError(error, path);
  }
}

export type FileFingerprints = Partial<Record<FileColumn, string>>;

export async function rowFingerprints({ row, place }: ManifestEntry): Promise<FileFingerprints> {
  const fingerprints: FileFingerprints = {};
  for (const column of FILE_COLUMNS) {
    const path = row[column];
    if (path) fingerprints[column] = await inRow(place, () => fileFingerprint(path));
  }
  return fingerprints;
}

export function keyOf(...parts: unknown[]): string {
  return digest([JSON.stringify(parts)]);
}
