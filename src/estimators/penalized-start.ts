// A penalised fit from a given start, where the optimum cannot depend on that.

import { centreAcross, indicesWhere, range } from "../core/vectors.js";
import { narrowed } from "../objectives/basis.js";
import type { Solution, SolverOptions } from "../solvers/solver.js";
import { NEWTON } from "../solvers/tuning.js";
import { AT_BOUND } from "./lasso-ties.js";
import { independentBasis } from "./likelihood/aliasing.js";
import type { PenalizedLoss } from "./penalized-loss.js";
import type { Penalty } from "./penalty.js";

/** The optimum, found from a point on the user's columns. Nothing if another start might have led to another. */
export async function solveFromStart(
  loss: PenalizedLoss,
  penalty: Penalty,
  options: SolverOptions,
  start: Float64Array,
): Promise<Solution | undefined> {
  const { family, layout } = loss.basis.objective;
  const point = loss.basis.fromUser(start);
  const coefficients = point.subarray(0, layout.coefficients);
  const isTooWide = !penalty.l2 && coefficients.filter(Boolean).length > NEWTON.mostParameters;
  if (!family.isConvex || isTooWide) return undefined;
  // A ridge makes a softmax's coefficients sum to 0 over the levels, but pulls them there only slowly.
  if (family.isShiftInvariant && !penalty.l1) centreAcross(coefficients, family.predictors);
  const solution = await loss.solve(penalty, options, point);
  return solution.converged && (penalty.l2 > 0 || (await isOnlyLasso(loss, penalty, solution))) ? solution : undefined;
}

/** A lasso has one solution if the columns whose gradients are at their bounds are independent (Tibshirani 2013). */
async function isOnlyLasso(loss: PenalizedLoss, penalty: Penalty, solution: Solution): Promise<boolean> {
  const { objective, lasso = [] } = loss.apply(penalty);
  const { family, layout } = objective;
  const { point } = solution;
  const gradient = solution.gradient ?? (await objective.evaluate(point)).gradient;
  const isAtBound = (k: number): boolean => point[k] !== 0 || Math.abs(gradient[k]) >= AT_BOUND * lasso[k];
  const predictors = range(family.predictors);
  const columns = indicesWhere(layout.columns, (j) => predictors.some((c) => isAtBound(c * layout.columns + j)));
  // Adding the same to all of a column's coefficients in a softmax then changes neither the loss nor the penalty.
  const canShift = (j: number): boolean => predictors.every((c) => isAtBound(c * layout.columns + j));
  if (columns.length > NEWTON.mostParameters || (family.isShiftInvariant && columns.some(canShift))) return false;
  return columns.length === 0 || !(await independentBasis(narrowed(loss.basis, columns)));
}
