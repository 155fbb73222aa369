// What one fit hands to the next along a path of penalties, which has the same rows and the same loss.
import type { Curvature } from "../objectives/curvature.js";
import type { PointEvaluation } from "../objectives/evaluation.js";
import type { RowObjective, RowSpace } from "../objectives/objective.js";
import type { LbfgsHistory } from "./lbfgs-history.js";
import { PRECONDITIONER } from "./tuning.js";

/** Where L-BFGS last was, on which objective, and what it knew there. */
export interface LbfgsState {
  objective: RowObjective;
  evaluation: PointEvaluation;
  curvature: Curvature;
  /** The objective's value where the curvature was taken. */
  curvatureValue: number;
  history?: LbfgsHistory | undefined;
}

/** A copy of some columns, and the objective that they are from. */
export interface ColumnSubset {
  whole: RowObjective;
  columns: Int32Array;
  copy: RowObjective;
}

/** A start, and what an earlier fit found that may save work. A solver that is given one takes over its `lbfgs`. */
export interface WarmStart {
  point: Float64Array;
  /** A gradient at the point that is right for the coefficients that are 0. It screens a lasso's columns. */
  gradient?: Float64Array | undefined;
  subset?: ColumnSubset | undefined;
  lbfgs?: LbfgsState | undefined;
  /** If the earlier fit ended in the span of the rows: that span, and the solution there. */
  spanned?: { space: RowSpace; solution: WarmStart } | undefined;
}

/** The state of L-BFGS, if that last ran on an objective's own matrix. */
export function lbfgsStateOn(
  objective: RowObjective,
  start: Pick<WarmStart, "lbfgs"> | undefined,
): LbfgsState | undefined {
  return start?.lbfgs?.objective.sharesMatrixWith(objective) ? start.lbfgs : undefined;
}

/** The last evaluation of L-BFGS, if a solution is at that very point. */
export function evaluationAtEnd(objective: RowObjective, solution: WarmStart): PointEvaluation | undefined {
  const evaluation = lbfgsStateOn(objective, solution)?.evaluation;
  return evaluation?.point === solution.point ? evaluation : undefined;
}

/** Returns the memory of a solution that was found with `keepsState`. */
export function releaseWarmStart(start: WarmStart | undefined): void {
  start?.lbfgs?.history?.release();
  if (start?.spanned) releaseWarmStart(start.spanned.solution);
}

/** The first evaluation of a path's next fit, with the curvature that the last one had, if that will still do. */
export async function resume(
  objective: RowObjective,
  start: Float64Array,
  { objective: last, evaluation, curvature, curvatureValue, history }: LbfgsState,
): Promise<(PointEvaluation & { curvature: Curvature }) | undefined> {
  if (Math.abs(evaluation.value - curvatureValue) > PRECONDITIONER.pathChange * curvatureValue) return undefined;
  const changeRidge = (point: Float64Array, gradient: Float64Array): number =>
    last.addRidge(point, gradient, -1) + objective.addRidge(point, gradient);
  history?.amend(changeRidge);
  if (start.some((value, k) => value !== evaluation.point[k]))
    return { ...(await objective.evaluate(start)), curvature };
  const gradient = evaluation.gradient.slice();
  const value = evaluation.value + changeRidge(start, gradient);
  return { point: start, value, gradient, residuals: evaluation.residuals, curvature };
}
