import { expect, test } from "vitest";
import { fit, fitPath } from "../../src/index.js";
import { draws, flat, inRawUnits, KINDS, simulate, sparse, times, total } from "./support.js";

async function gapAt(tolerance, data, options) {
  const [loose, tight] = [
    await fit(data, { ...options, tolerance }),
    await fit(data, { ...options, tolerance: 1e-13 }),
  ];
  expect([loose.summary().status, tight.summary().status]).toEqual(["converged", "converged"]);
  return loose.summary().objective / tight.summary().objective - 1;
}

test("a tiny ridge on more columns than rows meets the tolerance", async () => {
  const { x, y } = simulate("linear", 300, 2100);
  expect(await gapAt(1e-6, { x: flat(x), y }, { l2: 1e-6 })).toBeLessThan(1e-6);
});

test("a lasso that nearly interpolates meets the tolerance", async () => {
  const { x, y } = simulate("linear", 60, 1500);
  expect(await gapAt(1e-6, { x: flat(x), y }, { l1: 1e-3 })).toBeLessThan(1e-6);
});

test("a softmax lasso on raw, correlated columns meets the tolerance", async () => {
  const plain = simulate("multinomial", 3000, 40);
  const { x, y } = inRawUnits({ ...plain, x: plain.x.map((row) => row.map((value) => value + 3 * row[0])) });
  expect(await gapAt(1e-6, { x: flat(x), y }, { model: "multinomial", l1: 1e-3 })).toBeLessThan(1e-6);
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
  expect(await gapAt(1e-6, { x: flat(x), y }, { model: "multinomial", l2: 1e-3 })).toBeLessThan(1e-6);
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

test.each([6, 7])("a lasso with about as many slopes in use as rows meets the tolerance, on seed %i", async (seed) => {
  const plain = simulate("linear", 250, 4000, { seed });
  for (const row of plain.x) for (let j = 1; j < row.length; j++) row[j] = 0.9 * row[j - 1] + 0.44 * row[j];
  expect(await gapAt(1e-6, { x: flat(plain.x), y: plain.y }, { l1: 1e-3 })).toBeLessThan(1e-6);
});
