import { csvChunks } from "../../formats/table/write.js";
import { SIGNIFICANT_BELOW } from "../../models/backchannel-smile/cue-table.js";
import { FACTOR_CUES, PROSODY_CUES, WORD_CUES } from "../../models/backchannel-smile/cues.js";
import type { Table } from "../report/table.js";
import {
  anovaTable,
  describeAnova,
  describeGlm,
  describeMixed,
  pCells,
  tukeyTable,
} from "../statistics/tables.js";
import type { Analysis, EventRow, OutcomeTests } from "./analysis.js";

export function describeAnalysis({ label, simulated, events, people, recordings }: Analysis): string {
  return `${simulated ? "Simulated data. " : ""}${events} listener ${label}s by ${people} people in ${recordings} recordings.`;
}

export function countsTable({ counts, label }: Analysis): Table {
  return {
    header: ["relationship", "listener's sex", "speaker's sex", `${label}s`],
    rows: counts.map(({ relationship, listenerSex, speakerSex, count }) => [
      relationship,
      listenerSex,
      speakerSex,
      count,
    ]),
  };
}

/** Both regressions side by side, on the response scale. */
function cuesTable({ glm, mixed }: OutcomeTests): Table {
  const names = (glm?.slopes ?? mixed?.terms.slice(1) ?? []).map(({ term }) => term);
  const pairs = [
    [glm?.slopes, glm?.terms],
    [mixed?.terms, mixed?.terms],
  ];
  return {
    header: ["cue", "GLM slope [95%]", "p", "", "mixed slope [95%]", "p", ""],
    rows: names.map((name) => [
      name,
      ...pairs.flatMap((pair) => {
        const [slope, test] = pair.map((terms) => terms?.find(({ term }) => term === name));
        if (!slope || !test) return [null, null, ""];
        return [{ value: slope.estimate, low: slope.low, high: slope.high }, ...pCells(test.p)];
      }),
    ]),
  };
}

export const SLOPES_NOTE =
  "A slope is the change in the outcome per standard deviation of a cue, or against a factor's first level, so a positive one means more. The GLM and the ANOVA treat one person's events as independent: where they disagree with the mixed model, trust the mixed model.";

/** One outcome as sentences and tables, with only the significant pairs of Tukey's test. */
export function outcomeSummary(tests: OutcomeTests): (string | Table)[] {
  const { anova, glm, mixed } = tests;
  const pairs = anova?.tukey?.filter(({ p }) => p < SIGNIFICANT_BELOW) ?? [];
  const regressions = [glm && describeGlm(glm), mixed && describeMixed(mixed)].filter(Boolean);
  return [
    ...(anova ? [describeAnova(anova), anovaTable(anova)] : []),
    ...(pairs.length > 0 ? ["Pairs that differ by Tukey's test:", tukeyTable(pairs)] : []),
    ...(regressions.length > 0 ? [regressions.join("\n"), cuesTable(tests)] : []),
  ];
}

/** One row per event, with the cues as measured. */
export function tidyCsv(rows: readonly EventRow[]): Iterable<string> {
  const own = [
    "recording",
    "person",
    "speaker",
    "dyad",
    "start",
    "onset",
    "duration",
    "intensity",
    "grade",
  ] as const;
  const cues = [...FACTOR_CUES, ...PROSODY_CUES, ...WORD_CUES];
  const shortened = (cell?: string | number): string | number | undefined =>
    typeof cell === "number" ? Number(cell.toPrecision(9)) : cell;
  return csvChunks(
    [...own, ...cues],
    rows.map((row) => [...own.map((name) => row[name]), ...cues.map((cue) => row.cues[cue])].map(shortened)),
  );
}
