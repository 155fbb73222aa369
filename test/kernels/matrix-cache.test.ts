import { describe, expect, test } from "vitest";
import { Monitor } from "../../src/core/monitor.js";
import { linearFamily } from "../../src/families/linear.js";
import { Dense } from "../../src/matrix/dense.js";
import { powerSums } from "../../src/matrix/passes.js";
import { ExactPart } from "../../src/objectives/curvature.js";
import { GlmObjective } from "../../src/objectives/glm.js";
import { MatrixCache } from "../../src/wasm/matrix-cache.js";
import { releaseMemory, withWorkspace } from "../../src/wasm/workspace-pool.js";
import { eighths, list, matrixOf, total } from "./support.js";

const MB = 1 << 20;

/** The number of the pass at which a matrix gets a copy, or Infinity. */
function admittedAt(cache, bytes, most = 100, matrix = {}) {
  for (let pass = 1; pass <= most; pass++) {
    cache.consider(matrix, bytes);
    if (cache.of(matrix)) return pass;
  }
  return Infinity;
}

describe("which matrices stay", () => {
  test("where there is room: a small one at once, a larger one after a few passes, and one past the limit never", () => {
    const cache = new MatrixCache(0, 64 * MB);
    admittedAt(cache, 64 * MB);
    const at = (bytes) => {
      cache.clear();
      return admittedAt(cache, bytes);
    };
    expect([MB, 10 * MB, 65 * MB].map(at)).toEqual([1, 3, Infinity]);
  });

  test("memory grows only once passes have cost as much", () => {
    expect(admittedAt(new MatrixCache(0, 256 * MB), 10 * MB)).toBeGreaterThan(20);
  });

  test("a matrix that is slow to read stays sooner, and may be larger", () => {
    expect(admittedAt(new MatrixCache(0, 24 * MB), 500 * MB, 100, { readCost: 48 })).toBe(1);
    expect(admittedAt(new MatrixCache(0, 256 * MB), 2000 * MB, 100, { readCost: 48 })).toBe(Infinity);
  });

  test("short fits add up to that, unless the memory would not last", () => {
    const admissions = (bytes) => {
      const cache = new MatrixCache(0, 256 * MB);
      return list(6, () => admittedAt(cache, bytes, 10)).filter(Number.isFinite).length;
    };
    expect(admissions(50 * MB)).toBeGreaterThan(0);
    expect(admissions(200 * MB)).toBe(0);
  });

  test("copies never overlap, and take under twice the largest", () => {
    const cache = new MatrixCache(64, 64 * MB);
    const matrices = [];
    for (const size of [40, 15, 5, 6, 2, 30, 3, 64, 31, 15, 7]) {
      matrices.push({});
      admittedAt(cache, size * MB, 100, matrices.at(-1));
      const kept = matrices.flatMap((matrix) => cache.of(matrix) ?? []);
      expect(kept.map(({ address }) => address)).toEqual(
        kept.map((_, k) => 64 + total(kept.slice(0, k).map(({ bytes }) => bytes))),
      );
      expect(cache.end).toBeLessThan(2 * kept[0].bytes);
    }
  });
});

describe("a matrix that stays", () => {
  const [rows, columns] = [30_001, 13];
  const x = eighths(5)(rows, columns);
  const byColumn = list(columns, (j) => x.map((row) => row[j]));
  const ones = new Float64Array(columns).fill(1);
  const cases = {
    dense: [() => matrixOf("dense f64", x, columns), (value) => value],
    sparse: [() => matrixOf("sparse f32", x, columns), (value) => value],
    rescaled: [
      () =>
        matrixOf("dense f64", x, columns).rescaled(
          ones,
          ones.map(() => 2),
        ),
      (value) => 2 * (value - 1),
    ],
    "by column": [
      () =>
        Dense.fromColumns(
          byColumn.map((column) => Float64Array.from(column)),
          rows,
        ),
      (value) => value,
    ],
  };

  test.each(Object.keys(cases))("gives the same sums in every pass: %s", async (name) => {
    const [make, change] = cases[name];
    const matrix = make();
    const want = [1, 2].map((power) => byColumn.map((column) => total(column.map((value) => change(value) ** power))));
    const stays = () => withWorkspace((workspace) => !!workspace.cacheEntry(matrix, 1e9));
    releaseMemory();
    for (let pass = 0; pass < 40; pass++) {
      const sums = await powerSums(matrix, undefined, 2, new Monitor(undefined, undefined, 1));
      expect(sums.map((sum) => [...sum])).toEqual(want);
    }
    expect(stays()).toBe(true);
    releaseMemory();
    expect(stays()).toBe(false);
  });
});

test.each(["dense f64", "sparse f64"])(
  "a pass with the exact part of all columns fills the whole copy: %s",
  async (form) => {
    // Two full blocks, so that counting the first twice would pass for all rows.
    const x = eighths(7)(4000, 2);
    const objective = new GlmObjective(
      { matrix: matrixOf(form, x, 2), outcomes: new Float64Array(x.length) },
      { family: linearFamily, intercept: false, monitor: new Monitor(undefined, undefined, 1) },
    );
    const point = Float64Array.of(1, 2);
    const want = total(x.map(([a, b]) => (a + 2 * b) ** 2)) / 2 / x.length;
    releaseMemory();
    expect((await objective.withCurvature(point, new ExactPart(Int32Array.of(0, 1)))).value).toBe(want);
    expect((await objective.evaluate(point)).value).toBe(want);
  },
);
