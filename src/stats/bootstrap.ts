import { clamp, variance } from "../core/math.js";
import { Random } from "../core/random.js";
import { tCritical, tTwoSided } from "./distributions.js";
import { isAboveRounding } from "./estimate.js";

/** A value and its 95% interval, which is null where there are too few groups. */
export interface Estimate {
  value: number;
  low: number | null;
  high: number | null;
}

export interface Comparison extends Estimate {
  /** Two-sided, for a true value of zero. */
  p: number | null;
}

export interface BootstrapOptions {
  seed?: number;
  /** Default 1,000. */
  resamples?: number;
  /** What the statistic can be at all, such as [0, 1]. The interval is cut to it. */
  range?: readonly [number, number];
}

/** Gets a draw of the groups, some of them more than once. NaN says that it is undefined for this draw. */
export type Statistic<Group> = (groups: readonly Group[]) => number;

export const MIN_GROUPS_FOR_INTERVAL = 3;

/**
 * Tests whether `difference`, which compares two systems on the same groups, is zero.
 *
 * The resamples give a standard error, and Student's t with one degree of freedom less than there are
 * groups gives the interval. Percentiles of the resamples would be far too narrow for a handful of groups.
 */
export function pairedTest<Group>(
  groups: readonly Group[],
  difference: Statistic<Group>,
  { seed = 0, resamples = 1000, range = [-Infinity, Infinity] }: BootstrapOptions = {},
): Comparison {
  const value = difference(groups);
  const count = groups.length;
  const unknown = { value, low: null, high: null, p: null };
  if (count < MIN_GROUPS_FOR_INTERVAL || !Number.isFinite(value)) return unknown;

  const random = new Random(seed);
  const draws = Array.from({ length: resamples }, () => difference(groups.map(() => random.pick(groups))));
  const defined = draws.filter(Number.isFinite);
  // A statistic that many draws lack rests on one or two groups, however many there are.
  if (defined.length < 0.9 * resamples) return unknown;

  const standardError = Math.sqrt((variance(defined) * count) / (count - 1));
  const margin = tCritical(count - 1) * standardError;
  // Groups that all agree give no spread to test against.
  const p = isAboveRounding(standardError, value) ? tTwoSided(value / standardError, count - 1) : null;
  return {
    value,
    low: clamp(value - margin, ...range),
    high: clamp(value + margin, ...range),
    p: value === 0 ? 1 : p,
  };
}

/** `statistic` of the groups, with an interval from resampling whole groups as in `pairedTest`. */
export function bootstrapInterval<Group>(
  groups: readonly Group[],
  statistic: Statistic<Group>,
  options?: BootstrapOptions,
): Estimate {
  const { value, low, high } = pairedTest(groups, statistic, options);
  return { value, low, high };
}
