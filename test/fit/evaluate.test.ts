import { expect, test } from "vitest";
import { evaluate, fit, margins } from "../../src/index.js";
import { evaluateBatches } from "../../src/validation/evaluate-batches.js";
import { expectClose, expectRefusal, simulate, sparse, table } from "./support.js";

const training = { x: [0, 0, 0, 0, 1, 1, 1, 1], y: [..."ynnnyyyn"] };
const rows = { x: [0, 0, 1, 1, 1], y: [..."nyyyn"] };
const arrays = { x: rows.x.map((value) => [value]), y: rows.y };
const byFormula = await fit("y ~ x", training);
const byMatrix = await fit({ ...training, x: training.x.map((value) => [value]) });

test("each measure of a classifier, by hand", () => {
  const result = evaluate(byFormula, rows);
  expect(result).toMatchObject({
    errorRate: 0.4,
    baselineErrorRate: 0.4,
    confusion: [
      [1, 1],
      [1, 2],
    ],
    classes: [
      { level: "n", support: 2, precision: 0.5, recall: 0.5, f1: 0.5 },
      { level: "y", support: 3, precision: 2 / 3, recall: 2 / 3, f1: 2 / 3 },
    ],
  });
  expectClose([result.logLoss, result.auc], [-(3 * Math.log(0.75) + 2 * Math.log(0.25)) / 5, 3.5 / 6], 1e-10);
  expect(evaluate(byMatrix, { ...arrays, x: sparse(arrays.x) }).confusion).toEqual(result.confusion);
});

test("a threshold moves the errors, not the log loss", () => {
  const { logLoss } = evaluate(byFormula, rows);
  expect(evaluate(byFormula, rows, { threshold: 0.9 })).toMatchObject({ errorRate: 0.6, logLoss });
});

test("a weight counts as repeated rows", () => {
  const weighted = evaluate(byMatrix, { ...arrays, weights: [2, 1, 1, 1, 0] });
  const repeated = evaluate(byMatrix, { x: arrays.x.with(4, [0]), y: arrays.y });
  expect(weighted.confusion).toEqual(repeated.confusion);
  expectClose([weighted.logLoss, weighted.auc], [repeated.logLoss, repeated.auc], 1e-14);
});

test("a row of weight 0 does not exist, whatever it holds", () => {
  const more = { x: [...arrays.x, [1e6], [0]], y: [...arrays.y, "n", "other"], weights: [1, 1, 1, 1, 1, 0, 0] };
  expect(evaluate(byMatrix, more).logLoss).toBe(evaluate(byMatrix, arrays).logLoss);
});

test("rows with a missing value are left out and counted", () => {
  const result = evaluate(byFormula, { x: [...rows.x, null, 1], y: [...rows.y, "y", null] });
  expect(result).toEqual({ ...evaluate(byFormula, rows), cases: { used: 5, dropped: 2 } });
});

test("one class has no AUC, and a warning says why", () => {
  const { auc, warnings } = evaluate(byFormula, { x: [0, 1], y: ["y", "y"] });
  expect(auc).toBeUndefined();
  expect(warnings.map(({ message }) => message).join()).toContain("AUC");
});

test("an unknown class, a missing outcome and a wrong order of arguments are refused", async () => {
  await expectRefusal(() => evaluate(byFormula, { x: [0], y: ["maybe"] }), "unseen-level", /row 1.*maybe/);
  await expectRefusal(() => evaluate(byFormula, { x: [0] }), "unknown-column", /"y"/);
  await expectRefusal(() => evaluate(rows as never, byFormula as never), "invalid-data", /model first/);
});

test("a linear model with a transformed outcome is judged on that scale", async () => {
  const amounts = table(simulate("linear", 50, 2)).map((row) => ({ ...row, y: Math.exp(row.y) }));
  const model = await fit("log(y) ~ x1 + x2", amounts);
  const { rSquared, sumsOfSquares } = model.summary();
  const result = evaluate(model, amounts);
  expectClose([result.rSquared, result.rmse], [rSquared, Math.sqrt(Number(sumsOfSquares?.residual) / 50)], 1e-10);
});

test("an outcome that does not vary has no R squared, even where its mean rounds", async () => {
  const model = await fit(simulate("linear", 50, 1));
  const result = evaluate(model, { x: [[1], [2], [3]], y: [0.1, 0.1, 0.1] });
  expect(result.rSquared).toBeUndefined();
  expect(result.warnings[0].message).toContain("does not vary");
});

test.each(["linear", "binary", "multinomial"] as const)("%s: batches give what the whole gives", async (kind) => {
  const { x, y } = simulate(kind, 90, 2);
  const model = await fit({ x, y }, { model: kind });
  const slice = (from: number, to: number) => ({
    x: x.slice(from, to),
    y: y.map((label, i) => (i < 10 ? null : label)).slice(from, to),
    weights: y.map((_, i) => (i < 20 ? 0 : i % 3)).slice(from, to),
  });
  const records: Float64Array[][] = [];
  const store = { append: (record) => records.push(record) - 1, read: (address) => records[address] };
  const cuts = [slice(0, 10), slice(10, 20), slice(20, 21), slice(21, 21), slice(21, 90)];
  const rounded = (result: object) => JSON.stringify(result, (_, value) => value?.toPrecision?.(11) ?? value);
  expect(rounded(evaluateBatches(model, cuts, store, {}))).toBe(rounded(evaluate(model, slice(0, 90))));
  await expectRefusal(() => evaluateBatches(model, cuts.slice(0, 2), store, {}), "invalid-data", /No row has both/);
});

test("an offset counts, from arrays and from a formula", async () => {
  const data = simulate("binary", 80, 2);
  const offsets = { x: data.x.map(([a]) => [a]), y: data.y, offset: data.x.map(([, b]) => b) };
  const [first, second] = [await fit(offsets), await fit("y ~ x1 + offset(x2)", table(data))];
  const { objective } = first.summary();
  expectClose([evaluate(first, offsets).logLoss, evaluate(second, table(data)).logLoss], [objective, objective], 1e-10);
});

test("outcomes, weights and missing codes are read as the fit read them", async () => {
  const rows = Array.from({ length: 60 }, (_, i) => ({
    x: i % 7,
    N: 1 + (i % 3),
    y: ["yes", "Yes", "no", " no", "?"][i % 5],
  }));
  const options = { weights: "n", weightKind: "frequency", similarLevels: "merge", missingValues: ["?"] } as const;
  const model = await fit("y ~ x", rows, options);
  const { cases, classification } = model.summary();
  expect(evaluate(model, rows)).toMatchObject({ cases, confusion: classification });
  const other = rows.map((row) => ({ ...row, y: row.y === "?" ? "unknown" : row.y }));
  expect(evaluate(model, other, { missingValues: ["unknown"] })).toMatchObject({ cases, confusion: classification });
});

test("missing codes of the weights count in evaluate and margins", async () => {
  const options = { weights: "w", weightKind: "frequency" };
  const model = await fit("y ~ x", { ...training, w: training.x.map(() => 2) }, options);
  const [coded, blank] = [999, null].map((last) => ({ ...rows, w: [1, 2, 1, 2, last] }));
  const missingValues = { w: [999] };
  expect(evaluate(model, coded, { missingValues })).toEqual(evaluate(model, blank));
  expect(await margins(model, coded, { over: "x", missingValues })).toEqual(await margins(model, blank, { over: "x" }));
  expect(evaluate(model, coded, { missingValues: [999] }).cases.used).toBe(5);
});
