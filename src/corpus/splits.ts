import { NodlingError } from "../core/errors.js";
import { Random } from "../core/random.js";
import { personKey, type Recording, type RecordingInfo, recordingKey, totalSeconds } from "./recording.js";
import { sliceRecording } from "./slice.js";

/** Recordings that share a group, a person or all their signals, directly or through others. The input's order does not matter. */
export function groupRecordings<T extends RecordingInfo>(recordings: readonly T[]): T[][] {
  const parents = new Map<string, string>();
  const rootOf = (key: string): string => {
    let root = key;
    for (let parent = parents.get(root); parent; parent = parents.get(root)) root = parent;
    if (root !== key) parents.set(key, root);
    return root;
  };
  for (const recording of recordings) {
    const ties = recording.people.map((person) => `person ${personKey(recording, person)}`);
    if (recording.signalsHash) ties.push(`signals ${recording.signalsHash}`);
    for (const tie of ties) {
      const [a, b] = [rootOf(tie), rootOf(givenGroup(recording))];
      if (a !== b) parents.set(a, b);
    }
  }
  const sorted = recordings.toSorted((a, b) => (recordingKey(a) < recordingKey(b) ? -1 : 1));
  return bucket(sorted, (recording) => rootOf(givenGroup(recording)));
}

function givenGroup({ source, group }: RecordingInfo): string {
  return `group ${source}/${group}`;
}

function bucket<T>(items: readonly T[], keyOf: (item: T) => string): T[][] {
  const buckets = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!buckets.get(key)?.push(item)) buckets.set(key, [item]);
  }
  return [...buckets.values()];
}

/** The groups of each source, shuffled so that adding a source leaves the others' order alone. */
function shuffledGroups(recordings: readonly Recording[], seed: number): Recording[][][] {
  return bucket(groupRecordings(recordings), ([{ source }]) => source).map((groups) =>
    new Random(seed).fork(groups[0][0].source).shuffled(groups),
  );
}

export interface SplitOptions {
  seed?: number;
  /** Shares of the groups, each 0.15 by default. A part with a share above zero is never empty. */
  validation?: number;
  test?: number;
}

export interface Split {
  train: Recording[];
  validation: Recording[];
  test: Recording[];
  /** To show to the user. */
  warnings: string[];
}

/**
 * Splits each source by group. Nobody in the test part is in another, or it throws.
 * If one group is all that is left to train on, validation shares its people, and a warning says so.
 */
export function splitRecordings(
  recordings: readonly Recording[],
  { seed = 0, validation = 0.15, test = 0.15 }: SplitOptions = {},
): Split {
  const sources = shuffledGroups(recordings, seed);
  const counts = sources.map((groups) => groups.length);
  if (sources.flat().length < (test > 0 ? 2 : 1)) throw tooFewGroups(recordings, test > 0 ? 2 : 1);

  const take = (share: number, spare: number): Recording[] => {
    if (share === 0) return [];
    const taken = sources.flatMap((groups, source) => {
      const wanted = Math.max(1, Math.round(share * counts[source]));
      // A group of over twice the share would starve training, so it is taken last.
      const most = 2 * Math.max(share, 1 / groups.length) * totalSeconds(groups.flat());
      groups.sort((a, b) => Number(totalSeconds(a) > most) - Number(totalSeconds(b) > most));
      return groups.splice(0, Math.min(wanted, groups.length - spare));
    });
    const largest = sources.reduce((a, b) => (b.length > a.length ? b : a));
    if (taken.length === 0 && sources.flat().length > 1) taken.push(...largest.splice(0, 1));
    return taken.flat();
  };
  const tested = take(test, validation > 0 ? 2 : 1);
  const validated = take(validation, 1);
  const train = sources.flat(2);
  if (validation === 0 || validated.length > 0)
    return { train, validation: validated, test: tested, warnings: [] };

  const cut = ({ seconds }: Recording): number => seconds * (1 - validation);
  return {
    train: train.map((recording) => sliceRecording(recording, { start: 0, end: cut(recording) })),
    validation: train.map((recording) =>
      sliceRecording(recording, { start: cut(recording), end: recording.seconds }),
    ),
    test: tested,
    warnings: [
      `${describeGroups(recordings)} That is too few to keep people apart, so validation uses the end of each ` +
        "training recording, and says little about new people.",
    ],
  };
}

/** Cross-validation by group: each recording is tested once, by a fold that trained on none of its people. */
export function foldRecordings(
  recordings: readonly Recording[],
  count: number,
  seed = 0,
): { train: Recording[]; test: Recording[] }[] {
  if (count < 2) throw new NodlingError("usage", "Cross-validation needs at least 2 folds.");
  const groups = shuffledGroups(recordings, seed).flat();
  if (groups.length < count) throw tooFewGroups(recordings, count);
  const folds = Array.from({ length: count }, (): Recording[] => []);
  for (const group of groups) {
    const held = (fold: Recording[]): number =>
      totalSeconds(fold.filter(({ source }) => source === group[0].source));
    folds.toSorted((a, b) => held(a) - held(b) || a.length - b.length)[0].push(...group);
  }
  return folds.map((test) => ({ train: folds.filter((fold) => fold !== test).flat(), test }));
}

export function describeGroups(recordings: readonly RecordingInfo[]): string {
  const joined = groupRecordings(recordings).length;
  const given = new Set(recordings.map(givenGroup)).size;
  const groups = `${joined} ${joined === 1 ? "group" : "groups"}`;
  return joined < given
    ? `People recur across the ${given} groups, which joins them into ${groups}.`
    : `The corpus has ${groups} of people.`;
}

function tooFewGroups(recordings: readonly Recording[], needed: number): NodlingError {
  return new NodlingError("not-enough-data", `${describeGroups(recordings)} This needs at least ${needed}.`, {
    remedy: "Add recordings of other people, who are in none of the present ones.",
  });
}
