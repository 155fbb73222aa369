// The refit of a likelihood-ratio test: maximum likelihood without some columns, from what the full fit knows.

import { indicesWhere, moved, pick } from "../../core/vectors.js";
import { Cholesky } from "../../linalg/cholesky.js";
import { submatrix, times } from "../../linalg/symmetric.js";
import { narrowed, type RescaledBasis } from "../../objectives/basis.js";
import type { ColumnRange } from "../../objectives/layout.js";
import { estimatedParameters } from "../../objectives/likelihood.js";
import { lbfgs } from "../../solvers/lbfgs.js";
import { solverOptionsFor, withElimination } from "../../solvers/minimize.js";
import { newton } from "../../solvers/newton.js";
import { EXACT } from "../../solvers/solver.js";
import type { Refit } from "../estimator.js";
import { type Maximum, maximize } from "./maximize.js";

/** A refit from the full model ends at this tolerance; or, if the problem is large, at this share of the default one. */
const REFIT = { tolerance: 1e-14, share: 0.01 };

/** The model without some columns, or nothing if its fit stops short. */
export async function withoutColumns(
  given: RescaledBasis,
  full: Maximum,
  columns: ColumnRange,
): Promise<Refit | undefined> {
  const { objective } = given;
  const { layout } = objective;
  const dropped = layout.indicesIn(columns);
  const isRegular = full.status === "converged" || (objective.family.isConvex && divergesApart(full, dropped));
  const inverse = full.basis === given && isRegular ? full.inverse : undefined;
  const conditioned = inverse && conditionedOnZeros(inverse, layout.size, dropped);
  if (conditioned && full.status === "converged") {
    const { project, dependent } = conditioned;
    const preconditioner = { apply: (gradient: Float64Array) => project(times(inverse, gradient)), isReliable: true };
    const usual = solverOptionsFor(objective, objective.totals.weight, {});
    const smaller = await lbfgs(
      objective,
      { point: project(full.point), preconditioner },
      { tolerance: Math.max(REFIT.tolerance, REFIT.share * usual.tolerance), maxIterations: 25 },
    );
    if (smaller.converged)
      return { value: smaller.value, parameters: estimatedParameters(objective) - dropped.length + dependent };
  }
  const kept = indicesWhere(layout.columns, (j) => j < columns.start || j >= columns.end);
  const rest = narrowed(given, kept);
  const narrow = await withElimination(rest.objective);
  if (conditioned && full.status === "separated") {
    const near = await newton(narrow, pick(conditioned.project(full.point), layout.indicesOfSubset(kept)), EXACT);
    if (near.converged) return { value: near.value, parameters: estimatedParameters(narrow) };
  }
  const smaller = await maximize({ ...rest, objective: narrow }, EXACT);
  return smaller.status === "stopped"
    ? undefined
    : { value: smaller.value, parameters: estimatedParameters(smaller.basis.objective) };
}

/**
 * The full model's inverse Hessian, conditioned on some coefficients being 0, is nearly the smaller model's. `project`
 * sets those to 0 and lets the others make up for it. `dependent` counts those that add no constraint.
 */
function conditionedOnZeros(
  inverse: Float64Array,
  size: number,
  zeros: Int32Array,
): { project(vector: Float64Array): Float64Array; dependent: number } {
  const block = Cholesky.damped(submatrix(inverse, size, zeros), zeros.length);
  const project = (vector: Float64Array): Float64Array => {
    const multipliers = new Float64Array(vector.length);
    for (const [k, value] of block.solve(pick(vector, zeros)).entries()) multipliers[zeros[k]] = value;
    const projected = moved(vector, -1, times(inverse, multipliers));
    for (const k of zeros) projected[k] = 0;
    return projected;
  };
  return { project, dependent: block.dropped };
}

/**
 * Whether a separated fit has each diverging direction wholly among some parameters, or wholly among the others. Its
 * point without those parameters is then a sound start: no huge estimate is left without the one that it cancelled.
 */
function divergesApart({ status, divergence }: Maximum, indices: Iterable<number>): boolean {
  if (status !== "separated" || !Array.isArray(divergence)) return false;
  const isAmong = new Set(indices);
  return divergence.every((direction) => {
    const moving = indicesWhere(direction.length, (k) => direction[k] !== 0);
    return moving.every((k) => isAmong.has(k) === isAmong.has(moving[0]));
  });
}
