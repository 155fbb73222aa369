import { describe, expect, test } from "vitest";
import { fit } from "../../src/index.js";
import { errorsOf, expectClose, flat, KINDS, simulate, sparse, warningsOf } from "./support.js";

describe.each(KINDS)("%s", (model) => {
  const { x, y } = simulate(model, 200, 3);
  const slopeErrors = (fitted: Parameters<typeof errorsOf>[0]) =>
    fitted.summary().coefficients.flatMap(({ term, se }) => (term === "(Intercept)" ? [] : [se]));

  test.each<[string, (row: number[], i: number) => number[]]>([
    ["a sum", ([a, b, c]) => [a, b, c, 0.1 * a + 0.7 * b]],
    ["a constant", (row) => [...row, 0.3]],
    ["a column of zeros", (row) => [...row, 0]],
    [
      "the last of a full set of dummies",
      ([a], i) => [a, Number(i % 3 === 0), Number(i % 3 === 1), Number(i % 3 === 2)],
    ],
  ])("%s is aliased in every storage", async (_, widen) => {
    const wide = x.map(widen);
    const without = await fit({ x: wide.map((row) => row.slice(0, 3)), y }, { model, inference: "full" });
    for (const [matrix, tolerance] of [
      [wide, 1e-9],
      [sparse(wide), 1e-9],
      [flat(wide, Float32Array), 1e-5],
    ] as const) {
      const fitted = await fit({ x: matrix, y }, { model, inference: "full" });
      expect(fitted.summary()).toMatchObject({ status: "converged", aliased: ["x4"] });
      expect(warningsOf(fitted)).toContain("aliased");
      expectClose(
        fitted.coefficients.filter((_, k) => k % 4 < 3),
        without.coefficients,
        tolerance,
      );
      expectClose(
        [...errorsOf(fitted), fitted.summary().aic],
        [...errorsOf(without), without.summary().aic],
        tolerance,
      );
    }
  });

  const times = x.map(([a, b]) => [Math.round(1e6 * a), Math.round(1e6 * a + 100 * b)]);
  const stamps = times.map((row) => row.map((time) => 1.7e12 + time));

  test("two close timestamps are both kept", async () => {
    const [fitted, centred] = [await fit({ x: stamps, y }, { model }), await fit({ x: times, y }, { model })];
    expect(fitted.summary().aliased).toBeUndefined();
    const ratios = slopeErrors(fitted).map((se, k) => Number(se) / Number(slopeErrors(centred)[k]));
    expectClose(
      ratios,
      ratios.map(() => 1),
      1e-6,
    );
    const predictions = (of: typeof fitted, rows: number[][]) =>
      model === "linear" ? of.predict(rows) : of.predictProba(rows).flat();
    // A score is a difference of products near 1e10, each rounded by 1e-6.
    expectClose(predictions(fitted, stamps), predictions(centred, times), 1e-5);
  });

  test("the time between two timestamps is aliased", async () => {
    const fitted = await fit({ x: stamps.map(([from, to]) => [from, to, (to - from) / 1000]), y }, { model });
    expect(fitted.summary()).toMatchObject({ status: "converged", aliased: ["x3"] });
  });

  test("a column that differs from another in its sixth digit is kept", async () => {
    const fitted = await fit({ x: x.map(([a, b, c]) => [a, a + 1e-6 * b, c]), y }, { model });
    expect(fitted.summary().aliased).toBeUndefined();
    expectClose([fitted.summary().logLik], [(await fit({ x, y }, { model })).summary().logLik], 1e-9);
  });
});
