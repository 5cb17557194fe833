import { NodlingError } from "../../core/errors.js";
import { SCORED_LABELS, type Scores } from "../../core/events.js";
import { sum } from "../../core/math.js";
import type { OnProgress } from "../../core/progress.js";
import { Random } from "../../core/random.js";
import { TICK_HZ } from "../../core/signals.js";
import { readDyads } from "../../corpus/dyads.js";
import { type Dyad, type Recording, recordingKey } from "../../corpus/recording.js";
import { splitRecordings } from "../../corpus/splits.js";
import type { StoredModel } from "../../nn/stored-model.js";
import { DEFAULT_REPERTOIRE } from "../repertoire.js";
import type { TrainOptions } from "../train-options.js";
import { provenanceOf } from "../train-provenance.js";
import type { WordOdds } from "./cues.js";
import { CUE_CHANNELS } from "./features.js";
import { type ListenerConfig, wordOddsOf } from "./model.js";
import { type Motion, openMotion } from "./motion-player.js";
import type { MotionTrack } from "./motion-state.js";
import { Census } from "./train-census.js";
import { type Example, examplesOf } from "./train-examples.js";
import { GainFitter } from "./train-gains.js";
import { type MotionExample, motionExamplesOf, trainMotion } from "./train-motion.js";
import { StyleFitter } from "./train-styles.js";
import { targetsOf } from "./train-ticks.js";
import { trainTiming, untrainedTiming } from "./train-timing.js";
import { listeningFace, MOTION_CHANNELS, TrackFinder } from "./train-tracks.js";
import { WordCounter } from "./train-word-odds.js";

const CHANNELS = [...CUE_CHANNELS, ...MOTION_CHANNELS];
/** These bound the memory, whatever the size of the corpus. */
const SURVEYED_TICKS = 200_000;
const MOTION_TRACK_STEPS = 1_500_000;
const FREE_RUN_TICKS = { trial: 80 * 60 * TICK_HZ, last: 300 * 60 * TICK_HZ };
/** They shrink, so that the trials' noise averages out. */
const NUDGE_STEPS = [1, 1, 0.8, 0.6, 0.4, 0.3];

export async function trainListener(
  recordings: readonly Recording[],
  options: TrainOptions,
): Promise<StoredModel> {
  const { seed, from, onWarning } = options;
  if (from && from.kind !== "listener") {
    throw new NodlingError("usage", `A listener cannot start from a model of the kind "${from.kind}".`);
  }
  const base = from?.config as ListenerConfig | undefined;
  const split = splitRecordings(recordings, { seed, validation: 0.12, test: 0 });
  for (const warning of split.warnings) onWarning?.(warning);

  const survey = await surveyOf(recordings, split.validation, options);
  const { census } = survey;
  const tracks = options.motion === false ? [] : survey.tracks;
  if (census.labels.length === 0 && tracks.length === 0) {
    throw new NodlingError(
      "not-enough-data",
      "The corpus has too few nods, smiles or backchannels, and no face that moves.",
      {
        remedy:
          "Import recordings with a tracked face or with events. `nodling inspect` shows what a corpus holds.",
      },
    );
  }
  const labels = SCORED_LABELS.filter(
    (label) => census.labels.includes(label) || base?.labels.includes(label),
  );
  const lacking = SCORED_LABELS.filter((label) => !labels.includes(label));
  if (lacking.length > 0) {
    onWarning?.(
      `The corpus has too few of these, so the model will make none: ${lacking.join(", ")}. With --from default it keeps the shipped ones.`,
    );
  }

  const wordOdds = base?.wordOdds ?? survey.words.odds();
  const collect = { census, tracks, odds: wordOddsOf({ wordOdds }), faceTicks: faceTicksOf(split.train) };
  const training = await examplesFrom(split.train, "Preparing examples", collect, options);
  const validation = await examplesFrom(split.validation, "Preparing validation", collect, options);
  const timingBase = from && base && { tensors: from.tensors, labels: base.labels };
  const timingData = { training: training.timing, validation: validation.timing, census, base: timingBase };
  const timing = census.labels.length > 0 ? await trainTiming(timingData, options) : undefined;
  const motion =
    tracks.length > 0
      ? await trainMotion(tracks.length, training.motion, validation.motion, options)
      : undefined;

  const config: ListenerConfig = {
    labels,
    typicalScores: typicalScores(census, base?.typicalScores),
    wordOdds,
    repertoire: survey.styles.fit(base?.repertoire ?? DEFAULT_REPERTOIRE),
    tracks: motion
      ? await withGains(recordings, openMotion(tracks, motion.tensors), collect.odds, options)
      : (base?.tracks ?? []),
  };
  return {
    kind: "listener",
    seed,
    ...provenanceOf(recordings, from),
    config,
    curves: [timing, motion].flatMap((stage) => (stage ? [stage.curve] : [])),
    tensors: {
      ...from?.tensors,
      ...(timing?.tensors ?? (from ? {} : untrainedTiming(census, seed))),
      ...motion?.tensors,
    },
  };
}

async function* dyadsOf(
  recordings: readonly Recording[],
  stage: string,
  { onProgress }: TrainOptions,
): AsyncGenerator<Dyad> {
  for (const [index, recording] of recordings.entries()) {
    yield* await readDyads(recording, { channels: CHANNELS });
    onProgress?.({ stage, done: index + 1, total: recordings.length });
  }
}

function faceTicksOf(recordings: readonly Recording[]): number {
  const hasFace = ({ channels }: { channels: string[] }): boolean =>
    channels.some((name) => MOTION_CHANNELS.includes(name));
  return TICK_HZ * sum(recordings.map(({ seconds, people }) => seconds * people.filter(hasFace).length));
}

interface Survey {
  census: Census;
  words: WordCounter;
  styles: StyleFitter;
  tracks: MotionTrack[];
}

/** Word odds are fitted to the targets, so they leave out `validation`. */
async function surveyOf(
  recordings: readonly Recording[],
  validation: readonly Recording[],
  options: TrainOptions,
): Promise<Survey> {
  const census = new Census();
  const words = new WordCounter();
  const styles = new StyleFitter();
  const finder = new TrackFinder(Math.max(1, Math.ceil(faceTicksOf(recordings) / SURVEYED_TICKS)));
  for await (const dyad of dyadsOf(recordings, "Reading the corpus", options)) {
    const [nods, smiles, backchannels] = SCORED_LABELS.map((label) => {
      const targets = targetsOf(dyad, label);
      if (targets) census.count(dyad, label, targets);
      return targets;
    });
    if (!validation.some((recording) => recording === dyad.recording))
      words.count(dyad, backchannels ?? nods, smiles);
    styles.measure(dyad.listener, dyad.recording.rateHz);
    finder.add(listeningFace(dyad));
  }
  return { census, words, styles, tracks: finder.tracks() };
}

async function examplesFrom(
  recordings: readonly Recording[],
  stage: string,
  {
    census,
    tracks,
    odds,
    faceTicks,
  }: { census: Census; tracks: MotionTrack[]; odds: WordOdds; faceTicks: number },
  options: TrainOptions,
): Promise<{ timing: Example[]; motion: MotionExample[] }> {
  const timing: Example[][] = [];
  const motion: MotionExample[][] = [];
  const keptShare = MOTION_TRACK_STEPS / (faceTicks * Math.max(tracks.length, 10));
  for await (const dyad of dyadsOf(recordings, stage, options)) {
    const random = new Random(options.seed).fork(`${recordingKey(dyad.recording)} ${dyad.listenerInfo.id}`);
    timing.push(examplesOf(dyad, census, odds, random));
    if (tracks.length > 0) motion.push(motionExamplesOf(dyad, tracks, odds, keptShare, random));
  }
  return { timing: timing.flat(), motion: motion.flat() };
}

async function withGains(
  recordings: readonly Recording[],
  motion: Motion,
  odds: WordOdds,
  options: TrainOptions,
): Promise<MotionTrack[]> {
  const run = async (tracks: MotionTrack[], round: number, ticks: number): Promise<GainFitter> => {
    const fitter = new GainFitter({ ...motion, tracks }, odds, Math.min(1, ticks / faceTicksOf(recordings)));
    const random = new Random(options.seed).fork(`free run ${round}`);
    const onProgress: OnProgress = ({ stage, done, total }) =>
      options.onProgress?.({ stage, done: round + done / total, total: NUDGE_STEPS.length + 1 });
    for await (const dyad of dyadsOf(recordings, "Matching real listeners' liveliness", {
      ...options,
      onProgress,
    }))
      fitter.add(dyad, random);
    return fitter;
  };
  let { tracks } = motion;
  for (const [round, step] of NUDGE_STEPS.entries())
    tracks = (await run(tracks, round, FREE_RUN_TICKS.trial)).nudged(step);
  return (await run(tracks, NUDGE_STEPS.length, FREE_RUN_TICKS.last)).scaled();
}

function typicalScores(census: Census, base: Scores | undefined): Scores {
  const [nod, smile, backchannel] = SCORED_LABELS.map((label) => {
    if (!census.labels.includes(label)) return base?.[label] ?? 1;
    return Number((1 / (1 + Math.exp(-census.reference(label).logOdds))).toPrecision(3));
  });
  return { nod, smile, backchannel };
}
