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

const graded = rows.map((row, i) => ({ ...row, grade: "abc"[i % 3], dose: i % 10 ? i % 4 : 4 + (i % 7) }));

test.each([
  ["grade", { model: "ordinal", order: [..."abc"] }, { order: [..."bac"] }, false],
  ["grade", { model: "ordinal", order: [..."abc"] }, { order: [..."cba"] }, true],
  ["y", { link: "cloglog" }, { positive: 0 }, false],
  ["y", { link: "probit" }, { positive: 0 }, true],
])("a model of %s with %j is nested in one with %j: %s", async (outcome, options, changes, isNested) => {
  const smaller = await fit(`${outcome} ~ x`, graded, options);
  const larger = await fit(`${outcome} ~ x + z`, graded, { ...options, ...changes });
  expect(compareModels(smaller, larger).note).toEqual(isNested ? undefined : expect.stringMatching(/neither model/));
});

test("a number is not nested in its pooled factor", async () => {
  const pooled = await fit("y ~ factor(dose)", graded, { rareLevels: 10 });
  expect(compareModels(await fit("y ~ dose", graded), pooled).note).toMatch(/neither model/);
});
