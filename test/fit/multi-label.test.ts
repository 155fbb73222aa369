import { describe, expect, test } from "vitest";
import {
  createLearner,
  crossValidate,
  evaluate,
  fit,
  fitPath,
  fromCoefficients,
  loadModel,
  validate,
} from "../../src/index.js";
import { readTable } from "../../src/io/index.js";
import { loadModel as loadScorer } from "../../src/predict.js";
import { plotPath, plotRoc, reportHtml } from "../../src/report.js";
import { draws, expectClose, times } from "./support.js";

const LABELS = ["art", "news", "sport"];

function problem(rows: number, columns: number, seed = 1) {
  const { normal, uniform } = draws(seed);
  const x = times(rows, () => times(columns, normal));
  const y = x.map((row) => LABELS.filter((_, k) => 2 * row[k] - row[0] / 2 - k + Math.log(1 / uniform() - 1) > 0));
  return { x, y };
}

const { x, y } = problem(300, 4);
const having = (sets: string[][], label: string) => sets.map((set) => set.includes(label));

describe.each([
  ["no penalty", 300, 4, {}],
  ["a ridge, by Newton's method", 300, 4, { l2: 0.01 }],
  ["a lasso", 300, 120, { l1: 0.02, standardize: true }],
  ["a ridge, by L-BFGS from a sample", 30_000, 40, { l2: 1e-4, tolerance: 1e-13 }],
  ["no intercept", 300, 4, { l2: 0.01, intercept: false }],
])("%s", (_, rows, columns, options) => {
  test("each label has its own binary model", async () => {
    const data = problem(rows, columns);
    const weights = data.x.map((_, i) => 0.5 + (i % 3));
    const model = await fit({ ...data, weights }, options);
    expect(model.summary()).toMatchObject({ model: "multilabel", status: "converged", levels: LABELS, warnings: [] });
    const probes = data.x.slice(0, 20);
    for (const [k, label] of LABELS.entries()) {
      const binary = await fit({ x: data.x, y: having(data.y, label), weights }, { ...options, inference: "none" });
      expectClose(
        model.predictProba(probes).map((row) => row[k]),
        binary.predictProba(probes).map((row) => row[1]),
        1e-5,
      );
    }
  });
});

test("predicts arrays, also when saved, in bulk and under a threshold", async () => {
  const model = await fit({ x, y }, { l2: 0.01 });
  const probabilities = model.predictProba(x);
  const above = (threshold: number) => probabilities.map((row) => LABELS.filter((_, k) => row[k] > threshold));
  expect(model.toJSON().format).toBe(3);
  for (const each of [model, loadModel(model.toJSON()), loadScorer(JSON.stringify(model))]) {
    expect(each.predict(x)).toEqual(above(0.5));
    expect(each.predict(x, { threshold: 0.2 })).toEqual(above(0.2));
    expect(each.predict([[null, 0, 0, 0]])).toEqual([null]);
  }
  expect(loadScorer(JSON.stringify(model.withThreshold(0.2))).predict(x)).toEqual(above(0.2));
  const many = { data: Float64Array.from(times(100, () => x).flat(2)), rows: 100 * x.length, columns: 4 };
  expect(model.predictProba(many).slice(0, x.length)).toEqual(probabilities);
  const { levels, intercepts, coefficients } = model;
  expect(fromCoefficients({ model: "multilabel", levels, intercepts, coefficients }).predict(x)).toEqual(above(0.5));
  const { base, contributions } = model.explain(x[0], { level: "news" });
  expect(contributions.reduce((sum, one) => sum + one.contribution, base)).toBeCloseTo(
    model.predictScores(x)[0][1],
    12,
  );
  expect(model.summary().coefficients.filter(({ outcome }) => outcome === "sport")).toHaveLength(5);
  expect(String(model)).toMatch(/Multi-label.*sport/s);
});

test("a table's outcome may be arrays, with gaps, repeats and any order", async () => {
  const rows = x.map(([a, b], i) => ({ a, b, topics: i === 0 ? null : [...y[i], ...y[i]].reverse() }));
  const model = await fit("topics ~ .", rows, { l2: 0.01 });
  const arrays = { x: x.slice(1).map((row) => row.slice(0, 2)), y: y.slice(1) };
  const same = await fit(arrays, { l2: 0.01 });
  expectClose(model.coefficients, same.coefficients, 1e-9);
  expect(evaluate(model, rows)).toMatchObject({
    cases: { used: 299, dropped: 1 },
    microF1: evaluate(same, arrays).microF1,
  });
});

test("a file's arrays are labels too, and factor() makes each set a class", async () => {
  const rows = x.map(([a], i) => ({ a, topics: y[i] }));
  const wanted = await fit("topics ~ a", rows);
  const csv = ["a\ttopics", ...rows.map(({ a, topics }) => `${a}\t${JSON.stringify(topics)}`)].join("\n");
  for (const text of [JSON.stringify(rows), csv]) {
    const file = await readTable(new Blob([text]));
    const model = loadModel(JSON.stringify(await fit("topics ~ a", file)));
    expect(model.coefficients).toEqual(wanted.coefficients);
    expect(evaluate(model, file)).toEqual(evaluate(wanted, rows));
    expect((await fit("factor(topics) ~ a", file, { l2: 1 })).summary().model).toBe("multinomial");
  }
});

test("a label's printed share is that of the rows", async () => {
  const data = { x: [[1], [2], [3], [4]], y: [["a", "b"], ["a"], ["b"], ["a"]] };
  expect(String(await fit(data, { l2: 1 }))).toMatch(/a +3 +75.0%.*b +2 +50.0%/s);
  expect(String(await fit({ ...data, weights: [0.5, 0.5, 2, 2] }, { l2: 1 }))).toMatch(/a +\S+ +60.0%/);
});

test("a contrast has a row for each label", async () => {
  const model = await fit({ x, y }, { l2: 0.01 });
  const rows = model.contrast([0, 1, 0, 0], [0, 0, 0, 0]);
  expect(rows.map(({ outcome, estimate }) => [outcome, estimate])).toEqual(
    LABELS.map((label, k) => [label, model.coefficients[4 * k + 1]]),
  );
});

test("the measures are those of the labels' binary models", async () => {
  const model = await fit({ x, y }, { l2: 0.01 });
  const measures = evaluate(model, { x, y });
  const parts = await Promise.all(
    LABELS.map(async (label) =>
      evaluate(await fit({ x, y: having(y, label) }, { l2: 0.01 }), { x, y: having(y, label) }),
    ),
  );
  const mean = (measureOf) => parts.reduce((sum, part) => sum + measureOf(part), 0) / parts.length;
  for (const key of ["logLoss", "auc", "averagePrecision"])
    expect(measures[key]).toBeCloseTo(
      mean((part) => part[key]),
      7,
    );
  expect(measures.hammingLoss).toBeCloseTo(
    mean((part) => part.errorRate),
    12,
  );
  expect(measures.macroF1).toBeCloseTo(
    mean((part) => part.classes[1].f1),
    12,
  );
  const [hits, errors] = [
    mean(({ confusion }) => confusion[1][1]),
    mean(({ confusion }) => confusion[0][1] + confusion[1][0]),
  ];
  expect(measures.microF1).toBeCloseTo((2 * hits) / (2 * hits + errors), 12);
  expect(measures.errorRate).toBeCloseTo(
    model.predict(x).filter((set, i) => String(set) !== String(y[i])).length / x.length,
    12,
  );
  expect(measures.classes).toEqual(parts.map((part, k) => ({ ...part.classes[1], level: LABELS[k] })));
  const strange = { x: [x[0]], y: [["opera"]] };
  expect(() => evaluate(model, strange)).toThrow(/"opera", which the model never saw/);
  expect(evaluate(model, strange, { unseenLevels: "missing" }).cases.used).toBe(1);
});

test("cross-validation, paths and warm starts work, even with a label that one row has", async () => {
  const data = { x, y: y.with(0, ["rare"]) };
  for (const cv of [{ metric: "auc" }, { metric: "errorRate", time: x.map((_, i) => i) }]) {
    const model = await fit(data, { l2: "auto", cv });
    expect(evaluate(model, { x, y }).auc).toBeGreaterThan(0.8);
  }
  const { best, predictions } = await crossValidate({ x, y }, { l2: 0.01, cv: { folds: 3 } });
  const losses = predictions.flatMap((row, i) => row.map((p, k) => -Math.log(y[i].includes(LABELS[k]) ? p : 1 - p)));
  expect(best.mean).toBeCloseTo(losses.reduce((a, b) => a + b) / losses.length, 8);
  const { models, penalties } = await fitPath({ x, y }, { cv: { grid: 5 } });
  expect(models[0].summary().slopes.nonzero).toBe(0);
  expect(plotPath({ models, penalties })).toContain("sport: x3");
  const [cold, warm] = [await fit({ x, y }, { l2: 0.01 }), await fit({ x, y }, { l2: 0.01, warmStart: models[4] })];
  expectClose(warm.coefficients, cold.coefficients, 1e-7);
});

test("a separated label is named", async () => {
  const summary = (await fit({ x, y: y.map((set, i) => (x[i][3] > 1 ? [...set, "big"] : set)) })).summary();
  expect(summary).toMatchObject({
    status: "separated",
    warnings: [{ code: "separation", message: expect.stringContaining('"big"') }],
  });
});

test.each([
  [() => fit({ x, y: y.with(6, ["art", 3]) }), /row 7 has the label 3/],
  [() => fit({ x, y: y.with(6, "art") }), /row 7/],
  [() => fit({ x, y: y.with(6, ["Art"]) }), /letter case/],
  [() => fit({ x, y: y.map(() => []) }), /No usable row has a label/],
  [() => fit({ x, y: y.map((set) => [...set, "all"]) }), /Every usable row has "all"/],
  [() => fit({ x, y: y.with(0, times(2001, String)) }), /over 2000 labels/],
  [() => fit({ x, y }, { model: "binary" }), /holds arrays/],
  [() => fit({ x, y: having(y, "art") }, { model: "multilabel" }), /an array in every row/],
  [() => fit({ x, y }, { classWeights: "balanced" }), /does not apply/],
  [() => fit({ x, y }, { inference: "full" }), /does not apply/],
  [() => fit({ x, y }, { solver: "sgd" }), /does not apply/],
  [() => fit(() => [{ x, y }]), /rows in memory/],
  [() => fit("y ~ a", () => [{ y, a: x.map(([a]) => a) }]), /row 1.*outcome of a fit to a whole table/],
  [async () => (await fit({ x, y })).covariance(), /multi-label/],
  [async () => plotRoc(await fit({ x, y }), { x, y }), /multi-label/],
  [async () => reportHtml(await fit({ x, y })), /multi-label/],
  [() => validate({ x, y }), /multi-label/],
  [async () => createLearner({ model: "multilabel" }), /multi-label/],
  [async () => createLearner(await fit({ x, y })), /multi-label/],
  [async () => createLearner().update({ x, y }), /multi-label/],
])("refusal %#: %s", async (call, message) => {
  await expect(call()).rejects.toThrow(message);
});
