// The same problem, stated in another way, has the same answer.
import { describe, expect, test } from "vitest";
import { type FitOptions, fit } from "../../src/index.js";
import { draws, errorsOf, expectClose, flat, KINDS, numbersOf, simulate, sparse, table, times } from "./support.js";

const OPTIMISERS: FitOptions[] = [{}, { l2: 0.05 }, { l1: 0.02 }, { l1: 0.01, l2: 0.05, standardize: true }];

describe.each(KINDS)("%s", (model) => {
  const data = simulate(model, 150, 6, { density: 0.5 });

  test.each<FitOptions>([
    ...OPTIMISERS,
    { intercept: model === "ordinal" },
    { l2: "auto" },
    { solver: "gd", rate: 0.002, epochs: 20, l2: 0.05, l1: 0.01 },
    { solver: "sgd", rate: 0.01, epochs: 5 },
    { solver: "sgd", rate: 0.01, decay: 0.02, epochs: 5, l2: 0.05 },
    { solver: "sgd", rate: 0.01, epochs: 5, batchSize: 7, l1: 0.01 },
  ])("sparse equals dense with %j", async (options) => {
    const dense = await fit(data, { model, ...options });
    for (const x of [sparse(data.x), sparse(data.x, { untidy: true })]) {
      const other = await fit({ ...data, x }, { model, ...options });
      expectClose(numbersOf(other), numbersOf(dense), 1e-8);
      expectClose(other.predictScores(x).flat(), dense.predictScores(data.x).flat(), 1e-8);
    }
  });

  const penalties = model === "binary" ? [{ l2: 0.05 }, { l1: 0.02 }] : [{ l2: 0.05 }];
  test.each(penalties)("a million columns, most empty, change nothing with %j", async (options) => {
    const spacing = 166_667;
    const wide = await fit({ ...data, x: sparse(data.x, { spacing }) }, { model, ...options });
    const dense = await fit(data, { model, ...options });
    expectClose(
      dense.coefficients.map((_, k) => wide.coefficients[k * spacing]),
      dense.coefficients,
      1e-5,
    );
    expect(wide.summary().status).toBe("converged");
    expect(JSON.stringify(wide).length).toBeLessThan(3000);
  });

  const weights = times(150, (i) => i % 3);
  const repeats = weights.flatMap((weight, i) => times(weight, () => i));
  const repeated = { x: repeats.map((i) => data.x[i]), y: repeats.map((i) => data.y[i]) };

  test.each(OPTIMISERS)("a whole weight equals repeated rows with %j", async (options) => {
    const weighted = await fit({ ...data, weights }, { model, ...options });
    expectClose(numbersOf(weighted), numbersOf(await fit(repeated, { model, ...options })), 1e-8);
  });

  test("a whole weight equals repeated rows in every statistic", async () => {
    const statistics = async (rows: typeof data, options = {}): Promise<number[]> => {
      const { cases, weights, iterations, warnings, ...rest } = (
        await fit(rows, { model, inference: "full", ...options })
      ).summary();
      return (JSON.stringify(rest).match(/(?<=[:,[])-?\d[\d.e+-]*/g) ?? []).map(Number);
    };
    expectClose(await statistics({ ...data, weights }, { weightKind: "frequency" }), await statistics(repeated), 1e-7);
  });

  test.each(OPTIMISERS)("rows, a flat matrix and a formula agree, and f32 nearly, with %j", async (options) => {
    const rows = await fit(data, { model, ...options });
    const others = [
      [await fit({ ...data, x: flat(data.x) }, { model, ...options }), 1e-12],
      [await fit("y ~ .", table(data), { model, ...options }), 1e-10],
      [await fit({ ...data, x: flat(data.x, Float32Array) }, { model, ...options }), 1e-5],
    ] as const;
    for (const [other, tolerance] of others) {
      expect(other.summary().status).toBe("converged");
      expectClose(numbersOf(other), numbersOf(rows), tolerance);
      if (!rows.summary().penalty) expectClose(errorsOf(other), errorsOf(rows), tolerance);
    }
  });

  test.each([1e-150, 1e-8, 1e8, 1e150])("a column's unit of %d changes only its slope", async (unit) => {
    const scaled = await fit({ ...data, x: data.x.map((row) => row.with(0, row[0] * unit)) }, { model });
    const slopes = scaled.coefficients.map((slope, k) => (k % 6 ? slope : slope * unit));
    expectClose(slopes, (await fit(data, { model })).coefficients, 1e-8);
  });
});

test.each([Float32Array, Float64Array, Array])(
  "many wide rows, each a %o, give the flat array's bits",
  async (kind) => {
    const [rows, columns] = [11_000, 400];
    const { uniform } = draws(3);
    const data = new (kind === Array ? Float64Array : kind)(rows * columns).map(() => uniform() - 0.5);
    const x = times(rows, (i) => kind.from(data.subarray(i * columns, (i + 1) * columns)));
    const y = x.map((row) => row[0] + uniform() > 0.5);
    const [whole, byRow] = await Promise.all([{ data, rows, columns }, x].map((x) => fit({ x, y }, { l2: 1e-2 })));
    expect(byRow.coefficients).toEqual(whole.coefficients);
    await expect(fit({ x: x.with(9000, x[0].slice(1)), y }, { l2: 1e-2 })).rejects.toThrow(/Row 9001 of x has 399/);
  },
);

test("a column of tiny values with a few near 1 fits like one of zeros with those few", async () => {
  const { x, y } = simulate("binary", 2000, 3);
  const [tiny, plain] = await Promise.all(
    [1e-200, 0].map((value) => fit({ x: x.map((row, i) => [...row, i % 250 ? value : 1]), y }, { l2: 1e-3 })),
  );
  expectClose(tiny.coefficients, plain.coefficients, 1e-7);
});
