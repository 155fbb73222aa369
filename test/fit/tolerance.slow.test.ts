import { expect, test, vi } from "vitest";
import { fit, fitPath } from "../../src/index.js";
import { GlmObjective } from "../../src/objectives/glm.js";
import { draws, flat, inRawUnits, KINDS, meanGradient, simulate, sparse, times, total } from "./support.js";

/** How far a fit is from the optimality (KKT) conditions, by plain loops, as a share of its penalty. */
function violationOf(model, rows, { l1 = 0, l2 = 0 }) {
  const gradient = meanGradient(model.summary().model, model, rows);
  const { intercepts, coefficients } = model;
  const misses = gradient.map((value, k) => {
    if (k < intercepts.length) return value;
    const coefficient = coefficients[k - intercepts.length];
    return coefficient ? value + l2 * coefficient + l1 * Math.sign(coefficient) : Math.max(Math.abs(value) - l1, 0);
  });
  const pull = l1 + l2 * coefficients.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
  return misses.reduce((largest, miss) => Math.max(largest, Math.abs(miss)), 0) / pull;
}

/** The share by which a fit's objective is above that of a tight fit, which plain loops show to be the optimum. */
async function gapAt(tolerance, rows, options) {
  const data = { x: flat(rows.x), y: rows.y };
  const loose = await fit(data, { ...options, tolerance });
  const tight = await fit(data, { ...options, tolerance: 1e-14 });
  expect([loose.summary().status, tight.summary().status]).toEqual(["converged", "converged"]);
  expect(violationOf(tight, rows, options)).toBeLessThan(1e-3);
  return loose.summary().objective / tight.summary().objective - 1;
}

/** The number of passes of any kind that a job makes over rows of at least so many columns. */
async function countPasses(job, columns = 0) {
  const kinds = ["evaluate", "withHessian", "withCurvature", "gradientsOf"];
  const spies = kinds.map((kind) => vi.spyOn(GlmObjective.prototype, kind));
  const result = await job();
  const passes = spies.flatMap((spy) => spy.mock.contexts).filter(({ shape }) => shape.columns >= columns).length;
  for (const spy of spies) spy.mockRestore();
  expect(passes).toBeGreaterThan(0);
  return { ...result, passes };
}

test("a tiny ridge on more columns than rows meets the tolerance", async () => {
  const { x, y } = simulate("linear", 300, 2100);
  expect(await gapAt(1e-6, { x, y }, { l2: 1e-6 })).toBeLessThan(1e-6);
});

test("a lasso that nearly interpolates meets the tolerance", async () => {
  const { x, y } = simulate("linear", 60, 1500);
  expect(await gapAt(1e-6, { x, y }, { l1: 1e-3 })).toBeLessThan(1e-6);
});

test("a softmax lasso on raw, correlated columns meets the tolerance", async () => {
  const plain = simulate("multinomial", 3000, 40);
  const { x, y } = inRawUnits({ ...plain, x: plain.x.map((row) => row.map((value) => value + 3 * row[0])) });
  expect(await gapAt(1e-6, { x, y }, { model: "multinomial", l1: 1e-3 })).toBeLessThan(1e-6);
});

test("a loose tolerance does not make nearly separated classes undecided", async () => {
  const { uniform, normal } = draws(4);
  const x = times(20_000, () => times(5, normal));
  const y = x.map((row) => uniform() < 1 / (1 + Math.exp(-200 * total(row))));
  expect((await fit({ x, y }, { tolerance: 1e-4 })).summary().status).toBe("converged");
});

test("a ridge on more columns than rows takes few iterations, however small it is", async () => {
  const { x, y } = simulate("linear", 200, 2100);
  expect((await fit({ x: flat(x), y }, { l2: 1e-6, tolerance: 1e-8 })).summary().iterations).toBeLessThan(40);
});

test("f32 rows reach a tolerance that f32 products cannot", async () => {
  const { x, y } = simulate("multinomial", 300, 1800);
  const options = { model: "multinomial", l2: 1e-3, tolerance: 1e-15, maxIterations: 500 };
  expect((await fit({ x: flat(x, Float32Array), y }, options)).summary().status).toBe("converged");
});

test("many classes of unlike size meet the tolerance", async () => {
  const { x } = simulate("binary", 2500, 320);
  const y = x.map((row) => Math.min(Math.floor(Math.exp(row[0] + row[1] / 2)), 19));
  expect(await gapAt(1e-6, { x, y }, { model: "multinomial", l2: 1e-3 })).toBeLessThan(1e-6);
});

test.each(KINDS)("each fit along a %s path meets the tolerance", async (model) => {
  const { x, y } = simulate(model, 600, 400, { density: 0.3 });
  for (const data of [flat(x), sparse(x)].map((matrix) => ({ x: matrix, y }))) {
    for (const penalty of ["l1", "l2"]) {
      const { penalties, models } = await fitPath(data, {
        model,
        [penalty]: "auto",
        cv: { grid: 25 },
        tolerance: 1e-6,
      });
      for (const k of [6, 12, 18, 24]) {
        const alone = await fit(data, { model, [penalty]: penalties[k], tolerance: 1e-11 });
        expect(Math.abs(models[k].summary().objective / alone.summary().objective - 1)).toBeLessThan(1e-6);
      }
    }
  }
});

test.each([6, 7])(
  "a lasso with about as many coefficients in use as rows meets the tolerance, on seed %i",
  async (seed) => {
    const plain = simulate("linear", 250, 4000, { seed });
    for (const row of plain.x) for (let j = 1; j < row.length; j++) row[j] = 0.9 * row[j - 1] + 0.44 * row[j];
    expect(await gapAt(1e-6, plain, { l1: 1e-3 })).toBeLessThan(1e-6);
  },
);

test.each(KINDS)(
  "every fit along a fine %s lasso path is the optimum, though few passes see all columns",
  async (model) => {
    const { x, y } = simulate(model, 120, 1500, { density: 0.3 });
    // Columns that are nearly their neighbours' differences enter without notice.
    for (const row of x) for (let j = 5; j < row.length; j += 5) row[j] = row[j - 4] - row[j - 3] + 0.3 * row[j];
    const weights = y.map((_, i) => 1 + (i % 3));
    for (const matrix of [flat(x), sparse(x)]) {
      const path = () => fitPath({ x: matrix, y, weights }, { model, l2: 1e-3, cv: { grid: 60 } });
      const { penalties, models, passes } = await countPasses(path, 1500);
      expect(passes).toBeLessThan(30);
      for (let k = 0; k < 60; k += 4) {
        const alone = await fit({ x: matrix, y, weights }, { model, l1: penalties[k], l2: 1e-3 });
        expect(Math.abs(models[k].summary().objective / alone.summary().objective - 1)).toBeLessThan(1e-9);
      }
    }
  },
);

test.each([1, 1e-2, 1e-5])("least squares meets a loose tolerance with columns %d apart", async (distance) => {
  const { x, y } = simulate("linear", 3000, 4);
  for (const row of x) row[1] = row[0] + distance * row[1];
  const [loose, tight] = await Promise.all([1e-6, undefined].map((tolerance) => fit({ x, y }, { tolerance })));
  expect(loose.summary().objective / tight.summary().objective).toBeCloseTo(1, 8);
  expect(loose.coefficients[1] / tight.coefficients[1]).toBeCloseTo(1, 4);
});

test.each(["binary", "ordinal", "linear"])(
  "a %s lasso path on tall, correlated columns takes few passes",
  async (model) => {
    const { x, y } = simulate(model, 3000, 120);
    for (const row of x) for (let j = 1; j < row.length; j++) row[j] = 0.9 * row[j - 1] + 0.44 * row[j];
    const data = { x: flat(x), y };
    const path = () => fitPath(data, { model, tolerance: 1e-7, cv: { grid: 40 } });
    const { penalties, models, passes } = await countPasses(path);
    expect(passes).toBeLessThan(12 * 40);
    for (let k = 9; k < 40; k += 5) {
      const alone = await fit(data, { model, l1: penalties[k], tolerance: 1e-13 });
      expect(Math.abs(models[k].summary().objective / alone.summary().objective - 1)).toBeLessThan(1e-7);
    }
  },
);
