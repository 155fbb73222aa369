import { expect, test } from "vitest";
import { createLearner, fit } from "../../src/index.js";
import { expectRefusal } from "../design/support.js";
import { draws, times } from "../fit/support.js";
import { distance, FAMILIES, FAMILY_KEYS, resumed, taught, visits } from "./support.js";

const COLUMNS = 1 << 18;

/** Clicks on one of 20 ads at one of 3,000 sites, in hashed columns. `rateOf` gives an ad's rate. */
function clicks(rows: number, seed: number, rateOf: (ad: number) => number) {
  const { uniform, below } = draws(seed);
  const ads = times(rows, () => below(20));
  const indices = Int32Array.from(ads.flatMap((ad) => [101 * ad, 5000 + 83 * below(3000)]));
  const indptr = Int32Array.from(times(rows + 1, (i) => 2 * i));
  const x = { data: new Float64Array(2 * rows).fill(1), indices, indptr, rows, columns: COLUMNS };
  return { x, y: ads.map((ad) => uniform() < rateOf(ad)), ads };
}

test("with a half-life, a click learner follows a change of rate, and without one it lags", () => {
  const [before, after] = [() => 0.05, (ad: number) => (ad < 10 ? 0.3 : 0.1)];
  const held = clicks(2000, 3, after);
  const rates = (halfLife?: number): number[] => {
    const learner = createLearner({ levels: [false, true], halfLife });
    for (const { x, y } of [clicks(100_000, 1, before), clicks(12_000, 2, after)]) learner.update({ x, y });
    const risks = learner.predictProba(held.x).map(([, risk]) => risk);
    return [true, false].map((isLow) =>
      risks.filter((_, i) => held.ads[i] < 10 === isLow).reduce((mean, risk, k) => mean + (risk - mean) / (k + 1)),
    );
  };
  const [high, low] = rates(2000);
  expect(Math.abs(high - 0.3)).toBeLessThan(0.04);
  expect(Math.abs(low - 0.1)).toBeLessThan(0.03);
  expect(rates()[0]).toBeLessThan(0.21);
});

test("a row counts half after halfLife rows", () => {
  const learner = createLearner({ model: "linear", halfLife: 100 });
  const constant = (rows: number, y: number) => ({ x: times(rows, () => [0]), y: times(rows, () => y) });
  // Enough half-lives for the weights to be rescaled several times.
  learner.update(constant(30_000, 8));
  for (const mean of [4, 2, 1]) {
    learner.update(constant(100, 0));
    expect(learner.intercepts[0]).toBeCloseTo(mean, 9);
  }
});

test("a frequency counts as that many rows towards the half-life", () => {
  const learner = createLearner({ model: "linear", halfLife: 1000, weightKind: "frequency" });
  learner.update({ x: [[0], [0]], y: [8, 0], weights: [20_000, 1000] });
  expect(learner.intercepts[0]).toBeCloseTo(4, 2);
  learner.update({ x: [0], y: 5, weights: 1e15 });
  expect(resumed(learner).intercepts[0]).toBeCloseTo(5, 9);
});

test.each(FAMILY_KEYS)("%s: a coefficient that changes its sign is followed", (family) => {
  const options = { formula: "y ~ a + b", ...FAMILIES[family], halfLife: 500 };
  const rows = visits(family, 10_000);
  const learner = taught(options, rows);
  const at = family === "multinomial" ? 2 : 0;
  const before = taught({ ...options, halfLife: undefined }, rows).coefficients[at];
  learner.update(visits(family, 4000, 2).map((row) => ({ ...row, a: -row.a })));
  expect(Math.abs(learner.coefficients[at] / before + 1)).toBeLessThan(0.3);
});

test("a half-life may follow a model or a saved learner, however many rows those had", async () => {
  const [formula, rows] = ["y ~ a + b", visits("binary", 50_000)];
  const changed = visits("binary", 3000, 2).map((row) => ({ ...row, a: -row.a }));
  for (const from of [await fit(formula, rows), await fit(formula, rows, { l2: 1e-4 }), taught({ formula }, rows)]) {
    const learner = createLearner(from, { halfLife: 400 });
    expect(distance(learner.predictProba(changed), from.predictProba(changed))).toBeLessThan(0.01);
    learner.update(changed);
    expect(learner.coefficients[0]).toBeLessThan(-0.55);
  }
});

test("a timestamp, and a column that has stopped varying, do a forgetful learner no harm", () => {
  const rows = visits("binary", 40_000).map((row, i) => ({
    ...row,
    when: 1.7e12 + 1e3 * i,
    flag: i < 500 ? i % 2 : 0,
  }));
  const learner = taught({ formula: "y ~ a + b + when + flag", halfLife: 300 }, rows);
  for (const flag of [0, 1])
    expect(Math.abs(learner.predictScores({ a: 0, b: 0, when: 1.7e12 + 4e7, flag })[0] as number)).toBeLessThan(0.6);
});

test("a half-life is at least one row", () => {
  for (const halfLife of [0, 0.5, Infinity, "9"])
    expectRefusal(() => createLearner({ halfLife }), "invalid-option", /halfLife/);
});
