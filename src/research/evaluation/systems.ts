import { POSE_CHANNELS } from "../../core/channels.js";
import { NodlingError } from "../../core/errors.js";
import type { ScoredLabel, Span, TimedEvent } from "../../core/events.js";
import { evenTimes, holdAt, lastTime, STALE_SECONDS, TICK_HZ } from "../../core/signals.js";
import { detectNods, detectSmiles } from "../../corpus/events/face-events.js";
import {
  AUDIO_RATE_HZ,
  type Dyad,
  type PersonInfo,
  type RecordingInfo,
  rowCount,
  type Track,
} from "../../corpus/recording.js";
import type { PresetName } from "../../live/api.js";
import { type Reaction, replay } from "../../live/replay.js";
import type { ListeningModel, StartOptions } from "../../models/model.js";
import type { StoredModel } from "../../nn/stored-model.js";
import type { VoiceModel } from "../../perception/voice/silero.js";

/** One stretch of one dyad to respond to. */
export interface Trial {
  dyad: Dyad;
  /** In the recording's time. */
  span: Span;
  /** The true or a wrong one, timed from the span's start. */
  partner: Track;
  history?: StartOptions["history"];
  /** The rate of the frames to score. Without it, only events and scores are wanted. */
  fps?: number;
  seed: number;
}

/** Anything that gets a row of results. */
export interface System {
  name: string;
  /** Other systems are compared with it. */
  isCandidate: boolean;
  /** Whether it can be run again with a wrong partner. */
  isLive: boolean;
  stored?: StoredModel;
  /** Timed from the span's start. */
  react(trial: Trial): Promise<Reaction>;
}

/** The replay gives the same events at any frame rate, so it may as well draw few frames. */
const IDLE_FPS = 1;

const DETECTORS = [
  { label: "smile", channel: "mouthSmileLeft", detect: detectSmiles },
  { label: "nod", channel: "headPitch", detect: detectNods },
] satisfies { label: ScoredLabel; channel: string; detect: unknown }[];

/** The live listener, with vocal backchannels on. `modelFor` may depend on the recording. With `voiceModel`, it hears. */
export function liveSystem(
  facts: Omit<System, "isLive" | "react">,
  modelFor: (recording: RecordingInfo) => ListeningModel,
  preset: PresetName,
  voiceModel?: VoiceModel,
): System {
  return {
    ...facts,
    isLive: true,
    async react({ dyad, span, partner, history, fps, seed }) {
      const model = modelFor(dyad.recording);
      // A model with no scores shows its gestures only by moving, so they are found as they were in the corpus.
      const detectors =
        fps || model.typicalScores
          ? []
          : DETECTORS.filter(({ channel }) => model.motionChannels.includes(channel));
      const rateHz = fps ?? (detectors.length > 0 ? model.rateHz : IDLE_FPS);
      const settings = {
        seconds: span.end - span.start,
        fps: rateHz,
        seed,
        preset,
        history,
        gains: { backchannel: 1 },
      };
      // The live listener holds smiles back at bad news, which would pass for a baseline's own partner gain.
      const words = model.typicalScores ? partner.words : [];
      // Audio only shapes smiles, so it matters only where frames are scored.
      const pcm =
        voiceModel && fps ? await partner.readVoice?.({ start: 0, end: settings.seconds }) : undefined;
      const audio = voiceModel && pcm && { pcm, sampleRate: AUDIO_RATE_HZ, voiceModel };
      const reaction = replay(model, { signals: partner.signals, words, audio }, settings);
      const found = detectors.flatMap(({ detect }) => detect(reaction.frames, rateHz)?.events ?? []);
      return { ...reaction, events: [...reaction.events, ...found] };
    },
  };
}

function framesWithin({ frames }: Reaction, { span, fps = IDLE_FPS }: Trial): Reaction["frames"] {
  const time = evenTimes(rowCount({ seconds: span.end - span.start, rateHz: fps }) + 1, fps);
  const held = holdAt(
    frames,
    time.map((seconds) => span.start + seconds),
  );
  return { time, channels: held.channels };
}

/** The real listeners. Their row shows what the measures of amount and coupling should be. */
export const REAL: System = {
  name: "real",
  isCandidate: false,
  isLive: false,
  async react(trial) {
    const { signals, events } = trial.dyad.listener;
    return { frames: framesWithin({ frames: signals, events }, trial), events };
  },
};

/** Another system's output for whole recordings. */
export interface RecordedOutput {
  name: string;
  /** As the user named it. */
  source: string;
  has(recording: RecordingInfo, listener: PersonInfo): boolean;
  /** The files that belong to nobody in these recordings. */
  strays(recordings: readonly RecordingInfo[]): string[];
  read(
    recording: RecordingInfo,
    listener: PersonInfo,
  ): Promise<Omit<Reaction, "events"> & { place: string; events?: TimedEvent[] }>;
}

async function readOutput(output: RecordedOutput, { recording, listenerInfo }: Dyad): Promise<Reaction> {
  const { place, frames, events, scores } = await output.read(recording, listenerInfo);
  for (const { time } of scores ? [frames, scores] : [frames]) {
    const hasGap = time.some((seconds, row) => seconds - (time[row - 1] ?? 0) >= STALE_SECONDS);
    if (!hasGap && lastTime({ time, channels: {} }) > recording.seconds - STALE_SECONDS) continue;
    throw new NodlingError(
      "bad-input",
      `The rows do not cover the recording's ${recording.seconds.toFixed(1)} s.`,
      {
        place,
        remedy: "Give frames and scores from time 0 to its end, less than 0.5 s apart.",
      },
    );
  }
  const onClock = (rateHz: number): Float64Array => evenTimes(rowCount({ ...recording, rateHz }) + 1, rateHz);
  const held = holdAt(frames, onClock(recording.rateHz));
  const resting = POSE_CHANNELS.some((name) => frames.channels[name]) ? POSE_CHANNELS : [];
  const zeros = new Float32Array(held.time.length);
  for (const name of resting) held.channels[name] ??= zeros;
  return {
    frames: held,
    events: events ?? DETECTORS.flatMap(({ detect }) => detect(held, recording.rateHz)?.events ?? []),
    scores: scores && holdAt(scores, onClock(TICK_HZ)),
  };
}

export function recordedSystem(name: string, output: RecordedOutput): System {
  const reactions = new WeakMap<Dyad, Reaction>();
  return {
    name,
    isCandidate: true,
    isLive: false,
    async react(trial) {
      const reaction = reactions.get(trial.dyad) ?? (await readOutput(output, trial.dyad));
      reactions.set(trial.dyad, reaction);
      return { ...reaction, frames: framesWithin(reaction, trial) };
    },
  };
}
