// iMotions exports either of two trackers, FACET and AFFDEX. AFFDEX's own programs write the same columns.
import type { Signals } from "../../core/signals.js";
import type { Table } from "../table/read.js";
import { actionUnitChannels, type UnitScale } from "./action-units.js";
import { millisecondsToSeconds, type SignalsOptions } from "./sightings.js";
import {
  type CellReader,
  DEGREE,
  type HeadColumns,
  headChannels,
  readTrackerTable,
  type Tracker,
} from "./tracker-table.js";

// biome-ignore format: a table
const AFFDEX_NAMES: Record<number, string> = {
  1: "innerBrowRaise", 2: "browRaise", 4: "browFurrow", 5: "eyeWiden", 6: "cheekRaise", 7: "lidTighten",
  9: "noseWrinkle", 10: "upperLipRaise", 12: "smile", 14: "dimpler", 15: "lipCornerDepressor", 17: "chinRaise",
  18: "lipPucker", 20: "lipStretch", 24: "lipPress", 26: "jawDrop", 28: "lipSuck", 43: "eyeClosure",
};
const AFFDEX_SCORE: UnitScale = {
  nameOf: (unit) => AFFDEX_NAMES[unit],
  range: [0, 100.5],
  convert: (score) => score / 100,
};
const AFFDEX_HEAD: HeadColumns = {
  headPitch: ["pitch", -DEGREE],
  headYaw: ["yaw", DEGREE],
  headRoll: ["roll", -DEGREE],
};

export const affdex: Tracker = {
  knownColumns: ["timestamp", ...Object.values(AFFDEX_NAMES)],
  recognises: (table) => Object.values(AFFDEX_NAMES).filter((name) => table.has(name)).length > 1,
  read: (table, options) =>
    readExport(
      table,
      { ...actionUnitChannels(table, AFFDEX_SCORE), ...headChannels(table, AFFDEX_HEAD) },
      options,
    ),
};

/** Evidence is the logarithm, to base 10, of the odds that the unit is there. */
const FACET_EVIDENCE: UnitScale = {
  nameOf: (unit) => `AU${unit} Evidence`,
  range: [-100, 100],
  convert: (evidence) => 1 / (1 + 10 ** -evidence),
};
const FACET_HEAD: HeadColumns = {
  headPitch: ["Pitch Degrees", DEGREE],
  headYaw: ["Yaw Degrees", DEGREE],
  headRoll: ["Roll Degrees", DEGREE],
};

export const facet: Tracker = {
  knownColumns: ["Timestamp", "NoOfFaces", "AU12 Evidence"],
  recognises: (table) => table.has("AU12 Evidence"),
  read: (table, options) =>
    readExport(
      table,
      { ...actionUnitChannels(table, FACET_EVIDENCE), ...headChannels(table, FACET_HEAD) },
      options,
    ),
};

/** Older exports list the sensors that are new in a row, and repeat the last values of all others. */
const OTHER_SENSORS = /^(?!.*(facet|affdex)).*[a-z]/i;
/** Some older exports give the date and the time of day as `Timestamp`. */
const DATED = /^\d{8}_\d{9}$/;

function readExport(
  table: Table,
  channels: Record<string, CellReader>,
  options: SignalsOptions,
): Promise<Signals> {
  const timestamp = table.column("timestamp", "FrameTime");
  const mediaTime = table.column("MediaTime");
  // Newer exports have one of these ahead of each sensor's columns, filled in that sensor's rows.
  const score = table.column("AU12 Evidence", ...Object.values(AFFDEX_NAMES));
  const source = table.header.lastIndexOf("EventSource", score);
  const listsSensors = source === table.header.indexOf("EventSource");
  const frame = table.column("FrameNo");
  const faceCount = table.column("NoOfFaces", "Number of faces");
  const faceId = table.column("faceId");
  const x = table.column("FaceRect X", "upperLeftX");
  const hasOtherSensors = table.has("EventSource", "SourceStimuliName");
  const readers = Object.values(channels);
  let [lastStamp, frameCount] = [Number.NaN, 0];
  return readTrackerTable(
    table,
    {
      channels,
      sightingIn(row) {
        if (listsSensors && OTHER_SENSORS.test(row.text(source))) return undefined;
        const isBlank = readers.every((read) => Number.isNaN(read(row)));
        const isMarked =
          (!listsSensors && Boolean(row.tryNumber(source))) || !Number.isNaN(row.number(faceCount));
        if (hasOtherSensors && isBlank && !isMarked) return undefined;
        const isDated = mediaTime >= 0 && DATED.test(row.text(timestamp));
        const seconds = row.number(isDated ? mediaTime : timestamp);
        // The slide before a stimulus has no media time.
        if (isDated && Number.isNaN(seconds)) return undefined;
        if (faceId < 0 || seconds !== lastStamp) frameCount++;
        lastStamp = seconds;
        return {
          frame: frame >= 0 ? row.number(frame) : frameCount - 1,
          seconds,
          // Some versions fill a failed frame with zeros.
          isTracked: row.number(faceCount) !== 0 && readers.some((read) => Math.abs(read(row)) > 0),
          x: row.number(x),
        };
      },
      settleClock: millisecondsToSeconds,
    },
    options,
  );
}
