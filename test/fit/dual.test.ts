import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { fit, fitPath } from "../../src/index.js";
import { expectClose } from "./support.js";

const [ROWS, COLUMNS] = [40, 300];

/** Rows with a few values each, of which the last five repeat the first five under other outcomes. */
function wideData(seed, levels, shift = 0) {
  const random = seededRandom(seed);
  const drawRow = () => Array.from({ length: COLUMNS }, () => shift + (random() < 0.2 ? 2 * random() - 0.5 : 0));
  const x = Array.from({ length: ROWS - 5 }, drawRow);
  x.push(...x.slice(0, 5));
  return { x, y: x.map((_, i) => (i % (ROWS - 4)) % levels), weights: x.map(() => 0.5 + random()) };
}

function compressed(rows) {
  const indices = rows.map((row) => row.flatMap((value, j) => (value ? [j] : [])));
  const indptr = [0];
  for (const row of indices) indptr.push(indptr.at(-1) + row.length);
  return { data: rows.flat().filter(Boolean), indices: indices.flat(), indptr, rows: rows.length, columns: COLUMNS };
}

const parametersOf = (model) => [...model.coefficients, ...model.intercepts];

// A trace needs a falling objective, so a traced fit takes another method.
describe.each([
  ["binary", 2, {}],
  ["binary", 2, { link: "probit", intercept: false }],
  ["binary", 2, { standardize: true }],
  ["multinomial", 3, {}],
  ["multinomial", 9, {}],
  ["poisson", 4, {}],
])("a wide ridge, %s of %i values, %j", (model, levels, more) => {
  test.each([1, 1e-2, 1e-4])("has the optimum that the primal has, at a penalty of %f", async (l2) => {
    const data = wideData(levels, levels);
    const options = { model, l2, tolerance: 1e-13, ...more };
    const primal = await fit(data, { ...options, trace: "epoch" });
    for (const x of [data.x, compressed(data.x)]) {
      const dual = await fit({ ...data, x }, options);
      expect(dual.summary().status).toBe("converged");
      expectClose([dual.summary().objective], [primal.summary().objective], 1e-11);
      expectClose(parametersOf(dual), parametersOf(primal), 1e-4);
    }
  });
});

test.each([0, 0.5, 30])("the gap is within the tolerance, with columns shifted by %f and offsets", async (shift) => {
  const data = { ...wideData(7, 2, shift), offset: Array.from({ length: ROWS }, (_, i) => Math.sin(i)) };
  const objectiveAt = async (options) => (await fit(data, { l2: 1e-3, ...options })).summary().objective;
  const optimum = await objectiveAt({ tolerance: 1e-14, trace: "epoch" });
  for (const tolerance of [1e-2, 1e-5, 1e-9]) {
    const gap = (await objectiveAt({ tolerance })) / optimum - 1;
    expect(gap).toBeGreaterThan(-1e-12);
    expect(gap).toBeLessThanOrEqual(tolerance);
  }
});

test("each fit of a path is that of its penalty alone", async () => {
  const data = wideData(3, 3);
  const model = "multinomial";
  const grid = [1, 0.1, 0.01];
  const { models } = await fitPath(data, { model, l2: "auto", cv: { grid }, tolerance: 1e-13 });
  for (const [k, l2] of grid.entries())
    expectClose(parametersOf(models[k]), parametersOf(await fit(data, { model, l2, trace: "epoch" })), 1e-4);
});

test("a missing value is found", async () => {
  const data = wideData(4, 2);
  data.x[7] = data.x[7].with(3, NaN);
  expect((await fit(data, { l2: 0.1 })).summary().cases.dropped).toBe(1);
});
