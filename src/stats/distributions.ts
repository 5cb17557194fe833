import { compiled, incbet, ndtr } from "cephes";
import { clamp } from "../core/math.js";

await compiled;

export function normalCdf(z: number): number {
  // cephes gives NaN for a huge or infinite z. Well before 40 it gives exactly 0 or 1.
  return ndtr(clamp(z, -40, 40));
}

/** The chance that F exceeds `f`. */
export function fTail(f: number, df: number, residualDf: number): number {
  return incbet(residualDf / 2, df / 2, residualDf / (residualDf + df * f));
}

/** The two-sided p of Student's t, or of z where `df` is infinite. */
export function tTwoSided(t: number, df: number): number {
  return Number.isFinite(df) ? fTail(t * t, 1, df) : 2 * normalCdf(-Math.abs(t));
}

/** The half-width of a 95% interval, in standard errors. */
export function tCritical(df: number): number {
  return criticalValue((t) => tTwoSided(t, df));
}

/** Where a falling tail probability passes 0.05. */
export function criticalValue(tail: (value: number) => number): number {
  let low = 0;
  let high = 4;
  while (tail(high) > 0.05) [low, high] = [high, 2 * high];
  for (let halving = 0; halving < 40; halving++) {
    const middle = (low + high) / 2;
    if (tail(middle) > 0.05) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}

// Both integrands below are smooth and vanish at the ends, where the trapezoid rule converges fastest.

/** The chance that the range of `means` standard normal values exceeds `width`. */
function rangeTail(width: number, means: number): number {
  if (width > 60) return 0;
  const step = 0.15;
  let total = 0;
  for (let highest = -7; highest < 8 + width / 2; highest += step) {
    const below = normalCdf(highest);
    const farBelow = Math.min(1, normalCdf(highest - width) / below);
    const someFarBelow = -Math.expm1((means - 1) * Math.log1p(-farBelow));
    total += Math.exp((-highest * highest) / 2) * below ** (means - 1) * someFarBelow;
  }
  return (total * step * means) / Math.sqrt(2 * Math.PI);
}

/** The chance that the studentised range of `means` means exceeds `q`. */
export function tukeyTail(q: number, means: number, df: number): number {
  const step = Math.min(0.08, 0.4 / Math.sqrt(df));
  let tail = 0;
  let weights = 0;
  // Averages over the log of the estimated deviation, outwards from its mode.
  for (const direction of [1, -1]) {
    for (let log = direction > 0 ? 0 : -step; ; log += direction * step) {
      const weight = Math.exp(df * (log - Math.expm1(2 * log) / 2));
      if (weight <= 1e-14 * tail) break;
      weights += weight;
      tail += weight * rangeTail(q * Math.exp(log), means);
    }
  }
  return Math.min(1, tail / weights);
}
