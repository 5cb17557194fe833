import { NodlingError } from "../core/errors.js";
import { dot } from "../core/math.js";
import { contains, type Term, termName, type Variable } from "./formula.js";
import { backSubstitute, triangularise } from "./least-squares.js";
import { listSome, type ModelFrame, valuesIn } from "./model-frame.js";

/** R's `contr.sum` and `contr.treatment`. */
export type Contrasts = "sum" | "treatment";

/** A column of the design matrix: the product of its parts. The intercept has none. */
export interface DesignColumn {
  name: string;
  term: Term;
  /** A factor's part has a value for each of its levels. */
  parts: { variable: Variable; byLevel?: number[] }[];
  values: Float64Array;
}

const MAX_COLUMNS = 500;
const MAX_CELLS = 50_000_000;

type Part = DesignColumn["parts"][number] & { name: string };

export function buildDesign(frame: ModelFrame, contrasts: Contrasts): DesignColumn[] {
  const rows = frame.response.length;
  const terms = frame.intercept ? [[], ...frame.terms] : frame.terms;
  const levelsOf = (variable: Variable): string[] | undefined => valuesIn(frame.variables, variable).levels;
  const firstFactor = terms.flat().find(levelsOf);
  const columns: DesignColumn[] = [];

  for (const [index, term] of terms.entries()) {
    // As in R, a factor keeps all its levels where no earlier term covers the rest of this one.
    const isCovered = (variable: Variable): boolean => {
      const rest = term.filter((other) => other !== variable);
      if (rest.length === 0) return frame.intercept || variable !== firstFactor;
      return terms.slice(0, index).some((earlier) => contains(earlier, rest));
    };
    const widthOf = (variable: Variable): number => (levelsOf(variable)?.length ?? 2) - 1;
    checkSize(term, columns.length + term.reduce((width, variable) => width * widthOf(variable), 1), rows);

    let products: Part[][] = [[]];
    for (const variable of term) {
      const parts = partsOf(variable, levelsOf(variable), isCovered(variable) ? contrasts : undefined);
      products = parts.flatMap((part) => products.map((product) => [...product, part]));
    }
    for (const parts of products) {
      const values = new Float64Array(rows).fill(1);
      for (const { variable, byLevel } of parts) {
        const own = valuesIn(frame.variables, variable).values;
        for (let row = 0; row < rows; row++) values[row] *= byLevel ? byLevel[own[row]] : own[row];
      }
      columns.push({ name: parts.map(({ name }) => name).join(":") || "(Intercept)", term, parts, values });
    }
  }
  if (columns.length === 0) throw new NodlingError("usage", "The formula leaves nothing to fit.");
  return columns;
}

function checkSize(term: Term, columns: number, rows: number): void {
  if (columns <= MAX_COLUMNS && columns * rows <= MAX_CELLS) return;
  throw new NodlingError("limit", `With ${termName(term)} the model has ${columns} coefficients.`, {
    remedy: `The limits are ${MAX_COLUMNS} coefficients, and 50 million coefficients times rows. For people or items, use a mixed model's --group.`,
  });
}

function partsOf(variable: Variable, levels?: string[], contrasts?: Contrasts): Part[] {
  if (!levels) return [{ variable, name: variable.name }];
  const last = levels.length - 1;
  const indicators = levels.map((level, code) => ({
    variable,
    name: variable.name + level,
    byLevel: levels.map((_, other) => (contrasts === "sum" && other === last ? -1 : Number(other === code))),
  }));
  if (!contrasts) return indicators;
  return contrasts === "sum" ? indicators.slice(0, last) : indicators.slice(1);
}

/** The columns that are combinations of earlier ones, each with the reason in words. `values` may be a fit's triangle. */
export function findAliased(
  frame: ModelFrame,
  columns: DesignColumn[],
  values = columns.map((column) => column.values),
): Map<DesignColumn, string> {
  const triangle = triangularise(values);
  const lengths = triangle.map((column) => Math.sqrt(dot(column, column)));
  const aliased = new Map<DesignColumn, string>();
  for (const [index, column] of columns.entries()) {
    if (triangle[index][index] !== 0) continue;
    const weights = backSubstitute(triangle, triangle[index], index);
    const sources = columns.filter((_, i) => Math.abs(weights[i]) * lengths[i] > 1e-6 * lengths[index]);
    const names = new Set(sources.map(({ term }) => termName(term) || "the intercept"));
    if (names.size > 1) names.delete(termName(column.term));
    const empty = emptyCells(frame, column.term);
    if (empty.length > 0)
      aliased.set(column, `the design has an empty cell, with no row for ${listSome(empty)}`);
    else if (names.size > 0) aliased.set(column, `it is collinear with ${listSome([...names])}`);
    else aliased.set(column, "it is zero in every row");
  }
  return aliased;
}

/** Every combination of the factors' levels, as their codes, the first factor changing fastest. */
export function levelCombinations(frame: ModelFrame, factors: Term): number[][] {
  return factors.reduce<number[][]>(
    (cells, factor) =>
      (valuesIn(frame.variables, factor).levels ?? []).flatMap((_, code) =>
        cells.map((cell) => [...cell, code]),
      ),
    [[]],
  );
}

function emptyCells(frame: ModelFrame, term: Term): string[] {
  const factors = term.filter((variable) => valuesIn(frame.variables, variable).levels);
  const values = factors.map((factor) => valuesIn(frame.variables, factor));
  const seen = new Set(Array.from(frame.response, (_, row) => values.map((v) => v.values[row]).join()));
  return levelCombinations(frame, factors)
    .filter((cell) => !seen.has(cell.join()))
    .map(
      (cell) => `(${cell.map((code, i) => `${factors[i].name} = ${values[i].levels?.[code]}`).join(", ")})`,
    );
}

/** The design of a regression. As in R, a column that adds nothing to the earlier ones is left out. */
export function independentDesign(frame: ModelFrame): DesignColumn[] {
  const columns = buildDesign(frame, "treatment");
  const aliased = findAliased(frame, columns);
  checkResidualDf(frame, columns.length - aliased.size);
  for (const [{ name }, reason] of aliased) frame.warnings.push(`Left out ${name}: ${reason}.`);
  return columns.filter((column) => !aliased.has(column));
}

export function checkResidualDf({ response, warnings }: ModelFrame, coefficients: number): void {
  if (response.length > coefficients) return;
  const problem = `The model has as many coefficients as its ${response.length} rows, so nothing can be tested.`;
  throw new NodlingError("not-enough-data", [problem, ...warnings].join(" "), {
    remedy: "Use fewer terms or more rows.",
  });
}

/** Residuals at the level of rounding would make every test a ratio of rounding errors. */
export function checkResiduals({ response, responseName }: ModelFrame, residualSumSq: number): void {
  if (residualSumSq > 1e-24 * dot(response, response)) return;
  throw new NodlingError(
    "not-enough-data",
    `The model fits "${responseName}" exactly, so nothing can be tested.`,
    {
      remedy: "Check that no predictor is a copy of the response.",
    },
  );
}
