import { expect, test } from "vitest";
import { evaluate, fit } from "../../src/index.js";
import { loadModel } from "../../src/predict.js";
import { expectRefusal, flat, KINDS, simulate, sparse, table, warningOf } from "./support.js";

test.each([
  ...KINDS.map((model) => ({ model })),
  { model: "binary", positive: 0 },
  { model: "binary", link: "probit" },
])("the kernels and the plain scorer give a large batch the same bits: %j", async (options) => {
  const { x, y } = simulate(options.model, 10_001, 11);
  const model = await fit({ x, y }, options);
  const plain = loadModel(JSON.stringify(model));
  const changed = (value) => x.with(7, x[7].with(2, value));
  const batches = [flat(x), flat(x, Float32Array), flat(changed(NaN)), flat(changed(1e5)), sparse(x)];
  for (const batch of [...batches, sparse(x, { untidy: true })]) {
    for (const method of options.model === "linear" ? ["predictScores"] : ["predictScores", "predictProba"]) {
      const [got, want] = [model, plain].map((scorer) => scorer[method](batch, { flat: true }));
      expect(want.findIndex((value, k) => !Object.is(value, got[k]))).toBe(-1);
    }
  }
  for (const value of [Infinity, -Infinity])
    await expectRefusal(() => model.predict(flat(changed(value))), "invalid-data", /Row 8, column x3/);
  for (const [place, index] of [
    [5, -1],
    [50_000, 11],
    [11 * 10_001 - 1, 1e9],
  ]) {
    const batch = sparse(x);
    batch.indices[place] = index;
    await expectRefusal(() => model.predict(batch), "invalid-data", new RegExp(`x.indices.${place}`));
  }
});

test("one row without its brackets is refused with the remedy", async () => {
  const model = await fit(simulate("binary", 50, 2));
  await expectRefusal(() => model.predict([6, 0]), "invalid-data", /array of rows/);
});

test("evaluate weights a table by the fit's column, if it has it", async () => {
  const rows = table(simulate("binary", 60, 2));
  const weighted = rows.map((row, i) => ({ ...row, count: 1 + (i % 4) }));
  const model = await fit("y ~ .", weighted, { weights: "count", weightKind: "frequency" });
  expect(evaluate(model, weighted).confusion).toEqual(model.summary().classification);
  expect(evaluate(model, rows).classes[0].support).toBe(rows.filter(({ y }) => y === 0).length);
});

test("a diverging term has no odds ratio, even without inference", async () => {
  const model = await fit({ x: [[1], [2], [3], [4]], y: [0, 0, 1, 1] }, { inference: "none" });
  expect(model.summary().coefficients.map(({ oddsRatio }) => oddsRatio)).toEqual([undefined, undefined]);
});

test("several columns that look like codes share one warning", async () => {
  const rows = simulate("binary", 60, 1).y.map((y, i) => ({ race: i % 3, region: i % 4, site: i % 5, y }));
  expect(warningOf(await fit("y ~ .", rows), "numeric-codes")).toMatch(/"race", "region", "site"/);
});

test.each(KINDS)("a sparse index out of range is refused, whichever %s score it would reach", async (kind) => {
  const model = await fit(simulate(kind, 200, 3), { model: kind });
  for (const index of [-1, -3, 3, 5, 2 ** 31 - 1]) {
    const x = { data: Float64Array.of(1, 0), indices: Int32Array.of(0, index), indptr: [0, 1, 2], rows: 2, columns: 3 };
    await expectRefusal(() => model.predict(x), "invalid-data", /x\.indices\[1\], in row 2/);
  }
});
