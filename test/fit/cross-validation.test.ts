import { describe, expect, test } from "vitest";
import { withProblem } from "../../src/api/call.js";
import { crossValidate, evaluate, type FitOptions, fit } from "../../src/index.js";
import { splitsOf } from "../../src/validation/folds.js";
import {
  CLASSIFIERS,
  draws,
  expectClose,
  expectRefusal,
  inRawUnits,
  KINDS,
  numbersOf,
  type Rows,
  simulate,
  table,
  times,
  total,
} from "./support.js";

const splits = (data: Rows, options: FitOptions) =>
  withProblem([data, options], {
    run: async (problem) =>
      (await splitsOf(problem, [])).map(({ training, test }) => ({ training: training.rows, test: test.rows })),
    isSingleFit: false,
  });
const some = <T>(values: T[], rows: Int32Array): T[] => Array.from(rows, (i) => values[i]);
const data = simulate("binary", 100, 3, { shift: -1 });

test("folds cover each row once, and share out each level evenly", async () => {
  const folds = await splits(data, { cv: { folds: 4 } });
  expect(folds.flatMap(({ test }) => [...test]).sort((a, b) => a - b)).toEqual(times(100, (i) => i));
  for (const { training, test } of folds) {
    expect([new Set([...training, ...test]).size, training.length]).toEqual([100, 75]);
    expect(Math.abs(total(some(data.y, test)) - total(data.y) / 4)).toBeLessThan(1);
  }
  expect(await splits(data, { cv: { folds: 4 }, seed: 1 })).not.toEqual(folds);
});

test.each([{ folds: 3 }, { holdout: 0.3 }])("a group stays on one side of %j", async (cv) => {
  const group = times(100, (i) => `g${i % 10}`);
  for (const { training, test } of await splits(data, { cv: { ...cv, group } }))
    expect(some(group, test).filter((name) => some(group, training).includes(name))).toEqual([]);
});

test("a holdout takes its share, and has a spread", async () => {
  expect((await splits(data, { cv: { holdout: 0.3 } })).map(({ test }) => test.length)).toEqual([30]);
  const { folds, best } = await crossValidate(data, { cv: { holdout: 0.3 } });
  expect(folds).toBe(1);
  expect(best.se).toBeGreaterThan(0);
});

test("a group column is no predictor, and equals a group array", async () => {
  const group = times(100, (i) => i % 7);
  const rows = table(data).map((row, i) => ({ ...row, site: group[i] }));
  const byName = await crossValidate("y ~ .", rows, { l2: 0.1, cv: { group: "site" } });
  expectClose([byName.best.mean], [(await crossValidate(data, { l2: 0.1, cv: { group } })).best.mean], 1e-10);
});

test("more folds than groups are refused", () =>
  expectRefusal(() => crossValidate(data, { cv: { folds: 3, group: data.y } }), "invalid-data", /2 groups/));

const METRICS = [
  ...CLASSIFIERS.flatMap((model) => (["logLoss", "errorRate", "auc"] as const).map((name) => [model, name] as const)),
  ["linear", "rmse"] as const,
];

describe.each(METRICS)("the %s model's %s", (model, metric) => {
  const weights = times(120, (i) => 1 + (i % 3));
  const raw = { ...inRawUnits(simulate(model, 120, 3, { shift: -0.5 })), weights };
  const part = (rows: Int32Array) => ({ x: some(raw.x, rows), y: some(raw.y, rows), weights: some(weights, rows) });
  const options = { model, l2: 0.05, standardize: true, tolerance: 1e-15 };

  test("is that of fits on the folds", async () => {
    const measures: number[] = [];
    for (const { training, test } of await splits(raw, options))
      measures.push(Number(evaluate(await fit(part(training), options), part(test))[metric]));
    const mean = total(measures) / 5;
    const { best } = await crossValidate(raw, { ...options, cv: { metric } });
    expectClose(
      [best.mean, best.se],
      [mean, Math.hypot(...measures.map((value) => value - mean)) / Math.sqrt(20)],
      1e-8,
    );
  });

  test("over a holdout is that of all its rows", async () => {
    const [{ training, test }] = await splits(raw, { model, cv: { holdout: 0.2 } });
    const { best } = await crossValidate(raw, { ...options, cv: { metric, holdout: 0.2 } });
    expectClose([best.mean], [evaluate(await fit(part(training), options), part(test))[metric]], 1e-8);
  });
});

describe.each(KINDS)("%s", (model) => {
  test.each(["l1", "l2"] as const)('%s: "auto" fits and prints the best candidate', async (name) => {
    const rows = simulate(model, 150, 25);
    const { candidates, best, oneStandardError } = await crossValidate(rows, { model, [name]: "auto" });
    expect(best.mean).toBe(Math.min(...candidates.map(({ mean }) => mean)));
    expect([candidates[0], candidates.at(-1)]).not.toContain(best);
    expect(oneStandardError).toBe(candidates.find(({ mean }) => mean <= best.mean + best.se));
    const auto = await fit(rows, { model, [name]: "auto" });
    expect(numbersOf(auto)).toEqual(numbersOf(await fit(rows, { model, [name]: best[name] })));
    expect(String(auto)).toMatch(/cross-validation/i);
  });
});

test("a grid widens while the best is on its edge, but a given one only warns", async () => {
  const { normal } = draws(5);
  const exact = { x: data.x, y: data.x.map(([a, b]) => a - b + 1e-3 * normal()) };
  const { candidates, best } = await crossValidate(exact, { cv: { grid: 4 } });
  expect(candidates.length).toBeGreaterThan(4);
  expect(best.mean).toBeLessThan(2e-3);
  const given = await crossValidate(exact, { cv: { grid: [0.1, 1] } });
  expect(given.candidates.map(({ l2 }) => l2)).toEqual([1, 0.1]);
  expect(given.warnings.map(({ code }) => code)).toEqual(["grid-edge"]);
});

test("words and levels are learnt inside each fold", async () => {
  const { below } = draws(6);
  const rows = times(120, (i) => ({
    y: ["billing", "tech"][i % 2],
    body: `please ${["refund", "crash"][below(10) ? i % 2 : 1 - (i % 2)]} w${below(200)}`,
    plan: i === 7 ? "once" : `p${below(3)}`,
  }));
  const model = await fit("y ~ text(body) + plan", rows, { l2: "auto", cv: { metric: "errorRate" } });
  expect(model.summary().crossValidation?.best.mean).toBeLessThan(0.2);
  expect(model.predict({ body: ["refund me", "a crash"], plan: ["p0", "p1"] })).toEqual(["billing", "tech"]);
});

test.each([1, 2, 3, 4])("a huge, useless column does not hide a small one from the lasso, seed %i", async (seed) => {
  const { uniform } = draws(seed);
  const x = times(500, () => [Number(uniform() < 0.5), 1e6 * uniform()]);
  const y = x.map(([flag]) => uniform() < (flag ? 0.9 : 0.1));
  expect((await fit({ x, y }, { l1: "auto" })).coefficients[0]).toBeGreaterThan(3);
});

test("a search on wide rows ends once they are learnt by heart, with the best of the whole range", async () => {
  const wide = simulate("binary", 60, 200, { seed: 3 });
  // The range reaches down to where this column is free.
  const data = { ...wide, x: wide.x.map(([first, ...rest]) => [first / 1e3, ...rest]) };
  const search = await crossValidate(data, { l2: "auto" });
  const [first, second] = search.candidates.map(({ l2 }) => l2);
  const grid = times(search.candidates.length + 10, (k) => first * (second / first) ** k);
  const whole = await crossValidate(data, { l2: "auto", cv: { grid } });
  expect(search.candidates.at(-1)?.l2).toBeGreaterThan(first / 1e7);
  expectClose([search.best.l2 / whole.best.l2, search.best.mean], [1, whole.best.mean], 1e-3);
});
