import { resolve } from "node:path";
import type { OnProgress } from "../core/progress.js";
import { dataHash } from "../corpus/hash.js";
import { type Recording, recordingKey, totalSeconds } from "../corpus/recording.js";
import { groupRecordings, splitRecordings } from "../corpus/splits.js";
import type { TrainOptions } from "../models/train-options.js";
import { metBy } from "../models/train-provenance.js";
import { trainModel } from "../models/trainers.js";
import type { TrainingContext } from "../nn/training/context.js";
import { checkpointFolder } from "./checkpoint-folder.js";
import { openCorpus } from "./corpus-folder.js";
import { readStoredModel } from "./load-model.js";
import { checkModelTarget, writeModelFolder } from "./model-folder.js";
import { type Device, loadRuntime, loadWebGpuRuntime } from "./onnx-runtime.js";

/** With fewer groups, a held-out one would cost too much of the data. */
const FEWEST_GROUPS_TO_HOLD_OUT = 3;

export interface TrainRequest extends Omit<TrainOptions, keyof TrainingContext | "from"> {
  kind: string;
  out: string;
  seed: number;
  /** The share of the groups that is kept for `evaluate`. */
  holdout: number;
  epochs?: number;
  /** Default `cpu`. */
  device?: Device;
  from?: string;
  force?: boolean;
  onProgress?: OnProgress;
}

export interface TrainSummary {
  model: string;
  kind: string;
  simulated: boolean;
  trainedSeconds: number;
  heldOut: string[];
  stages: { stage: string; epochs: number; validationLoss: number | null }[];
}

/** From corpus folders to a model folder. A run that was stopped goes on from its checkpoints. */
export async function trainToFolder(corpora: string[], request: TrainRequest): Promise<TrainSummary> {
  const { kind, out, seed, holdout, epochs, device, force, onWarning, onProgress, ...settings } = request;
  await checkModelTarget(out, force);
  const from = request.from === undefined ? undefined : await readStoredModel(request.from);
  const { train, test } = heldOut(await openCorpora(corpora), request);
  const runtime = device === "webgpu" ? await loadWebGpuRuntime() : await loadRuntime();
  if (runtime.name === "jax-js")
    onWarning?.("Training is several times faster after: npm install --ignore-scripts onnxruntime-node");

  const checkpoints = checkpointFolder(
    `${resolve(out)}.checkpoints`,
    JSON.stringify([dataHash(train), kind, settings, from?.dataHash]),
  );
  const options = { ...settings, from, runtime, seed, maxEpochs: epochs, checkpoints, onWarning, onProgress };
  const model = await trainModel(kind, train, { ...options, testPart: holdout > 0 });
  const isUsed = metBy(model);
  await writeModelFolder(out, model, { force });
  await checkpoints.remove();
  return {
    model: out,
    kind: model.kind,
    simulated: model.simulated,
    trainedSeconds: totalSeconds(train.filter(isUsed)),
    heldOut: [...test, ...train].filter((recording) => !isUsed(recording)).map(({ id }) => id),
    stages: model.curves.map(({ stage, training, validation }) => ({
      stage,
      epochs: training.length,
      validationLoss: validation.length > 0 ? Math.min(...validation) : null,
    })),
  };
}

async function openCorpora(paths: string[]): Promise<Recording[]> {
  const recordings = (await Promise.all(paths.map((path) => openCorpus(path)))).flat();
  return [
    ...new Map(
      recordings.map((recording) => [`${recordingKey(recording)} ${recording.hash}`, recording]),
    ).values(),
  ];
}

function heldOut(
  recordings: Recording[],
  { holdout, seed, onWarning }: TrainRequest,
): { train: Recording[]; test: Recording[] } {
  if (holdout > 0 && groupRecordings(recordings).length >= FEWEST_GROUPS_TO_HOLD_OUT) {
    return splitRecordings(recordings, { seed, validation: 0, test: holdout });
  }
  if (holdout > 0)
    onWarning?.(
      "There are too few groups of people to hold any out, so none is left to evaluate the model on.",
    );
  return { train: recordings, test: [] };
}
