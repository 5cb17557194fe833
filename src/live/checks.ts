import { HEAD_CHANNELS, LANDMARK_CHANNELS, SIGNAL_CHANNELS } from "../core/channels.js";
import { NodlingError, oneOf } from "../core/errors.js";
import { clamp } from "../core/math.js";
import type { Sample } from "../core/signals.js";
import { BEHAVIOURS, type Gains, type GestureLabel, MAX_GAIN, type Seen } from "./api.js";

/** A frame's timestamp may lie a little before a `performance.now()` that was read earlier. */
const BACKWARD_JITTER_MS = 40;
const DAY_MS = 86_400_000;
/** A laptop may sleep for weeks. A longer jump means that two clocks were mixed. */
const MAX_JUMP_MS = 180 * DAY_MS;
const ONE_CLOCK = "Give every time in milliseconds from one clock, such as performance.now().";

const GESTURE_LABELS: readonly GestureLabel[] = ["nod", "smile", "blink", "backchannel"];
const SEEN_NAMES = new Set(SIGNAL_CHANNELS.filter((name) => name !== "agentState"));
const UNBOUNDED = new Set(["pitchHz", "loudnessDb", ...HEAD_CHANNELS, ...LANDMARK_CHANNELS]);

export function checkedNumber(value: unknown, low: number, high: number, what: string): number {
  if (typeof value === "number" && value >= low && value <= high) return value;
  throw new NodlingError("usage", `${what} must be a number from ${low} to ${high}, not ${String(value)}.`);
}

/** A misspelt option, such as `somber`, must not pass for its default. */
export function checkOptions(options: unknown, names: readonly string[]): void {
  if (typeof options !== "object" || options === null) {
    throw new NodlingError("usage", `The options must be an object, not ${JSON.stringify(options)}.`, {
      remedy: 'Write them like { preset: "calm" }.',
    });
  }
  for (const name of Object.keys(options)) oneOf(name, names, "option");
}

export function checkedLabel(label: unknown): GestureLabel {
  return oneOf(label, GESTURE_LABELS, "gesture");
}

export function checkedGains(gains: Partial<Gains> = {}): Partial<Gains> {
  return Object.fromEntries(
    Object.entries(gains)
      .filter(([, gain]) => gain !== undefined)
      .map(([name, gain]) => [
        oneOf(name, BEHAVIOURS, "behaviour"),
        checkedNumber(gain, 0, MAX_GAIN, `The gain of ${name}`),
      ]),
  );
}

/** The time for `update`, which is never earlier than the last. */
export function checkedClock(timeMs: number, lastMs: number | undefined): number {
  checkFinite(timeMs, "update");
  if (lastMs === undefined) return timeMs;
  if (timeMs < lastMs - BACKWARD_JITTER_MS) {
    throw new NodlingError("bad-input", `Time ran backwards, from ${lastMs} to ${timeMs} ms.`, {
      place: "update",
      remedy: `${ONE_CLOCK} To start again, call reset().`,
    });
  }
  if (timeMs > lastMs + MAX_JUMP_MS) throw jumpError(timeMs, lastMs, "update");
  return Math.max(timeMs, lastMs);
}

const CRAWL = { updates: 300, withinMs: 20 };

/** Gives a function that takes each update's time. It warns once of a clock that would leave the face frozen. */
export function crawlWatcher(): (timeMs: number) => void {
  let [sinceMs, updates] = [Number.NaN, 0];
  return (timeMs) => {
    if (updates === CRAWL.updates) return;
    if (!(Math.abs(timeMs - sinceMs) < CRAWL.withinMs)) [sinceMs, updates] = [timeMs, 0];
    if (++updates < CRAWL.updates) return;
    console.warn(
      `nodling: the clock has hardly moved in ${updates} updates, as when it counts seconds. ${ONE_CLOCK}`,
    );
  };
}

/** An input's capture time, in seconds. */
export function checkedCaptureTime(
  timeMs: number | undefined,
  nowMs: number | undefined,
  place: string,
): number | undefined {
  if (timeMs === undefined) return undefined;
  checkFinite(timeMs, place);
  if (nowMs !== undefined && Math.abs(timeMs - nowMs) > MAX_JUMP_MS) throw jumpError(timeMs, nowMs, place);
  return timeMs / 1000;
}

/** The last time that a `Date` can hold. Far beyond it, adding a step changes nothing and the clock never catches up. */
const LARGEST_TIME_MS = 8.64e15;

function checkFinite(timeMs: number, place: string): void {
  if (Number.isFinite(timeMs) && Math.abs(timeMs) <= LARGEST_TIME_MS) return;
  throw new NodlingError("bad-input", `The time must be a finite number of ms, not ${String(timeMs)}.`, {
    place,
    remedy: ONE_CLOCK,
  });
}

function jumpError(timeMs: number, lastMs: number, place: string): NodlingError {
  const days = Math.round(Math.abs(timeMs - lastMs) / DAY_MS);
  return new NodlingError("bad-input", `Time jumped by ${days} days, from ${lastMs} to ${timeMs} ms.`, {
    place,
    remedy: ONE_CLOCK,
  });
}

/** A copy of the channels that we know, in range. Null if the face is lost. */
export function checkedSample(seen: Seen | null): Sample | null {
  if (seen === null) return null;
  if (typeof seen !== "object") throw unknownChannels(`Expected channels by name, not ${String(seen)}.`);
  const faces = seen.faceBlendshapes;
  if (Array.isArray(faces) && faces.length === 0) {
    if (!("faceLandmarks" in seen && Array.isArray(seen.faceLandmarks) && seen.faceLandmarks.length > 0))
      return null;
    throw new NodlingError("bad-input", "MediaPipe found a face but gave no blendshapes.", {
      place: "see",
      remedy: "Create the Face Landmarker with outputFaceBlendshapes: true.",
    });
  }
  const entries: [string, unknown][] = Array.isArray(faces)
    ? faces[0].categories.map(({ categoryName, score }) => [categoryName, score])
    : Object.entries(seen);

  const sample: Record<string, number> = {};
  const known = entries.filter(([name]) => SEEN_NAMES.has(name));
  if (known.length === 0 && entries.length > 0)
    throw unknownChannels(`There is no channel "${entries[0][0]}".`);
  for (const [name, value] of known) {
    if (value === undefined || value === null) continue;
    if (typeof value !== "number") throw unknownChannels(`${name} must be a number, not a ${typeof value}.`);
    if (Number.isFinite(value)) sample[name] = UNBOUNDED.has(name) ? value : clamp(value);
  }
  return sample;
}

function unknownChannels(problem: string): NodlingError {
  return new NodlingError("bad-input", problem, {
    place: "see",
    remedy: "Give values by ARKit name, such as { mouthSmileLeft: 0.6, headPitch: 0.1 }.",
  });
}
