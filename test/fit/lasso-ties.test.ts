import { describe, expect, test } from "vitest";
import { fit, fitPath } from "../../src/index.js";
import { draws, expectClose, numbersOf, simulate, times } from "./support.js";

/** `region` is nested in `town`, and each factor has an even number of levels. */
function townRows(seed, levels) {
  const { normal, below } = draws(seed);
  return times(600, () => {
    const [sex, town, x] = [below(2), below(8), normal()];
    const latent = sex + town / 3 + x - 1.5 + 1.5 * normal();
    const y = Math.min(Math.max(Math.floor(latent / 1.5 + levels / 2), 0), levels - 1);
    return { sex: "fm"[sex], town: `t${town}`, region: `r${town >> 1}`, x, y };
  });
}

describe.each([
  ["binary", 2],
  ["multinomial", 3],
  ["ordinal", 4],
  ["linear", 6],
  ["poisson", 6],
])("a %s lasso with optima that tie", (model, levels) => {
  const rows = townRows(levels, levels);
  const options = { model, l1: 2e-3 };

  test.each(["y ~ sex + town + x", "y ~ town + region + x", "y ~ sex * region", "y ~ sex * x"])(
    "%s has the coefficients of a vanishing ridge, in any order of the rows",
    async (formula) => {
      const [given, reversed] = [await fit(formula, rows, options), await fit(formula, rows.toReversed(), options)];
      expectClose(numbersOf(reversed), numbersOf(given), 1e-6);
      expect([...reversed.coefficients].map(Boolean)).toEqual([...given.coefficients].map(Boolean));
      const withRidge = await fit(formula, rows, { ...options, l2: 1e-7 });
      expectClose(numbersOf(given), numbersOf(withRidge), 1e-3);
    },
  );
});

test("each model of a path is that of its penalty alone", async () => {
  const rows = townRows(1, 2);
  const grid = [0.03, 0.01, 0.003];
  const { models } = await fitPath("y ~ sex + town + region", rows, { cv: { grid } });
  for (const [k, l1] of grid.entries())
    expectClose(numbersOf(models[k]), numbersOf(await fit("y ~ sex + town + region", rows, { l1 })), 1e-6);
});

test("an even number of classes have a median coefficient of 0 in each column", async () => {
  const { x, y } = simulate("linear", 500, 3);
  const classes = y.map((value) => Number(value > -1) + Number(value > 0) + Number(value > 1));
  const { coefficients } = await fit({ x, y: classes }, { model: "multinomial", l1: 1e-3 });
  const middles = times(3, (j) =>
    times(4, (c) => coefficients[3 * c + j])
      .sort((a, b) => a - b)
      .slice(1, 3),
  );
  expect(middles.some(([lower]) => lower < -0.01)).toBe(true);
  for (const [lower, upper] of middles) expectClose([lower + upper], [0], 1e-12);
});
