import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { NodlingError } from "../core/errors.js";
import { loadersFor } from "../live/create.js";
import { BASELINE_KINDS } from "../models/baselines/kinds.js";
import type { StoredModel } from "../nn/stored-model.js";
import { packageFile } from "./files.js";
import { readModelFolder } from "./model-folder.js";
import { loadVoiceModel } from "./voice-model.js";

/** `folder` may be `"default"`, for the shipped model. */
export async function readStoredModel(folder: string | URL): Promise<StoredModel> {
  if (BASELINE_KINDS.includes(String(folder)) && !existsSync(folder)) {
    throw new NodlingError("usage", `The baseline ${folder} has no folder yet.`, {
      remedy: `Make one with: nodling train CORPUS --kind ${folder} --out FOLDER`,
    });
  }
  const place = folder === "default" ? packageFile("weights/default") : folder;
  return readModelFolder(place instanceof URL ? fileURLToPath(place) : place);
}

export const { loadModel, openStoredModel, createListener } = loadersFor({
  readDefaultModel: () => readStoredModel("default"),
  readModel: readStoredModel,
  loadVoiceModel,
});
