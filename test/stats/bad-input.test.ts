import { expect, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { anova } from "../../src/stats/anova.js";
import { normalCdf, tTwoSided } from "../../src/stats/distributions.js";
import { tTest } from "../../src/stats/estimate.js";
import { parseFormula, termName } from "../../src/stats/formula.js";
import { glm } from "../../src/stats/glm.js";
import { mixedModel } from "../../src/stats/mixed.js";

const random = new Random(1);
const numbers = (make: (row: number) => number) => Float64Array.from({ length: 60 }, (_, row) => make(row));
const texts = (make: (row: number) => string) => Array.from({ length: 60 }, (_, row) => make(row));
const x = numbers(() => random.normal());
const table = {
  y: numbers(() => random.uniform(1, 3)),
  x,
  twice: x.map((value) => 2 * value + 1),
  sex: texts((row) => "FM"[row % 2]),
  // No man is in a couple.
  relationship: texts((row) => (row % 6 === 0 ? "couple" : row % 5 < 2 ? "friend" : "sibling")),
  site: texts(() => "here"),
  id: texts((row) => `p${row}`),
  person: texts((row) => `p${row % 6}`),
  typo: texts((row) => (row === 7 ? "1.5s" : `${row}`)),
  zeros: numbers((row) => (row % 20 === 3 ? 0 : random.uniform(1, 2))),
  isHigh: x.map((value) => Number(value > 0)),
};

test.each([
  ["y ~ a * b", "a b a:b"],
  ["y ~ (a + b + `c d`)^2 - a:b", "a b c d a:c d b:c d"],
  ["y~b:a+a", "a b:a"],
  ["y ~ . - b", "a c d"],
])("expands %s", (formula, terms) => {
  expect(parseFormula(formula, ["y", "a", "b", "c d"]).terms.map(termName).join(" ")).toBe(terms);
});

test.each([
  ["y ~ x +", /Expected a column's name, but found the end/],
  ["y = x", /Expected ~/],
  ["y ~ X", /no column "X"\. It has: y, x/],
  ["y ~ constructor", /no column "constructor"/],
  ["y ~ poly(x)", /poly\(\) is not known/],
  ["y ~ x + x^2", /does not square/],
  ["y ~ x + y", /both sides/],
  ["y ~ x + (x | person)", /Only one random intercept/],
  ["y ~ x + (1 | person)", /Only a mixed model/],
  ["sex ~ x", /"sex" does not hold numbers/],
  ["y ~ typo", /data row 8: "1.5s" is not a number/],
  ["y ~ site", /no term to test.*only one level, "here"/],
  ["y ~ id", /as many coefficients/],
  ["twice ~ x", /fits "twice" exactly/],
])("refuses %s", (formula, message) => {
  expect(() => anova(table, formula)).toThrow(message);
});

test("an interaction with an empty cell is named and left out", () => {
  const result = anova(table, "y ~ sex * relationship");
  expect(result.warnings).toEqual([
    expect.stringMatching(/sex:relationship.*\(sex = M, relationship = couple\)/),
  ]);
  expect(result.terms).toEqual(anova(table, "y ~ sex + relationship").terms);
});

test("collinear and constant predictors are named and left out", () => {
  const result = glm(table, "y ~ x + twice + site");
  expect(result.warnings).toEqual([
    'Left out site: "site" has only one level, "here".',
    "Left out twice: it is collinear with the intercept, x.",
  ]);
  expect(result.terms).toEqual(glm(table, "y ~ x").terms);
});

test("zeros under Gamma are named and left out, and negative values refused", () => {
  const { rows, warnings } = glm(table, "zeros ~ x");
  expect(rows).toBe(57);
  expect(warnings[0]).toMatch(/3 data rows \(4, 24, 44\): "zeros" is zero/);
  expect(() => glm(table, "x ~ y")).toThrow(/needs numbers above zero/);
});

test("complete separation gives no estimates", () => {
  expect(() => glm(table, "isHigh ~ x", { family: "binomial" })).toThrow(/did not converge/);
});

test("the inverse link converges where a first step from the data would turn negative", () => {
  const y = x.map((value) => Math.exp(2 * value + random.normal()));
  const { terms } = glm({ y, x }, "y ~ x");
  // At the optimum of a canonical link, the fitted values sum to the true ones.
  const gap = x.reduce(
    (total, value, row) => total + y[row] - 1 / (terms[0].estimate + terms[1].estimate * value),
    0,
  );
  expect(gap).toBeCloseTo(0, 5);
});

test.each([
  ["y ~ x", "site", /only one level/],
  ["y ~ x", "id", /too few rows per level/],
  ["y ~ person", "person", /no more levels/],
  ["y ~ x", undefined, /--group/],
])("refuses a mixed model of %s by %s", (formula, group, message) => {
  expect(() => mixedModel(table, formula, group)).toThrow(message);
});

test("levels that differ only in case are pointed out", () => {
  const { warnings } = anova({ ...table, sex: table.sex.with(0, "f") }, "y ~ sex");
  expect(warnings).toEqual([expect.stringContaining('"f" and "F" count as different levels of "sex"')]);
});

test("a statistic of any size has a p", () => {
  expect([-Infinity, -1e200, 1e200, Infinity].map(normalCdf)).toEqual([0, 0, 1, 1]);
  expect([5, Infinity].map((df) => tTwoSided(Infinity, df))).toEqual([0, 0]);
  expect(normalCdf(Number.NaN)).toBeNaN();
});

test("equal values get no t test, even where their mean is rounded", () => {
  for (const value of [0, 1, 0.1, -7 / 3]) {
    for (const count of [3, 10]) expect(tTest(Array(count).fill(value))).toBeUndefined();
  }
  expect(tTest([1e6, 1e6 + 0.001, 1e6])).toBeDefined();
});
