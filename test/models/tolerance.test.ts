import { expect, test } from "vitest";
import { fit } from "../../src/index.js";
import { draws, flat, inRawUnits, simulate, times, total } from "./support.js";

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
