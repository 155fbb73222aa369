// Large data starts from a sample and steps by sketches, and must still end where plain Newton does.
import { describe, expect, test, vi } from "vitest";
import { Monitor } from "../../src/core/monitor.js";
import { binaryFamily } from "../../src/families/binary.js";
import { linearFamily } from "../../src/families/linear.js";
import { logit } from "../../src/families/links/logit.js";
import { multinomialFamily } from "../../src/families/multinomial.js";
import { ordinalFamily } from "../../src/families/ordinal.js";
import { fit } from "../../src/index.js";
import { toMatrix } from "../../src/matrix/input.js";
import { GlmObjective } from "../../src/objectives/glm.js";
import { newton } from "../../src/solvers/newton.js";
import { flat, KINDS, type Rows, simulate, times } from "./support.js";

const [ROWS, COLUMNS] = [20_000, 24];
const FAMILIES = {
  binary: binaryFamily(logit),
  multinomial: multinomialFamily(3),
  ordinal: ordinalFamily(3, logit),
  linear: linearFamily,
};

function sorted({ x, y }: Rows): Rows {
  const order = times(ROWS, (i) => i).sort((a, b) => y[a] - y[b] || x[a][0] - x[b][0]);
  return { x: order.map((i) => x[i]), y: order.map((i) => y[i]) };
}

function withRareLevel({ x, y }: Rows): Rows {
  const isRare = (i: number): boolean => i % 2000 === 77;
  const top = Math.min(Math.ceil(Math.max(...y)), 2);
  return {
    x: x.map((row, i) => row.with(COLUMNS - 1, Number(isRare(i)))),
    y: y.map((value, i) => (isRare(i) ? Math.min(Math.floor(i / 2000), top) : value)),
  };
}

describe.each(KINDS)("%s", (model) => {
  const plain = simulate(model, ROWS, COLUMNS);
  test.each([
    ["sorted rows", () => sorted(plain)],
    ["rare events", () => simulate(model, ROWS, COLUMNS, { shift: -6 })],
    ["a level that occurs ten times", () => withRareLevel(plain)],
  ])("%s", async (_, make) => {
    const { x, y } = make();
    for (const [l2, Values] of [
      [0, Float64Array],
      [1e-5, Float32Array],
    ] as const) {
      const matrix = flat(x, Values);
      const objective = new GlmObjective(
        { matrix: toMatrix(matrix), outcomes: model === "linear" ? Float64Array.from(y) : Int32Array.from(y) },
        {
          family: FAMILIES[model],
          intercept: true,
          ridge: l2 ? new Float64Array(COLUMNS).fill(l2) : undefined,
          base: model === "multinomial" && !l2 ? 0 : undefined,
          monitor: new Monitor(),
        },
      );
      const best = await newton(objective, undefined, { tolerance: 1e-15, maxIterations: 100 });
      const sampling = vi.spyOn(GlmObjective.prototype, "sample");
      const fitted = await fit({ x: matrix, y }, { model, l2 });
      // Least squares takes one step from anywhere.
      expect(sampling.mock.calls.length > 0).toBe(model !== "linear");
      sampling.mockRestore();
      const { value } = await objective.evaluate(Float64Array.of(...fitted.coefficients, ...fitted.intercepts), true);
      expect([best.converged, fitted.summary().status]).toEqual([true, "converged"]);
      // The most standard errors by which any estimate can be off.
      expect(Math.sqrt(2 * ROWS * Math.abs(value - best.value))).toBeLessThan(0.01);
      expect(fitted.summary().objective).toBeCloseTo(value, 7);
    }
  });
});
