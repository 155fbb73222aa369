import { expect, test } from "vitest";
import { compareModels, fit, loadModel } from "../../src/index.js";
import { draws, times } from "../fit/support.js";

const { normal, below } = draws(5);
const rows = times(300, () => {
  const [x, z] = [normal(), normal()];
  return { x, z, site: below(40), y: Number(x * x - 1 + z + normal() > 0) };
});

test("with clustered errors, a line against its spline is the test of nonlinearity", async () => {
  const [line, spline, other] = await Promise.all(
    ["y ~ x + z", "y ~ ns(x, 3) + z", "y ~ x"].map(async (formula) =>
      loadModel(JSON.stringify(await fit(formula, rows, { cluster: "site" }))),
    ),
  );
  const [{ statistic, p }] = spline.summary().nonlinearity ?? [];
  expect(compareModels(line, spline)).toMatchObject({ method: "wald", df: 2, statistic, p });
  expect(p).toBeLessThan(1e-4);
  expect(compareModels(other, spline).p).toBeUndefined();
});
