import { describe, expect, test } from "vitest";
import { evaluate, type FitOptions, fit, validate } from "../../src/index.js";
import { readTable } from "../../src/io/index.js";
import { evaluateBatches } from "../../src/validation/evaluate-batches.js";
import { draws, expectClose, expectRefusal, simulate, table, times } from "../fit/support.js";

const rows = (await readTable("test/inference/survey.csv")).toRows();
const repeated = rows.flatMap((row) => new Array(row.w).fill(row));
const counted = { weights: "w", weightKind: "frequency" } as const;
const numbersIn = (value: unknown): number[] =>
  typeof value === "object" && value
    ? Object.values(value).flatMap(numbersIn)
    : typeof value === "number"
      ? [value]
      : [];

describe("evaluate", () => {
  test("gives R's measures of a binary model", async () => {
    // pROC::ci.auc and glm, for y ~ w + g on the first 80 rows and its predictions for the others.
    const found = evaluate(await fit("y ~ w + g", rows.slice(0, 80)), rows.slice(80));
    const { aucLower, aucUpper, brier, calibration } = found;
    expectClose(
      [aucLower, aucUpper, brier, calibration?.intercept, calibration?.slope],
      [0.4111888448, 0.6664626704, 0.247804352, -0.1267846834, 0.7850810207],
      1e-7,
    );
  });

  test("counts frequencies as rows, and sampling weights whatever their scale", async () => {
    const model = await fit("y ~ x", rows, counted);
    const [weighted, plain] = [rows, repeated.map(({ x, y }) => ({ x, y }))].map((data) => {
      const { cases: _, ...measures } = evaluate(model, data, { curves: true });
      return numbersIn(measures);
    });
    expectClose(weighted, plain, 1e-9);
    const sampled = await fit("y ~ x", rows, { weights: "sw" });
    const limitWith = (sw: number | undefined) =>
      evaluate(
        sampled,
        rows.map(({ x, y }) => ({ x, y, ...(sw && { sw }) })),
      ).aucLower;
    expectClose([limitWith(70.5)], [limitWith(undefined)], 1e-12);
  });

  test("has at each threshold what that threshold gives alone", async () => {
    const model = await fit("y ~ x + g", rows, { positive: 0, link: "probit" });
    const [row] = evaluate(model, rows, { curves: [0.3] }).thresholds ?? [];
    const { sensitivity, specificity, confusion = [] } = evaluate(model, rows, { threshold: 0.3 });
    const netBenefit = (confusion[0][0] - (confusion[1][0] * 3) / 7) / 160;
    expectClose([row.sensitivity, row.specificity, row.netBenefit], [sensitivity, specificity, netBenefit], 1e-12);
    expect(evaluate(model, rows, { curves: true }).thresholds).toHaveLength(99);
    const ordinal = await fit("r ~ x", rows, { model: "ordinal" });
    await expectRefusal(() => evaluate(ordinal, rows, { curves: true }), "invalid-option", /binary/);
  });

  test("recalibrates predictions that are far off, and has no slope where they split the outcomes", async () => {
    const model = await fit("y ~ x", rows);
    const [b] = model.coefficients;
    for (const factor of [1, 1000, -40, 1e-4]) {
      const { calibration } = evaluate(
        model,
        rows.map((row) => ({ ...row, x: Number(row.x) * factor + 9 })),
      );
      expectClose([calibration?.slope], [1 / factor], 1e-6);
      if (factor === 1) expectClose([calibration?.intercept], [-9 * b], 1e-7);
    }
    const split = evaluate(
      model,
      rows.map((row) => ({ ...row, y: row.split })),
    );
    expect([split.auc, split.aucLower, split.calibration?.slope]).toEqual([1, undefined, undefined]);
  });

  test("gives the same for many batches", async () => {
    const { x, y } = simulate("binary", 60_000, 1);
    const data = { x: x.map(([value], i) => [i % 2 ? value : Math.round(value)]), y };
    const model = await fit(data);
    const records: Float64Array[][] = [];
    const store = { append: (record) => records.push(record) - 1, read: (address) => records[address] };
    const batches = times(600, (k) => ({
      x: data.x.slice(100 * k, 100 * k + 100),
      y: y.slice(100 * k, 100 * k + 100),
    }));
    const options = { curves: true };
    expectClose(
      numbersIn(evaluateBatches(model, batches, store, options)),
      numbersIn(evaluate(model, data, options)),
      1e-9,
    );
  });
});

describe("validate", () => {
  test("finds the optimism that rms::validate does", async () => {
    // With 3,000 resamples of y ~ x + age + g + s + o + w.
    const { apparent, optimism, corrected } = await validate("y ~ x + age + g + s + o + w", rows, { resamples: 400 });
    const [auc, brier, slope] = [0.0519, -0.0227, 0.2574];
    expect(Math.abs((optimism.auc ?? NaN) - auc)).toBeLessThan(0.006);
    expect(Math.abs((optimism.brier ?? NaN) - brier)).toBeLessThan(0.002);
    expect(Math.abs((optimism.calibrationSlope ?? NaN) - slope)).toBeLessThan(0.03);
    expect(apparent.auc).toBe(evaluate(await fit("y ~ x + age + g + s + o + w", rows), rows).auc);
    expect(corrected.calibrationSlope).toBe(1 - (optimism.calibrationSlope ?? NaN));
  });

  test.each<[string, FitOptions]>([
    ["y ~ poly(x, 2) + g", {}],
    ["y ~ x + g + offset(o)", { link: "probit", positive: 0 }],
    ["r ~ x + g", { model: "ordinal", scale: "s" }],
    ["g ~ x + age", { l2: 0.01, standardize: true }],
    ["v ~ x + g", {}],
  ])("does not depend on the order of the rows, or on counting them: %s", async (formula, options) => {
    const first = await validate(formula, rows, { ...options, ...counted, resamples: 5 });
    const second = await validate(formula, repeated.toReversed(), { ...options, resamples: 5 });
    expect(first.resamples).toBe(5);
    expectClose(numbersIn(first.corrected), numbersIn(second.corrected), 1e-5);
  });

  test("keeps clusters whole, and repeats the search for a penalty", async () => {
    const { normal, uniform } = draws(3);
    const noise = table({ x: times(60, () => times(12, normal)), y: times(60, () => Number(uniform() < 0.5)) });
    const copies = noise.flatMap((row, id) => times(8, () => ({ ...row, id })));
    const optimismOf = async (options: FitOptions) =>
      (await validate("y ~ . - id", copies, { ...options, resamples: 20 })).optimism.auc ?? NaN;
    expect(await optimismOf({ cluster: "id" })).toBeGreaterThan(3 * (await optimismOf({})));
    const searched = await validate("y ~ x + g", rows, { l1: "auto", cv: { group: "site" }, resamples: 2 });
    expect(searched.resamples).toBe(2);
  });

  test("takes arrays, tells of its progress, and can be aborted", async () => {
    const controller = new AbortController();
    const fractions: number[] = [];
    const onProgress = ({ stage, fraction }) =>
      stage === "validation" && fractions.push(fraction) === 3 && controller.abort();
    const run = () => validate(simulate("binary", 100, 2), { resamples: 10, onProgress, signal: controller.signal });
    await expectRefusal(run, "aborted", /aborted/);
    expect(fractions).toEqual([0, 0.1, 0.2]);
  });

  test("warns of resamples that lack a class", async () => {
    const { resamples, warnings } = await validate(
      "y ~ x",
      rows.map((row, i) => ({ ...row, y: Number(i === 5) })),
      { resamples: 20 },
    );
    expect(resamples).toBeLessThan(19);
    expect(warnings.map(({ message }) => message).join()).toMatch(/lack a class/);
  });
});

describe("the AUC's interval for a model of clusters", () => {
  const { normal } = draws(8);
  const people = times(150, (id) => ({ id, x: Math.round(4 * normal()) })).map((row) => ({
    ...row,
    y: Number(row.x + 5 * normal() > 0),
  }));
  const visits = people.flatMap((row) => times(6, () => row));
  const widthOf = ({ aucLower, aucUpper }) => aucUpper - aucLower;

  test("is that of one row for each, where a cluster's rows are copies", async () => {
    const model = await fit("y ~ x", visits, { cluster: "id" });
    const independent = widthOf(evaluate(await fit("y ~ x", people), people));
    expect(widthOf(evaluate(model, visits)) / independent).toBeCloseTo(1, 2);
    const withoutIds = visits.map(({ x, y }) => ({ x, y }));
    expect(widthOf(evaluate(model, withoutIds)) / independent).toBeCloseTo(1 / Math.sqrt(6), 2);
    expect(evaluate(model, visits, { subset: "x > -3" }).aucLower).toBe(
      evaluate(
        model,
        visits.filter(({ x }) => x > -3),
      ).aucLower,
    );
  });

  test("is left out for arrays, which do not name their clusters", async () => {
    const data = { x: visits.map(({ x }) => [x]), y: visits.map(({ y }) => y) };
    const { auc, aucLower } = evaluate(await fit(data, { cluster: visits.map(({ id }) => id) }), data);
    expect([auc > 0.5, aucLower]).toEqual([true, undefined]);
  });
});
