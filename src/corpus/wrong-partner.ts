import type { Span } from "../core/events.js";
import type { Random } from "../core/random.js";
import { evenTimes, holdAt, mapColumns } from "../core/signals.js";
import { readDyads } from "./dyads.js";
import {
  AUDIO_RATE_HZ,
  type Dyad,
  type ReadOptions,
  type Recording,
  rowCount,
  type Track,
} from "./recording.js";
import { byStart, shiftSpan } from "./spans.js";

/**
 * A partner whom this listener never heard, with the true partner's channels, looped to the same length and clock.
 * It comes from another group of `pool` if possible, then another recording; failing both, it is the true
 * partner half a recording later. Take `scoredTicks` from the true dyad, so that both are scored alike.
 */
export async function wrongPartner(
  dyad: Dyad,
  pool: readonly Recording[],
  random: Random,
  options?: ReadOptions,
): Promise<Track> {
  const { recording, partner } = dyad;
  const needed = Object.keys(partner.signals.channels);
  const hasChannels = (channels: string[]): boolean => needed.every((name) => channels.includes(name));
  const others = pool.filter(
    ({ source, id, signalsHash, people }) =>
      source === recording.source &&
      id !== recording.id &&
      !(signalsHash && signalsHash === recording.signalsHash) &&
      people.some(({ channels }) => hasChannels(channels)),
  );
  const strangers = others.filter(({ group }) => group !== recording.group);
  const other = random.pick(strangers.length > 0 ? strangers : others) as Recording | undefined;
  const candidates = other ? (await readDyads(other, options)).map(({ partner }) => partner) : [];
  const fitting = candidates.filter(({ signals }) => hasChannels(Object.keys(signals.channels)));
  if (!other || fitting.length === 0) {
    return loopTrack(partner, recording.rateHz, Math.floor(rowCount(recording) / 2), recording.seconds);
  }
  const looped = loopTrack(random.pick(fitting), other.rateHz, 0, recording.seconds);
  if (other.rateHz === recording.rateHz) return looped;
  return { ...looped, signals: holdAt(looped.signals, partner.signals.time) };
}

function loopTrack(
  { signals, words, events, readVoice }: Track,
  rateHz: number,
  firstRow: number,
  seconds: number,
): Track {
  const period = signals.time.length;
  const rows = rowCount({ seconds, rateHz });
  const loop = (column: Float32Array): Float32Array =>
    new Float32Array(rows).map((_, row) => column[(row + firstRow) % period]);
  const shifts = Array.from(
    { length: Math.ceil((rows + firstRow) / period) },
    (_, lap) => (lap * period - firstRow) / rateHz,
  );
  const repeat = <T extends Track["words" | "events"][number]>(spans: T[]): T[] =>
    shifts
      .flatMap((shift) => spans.map((span) => shiftSpan(span, shift)))
      .filter(({ start }) => start >= 0 && start < seconds)
      .sort(byStart);
  const loopVoice = async (span: Span): Promise<Float32Array | undefined> => {
    const voice = new Float32Array(Math.round((span.end - span.start) * AUDIO_RATE_HZ));
    for (const shift of shifts) {
      const [start, end] = [Math.max(span.start, shift), Math.min(span.end, shift + period / rateHz)];
      if (start >= end) continue;
      const lap = await readVoice?.(shiftSpan({ start, end }, -shift));
      if (!lap) return undefined;
      const at = Math.round((start - span.start) * AUDIO_RATE_HZ);
      voice.set(lap.subarray(0, voice.length - at), at);
    }
    return voice;
  };
  return {
    signals: { time: evenTimes(rows, rateHz), channels: mapColumns(signals.channels, loop) },
    words: repeat(words),
    events: repeat(events),
    readVoice: loopVoice,
  };
}
