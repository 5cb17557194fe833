import { clamp } from "../core/math.js";
import { missingColumn } from "../core/signals.js";
import type { Dyad, ReadOptions, Recording, Track } from "./recording.js";
import { byStart, rowFrom } from "./spans.js";

/** In a meeting: the index of the person whom this one looks at, or -1 for nobody. */
export const GAZE_TARGET = "gazeTarget";

const PARTNER_WINDOW_SECONDS = 5;

/** Each person of a recording as the listener, in the order of `people`. */
export async function readDyads(recording: Recording, { channels }: ReadOptions = {}): Promise<Dyad[]> {
  const { people, rateHz } = recording;
  if (people.length === 2) {
    const tracks = await recording.read({ channels });
    return tracks.map((listener, person) => ({
      recording,
      listenerInfo: people[person],
      listener,
      partnerInfo: people[1 - person],
      partner: { ...tracks[1 - person], readVoice: (span) => recording.readAudio(1 - person, span) },
    }));
  }
  const isWanted = (name: string): boolean => name !== GAZE_TARGET && (channels?.includes(name) ?? true);
  const needed = isWanted("lookingAtPartner") ? ["speaking", GAZE_TARGET] : ["speaking"];
  const tracks = await recording.read({ channels: channels && [...channels, ...needed] });
  return tracks.map((listener, person) => {
    const wanted = Object.entries(listener.signals.channels).filter(([name]) => isWanted(name));
    return {
      recording,
      listenerInfo: people[person],
      listener: {
        ...listener,
        signals: { time: listener.signals.time, channels: Object.fromEntries(wanted) },
      },
      partner: composePartner(tracks, person, rateHz, isWanted),
    };
  });
}

/** For each row, who else spoke most in the last 5 s. In a tie or a silence, the partner stays. */
export function meetingPartners(tracks: readonly Track[], listener: number, rateHz: number): Uint8Array {
  const partners = new Uint8Array(tracks[listener].signals.time.length);
  const window = Math.round(PARTNER_WINDOW_SECONDS * rateHz);
  const speech = tracks.map(({ signals }) => signals.channels.speaking ?? new Float32Array(partners.length));
  const spoken = new Int32Array(tracks.length);
  let partner = listener === 0 ? 1 : 0;
  for (let row = 0; row < partners.length; row++) {
    for (let other = 0; other < tracks.length; other++) {
      if (speech[other][row] >= 0.5) spoken[other]++;
      if (row >= window && speech[other][row - window] >= 0.5) spoken[other]--;
    }
    for (let other = 0; other < tracks.length; other++) {
      if (other !== listener && spoken[other] > spoken[partner]) partner = other;
    }
    partners[row] = partner;
  }
  return partners;
}

function composePartner(
  tracks: Track[],
  listener: number,
  rateHz: number,
  isWanted: (name: string) => boolean,
): Track {
  const partners = meetingPartners(tracks, listener, rateHz);
  const others = tracks.filter((_, person) => person !== listener);
  const follow = (name: string): Float32Array => {
    const columns = tracks.map(({ signals }) => signals.channels[name]);
    const column = missingColumn(partners.length);
    for (let row = 0; row < column.length; row++) column[row] = columns[partners[row]]?.[row] ?? Number.NaN;
    return column;
  };
  const channels: Record<string, Float32Array> = {};
  for (const name of new Set(others.flatMap(({ signals }) => Object.keys(signals.channels)))) {
    if (!isWanted(name)) continue;
    channels[name] =
      name === "lookingAtPartner"
        ? follow(GAZE_TARGET).map((target) => (Number.isNaN(target) ? target : Number(target === listener)))
        : follow(name);
  }
  const partnerAt = (seconds: number): number =>
    partners[clamp(rowFrom(seconds, rateHz), 0, partners.length - 1)];
  return {
    signals: { time: tracks[listener].signals.time, channels },
    words: tracks
      .flatMap(({ words }, person) => words.filter(({ end }) => partnerAt(end) === person))
      .sort((a, b) => a.end - b.end),
    events: tracks
      .flatMap(({ events }, person) => events.filter(({ start }) => partnerAt(start) === person))
      .sort(byStart),
  };
}
