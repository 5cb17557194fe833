import type { Span } from "../../core/events.js";
import { badInput, fold, listed, type Placed, quoted } from "../text.js";

/** A stretch of time with a word, an utterance or a label. */
export interface Annotation extends Span {
  text: string;
  intensity?: number;
  at: Placed;
}

/** Every transcript and annotation format comes down to these. */
export interface Tier {
  /** Only in formats whose tiers may hold anything: TextGrid and ELAN. */
  name?: string;
  speaker?: string;
  /** It comments on another tier, as a translation does. */
  isDependent?: boolean;
  /** We wrote it from a corpus, so the offset of a manifest is already in its times. */
  isOnRecordingClock?: boolean;
  /** We wrote it from a detector's events, so it is empty wherever the detector could not see. */
  isDetected?: boolean;
  annotations: Annotation[];
}

/** One tier for each speaker of a format that names the speaker entry by entry. */
export function tiersBySpeaker(entries: readonly (Annotation & { speaker?: string })[]): Tier[] {
  const tiers = new Map<string, Tier>();
  for (const { speaker, ...annotation } of entries) {
    const key = fold(speaker ?? "");
    const tier = tiers.getOrInsertComputed(key, () => ({ speaker: speaker || undefined, annotations: [] }));
    tier.annotations.push(annotation);
  }
  return [...tiers.values()];
}

/** The words in a tier's name that say what it holds rather than whose it is. */
const CONTENT =
  /(?<![\p{L}\d])(words?|phones?|text|transcript(ion)?s?|utterances?|speech|sentences?|default|events?|gestures?|head|nods?|smiles?|blinks?|backchannels?|laughs?|laughter)(?![\p{L}\d])/giu;

/** `Ann` from `Ann - words` or `nod@Ann`, and nobody from `words`. */
export function speakerInName(tierName: string): string | undefined {
  return tierName.replace(CONTENT, "").replace(/^[\s_@:.-]+|[\s_@:.-]+$/g, "") || undefined;
}

export function speakersOf(tiers: readonly Tier[]): string[] {
  return [...new Set(tiers.flatMap(({ speaker }) => speaker ?? []))];
}

/** The tiers of the speaker with this name, or else the tier with this name. */
export function tiersNamed(tiers: readonly Tier[], name: string): Tier[] {
  const named = (key: "speaker" | "name"): Tier[] =>
    tiers.filter((tier) => fold(tier[key] ?? "") === fold(name));
  return named("speaker").length > 0 ? named("speaker") : named("name");
}

/** One speaker's tiers. A file that names nobody is taken to be all theirs. */
export function tiersOfSpeaker(tiers: readonly Tier[], speaker: string, fileName: string): readonly Tier[] {
  const own = tiersNamed(tiers, speaker);
  if (own.length > 0) return own;
  const speakers = speakersOf(tiers);
  if (speakers.length === 0) return tiers;
  throw badInput(fileName, `There is no speaker ${quoted(speaker)}.`, `Choose from: ${listed(speakers)}.`);
}
