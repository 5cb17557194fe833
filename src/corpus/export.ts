// A corpus as tidy tables for R, and its events as ELAN documents.
import { SIGNAL_CHANNELS } from "../core/channels.js";
import { EVENT_LABELS } from "../core/events.js";
import { elanDocument } from "../formats/annotations/elan.js";
import { channelCell } from "../formats/signals-csv.js";
import { type Cell, csvChunks, csvRows, rounded } from "../formats/table/write.js";
import { timeCell } from "../formats/times.js";
import { smileGrade } from "./events/face-events.js";
import { IMPORT_SOURCE, type PersonInfo, type Recording, type Track } from "./recording.js";
import { knownSeconds } from "./spans.js";

type RowsOf = (track: Track, person: PersonInfo, recording: Recording) => Iterable<Cell[]>;

/** Every table starts with `recording` and `person`, by which they join. One recording is in memory at a time. */
async function* table(
  recordings: readonly Recording[],
  header: string[],
  channels: readonly string[],
  rowsOf: RowsOf,
): AsyncGenerator<string> {
  yield* csvChunks(["recording", "person", ...header], []);
  for (const recording of recordings) {
    const tracks = await recording.read({ channels });
    function* rows(): Generator<Cell[]> {
      for (const [index, person] of recording.people.entries()) {
        for (const row of rowsOf(tracks[index], person, recording)) yield [recording.id, person.id, ...row];
      }
    }
    yield* csvRows(rows());
  }
}

/** The tables by file name. `channels` picks the columns of the signals. */
export function tidyTables(
  recordings: readonly Recording[],
  channels: readonly string[] = SIGNAL_CHANNELS,
): Record<string, AsyncIterable<string>> {
  const present = new Set(recordings.flatMap(({ people }) => people.flatMap((person) => person.channels)));
  const names = channels.filter((name) => present.has(name));
  return {
    "people.csv": table(
      recordings,
      [
        "group",
        "sex",
        "relationship",
        "seconds",
        "simulated",
        "labels",
        "wordsInterpolated",
        ...EVENT_LABELS.map((label) => `${label}Seconds`),
      ],
      [],
      ({ annotated }, person, recording) => [
        [
          recording.group,
          person.sex,
          recording.relationship,
          timeCell(recording.seconds),
          recording.simulated,
          person.labels.join(" "),
          Boolean(person.wordsInterpolated),
          ...EVENT_LABELS.map((label) =>
            person.labels.includes(label)
              ? timeCell(knownSeconds(annotated?.[label], recording.seconds))
              : undefined,
          ),
        ],
      ],
    ),
    "events.csv": table(
      recordings,
      ["start", "end", "label", "intensity", "peak", "grade", "listening", "detected", "doubt"],
      [],
      ({ events }) =>
        events.map(
          ({ start, end, label, intensity = Number.NaN, peak = Number.NaN, listening, detected, doubt }) => [
            ...[timeCell(start), timeCell(end), label, rounded(intensity, 4), timeCell(peak)],
            ...[label === "smile" ? smileGrade(intensity) : undefined, listening, Boolean(detected), doubt],
          ],
        ),
    ),
    "words.csv": table(recordings, ["start", "end", "word"], [], ({ words }) =>
      words.map(({ start, end, word }) => [timeCell(start), timeCell(end), word]),
    ),
    "signals.csv": table(recordings, ["time", ...names], names, function* ({ signals }) {
      const columns = names.map((name): Float32Array | undefined => signals.channels[name]);
      for (const [row, seconds] of signals.time.entries()) {
        yield [
          timeCell(seconds),
          ...columns.map((column, at) => column && channelCell(names[at], column[row])),
        ];
      }
    }),
  };
}

/** One tier for each person and label, an empty one too, so that a person who corrects it can add to it. */
export async function eventsAsElan(recording: Recording): Promise<Iterable<string>> {
  const tracks = await recording.read({ channels: [] });
  const tiers = recording.people.flatMap(({ id, labels }, person) =>
    labels.map((label) => {
      const events = tracks[person].events.filter((event) => event.label === label);
      const annotations = events.map(({ start, end, intensity }, index) => ({
        start,
        end: Math.min(end, events[index + 1]?.start ?? end),
        text: intensity === undefined ? label : `${label} ${intensity.toFixed(2)}`,
      }));
      // In an import, only a detector's labels are known for part of the time.
      const isDetected = recording.source === IMPORT_SOURCE && Boolean(tracks[person].annotated?.[label]);
      return { name: `${id} ${label}`, speaker: id, isDetected, annotations };
    }),
  );
  return elanDocument(tiers);
}
