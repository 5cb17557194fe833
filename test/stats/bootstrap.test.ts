import { expect, test } from "vitest";
import { mean } from "../../src/core/math.js";
import { Random } from "../../src/core/random.js";
import { bootstrapInterval, pairedTest } from "../../src/stats/bootstrap.js";

test("for a mean, agrees with R's paired t test on the sleep data", () => {
  const differences = [1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4];
  const { value, low, high, p } = pairedTest(differences, mean, { resamples: 20_000 });
  expect(value).toBeCloseTo(1.58);
  expect(low).toBeCloseTo(0.7001, 1);
  expect(high).toBeCloseTo(2.4599, 1);
  expect(p).toBeCloseTo(0.002833, 3);
});

test("keeps its error rate with only four groups", () => {
  const random = new Random(1);
  const alarms = Array.from({ length: 400 }, (_, seed) => {
    const groups = Array.from({ length: 4 }, () => random.normal());
    return Number(pairedTest(groups, mean, { seed, resamples: 200 }).p < 0.05);
  });
  expect(mean(alarms)).toBeGreaterThan(0.02);
  expect(mean(alarms)).toBeLessThan(0.08);
});

test("gives no interval for too few groups, and stays in range", () => {
  expect(bootstrapInterval([1, 2], mean)).toEqual({ value: 1.5, low: null, high: null });
  expect(bootstrapInterval([0.1, 0.9, 1], mean, { range: [0, 1] })).toMatchObject({ low: 0, high: 1 });
  expect(pairedTest([0, 0, 0], mean).p).toBe(1);
  expect(pairedTest([2, 2, 2], mean).p).toBeNull();
  expect(pairedTest([0.1, 0.1, 0.1], mean).p).toBeNull();
});
