import { EVENT_LABELS, type EventLabel, type TimedEvent } from "../../core/events.js";
import { badInput, fold, listed, type OnWarning, quoted } from "../text.js";
import { byStart } from "../times.js";
import type { Tier } from "./tiers.js";

/** A label as people type it, and then perhaps an intensity: `nod`, `Head nods`, `smile 0.6`, `smile C`. */
const LABEL = new RegExp(
  `^(?:head[ _-]?)?(${EVENT_LABELS.join("|")})(?:s|ter|ding|ing)?(?:[\\s:]+(\\S+))?$`,
  "i",
);
/** The middle of each FACS grade on our scale of intensity. */
const GRADES = new Map(Object.entries({ A: 0.45, B: 0.65, C: 0.75, D: 0.85, E: 0.95 }));

/** A transcript has the word "smile" now and then, but a tier of gestures has such labels far more often. */
const LABELLED_SHARE = 0.2;

function labelled(text: string): { label?: EventLabel; rest: string } {
  const [, name, rest = ""] = LABEL.exec(text.replace(/back[ _-]channel/i, "backchannel")) ?? [];
  return name ? { label: fold(name) as EventLabel, rest } : { rest: text };
}

/** The label that a tier is for, from a name such as `Ann nod` or `smiles@Ann`. */
function labelOfTier({ name = "", speaker = "" }: Tier): EventLabel | undefined {
  return name
    .replace(speaker, "")
    .split(/[^\p{L}]+/u)
    .map((word) => labelled(word).label)
    .findLast(Boolean);
}

export function holdsEvents(tier: Tier): boolean {
  if (labelOfTier(tier)) return true;
  if (/(?<!\p{L})words?(?!\p{L})/iu.test(tier.name ?? "")) return false;
  return (
    tier.annotations.filter(({ text }) => labelled(text).label).length >
    LABELLED_SHARE * tier.annotations.length
  );
}

function intensityOf(text: string): number | undefined {
  return /^(0|0?[.,]\d+|1[.,]0+|1)$/.test(text) ? Number(text.replace(",", ".")) : GRADES.get(text);
}

export interface LabelledEvents {
  events: TimedEvent[];
  /** The labels that the file speaks for. An empty tier says that none happened. */
  labels: EventLabel[];
  /** Those of them whose events were a detector's, before any corrections. */
  corrected?: EventLabel[];
}

export function eventsOf(tiers: readonly Tier[], onWarning?: OnWarning): LabelledEvents {
  const events: TimedEvent[] = [];
  const choices = `Choose from: ${EVENT_LABELS.join(", ")}.`;
  for (const tier of tiers) {
    const tierLabel = labelOfTier(tier);
    const others = new Set<string>();
    for (const { start, end, text, intensity, at } of tier.annotations) {
      const { label = tierLabel, rest } = labelled(text);
      if (label) events.push({ start, end, label, intensity: intensity ?? intensityOf(rest) });
      else if (tier.name === undefined) throw badInput(at.place, `Unknown label ${quoted(text)}.`, choices);
      else others.add(text);
    }
    if (others.size > 0)
      onWarning?.(`In the tier ${quoted(tier.name ?? "")}, ${listed([...others])} were passed over.`);
  }
  const known = new Set([...tiers.map(labelOfTier), ...events.map(({ label }) => label)]);
  return {
    events: events.sort(byStart),
    labels: EVENT_LABELS.filter((label) => known.has(label)),
    corrected: tiers.flatMap((tier) => (tier.isDetected && labelOfTier(tier)) || []),
  };
}
