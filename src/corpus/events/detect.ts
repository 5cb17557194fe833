import type { EventLabel } from "../../core/events.js";
import { clamp } from "../../core/math.js";
import type { CorpusEvent, PersonData, RecordingData } from "../recording.js";
import { byStart, mergeSpans, rowFrom, secondsOf, spansWhere } from "../spans.js";
import { peakRow } from "./columns.js";
import {
  type Detection,
  detectBlinks,
  detectNods,
  detectSmiles,
  smileGrade,
  smileLevel,
} from "./face-events.js";
import { withRoughPose } from "./landmark-pose.js";
import { findTurns, isListening, type Speech } from "./turns.js";

const PLAUSIBLE_SMILE_SECONDS = { shortest: 0.1, longest: 15 };

/**
 * Adds the smiles, nods, blinks and vocal backchannels that the signals show, and marks every event as a
 * listener's or not. A label that a person already has keeps its given events, and given smiles are checked.
 */
export function detectEvents(data: RecordingData): RecordingData {
  const speech = findTurns(data.people, data.rateHz);
  const people = data.people.map((person, index) => addDetected(person, speech, index, data.rateHz));
  return markListening({ ...data, people }, speech);
}

/** Only sorts the events and marks which are a listener's. */
export function markListening(
  data: RecordingData,
  speech = findTurns(data.people, data.rateHz),
): RecordingData {
  const people = data.people.map((person, index) => ({
    ...person,
    events: person.events
      .map((event) => ({ ...event, listening: isListening(speech, index, event.start) }))
      .sort(byStart),
  }));
  return { ...data, people };
}

function addDetected(
  person: PersonData,
  speech: (Speech | undefined)[],
  index: number,
  rateHz: number,
): PersonData {
  const signals = withRoughPose(person.signals);
  const detectors: [EventLabel, () => Detection | undefined][] = [
    ["smile", () => detectSmiles(signals, rateHz)],
    ["nod", () => detectNods(signals, rateHz)],
    ["blink", () => detectBlinks(signals, rateHz)],
    [
      "backchannel",
      () =>
        speech.filter(Boolean).length > 1 ? vocalBackchannels(person, speech[index], rateHz) : undefined,
    ],
  ];
  const labels = new Set([...person.labels, ...person.events.map(({ label }) => label)]);
  const annotated = { ...person.annotated };
  let events = checkSmiles({ ...person, signals }, rateHz);
  for (const [label, detect] of detectors) {
    const isCorrected = person.corrected?.includes(label);
    const found = labels.has(label) && !isCorrected ? undefined : detect();
    if (!found || found.known.length === 0) continue;
    const detected = found.events.map((event) => ({ ...event, detected: true }));
    const given = events.filter((event) => event.label === label);
    const kept = isCorrected ? withCorrections(detected, given) : detected;
    labels.add(label);
    annotated[label] = mergeSpans([...found.known, ...kept.filter((event) => !event.detected)]);
    events = events.filter((event) => event.label !== label).concat(kept);
  }
  return { ...person, labels: [...labels], events, annotated };
}

/** An event that nobody touched stays as it was detected. ELAN keeps whole milliseconds, and we wrote two decimals. */
function withCorrections(detected: CorpusEvent[], given: CorpusEvent[]): CorpusEvent[] {
  const msOf = (seconds: number): number => Math.round(1000 * seconds);
  const byStartMs = new Map(detected.map((event) => [msOf(event.start), event]));
  return given.map((event) => {
    const twin = byStartMs.get(msOf(event.start));
    const isUntouched =
      twin &&
      msOf(twin.end) === msOf(event.end) &&
      twin.intensity?.toFixed(2) === event.intensity?.toFixed(2);
    return isUntouched ? twin : { ...event, leadSeconds: twin?.leadSeconds };
  });
}

function vocalBackchannels(
  { signals }: PersonData,
  speech: Speech | undefined,
  rateHz: number,
): Detection | undefined {
  return (
    speech && {
      events: speech.backchannels.map((span) => ({ ...span, label: "backchannel" })),
      known: spansWhere(
        signals.time.length,
        rateHz,
        (row) => !Number.isNaN(signals.channels.speaking?.[row]),
      ),
    }
  );
}

/** Gives each given smile its tracked peak, and doubts those that the tracker does not see or that last oddly. */
function checkSmiles({ signals, events }: PersonData, rateHz: number): CorpusEvent[] {
  const level = smileLevel(signals, rateHz) ?? new Float32Array();
  return events.map((event) => {
    if (event.label !== "smile" || event.detected) return event;
    const checked = { ...event };
    const { shortest, longest } = PLAUSIBLE_SMILE_SECONDS;
    if (secondsOf(event) < shortest || secondsOf(event) > longest) checked.doubt = "extreme-length";
    const peak = peakRow(level, rowFrom(event.start, rateHz), rowFrom(event.end, rateHz) + 1);
    if (peak < 0) return checked;
    checked.peak ??= peak / rateHz;
    checked.intensity ??= clamp(level[peak]);
    if (!smileGrade(level[peak])) checked.doubt ??= "no-intensity";
    return checked;
  });
}
