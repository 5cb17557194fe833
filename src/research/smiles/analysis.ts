// Sections 3.2 and 3.3 of the backchannel-smile paper, for any corpus and any kind of event.
import { VOICE_CHANNELS } from "../../core/channels.js";
import { NodlingError } from "../../core/errors.js";
import type { EventLabel } from "../../core/events.js";
import type { OnProgress } from "../../core/progress.js";
import { smileGrade } from "../../corpus/events/face-events.js";
import { personKey, type Recording } from "../../corpus/recording.js";
import { secondsOf } from "../../corpus/spans.js";
import { conditionerName, cueOfTerm, cueTable, cueTerms } from "../../models/backchannel-smile/cue-table.js";
import { type Cues, FACTOR_CUES } from "../../models/backchannel-smile/cues.js";
import { instancesOf, LeftOut } from "../../models/backchannel-smile/instances.js";
import { ENGLISH_WORDS } from "../../perception/words/english.js";
import { Lexicon, type WordLists } from "../../perception/words/lexicon.js";
import { type Anova, anova } from "../../stats/anova.js";
import type { Coefficient } from "../../stats/estimate.js";
import { type Glm, glm } from "../../stats/glm.js";
import { type MixedModel, mixedModel } from "../../stats/mixed.js";
import { attempt } from "./attempt.js";

export const OUTCOMES = ["duration", "intensity"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface AnalysisOptions {
  /** Default: the first of smile, nod and laugh that the corpus has. */
  label?: EventLabel;
  /** What gets a random intercept. Default `person`: the listener. */
  group?: "person" | "dyad";
  wordLists?: WordLists;
  onProgress?: OnProgress;
}

/** One event. The tidy table has these columns, then the cues. */
export interface EventRow {
  recording: string;
  person: string;
  speaker: string;
  dyad: string;
  start: number;
  /** When the face began to move, which is where the cues end. A detected smile starts a little later. */
  onset: number;
  duration: number;
  intensity?: number;
  grade?: string;
  cues: Cues;
}

export interface OutcomeTests {
  anova?: Anova;
  glm?: Glm;
  mixed?: MixedModel;
}

export interface Analysis {
  label: EventLabel;
  simulated: boolean;
  events: number;
  people: number;
  recordings: number;
  /** Figure 2. */
  counts: { relationship: string; listenerSex: string; speakerSex: string; count: number }[];
  outcomes: Partial<Record<Outcome, OutcomeTests>>;
  warnings: string[];
}

function chooseLabel(corpus: readonly Recording[], asked?: EventLabel): EventLabel {
  const present = new Set(corpus.flatMap(({ people }) => people.flatMap(({ labels }) => labels)));
  const wanted: EventLabel[] = asked ? [asked] : ["smile", "nod", "laugh"];
  const label = wanted.find((candidate) => present.has(candidate));
  if (label) return label;
  throw new NodlingError("not-enough-data", `The corpus has no ${wanted.join(" or ")} events.`, {
    remedy: present.size > 0 ? `Choose --event from: ${[...present].join(", ")}.` : "Import faces or events.",
  });
}

export async function analyzeCorpus(
  corpus: readonly Recording[],
  { group = "person", wordLists = ENGLISH_WORDS, onProgress, ...options }: AnalysisOptions = {},
): Promise<{ analysis: Analysis; rows: EventRow[] }> {
  const label = chooseLabel(corpus, options.label);
  const recordings = corpus.filter(({ people }) => people.some(({ labels }) => labels.includes(label)));
  const [lexicon, leftOut] = [new Lexicon(wordLists), new LeftOut()];
  leftOut.add(`recordings in which ${label}s are not known`, corpus.length - recordings.length);
  const hasOneSource = new Set(recordings.map(({ source }) => source)).size === 1;
  const rows: EventRow[] = [];
  for (const [index, recording] of recordings.entries()) {
    const tracks = await recording.read({ channels: VOICE_CHANNELS });
    for (const instance of instancesOf(recording, tracks, { label, lexicon, leftOut })) {
      const { start, event, cues } = instance;
      const [person, speaker] = [instance, instance.speaker].map((who) =>
        hasOneSource ? recording.people[who.person].id : personKey(recording, recording.people[who.person]),
      );
      const [duration, intensity] = [secondsOf(event ?? instance), event?.intensity];
      const grade = label === "smile" ? smileGrade(intensity ?? 0) : undefined;
      const dyad = [person, speaker].sort().join(" & ");
      if (duration === 0) leftOut.add(`${label}s of zero duration, which were marked but not timed`);
      else
        rows.push({
          recording: recording.id,
          person,
          speaker,
          dyad,
          start: event?.start ?? start,
          onset: start,
          duration,
          intensity,
          grade,
          cues,
        });
    }
    onProgress?.({ stage: `Finding ${label}s`, done: index + 1, total: recordings.length });
  }
  if (rows.length === 0) {
    const reasons = leftOut.warnings.join(" ") || "None was given or detected.";
    throw new NodlingError("not-enough-data", `No listener's ${label} can be used. ${reasons}`, {
      remedy: "`nodling inspect` counts the events. Add recordings, or choose another --event.",
    });
  }

  const { warnings } = leftOut;
  if (recordings.some(({ people }) => people.some(({ wordsInterpolated }) => wordsInterpolated))) {
    warnings.push("Some words' times are interpolated, so the cut of a turn at the onset is approximate.");
  }
  const outcomes = testOutcomes(rows, group, warnings);
  const distinct = (name: "person" | "recording"): number => new Set(rows.map((row) => row[name])).size;
  return {
    rows,
    analysis: {
      ...{ label, simulated: recordings.some(({ simulated }) => simulated), events: rows.length },
      ...{ people: distinct("person"), recordings: distinct("recording"), counts: countCells(rows) },
      ...{ outcomes, warnings: mergeWarnings(warnings) },
    },
  };
}

function testOutcomes(rows: EventRow[], group: "person" | "dyad", warnings: string[]): Analysis["outcomes"] {
  const cues = cueTable(rows.map((row) => row.cues));
  warnings.push(...cues.warnings);
  const factors = FACTOR_CUES.filter((cue) => cue in cues.columns);
  const outcomes: Analysis["outcomes"] = {};
  for (const outcome of OUTCOMES) {
    const values = Float64Array.from(rows, (row) => row[outcome] ?? Number.NaN);
    if (values.every(Number.isNaN)) {
      warnings.push(`Left out ${outcome}: the corpus does not give it.`);
      continue;
    }
    const table = { ...cues.columns, [outcome]: values, [group]: rows.map((row) => row[group]) };
    const tests: OutcomeTests = {};
    outcomes[outcome] = tests;
    if (factors.length > 0) {
      const terms = factors.length > 1 ? `(${factors.join(" + ")})^2` : factors[0];
      tests.anova = attempt(`ANOVA of ${outcome}`, warnings, () =>
        anova(table, `${outcome} ~ ${terms}`, { tukey: true }),
      );
    }
    if (Object.keys(cues.columns).length === 0) continue;
    const formula = `${outcome} ~ ${cueTerms(cues)}`;
    tests.glm = attempt(`GLM of ${outcome}`, warnings, () => glm(table, formula));
    tests.mixed = attempt(`Mixed model of ${outcome}`, warnings, () => mixedModel(table, formula, group));
    for (const terms of [tests.glm?.terms, tests.glm?.slopes, tests.mixed?.terms]) nameByCue(terms);
  }
  return outcomes;
}

function nameByCue(terms: Coefficient[] = []): void {
  for (const coefficient of terms) coefficient.term = conditionerName(cueOfTerm(coefficient.term));
}

/** Several tests often leave out the same rows. That is said once, for all of them. */
function mergeWarnings(warnings: string[]): string[] {
  const titles = new Map<string, string[]>();
  for (const warning of warnings) {
    const [, title, text = warning] = warning.match(/^([\w ]+ of (?:duration|intensity)): (.*)$/) ?? [];
    titles.getOrInsert(text, []).push(...(title ? [title] : []));
  }
  return [...titles].map(([text, tests]) => (tests.length > 0 ? `${tests.join(", ")}: ${text}` : text));
}

/** Every combination, so that an empty cell shows as a zero. */
function countCells(rows: EventRow[]): Analysis["counts"] {
  const cells = rows.map(({ cues }) => FACTOR_CUES.map((cue) => String(cues[cue] || "not given")));
  const [listenerSexes, speakerSexes, relationships] = FACTOR_CUES.map((_, at) =>
    [...new Set(cells.map((cell) => cell[at]))].sort(),
  );
  return relationships.flatMap((relationship) =>
    listenerSexes.flatMap((listenerSex) =>
      speakerSexes.map((speakerSex) => {
        const wanted = [listenerSex, speakerSex, relationship];
        const count = cells.filter((cell) => cell.every((level, at) => level === wanted[at])).length;
        return { relationship, listenerSex, speakerSex, count };
      }),
    ),
  );
}
