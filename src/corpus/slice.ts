import type { Span } from "../core/events.js";
import { sliceRows } from "../core/signals.js";
import { digest } from "./hash.js";
import { type Recording, rowCount, type Track } from "./recording.js";
import { clipSpans, rowFrom, shiftSpan } from "./spans.js";

/** A stretch of a track, timed from its start, which must fall on a row. */
export function sliceTrack(
  { signals, words, events, annotated, readVoice }: Track,
  window: Span,
  rateHz: number,
): Track {
  const { start, end } = window;
  return {
    signals: sliceRows(signals, rowFrom(start, rateHz), rowFrom(end, rateHz)),
    words: words.filter((word) => word.end >= start && word.end < end).map((word) => shiftSpan(word, -start)),
    events: events
      .filter((event) => event.end >= start && event.start < end)
      .map((event) => shiftSpan(event, -start)),
    annotated:
      annotated &&
      Object.fromEntries(
        Object.entries(annotated).map(([label, spans]) => [label, clipSpans(spans, window)]),
      ),
    readVoice: readVoice && ((span) => readVoice(shiftSpan(span, start))),
  };
}

/** A stretch of a recording, as a recording of its own. */
export function sliceRecording(recording: Recording, span: Span): Recording {
  const { rateHz } = recording;
  const start = rowFrom(span.start, rateHz) / rateHz;
  const end = Math.min(rowCount(recording), rowFrom(span.end, rateHz)) / rateHz;
  const suffix = ` from ${start.toFixed(1)} s to ${end.toFixed(1)} s`;
  return {
    ...recording,
    id: recording.id + suffix,
    hash: digest([recording.hash, suffix]),
    seconds: end - start,
    read: async (options) =>
      (await recording.read(options)).map((track) => sliceTrack(track, { start, end }, rateHz)),
    readAudio: (person, part) =>
      recording.readAudio(person, {
        start: start + Math.max(0, part.start),
        end: Math.min(end, start + part.end),
      }),
  };
}
