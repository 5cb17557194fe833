import { NodlingError } from "../../core/errors.js";
import { IMPORT_SOURCE } from "../../corpus/recording.js";
import { quoted } from "../../formats/text.js";
import { holdsCorpus, openCorpus, prepareCorpus } from "../corpus-folder.js";
import type { ImportedRecording } from "./import-corpus.js";

/** The corpus that an import adds to. A new one comes to be with its first recording. */
export interface Destination {
  corpus: string;
  /** The recording, if it is there with one of these fingerprints. Throws if another of that name is, which may not be replaced. */
  findUnchanged(recording: string, fingerprints: string[], place: string): ImportedRecording | undefined;
}

export async function openDestination(corpus: string, force = false): Promise<Destination> {
  const exists = await holdsCorpus(corpus);
  if (exists) await prepareCorpus(corpus);
  const imported = (exists ? await openCorpus(corpus) : []).filter(({ source }) => source === IMPORT_SOURCE);
  const byId = new Map(imported.map((recording) => [recording.id, recording]));
  return {
    corpus,
    findUnchanged(recording, fingerprints, place) {
      const earlier = byId.get(recording);
      if (earlier?.fingerprint && fingerprints.includes(earlier.fingerprint))
        return { recording, status: "unchanged", seconds: earlier.seconds };
      if (!earlier || force) return undefined;
      throw new NodlingError(
        "io",
        `The corpus has a recording ${quoted(recording)} from other files or settings.`,
        {
          place,
          remedy: "Add --force to replace it, or give this one another name.",
        },
      );
    },
  };
}
