// Who is scored, by which systems, and what those learn from.

import { NodlingError } from "../../core/errors.js";
import type { Recording } from "../../corpus/recording.js";
import { describeGroups, foldRecordings, groupRecordings, splitRecordings } from "../../corpus/splits.js";
import type { PresetName } from "../../live/api.js";
import { BASELINES } from "../../models/baselines/index.js";
import { BASELINE_KINDS } from "../../models/baselines/kinds.js";
import { chooseLayout } from "../../models/faces/runs.js";
import { groupsWithRuns } from "../../models/faces/train-space.js";
import { variantOf } from "../../models/learn2smile/variants.js";
import type { ListeningModel } from "../../models/model.js";
import type { TrainOptions } from "../../models/train-options.js";
import { metBy } from "../../models/train-provenance.js";
import { trainModel } from "../../models/trainers.js";
import type { StoredModel } from "../../nn/stored-model.js";
import type { VoiceModel } from "../../perception/voice/silero.js";
import { listSome } from "../../stats/model-frame.js";
import { liveSystem, REAL, type RecordedOutput, recordedSystem, type System } from "./systems.js";

export interface GivenModel {
  /** As the user named it. */
  source: string;
  model: ListeningModel;
  /** Absent for a baseline that was named. */
  stored?: StoredModel;
}

export interface EvaluationOptions {
  models?: GivenModel[];
  /** The default listener, if a model leaves the timing to it. Whom it was trained on counts as seen. */
  timer?: StoredModel;
  outputs?: RecordedOutput[];
  /** Cross-validates `recipes`, each trained anew in every fold. */
  folds?: number;
  recipes?: { kind: string; variant?: string }[];
  /** Scores every recording, also those of people whom a model was trained on. */
  allowSeen?: boolean;
  only?: "face" | "timing";
  /** Default `natural`. */
  preset?: PresetName;
  /** For whatever is trained. Its seed, channels, progress and warnings serve the scoring too. */
  training: TrainOptions;
  open(stored: StoredModel): Promise<ListeningModel>;
  loadVoiceModel(): Promise<VoiceModel>;
}

export interface Round {
  train: Recording[];
  test: Recording[];
}

const HOLDOUT_SHARE = 0.1;

const TIMER = "The default listener, which decides when a backchannel-smile model smiles,";

function refuseSeenByTimer(): NodlingError {
  return new NodlingError("not-enough-data", `${TIMER} was trained on people who would be scored.`, {
    remedy:
      "Use recordings of other people, or test the smiles' shapes alone with `nodling analyze generator`. " +
      "--allow-seen scores it anyway.",
  });
}

function refuseSeen({ source }: GivenModel, what: string): NodlingError {
  return new NodlingError("not-enough-data", `The model was trained on people of ${what}.`, {
    place: source,
    remedy: "Use recordings of other people, or cross-validate with --folds. --allow-seen scores it anyway.",
  });
}

/** The groups of which no model has met anyone. */
function unseenGroups(
  recordings: readonly Recording[],
  { models = [], timer }: EvaluationOptions,
): Recording[][] {
  let groups = groupRecordings(recordings);
  for (const given of models) {
    groups = groups.filter((group) => !group.some(metBy(given.stored)));
    if (groups.length === 0)
      throw refuseSeen(
        given,
        models.length > 1 ? "every group that the other models left out" : "every group in this corpus",
      );
  }
  groups = groups.filter((group) => !group.some(metBy(timer)));
  if (groups.length === 0) throw refuseSeenByTimer();
  return groups;
}

function warnOfSeen(
  recordings: readonly Recording[],
  { models = [], timer, training }: EvaluationOptions,
): void {
  for (const { source, stored } of [...models, { source: TIMER, stored: timer }]) {
    if (recordings.some(metBy(stored)))
      training.onWarning?.(`${source} is scored on people whom it was trained on, which flatters it.`);
  }
}

export function planRounds(recordings: readonly Recording[], options: EvaluationOptions): Round[] {
  const { models = [], timer, outputs = [], folds, allowSeen, training } = options;
  if (allowSeen) warnOfSeen(recordings, options);
  if (folds) {
    if (!allowSeen && recordings.some(metBy(timer))) throw refuseSeenByTimer();
    return foldRecordings(recordings, folds, training.seed);
  }

  const groups = allowSeen ? groupRecordings(recordings) : unseenGroups(recordings, options);
  let test = groups
    .flat()
    .filter((recording) =>
      recording.people.some((person) => outputs.every((output) => output.has(recording, person))),
    );
  if (test.length === 0) {
    const [{ id, people }] = groups[0];
    throw new NodlingError("not-enough-data", "There are no frames for any recording that can be scored.", {
      place: outputs.map(({ source }) => source).join(", "),
      remedy: `Name each file after its recording and listener, such as "${id}_${people[0].id}.csv".`,
    });
  }
  for (const output of outputs) {
    const strays = output.strays(recordings);
    if (strays.length > 0)
      training.onWarning?.(
        `${output.source}: no listener in the corpus has the name of ${listSome(strays)}.`,
      );
  }
  const isChosen = allowSeen || outputs.length > 0 || models.some(({ stored }) => stored);
  if (!isChosen && groups.length > 1)
    test = splitRecordings(test, { seed: training.seed, validation: 0, test: HOLDOUT_SHARE }).test;
  const train = groupRecordings(recordings).filter(
    (group) => !group.some((recording) => test.includes(recording)),
  );
  return [{ train: train.flat(), test }];
}

/** A rule is left out where the partner lacks what it reacts to. */
const RULE_INPUTS: Record<string, string> = {
  "pitch-rule": "pitchHz",
  "pause-rule": "speaking",
  "loudness-bob": "loudnessDb",
  "smile-back": "mouthSmileLeft",
};

const MIRRORS = ["mirror", "average-mirror"];
const PLAYBACKS = ["random", "nearest-neighbour"];

async function faceBaselines(
  { train, test }: Round,
  options: EvaluationOptions,
  stages: Map<string, unknown>,
): Promise<System[] | undefined> {
  const { training, preset = "natural" } = options;
  const layout = chooseLayout([...train, ...test], training.channels);
  if (!layout) return undefined;
  const hasSpare = (await groupsWithRuns(train, layout)).length > 0;
  const sources = hasSpare ? [] : await groupsWithRuns(test, layout);
  if (!hasSpare && sources.length === 0) return undefined;
  // When every group is scored, each half of them plays back the other half.
  const halves = [0, 1].map((half) => sources.filter((_, at) => at % 2 === half).flat());
  const materials = hasSpare ? [train] : halves.filter((half) => half.length > 0);
  const canPlayBack = hasSpare || sources.length > 1;
  if (!canPlayBack) {
    training.onWarning?.(
      `${describeGroups(sources.flat())} The baselines ${PLAYBACKS.join(" and ")} need at least 2, and are left out.`,
    );
  }
  const systems: System[] = [];
  for (const name of [...MIRRORS, ...(canPlayBack ? PLAYBACKS : []), "still"]) {
    const models: ListeningModel[] = [];
    for (const material of materials)
      models.push(await options.open(await trainModel(name, material, { ...training, stages })));
    const modelFor = (recording: object): ListeningModel =>
      (materials[0].includes(recording as Recording) && models[1]) || models[0];
    systems.push(liveSystem({ name, isCandidate: false }, modelFor, preset));
  }
  return systems;
}

function nameOf({ model, stored }: Omit<GivenModel, "source">): string {
  const variant = stored && variantOf(stored);
  return variant ? `${model.kind}:${variant}` : model.kind;
}

/** The baselines that suit the corpus, and then what the user asked for, trained on this round if need be. */
export async function systemsOf(round: Round, options: EvaluationOptions): Promise<System[]> {
  const { models = [], outputs = [], recipes = [], training, preset = "natural" } = options;
  const stages = new Map<string, unknown>();
  const given = [...models];
  for (const { kind, variant } of recipes) {
    const stored = await trainModel(kind, round.train, { ...training, variant, stages });
    given.push({ source: "cross-validated", stored, model: await options.open(stored) });
  }
  const candidates: System[] = [];
  // Scores are kept by name, so two systems must never share one.
  const freeName = (wanted: string, source: string, reserved: string[] = []): string =>
    [...reserved, ...candidates.map(({ name }) => name)].includes(wanted)
      ? freeName(`${wanted} (${source})`, source)
      : wanted;
  for (const one of given) {
    const name = freeName(nameOf(one), one.source);
    const voiceModel = one.model.needsAudio ? await options.loadVoiceModel() : undefined;
    if (voiceModel && round.test.some(({ people }) => people.some(({ hasAudio }) => !hasAudio)))
      training.onWarning?.(
        `${name} shapes its smiles from audio, which some recordings lack. Import them with --keep-audio.`,
      );
    candidates.push(
      liveSystem({ name, isCandidate: true, stored: one.stored }, () => one.model, preset, voiceModel),
    );
  }
  for (const output of outputs)
    candidates.push(
      recordedSystem(freeName(output.name, output.source, [REAL.name, ...BASELINE_KINDS]), output),
    );

  const people = [...round.train, ...round.test].flatMap((recording) => recording.people);
  const rules = Object.keys(RULE_INPUTS).filter((name) =>
    people.some(({ channels }) => channels.includes(RULE_INPUTS[name])),
  );
  const named = (name: string): System =>
    liveSystem({ name, isCandidate: false }, () => BASELINES[name](), preset);
  const baselines = [
    ...((await faceBaselines(round, options, stages)) ?? [named("still")]),
    ...rules.map(named),
  ];
  return [
    ...baselines.filter(({ name }) => !candidates.some((system) => system.name === name)),
    ...candidates,
  ];
}
