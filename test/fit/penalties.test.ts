import { describe, expect, test } from "vitest";
import { type FitOptions, fit, fitPath } from "../../src/index.js";
import { expectClose, inRawUnits, KINDS, meanGradient, numbersOf, simulate, times, total } from "./support.js";

const PENALTIES = [
  { l1: 0.03, l2: 0 },
  { l1: 0, l2: 0.1 },
  { l1: 0.02, l2: 0.05 },
];

describe.each(KINDS)("%s", (model) => {
  const weighted = { ...simulate(model, 120, 8), weights: times(120, (i) => 0.5 + (i % 4)) };
  const wide = simulate(model, 40, 300);

  describe.each([
    ["weighted", weighted, false],
    ["wide", wide, false],
    ["raw", inRawUnits(weighted), false],
    ["raw, standardised", inRawUnits(weighted), true],
    ["wide, raw", inRawUnits(wide), false],
    ["wide, raw, standardised", inRawUnits(wide), true],
  ])("%s", (_, data, standardize) => {
    const { x, weights = x.map(() => 1) } = data;
    const mean = (at: (row: number[]) => number) => total(x.map((row, i) => weights[i] * at(row))) / total(weights);
    const means = x[0].map((_, j) => mean((row) => row[j]));
    const deviations = means.map((centre, j) => Math.sqrt(mean((row) => (row[j] - centre) ** 2)));

    test.each(PENALTIES)("meets the optimality conditions of %j", async ({ l1, l2 }) => {
      const fitted = await fit(data, { model, l1, l2, standardize });
      const gradient = meanGradient(model, fitted, data);
      const count = fitted.intercepts.length;
      const violations = fitted.coefficients.map((slope, k) => {
        const j = k % means.length;
        const factor = standardize ? deviations[j] : 1;
        const pull = gradient[count + k] + l2 * factor * factor * slope;
        const excess = slope ? pull + l1 * factor * Math.sign(slope) : Math.max(Math.abs(pull) - l1 * factor, 0);
        return excess / Math.hypot(means[j], deviations[j], factor);
      });
      expect(fitted.summary().status).toBe("converged");
      expectClose(
        [...gradient.slice(0, count), ...violations],
        gradient.map(() => 0),
        1e-6,
      );
    });
  });

  test.each<[string, typeof wide, FitOptions]>([
    ["lasso", weighted, {}],
    ["wide elastic net", wide, { l2: 0.01 }],
    ["standardised ridge", inRawUnits(weighted), { l2: "auto", standardize: true }],
  ])("each point of a %s path equals a cold fit", async (_, data, options) => {
    const { penalties, models } = await fitPath(data, { model, ...options, cv: { grid: 6 } });
    expect(penalties).toEqual(penalties.toSorted((a, b) => b - a));
    expect(models).toHaveLength(6);
    for (const warm of models) {
      const cold = await fit(data, { model, ...warm.summary().penalty });
      expect(warm.summary().status).toBe("converged");
      expectClose(numbersOf(warm), numbersOf(cold), 1e-5);
    }
  });

  test("a lasso path starts where the last slope leaves", async () => {
    const { penalties, models } = await fitPath(weighted, { model, cv: { grid: 2 } });
    expect(models[0].summary().slopes.nonzero).toBe(0);
    expect((await fit(weighted, { model, l1: 0.999 * penalties[0] })).summary().slopes.nonzero).toBeGreaterThan(0);
  });
});
