import { mean, variance } from "../core/math.js";
import { tCritical, tTwoSided } from "./distributions.js";

/** An estimate with its two-sided test against zero and its 95% interval. */
export interface TestedEstimate {
  estimate: number;
  stdError: number;
  /** t, or z where `df` is infinite. */
  statistic: number;
  df: number;
  p: number;
  low: number;
  high: number;
}

export interface Coefficient extends TestedEstimate {
  term: string;
}

export function testEstimate(estimate: number, stdError: number, df: number): TestedEstimate {
  const statistic = estimate / stdError;
  const margin = tCritical(df) * stdError;
  const p = tTwoSided(statistic, df);
  return { estimate, stdError, statistic, df, p, low: estimate - margin, high: estimate + margin };
}

/** Equal values such as 0.1 still differ from their mean by its rounding. */
export function isAboveRounding(stdError: number, estimate: number): boolean {
  return stdError > 1e-12 * Math.abs(estimate);
}

/** The one-sample t test; on differences, the paired one. Undefined unless the values vary. */
export function tTest(values: ArrayLike<number>): TestedEstimate | undefined {
  const stdError = Math.sqrt(variance(values) / values.length);
  const centre = mean(values);
  return isAboveRounding(stdError, centre) ? testEstimate(centre, stdError, values.length - 1) : undefined;
}

/** R's marks of significance. */
export function significanceMark(p: number): string {
  if (p < 0.001) return "***";
  if (p < 0.01) return "**";
  if (p < 0.05) return "*";
  return p < 0.1 ? "." : "";
}
