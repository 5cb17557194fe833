import type { Span } from "../core/events.js";
import { clamp, sum } from "../core/math.js";
import { TIME_SLACK_SECONDS } from "../core/signals.js";
import { byStart } from "../formats/times.js";

export { byStart };

/** The first row of an even clock that is not before `seconds`. */
export function rowFrom(seconds: number, rateHz: number): number {
  return Math.max(0, Math.ceil((seconds - TIME_SLACK_SECONDS) * rateHz));
}

/** Sets the rows from a span's start up to its end. */
export function fillSpan(column: Float32Array | Uint8Array, span: Span, rateHz: number, value: number): void {
  column.fill(value, rowFrom(span.start, rateHz), rowFrom(span.end, rateHz));
}

/** 1 within the spans and 0 elsewhere, on an even clock. */
export function spansToColumn(spans: readonly Span[], rows: number, rateHz: number): Float32Array {
  const column = new Float32Array(rows);
  for (const span of spans) fillSpan(column, span, rateHz, 1);
  return column;
}

/** The runs of rows that pass the test, on an even clock. */
export function spansWhere(rows: number, rateHz: number, test: (row: number) => boolean): Span[] {
  const spans: Span[] = [];
  let first = -1;
  for (let row = 0; row <= rows; row++) {
    const inside = row < rows && test(row);
    if (inside && first < 0) first = row;
    if (!inside && first >= 0) {
      spans.push({ start: first / rateHz, end: row / rateHz });
      first = -1;
    }
  }
  return spans;
}

/** Joins spans that overlap or are at most `gapSeconds` apart. */
export function mergeSpans(spans: readonly Span[], gapSeconds = 0): Span[] {
  const merged: Span[] = [];
  for (const { start, end } of spans.toSorted(byStart)) {
    const last = merged.at(-1);
    if (last && start - last.end <= gapSeconds + TIME_SLACK_SECONDS) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

/** The parts of the spans within a window, timed from the window's start. */
export function clipSpans(spans: readonly Span[], { start, end }: Span): Span[] {
  return spans
    .map((span) => ({
      start: clamp(span.start, start, end) - start,
      end: clamp(span.end, start, end) - start,
    }))
    .filter((span) => span.end > span.start);
}

export function shiftSpan<T extends Span & { peak?: number }>(span: T, seconds: number): T {
  const shifted = { ...span, start: span.start + seconds, end: span.end + seconds };
  if (span.peak !== undefined) shifted.peak = span.peak + seconds;
  return shifted;
}

export function secondsOf({ start, end }: Span): number {
  return end - start;
}

/** For how long a label's events are known, in a recording of `seconds`. */
export function knownSeconds(annotated: readonly Span[] | undefined, seconds: number): number {
  return annotated ? sum(annotated.map(secondsOf)) : seconds;
}
