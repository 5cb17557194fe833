import { joinSamples } from "../../core/arrays.js";
import type { Word } from "../../core/events.js";
import type { Signals } from "../../core/signals.js";
import { shifted } from "../../corpus/import/clock.js";
import { AUDIO_RATE_HZ, type PersonData } from "../../corpus/recording.js";
import { interpolateWords, interpolationWarning, type Utterance } from "../../formats/annotations/words.js";
import { SOLVED_POSE_NOTE, withPoseFromLandmarks } from "../../formats/faces/pose-from-landmarks.js";
import type { ManifestRow } from "../../formats/manifest.js";
import { badInput, type OnWarning } from "../../formats/text.js";
import { Resampler } from "../../perception/voice/resampler.js";
import { loadAligner } from "../aligner.js";
import { openAudio } from "../audio.js";
import { probeMedia } from "../ffmpeg-probe.js";
import { readSignalsFile } from "../read-files.js";
import { readGivenEvents, readUtterances } from "./person-annotations.js";
import { offsetOf, voiceFile } from "./sources.js";

export interface PersonSources {
  row: ManifestRow;
  place: string;
  /** Where the signals tracked from their video and their sound are. The second is absent for a silent video. */
  trackedFace?: string;
  trackedVoice?: string;
}

export interface PersonSettings {
  keepAudio: boolean;
  fps?: number;
}

/** On the recording's clock, but each source still at its own rate. */
export interface ReadPerson extends Omit<PersonData, "signals"> {
  face?: Signals;
  voice?: Signals;
}

export async function readPerson(
  sources: PersonSources,
  rows: readonly ManifestRow[],
  settings: PersonSettings,
  onWarning: OnWarning,
): Promise<ReadPerson> {
  const { row, trackedVoice } = sources;
  const face = await readFace(sources, settings, onWarning);
  const soundPath = voiceFile(row);
  const soundOffset = offsetOf(row, soundPath, rows);
  const voice = trackedVoice ? await readSignalsFile(trackedVoice) : undefined;
  if (row.audio && !voice)
    throw badInput(row.audio, "The file has no sound.", "Name one that has, or empty the cell.");

  const utterances = await readUtterances(row, rows, onWarning);
  const needsAligning = utterances.some(({ words }) => words.length > 1);
  const audio =
    voice && soundPath && (settings.keepAudio || needsAligning)
      ? await readSound(soundPath, row.channel, soundOffset)
      : undefined;
  const { words, leftOver } = await timeWords(utterances, needsAligning ? audio : undefined, onWarning);
  const warning = interpolationWarning(row.words ?? "", leftOver);
  if (warning) onWarning(warning);

  const { events, labels, corrected } = await readGivenEvents(row, rows, onWarning);
  return {
    ...{ id: row.person, sex: row.sex, labels, corrected, wordsInterpolated: warning !== undefined },
    face: face && shifted(face, offsetOf(row, row.face ?? row.video, rows)),
    voice: voice && shifted(voice, soundOffset),
    audio: settings.keepAudio ? audio : undefined,
    words: words.filter(({ start }) => start >= 0),
    events: events.filter(({ start }) => start >= 0),
  };
}

async function readFace(
  { row, trackedFace }: PersonSources,
  { fps }: PersonSettings,
  onWarning: OnWarning,
): Promise<Signals | undefined> {
  if (!row.face) return trackedFace ? readSignalsFile(trackedFace) : undefined;
  const fallbackFps = (row.video ? (await probeMedia(row.video)).video?.fps : undefined) ?? fps;
  const given = await readSignalsFile(row.face, { side: row.side, fps: row.fps, fallbackFps, onWarning });
  const face = withPoseFromLandmarks(given);
  if (face !== given) onWarning(SOLVED_POSE_NOTE);
  return face;
}

/** At 16 kHz, from the recording's time zero. */
async function readSound(
  path: string,
  channel: number | undefined,
  offsetSeconds: number,
): Promise<Float32Array> {
  const { sampleRate, chunks } = await openAudio(path, { channel });
  const offset = Math.round(offsetSeconds * AUDIO_RATE_HZ);
  const resampler = new Resampler();
  const pieces = [new Float32Array(Math.max(0, offset))];
  for await (const chunk of chunks) pieces.push(resampler.push(chunk, sampleRate).slice());
  return joinSamples(pieces).subarray(Math.max(0, -offset));
}

/** Aligns what it can. `leftOver` is what had to be interpolated. */
async function timeWords(
  utterances: readonly Utterance[],
  audio: Float32Array | undefined,
  onWarning: OnWarning,
): Promise<{ words: Word[]; leftOver: Utterance[] }> {
  const align = audio && (await loadAligner(utterances, onWarning));
  const leftOver: Utterance[] = [];
  const words = utterances.flatMap((utterance) => {
    const aligned = audio && utterance.words.length > 1 ? align?.(utterance, audio) : undefined;
    if (!aligned) leftOver.push(utterance);
    return aligned ?? interpolateWords(utterance);
  });
  return { words, leftOver };
}
