import { beforeEach, describe, expect, test, vi } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { fit, fitPath } from "../../src/index.js";
import { GlmObjective } from "../../src/objectives/glm.js";
import { expectClose, flat, numbersOf, sparse, times } from "./support.js";

const [ROWS, COLUMNS] = [30, 200];

/** Rows that share a few strong factors, which slows iterations on the columns. The last three repeat the first three. */
function correlatedRows(seed, levels) {
  const random = seededRandom(seed);
  const loadings = times(4, () => times(COLUMNS, () => random() - 0.5));
  const x = times(ROWS - 3, () => {
    const factors = loadings.map((_, k) => (40 * (random() - 0.5)) / 3 ** k);
    return times(COLUMNS, (j) => factors.reduce((sum, factor, k) => sum + factor * loadings[k][j], random()));
  });
  x.push(...x.slice(0, 3));
  return { x, y: x.map((_, i) => (i % (ROWS - 2)) % levels), weights: x.map(() => 0.5 + random()) };
}

beforeEach(() => {
  vi.spyOn(GlmObjective.prototype, "rowSpace");
});

const expectOneSpan = () => expect(GlmObjective.prototype.rowSpace).toHaveBeenCalledOnce();

/** Sparse rows are solved on their columns. */
async function expectOptimum(model, data, options) {
  const onColumns = await fit({ ...data, x: sparse(data.x) }, options);
  expect([model.summary().status, onColumns.summary().status]).toEqual(["converged", "converged"]);
  expectClose([model.summary().objective / onColumns.summary().objective], [1], 1e-11);
  expectClose(numbersOf(model), numbersOf(onColumns), 1e-4);
}

describe.each([
  ["binary", 2, {}],
  ["binary", 2, { link: "probit", intercept: false }],
  ["binary", 2, { standardize: true }],
  ["multinomial", 3, {}],
  ["ordinal", 4, {}],
  ["linear", 5, {}],
  ["poisson", 4, {}],
])("a ridge in the span of the rows, %s of %i values, %j", (model, levels, more) => {
  test.each([1e-2, 1e-4])("has the optimum of all columns, at a penalty of %f", async (l2) => {
    const data = correlatedRows(levels, levels);
    const options = { model, l2, ...more };
    await expectOptimum(await fit(data, options), data, options);
    expectOneSpan();
  });
});

test("a column in far larger units does not drown the others", async () => {
  const data = correlatedRows(5, 2);
  data.x = data.x.map((row) => row.with(7, 1e7 * row[7]));
  await expectOptimum(await fit(data, { l2: 1e-3 }), data, { l2: 1e-3 });
  expectOneSpan();
});

test("f32 rows have the optimum of the same values in f64", async () => {
  const data = correlatedRows(6, 2);
  data.x = data.x.map((row) => row.map(Math.fround));
  await expectOptimum(await fit({ ...data, x: flat(data.x, Float32Array) }, { l2: 1e-3 }), data, { l2: 1e-3 });
});

test("a path finds the span once, and each of its fits is that of its penalty alone", async () => {
  const data = correlatedRows(3, 3);
  const grid = [1e-1, 1e-2, 1e-3, 1e-4];
  const { models } = await fitPath(data, { model: "multinomial", l2: "auto", cv: { grid } });
  expectOneSpan();
  for (const [k, l2] of grid.entries()) await expectOptimum(models[k], data, { model: "multinomial", l2 });
});
