import { EVENT_LABELS } from "../../core/events.js";
import { shiftSpan } from "../../corpus/spans.js";
import { eventsOf, type LabelledEvents } from "../../formats/annotations/events.js";
import { speakersOf, type Tier, tiersNamed, tiersOfSpeaker } from "../../formats/annotations/tiers.js";
import { type Utterance, utterancesOf } from "../../formats/annotations/words.js";
import type { AnnotationKind } from "../../formats/annotations-csv.js";
import type { ManifestRow } from "../../formats/manifest.js";
import { readTiers } from "../../formats/read-annotations.js";
import { badInput, listed, type OnWarning, quoted } from "../../formats/text.js";
import { withText } from "../read-files.js";
import { offsetOf } from "./sources.js";

/** What the person says, on the recording's clock. */
export async function readUtterances(
  row: ManifestRow,
  rows: readonly ManifestRow[],
  onWarning: OnWarning,
): Promise<Utterance[]> {
  if (!row.words) return [];
  const utterances = utterancesOf(await ownTiers(row.words, "words", row, rows, onWarning), row.words);
  if (utterances.length === 0) onWarning(`${row.words}: There are no words for ${quoted(row.person)}.`);
  const offset = offsetOf(row, row.words, rows);
  return utterances.map((utterance) => shiftSpan(utterance, offset));
}

/** The events that the user gives for the person, on the recording's clock. */
export async function readGivenEvents(
  row: ManifestRow,
  rows: readonly ManifestRow[],
  onWarning: OnWarning,
): Promise<LabelledEvents> {
  if (!row.events) return { events: [], labels: [] };
  const tiers = await ownTiers(row.events, "events", row, rows, onWarning);
  const { events, labels, corrected } = eventsOf(tiers, (warning) => onWarning(`${row.events}: ${warning}`));
  if (labels.length === 0)
    onWarning(`${row.events}: There is no ${EVENT_LABELS.join(" or ")} for ${quoted(row.person)}.`);
  const offset = tiers.some((tier) => tier.isOnRecordingClock) ? 0 : offsetOf(row, row.events, rows);
  return { labels, corrected, events: events.map((event) => shiftSpan(event, offset)) };
}

async function ownTiers(
  path: string,
  kind: AnnotationKind,
  row: ManifestRow,
  rows: readonly ManifestRow[],
  onWarning: OnWarning,
): Promise<readonly Tier[]> {
  const tiers = await withText(path, (file) => readTiers(file, kind));
  const speakers = speakersOf(tiers);
  const namedFor = ({ speaker, person }: ManifestRow): Tier[] =>
    [speaker ?? person, person].map((name) => tiersNamed(tiers, name)).find(({ length }) => length > 0) ?? [];
  const sharers = rows.filter((other) => other[kind] === path);
  const own = namedFor(row);
  if (own.length > 0) {
    if (sharers.some((other) => other !== row && namedFor(other)[0] === own[0])) {
      throw badInput(path, "Two people have the same speaker.", `Choose from: ${listed(speakers)}.`);
    }
    if (tiers.some(({ speaker }) => !speaker)) onWarning(`${path}: What has no speaker was left out.`);
    return own;
  }
  if (
    tiers.length === 0 ||
    (sharers.length === 1 && speakers.length <= 1 && !(kind === "words" && row.speaker))
  )
    return tiers;
  if (speakers.length === 0 && sharers.length > 1) {
    throw badInput(
      path,
      "The file is for two people, but names no speakers.",
      "Give each person a file of their own, or add the speakers.",
    );
  }
  // In a file of both, one may have done nothing at all.
  if (
    speakers.length > 0 &&
    tiers.every((tier) => !tier.speaker || rows.some((other) => namedFor(other).includes(tier)))
  )
    return [];
  if (row.speaker) return tiersOfSpeaker(tiers, row.speaker, path);
  const remedy = `Fill in the manifest's "speaker" column, from: ${listed(speakers)}.`;
  throw badInput(path, `Nothing says which speaker is ${quoted(row.person)}.`, remedy);
}
