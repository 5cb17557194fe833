import { dirname, resolve } from "node:path";
import { FILE_COLUMNS, type ManifestEntry, type ManifestRow, readManifest } from "../../formats/manifest.js";
import type { OnWarning } from "../../formats/text.js";
import { withText } from "../read-files.js";

export function withPaths(row: ManifestRow, change: (path: string) => string): ManifestRow {
  return {
    ...row,
    ...Object.fromEntries(FILE_COLUMNS.map((column) => [column, row[column] && change(row[column])])),
  };
}

/** With absolute paths. */
export async function readManifestFile(path: string, onWarning?: OnWarning): Promise<ManifestEntry[]> {
  const entries = await withText(path, (file) => readManifest(file, onWarning));
  return entries.map((entry) => ({
    ...entry,
    row: withPaths(entry.row, (file) => resolve(dirname(path), file)),
  }));
}
