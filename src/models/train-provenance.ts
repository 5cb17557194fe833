import { dataHash, personHash } from "../corpus/hash.js";
import type { RecordingInfo } from "../corpus/recording.js";
import type { StoredModel } from "../nn/stored-model.js";

type Provenance = Pick<StoredModel, "dataHash" | "simulated" | "people" | "recordings">;

/**
 * What a stored model says of the recordings that it learned from, those for validation included.
 * `from` is the model that it was adapted from.
 */
export function provenanceOf(used: readonly RecordingInfo[], from?: Provenance): Provenance {
  const people = used.flatMap((recording) => recording.people.map((person) => personHash(recording, person)));
  const recordings = used.flatMap(({ signalsHash }) => signalsHash ?? []);
  const joined = (own: string[], earlier: string[] = []): string[] =>
    [...new Set([...own, ...earlier])].sort();
  return {
    dataHash: dataHash(used),
    simulated: used.some(({ simulated }) => simulated) || Boolean(from?.simulated),
    people: joined(people, from?.people),
    recordings: joined(recordings, from?.recordings),
  };
}

/** Tells whether any of the models learned from a recording, or from one of its people. */
export function metBy(...models: (Provenance | undefined)[]): (recording: RecordingInfo) => boolean {
  const people = new Set(models.flatMap((model) => model?.people ?? []));
  const recordings = new Set<string | undefined>(models.flatMap((model) => model?.recordings ?? []));
  return (recording) =>
    recordings.has(recording.signalsHash) ||
    recording.people.some((person) => people.has(personHash(recording, person)));
}
