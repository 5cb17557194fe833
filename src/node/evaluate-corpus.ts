import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { NodlingError } from "../core/errors.js";
import type { OnProgress } from "../core/progress.js";
import { dataHash } from "../corpus/hash.js";
import { KIND as BACKCHANNEL_SMILE } from "../models/backchannel-smile/config.js";
import { BASELINES } from "../models/baselines/index.js";
import { BASELINE_KINDS } from "../models/baselines/kinds.js";
import { variantOf } from "../models/learn2smile/variants.js";
import type { TrainOptions } from "../models/train-options.js";
import { jaxRuntime } from "../nn/runtime.js";
import { evaluate, type RoundScores, type ScoreRounds, scoreRound } from "../research/evaluation/evaluate.js";
import { type EvaluationOptions, type GivenModel, planRounds } from "../research/evaluation/plan.js";
import type { Yardstick } from "../research/evaluation/score-faces.js";
import { type Summary, summarise } from "../research/evaluation/summary.js";
import { openCorpus } from "./corpus-folder.js";
import { openFramesFolder } from "./frames-folder.js";
import type { JobRunner } from "./jobs.js";
import { openStoredModel, readStoredModel } from "./load-model.js";
import { loadRuntime } from "./onnx-runtime.js";
import { loadVoiceModel } from "./voice-model.js";

/** The options of `nodling evaluate`. */
export interface EvaluateRequest
  extends Pick<EvaluationOptions, "folds" | "allowSeen" | "only" | "preset">,
    Pick<TrainOptions, "seed" | "channels" | "strideSeconds" | "onProgress" | "onWarning"> {
  model?: string[];
  frames?: string[];
  kind?: string[];
  variant?: string[];
  epochs?: number;
}

async function openGiven(source: string, folder: string): Promise<GivenModel> {
  if (Object.hasOwn(BASELINES, source)) return { source, model: BASELINES[source]() };
  if (BASELINE_KINDS.includes(source) && !existsSync(resolve(folder, source))) {
    throw new NodlingError(
      "usage",
      `The baseline ${source} is made from the corpus, and has no model to name.`,
      {
        remedy: `Leave out --model ${source}: it is scored on every corpus with faces.`,
      },
    );
  }
  const stored = await readStoredModel(source === "default" ? source : resolve(folder, source));
  return { source, stored, model: await openStoredModel(stored) };
}

/** With folds, a stored model stands for its kind, which is trained anew. */
function systemsAskedFor(
  request: EvaluateRequest,
  given: GivenModel[],
): Pick<EvaluationOptions, "models" | "recipes"> {
  const { folds, kind = [], variant = [], frames, epochs, strideSeconds } = request;
  if (!folds) {
    if (kind.length + variant.length === 0 && epochs === undefined && strideSeconds === undefined)
      return { models: given };
    throw new NodlingError("usage", "Nothing is trained without --folds.", {
      remedy: "Add --folds 5, or name a trained model with --model.",
    });
  }
  if (frames) {
    throw new NodlingError("usage", "Frames cannot be trained anew in each fold.", {
      remedy: "Use --frames without --folds.",
    });
  }
  const asked = [
    ...kind
      .filter((name) => name !== "learn2smile" || variant.length === 0)
      .map((name) => ({ kind: name, variant: "full" })),
    ...variant.map((names) => ({ kind: "learn2smile", variant: names })),
    ...given.flatMap(({ stored }) =>
      stored ? { kind: stored.kind, variant: variantOf(stored) || "full" } : [],
    ),
  ];
  const recipes = [...new Map(asked.map((recipe) => [JSON.stringify(recipe), recipe])).values()];
  return {
    models: given.filter(({ stored }) => !stored),
    recipes: recipes.length + given.length > 0 ? recipes : [{ kind: "listener" }],
  };
}

export interface EvaluateResult {
  summary: Summary & { warnings: string[] };
  /** A whole HTML page. */
  report(): Promise<string>;
}

/** The request's paths are relative to `folder`. */
async function optionsFor(request: EvaluateRequest, folder: string): Promise<EvaluationOptions> {
  const { folds, allowSeen, only, preset, seed, channels, strideSeconds, onProgress, onWarning } = request;
  const given = await Promise.all([...new Set(request.model)].map((source) => openGiven(source, folder)));
  const systems = systemsAskedFor(request, given);
  const kinds = [...given.map(({ model }) => model), ...(systems.recipes ?? [])].map(({ kind }) => kind);
  const timer = kinds.includes(BACKCHANNEL_SMILE) ? await readStoredModel("default") : undefined;
  const outputs = await Promise.all(
    [...new Set(request.frames)].map((path) => openFramesFolder(path, folder)),
  );
  // Folds run side by side, and on one thread each they give the same figures on any number of cores.
  const runtime = folds ? await loadRuntime(1) : jaxRuntime;
  const training = {
    runtime,
    seed,
    channels,
    strideSeconds,
    maxEpochs: request.epochs,
    onProgress,
    onWarning,
  };
  return {
    ...systems,
    timer,
    outputs,
    folds,
    allowSeen,
    only,
    preset,
    training,
    open: openStoredModel,
    loadVoiceModel,
  };
}

interface RoundJob {
  /** Where the command runs. */
  folder: string;
  corpus: string;
  corpusHash: string;
  request: Omit<EvaluateRequest, "onProgress" | "onWarning">;
  fold: number;
  yardstick?: Yardstick;
}

export async function evaluateRound(
  job: RoundJob,
  onProgress: OnProgress,
): Promise<RoundScores & { warnings: string[] }> {
  const recordings = await openCorpus(resolve(job.folder, job.corpus));
  if (dataHash(recordings) !== job.corpusHash) {
    throw new NodlingError("io", "A worker found other recordings here than the command did.", {
      place: job.corpus,
      remedy: "Let any import finish first, and keep the corpus on storage that every machine shares.",
    });
  }
  const warnings: string[] = [];
  const onWarning = (message: string): void => void warnings.push(message);
  const options = await optionsFor({ ...job.request, onProgress, onWarning }, job.folder);
  return {
    ...(await scoreRound(planRounds(recordings, options), job.fold, options, job.yardstick)),
    warnings,
  };
}

function roundsOn(
  runner: JobRunner,
  place: Pick<RoundJob, "folder" | "corpus" | "corpusHash">,
  { onProgress, onWarning, ...request }: EvaluateRequest,
): ScoreRounds {
  return async (total, yardstick) => {
    let done = 0;
    const report = (detail?: string): void =>
      onProgress?.({ stage: "Cross-validating", done, total, detail });
    const rounds = await Promise.all(
      Array.from({ length: total }, async (_, fold) => {
        const job = { ...place, request, fold, yardstick };
        if (total === 1) return runner.run("evaluate-round", job, onProgress);
        const round = await runner.run("evaluate-round", job, ({ stage }) => report(stage));
        done++;
        report();
        return round;
      }),
    );
    for (const warning of rounds.flatMap(({ warnings }) => warnings)) onWarning?.(warning);
    return rounds;
  };
}

/** With a runner, each fold is one of its jobs. */
export async function evaluateCorpus(
  corpus: string,
  asked: EvaluateRequest,
  runner?: JobRunner,
): Promise<EvaluateResult> {
  const warnings: string[] = [];
  const onWarning = (message: string): void => {
    if (warnings.includes(message)) return;
    warnings.push(message);
    asked.onWarning?.(message);
  };
  const request = { ...asked, onWarning };
  const folder = process.cwd();
  const options = await optionsFor(request, folder);
  const recordings = await openCorpus(corpus);
  const place = { folder, corpus, corpusHash: dataHash(recordings) };
  const evaluation = await evaluate(recordings, options, runner && roundsOn(runner, place, request));
  const summary = summarise(evaluation, request.seed);
  return {
    summary: { ...summary, warnings },
    async report() {
      const { evaluationReport } = await import("../research/evaluation/report.js");
      return evaluationReport(basename(resolve(corpus)), evaluation, summary, warnings);
    },
  };
}
