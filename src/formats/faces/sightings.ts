import { quantile } from "../../core/math.js";
import type { Signals } from "../../core/signals.js";
import type { GrowingColumns } from "../growing-columns.js";
import { badInput, type OnWarning } from "../text.js";
import { checkNextTime, medianStep } from "../times.js";

export interface SignalsOptions {
  /** Which of two faces to take, by its place in the picture. */
  side?: "left" | "right";
  /** Time a tracker's frames at this rate, whatever its timestamps say. */
  fps?: number;
  /** The same, but only if the export has no usable timestamps. */
  fallbackFps?: number;
  onWarning?: OnWarning;
}

/** One face in one frame of a tracker's export, or a frame in which none was found. */
export interface Sighting {
  /** Its row or frame in the file, for errors. */
  position: number;
  /** From 0. NaN where the file does not number its frames. */
  frame: number;
  /** NaN where the file has no times. */
  seconds: number;
  isTracked: boolean;
  /** Grows towards the right of the picture. */
  x: number;
}

export interface FaceExport {
  name: string;
  /** What `position` counts. */
  unit: "row" | "frame";
  sightings: Sighting[];
  /** One row for each sighting. */
  values: GrowingColumns;
}

/** Frames that are closer than this were not timed by a camera. */
const MIN_FRAME_SECONDS = 0.002;

/** With a second face in fewer frames than this, it is a passer-by or a false find. */
const TWO_PEOPLE_SHARE = 0.1;

/** One person's signals, with one row for each frame. */
export function signalsOf(source: FaceExport, options: SignalsOptions): Signals {
  const frames = framesOf(source.sightings);
  const firsts = frames.map((frame) => source.sightings[frame[0]]);
  const seconds = clockOf(source, firsts, options);
  const faces = followOneFace(source, frames, options.side);
  const times: number[] = [];
  const picks: number[] = [];
  for (const [frame, { position }] of firsts.entries()) {
    // Apps stamp two frames alike now and then.
    if (seconds[frame] === times.at(-1)) continue;
    times.push(
      checkNextTime(seconds[frame], times.at(-1), { place: `${source.name}, ${source.unit} ${position}` }),
    );
    picks.push(faces[frame]);
  }
  const channels = source.values.finish(picks);
  if (picks.every((pick) => pick < 0)) options.onWarning?.(`${source.name}: No frame has a tracked face.`);
  return { time: Float64Array.from(times), channels };
}

/** The indices of the sightings in each frame. */
function framesOf(sightings: readonly Sighting[]): number[][] {
  const frames: number[][] = [];
  for (const [index, { frame }] of sightings.entries()) {
    if (frame === sightings[index - 1]?.frame) frames[frames.length - 1].push(index);
    else frames.push([index]);
  }
  return frames;
}

/** For a `timestamp` that some programs count in milliseconds. No one tracks a face at under a frame a second. */
export function millisecondsToSeconds(sightings: Sighting[]): void {
  if (!(medianStep([...new Set(sightings.map(({ seconds }) => seconds))]) > 1)) return;
  for (const sighting of sightings) sighting.seconds /= 1000;
}

export function fallbackNote(fps: number): string {
  return `It was read at ${fps} frames a second.`;
}

function clockOf({ name, unit }: FaceExport, frames: readonly Sighting[], options: SignalsOptions): number[] {
  const stamps = frames.map(({ seconds }) => seconds);
  const isStamped = !stamps.every(Number.isNaN);
  const step = medianStep(stamps);
  const isUsable = frames.length === 0 || (isStamped && !(Math.abs(step) < MIN_FRAME_SECONDS));
  if (isUsable && !options.fps) return stamps;

  const problem = isStamped
    ? `The timestamps are unusable: frames are ${Number(step.toPrecision(2))} s apart.`
    : "The export has no timestamps.";
  const fps = options.fps ?? options.fallbackFps;
  if (!fps) {
    const remedy =
      'Give the frame rate of its video in the manifest\'s "fps" column, or give each frame a "time" in seconds.';
    throw badInput(`${name}, ${unit} ${frames[Math.min(1, frames.length - 1)].position}`, problem, remedy);
  }
  const isNumbered = frames.some(({ frame }) => !Number.isNaN(frame));
  const stray = frames.find(
    ({ frame, seconds }) => Number.isNaN(frame) && (isNumbered || (isStamped && Number.isNaN(seconds))),
  );
  if (stray) {
    const remedy = "Number it, or remove it if it is no frame, such as a row of units.";
    throw badInput(`${name}, ${unit} ${stray.position}`, "The row has no frame number.", remedy);
  }
  if (!options.fps) options.onWarning?.(`${name}: ${problem} ${fallbackNote(fps)}`);
  return frames.map(({ frame }, index) => (Number.isNaN(frame) ? index : frame) / fps);
}

/** For each frame, the sighting of the wanted person, or -1. Trackers' own ids do not stay with a person. */
function followOneFace(
  { name, sightings }: FaceExport,
  frames: number[][],
  side?: "left" | "right",
): number[] {
  const xOf = (index: number): number => sightings[index].x;
  const tracked = frames.map((frame) => frame.filter((index) => sightings[index].isTracked));
  const crowded = tracked.filter((faces) => faces.length > 1);
  if (crowded.length === 0) return tracked.map((faces) => faces[0] ?? -1);
  if (Number.isNaN(xOf(crowded[0][0]))) {
    const remedy = "Export the landmarks too, or track each person alone.";
    throw badInput(name, "There are several faces, and nothing says where each one is.", remedy);
  }
  const usual = (frames: number[][], pick: (...xs: number[]) => number): number =>
    quantile(
      frames.map((faces) => pick(...faces.map(xOf))),
      0.5,
    );
  const [left, right] = [usual(crowded, Math.min), usual(crowded, Math.max)];
  const seen = tracked.filter((faces) => faces.length > 0);
  let home = usual(seen, Math.min);
  if (crowded.length >= TWO_PEOPLE_SHARE * seen.length) {
    const remedy = 'Choose one with --side left or right, or in the manifest\'s "side" column.';
    if (!side) throw badInput(name, "There are two or more faces.", remedy);
    home = side === "left" ? left : right;
  }
  const distance = (index: number): number => Math.abs(xOf(index) - home);
  const reach =
    crowded.length >= TWO_PEOPLE_SHARE * seen.length ? (right - left) / 2 : Number.POSITIVE_INFINITY;
  return tracked.map(
    (faces) =>
      faces.filter((index) => distance(index) <= reach).sort((a, b) => distance(a) - distance(b))[0] ?? -1,
  );
}
