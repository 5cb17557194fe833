import { existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import { LEARN2SMILE_FILES } from "../../formats/faces/learn2smile.js";
import type { ManifestEntry, ManifestRow } from "../../formats/manifest.js";
import { badInput, type OnWarning, quoted } from "../../formats/text.js";
import { isMediaName } from "../file-kinds.js";
import { fileError } from "../files.js";
import { inferPairs, inferRows } from "./infer-manifest.js";
import { writeInferred } from "./inferred-file.js";
import { readManifestFile } from "./manifest-file.js";

const MANIFEST = "manifest.csv";

export interface Inputs {
  /** With absolute paths. */
  entries: ManifestEntry[];
  learn2SmileFolders: string[];
}

/** What the user named, as rows of a manifest. Rows that are inferred are written beside the corpus. */
export async function gatherInputs(
  paths: readonly string[],
  corpus: string,
  onWarning?: OnWarning,
): Promise<Inputs> {
  const inputs: Inputs = { entries: [], learn2SmileFolders: [] };
  const manifests: string[] = [];
  const media: string[] = [];
  const inferred: ManifestRow[] = [];
  for (const path of paths) {
    const isFolder = await stat(path).then(
      (info) => info.isDirectory(),
      (error) => Promise.reject(fileError(error, path)),
    );
    if (!isFolder) (isMediaName(path) ? media : manifests).push(path);
    else if (existsSync(join(path, MANIFEST))) manifests.push(join(path, MANIFEST));
    else if (existsSync(join(path, LEARN2SMILE_FILES.landmarks))) inputs.learn2SmileFolders.push(path);
    else inferred.push(...(await inferRows(path, await filesIn(path, corpus), onWarning)));
  }
  inferred.push(...(await inferPairs(media)));
  if (inferred.length > 0) {
    const path = await writeInferred(inferred, corpus, onWarning);
    onWarning?.(
      `${path}: This manifest was inferred from the files' names. If it is wrong, correct it and run: nodling import "${path}" --out "${corpus}" --force`,
    );
    manifests.push(path);
  }
  const manifestOf = new Map<string, string>();
  for (const path of manifests) {
    for (const entry of await readManifestFile(path, onWarning)) {
      const { recording } = entry.row;
      if ((manifestOf.get(recording) ?? path) !== path) {
        throw badInput(
          entry.place,
          `${manifestOf.get(recording)} also has a recording ${quoted(recording)}.`,
          "Rename one.",
        );
      }
      manifestOf.set(recording, path);
      inputs.entries.push(entry);
    }
  }
  return inputs;
}

async function filesIn(folder: string, corpus: string): Promise<string[]> {
  const isVisible = (name: string): boolean =>
    !name.split(sep).some((part) => /^(\.|~\$)/.test(part)) &&
    !resolve(folder, name).startsWith(resolve(corpus) + sep);
  return (await readdir(folder, { recursive: true })).filter(isVisible).sort();
}
