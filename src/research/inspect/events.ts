import { EVENT_LABELS, type EventLabel } from "../../core/events.js";
import { quantile, sum } from "../../core/math.js";
import { SMILE_GRADES, smileGrade } from "../../corpus/events/face-events.js";
import type { CorpusEvent, Track } from "../../corpus/recording.js";
import { knownSeconds, secondsOf } from "../../corpus/spans.js";
import type { Inspection } from "./inspection.js";

export interface EventRate {
  label: EventLabel;
  count: number;
  /** Per person, over the time in which the label is known. */
  perMinute: number;
  medianSeconds: number;
  detected: number;
  /** Null where speech is unknown. */
  listening: number | null;
}

const DOUBTS = {
  "no-intensity": "show no smile in the tracked face",
  "extreme-length": "last under 0.1 s or over 15 s",
};

/** Sums up events over any number of people. */
export class EventSurvey {
  readonly #known = new Map<
    EventLabel,
    { seconds: number; lengths: number[]; detected: number; listening: number | null }
  >();
  readonly #grades = new Map(Object.keys(SMILE_GRADES).map((grade) => [grade, 0]));

  add(
    { events, annotated }: Pick<Track, "events" | "annotated">,
    labels: readonly EventLabel[],
    seconds: number,
  ): void {
    for (const label of labels) {
      const tally = this.#known.getOrInsertComputed(label, () => ({
        seconds: 0,
        lengths: [],
        detected: 0,
        listening: null,
      }));
      tally.seconds += knownSeconds(annotated?.[label], seconds);
      for (const event of events.filter((event) => event.label === label)) {
        tally.lengths.push(secondsOf(event));
        if (event.detected) tally.detected++;
        if (event.listening !== undefined)
          tally.listening = Number(tally.listening) + Number(event.listening);
        const grade = label === "smile" && smileGrade(event.intensity ?? 0);
        if (grade) this.#grades.set(grade, (this.#grades.get(grade) ?? 0) + 1);
      }
    }
  }

  rates(): EventRate[] {
    return EVENT_LABELS.flatMap((label) => {
      const tally = this.#known.get(label);
      if (!tally) return [];
      const { seconds, lengths, detected, listening } = tally;
      const count = lengths.length;
      return {
        label,
        count,
        perMinute: (60 * count) / seconds,
        medianSeconds: quantile(lengths, 0.5),
        detected,
        listening,
      };
    });
  }

  tables(): Inspection["tables"] {
    const counts = [...this.#grades.values()];
    return [
      {
        title: "Events",
        header: ["label", "count", "a minute", "median s", "detected", "while listening"],
        rows: this.rates().map((rate) => [
          rate.label,
          rate.count,
          rate.perMinute,
          rate.medianSeconds,
          rate.detected,
          rate.listening,
        ]),
      },
      {
        title: "Smiles by intensity",
        header: [...this.#grades.keys()],
        rows: sum(counts) > 0 ? [counts] : [],
      },
    ];
  }
}

export function doubtWarnings(events: readonly CorpusEvent[]): string[] {
  return Object.entries(DOUBTS).flatMap(([doubt, reason]) => {
    const doubted = events.filter((event) => event.doubt === doubt);
    if (doubted.length === 0) return [];
    return `Given smiles that ${reason}: ${doubted.length}, the first at ${doubted[0].start.toFixed(1)} s.`;
  });
}
