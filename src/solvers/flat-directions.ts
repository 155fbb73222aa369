// Nearly collinear columns leave a direction with far less curvature than the diagonal says, and a solver that goes by the
// diagonal sees nothing to gain along it. Only the penalty is sure to curve the objective there, so it bounds what may hide.

import { indicesWhere } from "../core/vectors.js";
import type { RowObjective } from "../objectives/objective.js";
import type { SolverOptions } from "./solver.js";
import { NEWTON, PRECONDITIONER } from "./tuning.js";

/** The bound is very cautious. It must be within so many times the tolerance, or this share of the value. */
const BOUND = { overTolerance: 1e3, share: 1e-6 };

/** A lasso λ limits a gain about as a ridge of this many λ² / value does. */
const LASSO_AS_RIDGE = 100;

/** A column is weakly penalised if its curvature is over this many times its penalty's. Rounding would keep its bound up. */
const WEAK = 1e6;

/** A function from a coefficient's index to the curvature that its penalties are sure to give. */
function sureCurvatures(
  { ridge, layout }: RowObjective,
  { lasso }: SolverOptions,
  value: number,
): (k: number) => number {
  return (k) => (ridge ? ridge[k % layout.columns] : 0) + (lasso ? (LASSO_AS_RIDGE * lasso[k] * lasso[k]) / value : 0);
}

/** The coefficients along which too much may be left to gain, by the bound gradient² / (2 × sure curvature). */
export function unsettledCoefficients(
  objective: RowObjective,
  options: SolverOptions,
  { value, gradient }: { value: number; gradient: Float64Array },
): Int32Array {
  const sureAt = sureCurvatures(objective, options, value);
  const allowed = Math.max(BOUND.overTolerance * options.tolerance, BOUND.share) * value;
  return indicesWhere(
    objective.layout.coefficients,
    (k) => sureAt(k) > 0 && gradient[k] * gradient[k] > 2 * sureAt(k) * allowed,
  );
}

/** The most weakly penalised columns, as many as an exact Gram matrix has room for. `diagonal` is the Hessian's. */
export function weakColumns(
  objective: RowObjective,
  options: SolverOptions,
  { value, diagonal }: { value: number; diagonal: Float64Array },
): Int32Array {
  const { columns, coefficients } = objective.layout;
  const sureAt = sureCurvatures(objective, options, value);
  const ratios = new Float64Array(columns);
  for (let k = 0; k < coefficients; k++)
    ratios[k % columns] = Math.max(ratios[k % columns], diagonal[k] / sureAt(k) || 0);
  const weak = indicesWhere(columns, (j) => ratios[j] > WEAK);
  const most = Math.min(
    NEWTON.mostParameters,
    Math.floor(Math.sqrt(PRECONDITIONER.mostEntries / objective.family.predictors)),
  );
  return weak.length <= most
    ? weak
    : weak
        .sort((a, b) => ratios[b] - ratios[a])
        .slice(0, most)
        .sort();
}
