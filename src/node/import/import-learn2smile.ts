import { createReadStream } from "node:fs";
import { join } from "node:path";
import { detectEvents } from "../../corpus/events/detect.js";
import { IMPORT_SOURCE } from "../../corpus/recording.js";
import { LEARN2SMILE_FILES, LEARN2SMILE_FPS, readLearn2Smile } from "../../formats/faces/learn2smile.js";
import { SOLVED_POSE_NOTE, withPoseFromLandmarks } from "../../formats/faces/pose-from-landmarks.js";
import { openNpy } from "../../formats/npy.js";
import { addRecording } from "../corpus-folder.js";
import { readBytes } from "../files.js";
import type { Destination } from "./destination.js";
import type { ImportedRecording, ImportOptions } from "./import-corpus.js";
import { isInShard } from "./shard.js";
import { fileFingerprint, keyOf } from "./sources.js";

/** The release names no people, but neighbouring sequences may come from one video, so they share a group. */
const GROUP_COUNT = 20;
const NOTES = [
  "Learn2Smile's release does not say who is in a sequence, so a split may not be wholly by person.",
  SOLVED_POSE_NOTE,
];

/** One recording for each sequence of Learn2Smile's released arrays. */
export async function* importLearn2Smile(
  folder: string,
  destination: Destination,
  { shard, onProgress }: ImportOptions,
): AsyncGenerator<ImportedRecording> {
  const [landmarksPath, rangesPath] = Object.values(LEARN2SMILE_FILES).map((name) => join(folder, name));
  const fingerprint = keyOf(await fileFingerprint(landmarksPath), await fileFingerprint(rangesPath));
  const ranges = await openNpy(rangesPath, [await readBytes(rangesPath)]);
  const [total] = ranges.shape;
  const file = createReadStream(landmarksPath, { highWaterMark: 2 ** 22 });
  let done = 0;
  try {
    for await (const { index, people } of readLearn2Smile(await openNpy(landmarksPath, file), ranges)) {
      const position = done++;
      onProgress?.({ stage: "Importing Learn2Smile's sequences", done, total });
      if (!isInShard(position, shard)) continue;
      const id = `learn2smile-${index + 1}`;
      const unchanged = destination.findUnchanged(id, [fingerprint], folder);
      if (!unchanged) {
        await addRecording(
          destination.corpus,
          detectEvents({
            ...{ id, source: IMPORT_SOURCE, rateHz: LEARN2SMILE_FPS, fingerprint, notes: NOTES },
            group: `learn2smile-part-${Math.floor((GROUP_COUNT * position) / total) + 1}`,
            people: people.map((signals, side) => ({
              id: `${id}-${["left", "right"][side]}`,
              signals: withPoseFromLandmarks(signals),
              labels: [],
              words: [],
              events: [],
            })),
          }),
        );
      }
      yield unchanged ?? {
        recording: id,
        status: "imported",
        seconds: people[0].time.length / LEARN2SMILE_FPS,
        notes: NOTES,
      };
    }
  } finally {
    file.destroy();
  }
}
