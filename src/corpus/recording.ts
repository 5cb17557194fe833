import type { EventLabel, Span, TimedEvent, Word } from "../core/events.js";
import type { Signals } from "../core/signals.js";

export interface PersonInfo {
  /** The same in every recording of this person. */
  id: string;
  /** Only ever from a manifest or a data set's own notes. */
  sex?: string;
  channels: string[];
  /** The labels whose events are known for this person, so that no event means that none happened. */
  labels: EventLabel[];
  wordCount: number;
  /** The words' times were spread evenly over their utterances, not measured. */
  wordsInterpolated?: boolean;
  hasAudio?: boolean;
}

/** What is known of a recording without reading its columns. */
export interface RecordingInfo {
  id: string;
  /** Names the data set. People and groups of different sources are never the same. */
  source: string;
  /** As given. Splits also join groups that share a person. */
  group: string;
  relationship?: string;
  simulated: boolean;
  seconds: number;
  /** Every person's signals are on this even clock, from time zero. */
  rateHz: number;
  /** Two, or more for a meeting. */
  people: PersonInfo[];
  /** Of the recording's content. */
  hash: string;
  /** Of a stored recording's signals alone, so that a copy under other names is known. */
  signalsHash?: string;
  /** Of the files and settings that it was made from, so that an import can skip what it has done. */
  fingerprint?: string;
  /** What a user should know about how it was made, as sentences. */
  notes?: string[];
  /** The simulator's true couplings, by name. */
  planted?: Record<string, number>;
}

export interface CorpusEvent extends TimedEvent {
  /** When it was strongest, in seconds. */
  peak?: number;
  /** A detected smile starts when it passes a level. The face began to move this long before. */
  leadSeconds?: number;
  /** Found by `detectEvents`, not given by the user or the data set. */
  detected?: boolean;
  /** It began while the partner had the turn, so it is a listener's backchannel. Absent if speech is unknown. */
  listening?: boolean;
  /** Why a given smile is in doubt. Analyses leave it out. */
  doubt?: "no-intensity" | "extreme-length";
}

/** What one person did. */
export interface Track {
  signals: Signals;
  words: Word[];
  events: CorpusEvent[];
  /** Where each label's events are known, if that is not the whole recording. */
  annotated?: Partial<Record<EventLabel, Span[]>>;
  /** A partner's voice at 16 kHz, if the corpus keeps it. */
  readVoice?(span: Span): Promise<Float32Array | undefined>;
}

/** One person of a recording as the listener, and whom they listen to. */
export interface Dyad {
  recording: RecordingInfo;
  listenerInfo: PersonInfo;
  listener: Track;
  /** Absent in a meeting, where the partner is whoever else spoke most in the last 5 s. */
  partnerInfo?: PersonInfo;
  partner: Track;
}

export interface ReadOptions {
  /** Read only these columns. */
  channels?: readonly string[];
}

/** A recording whose columns are read on demand. A corpus, or a part of one, is a list of these. */
export interface Recording extends RecordingInfo {
  /** One track per entry of `people`. */
  read(options?: ReadOptions): Promise<Track[]>;
  /** The person's voice at 16 kHz, if the corpus keeps it. */
  readAudio(person: number, span: Span): Promise<Float32Array | undefined>;
}

/** The `source` of every imported recording, so that a person is the same from one import to the next. */
export const IMPORT_SOURCE = "import";

export const AUDIO_RATE_HZ = 16_000;

export interface PersonData extends Track, Pick<PersonInfo, "id" | "sex" | "labels" | "wordsInterpolated"> {
  /** At 16 kHz, from time zero. A voice is personal data: give it only when the user asks to keep it. */
  audio?: Float32Array;
  /** The labels whose given events are corrections of the detectors' own. */
  corrected?: EventLabel[];
}

/** A whole recording, to be stored. Signals are on the even clock; short ones are padded as missing. */
export interface RecordingData
  extends Pick<
    RecordingInfo,
    "id" | "source" | "relationship" | "rateHz" | "fingerprint" | "notes" | "planted"
  > {
  /** Default: the id. */
  group?: string;
  simulated?: boolean;
  people: PersonData[];
}

export function recordingKey({ source, id }: Pick<RecordingInfo, "source" | "id">): string {
  return JSON.stringify([source, id]);
}

export function rowCount({ seconds, rateHz }: Pick<RecordingInfo, "seconds" | "rateHz">): number {
  return Math.round(seconds * rateHz);
}

export function totalSeconds(recordings: readonly RecordingInfo[]): number {
  return recordings.reduce((total, { seconds }) => total + seconds, 0);
}

export function personKey(recording: RecordingInfo, person: PersonInfo): string {
  return `${recording.source}/${person.id}`;
}
