import { POSE_CHANNELS, VOICE_CHANNELS } from "../core/channels.js";
import type { Signals } from "../core/signals.js";
import { affdex, facet } from "./faces/imotions.js";
import { liveLinkFace } from "./faces/live-link-face.js";
import { isMediaPipe, readMediaPipe } from "./faces/mediapipe.js";
import { openFace } from "./faces/openface.js";
import { pyFeat } from "./faces/py-feat.js";
import type { SignalsOptions } from "./faces/sightings.js";
import type { Tracker } from "./faces/tracker-table.js";
import { isJson } from "./json.js";
import { readSignalsCsv, SIGNALS_CSV_CHANNELS } from "./signals-csv.js";
import { Table } from "./table/read.js";
import { badInput, type TextFile } from "./text.js";

export type { SignalsOptions };

const TRACKERS = [liveLinkFace, facet, pyFeat, openFace, affdex];
const KNOWN_COLUMNS = [
  "time",
  ...SIGNALS_CSV_CHANNELS,
  ...TRACKERS.flatMap(({ knownColumns }) => knownColumns),
];

export function holdsSignals(file: TextFile): boolean {
  if (isJson(file)) return isMediaPipe(file);
  const table = new Table(file, KNOWN_COLUMNS);
  return table.has("time") || TRACKERS.some((tracker) => tracker.recognises(table));
}

function trackerIn(table: Table): Tracker | undefined {
  const isOurs =
    table.has("time") &&
    table.has(...VOICE_CHANNELS, ...POSE_CHANNELS) &&
    !table.has("Timecode", "timestamp");
  return isOurs ? undefined : TRACKERS.find((candidate) => candidate.recognises(table));
}

/** Whose export a table is. */
export function trackerOf(file: TextFile): Tracker | undefined {
  return trackerIn(new Table(file, KNOWN_COLUMNS));
}

/** Reads our own signals or any tracker's export, recognised by its content. */
export async function readSignals(file: TextFile, options: SignalsOptions = {}): Promise<Signals> {
  if (isJson(file)) {
    if (isMediaPipe(file)) return readMediaPipe(file, options);
    throw badInput(file.name, "This JSON holds no faces.", "Give a signals file or a face tracker's export.");
  }
  const table = new Table(file, KNOWN_COLUMNS);
  const tracker = trackerIn(table);
  return tracker ? tracker.read(table, options) : readSignalsCsv(table, options);
}
