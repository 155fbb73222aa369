// Seeded studies, and their likelihoods by plain loops.
import type { Model } from "../../src/index.js";
import { draws, estimatesOf, times } from "../fit/support.js";

export const logistic = (eta: number): number => 1 / (1 + Math.exp(-eta));
export const valuesOf = (model: Model): number[] => estimatesOf(model.summary()).map(({ estimate }) => estimate);

/** Groups with an intercept each. `level` is constant within them, and the outcomes are binary, ordinal and a count. */
export function groupedRows(groups: number, sizeOf: (group: number) => number, sd: number, seed = 1) {
  const { uniform, normal, below } = draws(seed);
  const rows = times(groups, (group) => {
    const [intercept, level] = [sd * normal(), normal()];
    return times(sizeOf(group), () => {
      const [x, kind, offset] = [normal(), "abc"[below(3)], 0.3 * normal()];
      const eta = intercept + 0.8 * x + 0.4 * level + 0.5 * Number(kind === "b") + offset;
      const latent = eta - Math.log(1 / uniform() - 1);
      let count = -1;
      for (let time = 0; time < Math.exp(eta / 2); count++) time -= Math.log(1 - uniform());
      const grade = Number(latent > -1) + Number(latent > 0.3) + Number(latent > 1.5);
      return { id: `g${group}`, site: group % 40, x, kind, level, offset, y: Number(latent > 0), grade, count };
    });
  }).flat();
  return rows
    .map((row) => ({ row, key: uniform() }))
    .sort((a, b) => a.key - b.key)
    .map(({ row }) => row);
}

export type Row = ReturnType<typeof groupedRows>[number];

export const byGroup = <T extends { id: string }>(rows: T[]): T[][] => {
  const groups = new Map<string, T[]>();
  for (const row of rows) groups.set(row.id, [...(groups.get(row.id) ?? []), row]);
  return [...groups.values()];
};

const STEP = 1e-3;
const nudged = (point: number[], k: number, step: number) => point.map((value, j) => value + (j === k ? step : 0));

export function gradientOf(f: (point: number[]) => number, point: number[], step = STEP / 100): number[] {
  return point.map((_, k) => (f(nudged(point, k, step)) - f(nudged(point, k, -step))) / (2 * step));
}

/** The inverse of minus a log-likelihood's Hessian, by differences. */
export function covarianceOf(logLik: (point: number[]) => number, point: number[]): number[][] {
  return inverseOf(
    point.map((_, k) => {
      const [above, below] = [STEP, -STEP].map((step) => gradientOf(logLik, nudged(point, k, step), STEP));
      return above.map((value, j) => (below[j] - value) / (2 * STEP));
    }),
  );
}

export function inverseOf(matrix: number[][]): number[][] {
  const n = matrix.length;
  const rows = matrix.map((row, i) => [...row, ...times(n, (j) => Number(i === j))]);
  for (let k = 0; k < n; k++) {
    const pivot = rows[k].map((value) => value / rows[k][k]);
    for (let i = 0; i < n; i++) rows[i] = i === k ? pivot : rows[i].map((value, j) => value - rows[i][k] * pivot[j]);
  }
  return rows.map((row) => row.slice(n));
}

/** The roots of the diagonal of bread × Σ score scoreᵀ × bread. */
export function sandwichErrors(bread: number[][], scores: number[][]): number[] {
  const influence = (row: number[], score: number[]) => row.reduce((sum, value, j) => sum + value * score[j], 0);
  return bread.map((row) => Math.hypot(...scores.map((score) => influence(row, score))));
}
