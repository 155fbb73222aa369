// How L-BFGS keeps to one orthant at a time under a lasso, as OWL-QN does (Andrew and Gao 2007).

import type { PointEvaluation } from "../objectives/evaluation.js";
import type { Preconditioner } from "./preconditioner.js";

/** 1 for each parameter that may move, and 0 for those that the lasso holds at 0. */
export function freeParameters(lasso: Float64Array, point: Float64Array, subgradient: Float64Array): Float64Array {
  const free = new Float64Array(point.length);
  for (let j = 0; j < free.length; j++) if (point[j] || subgradient[j] || !lasso[j]) free[j] = 1;
  return free;
}

/** Takes out of `free` those of some coefficients at 0 that a direction moves the wrong way. Says whether there were any. */
export function holdsBlocked(
  indices: Int32Array,
  { point, gradient }: Pick<PointEvaluation, "point" | "gradient">,
  direction: Float64Array,
  free: Float64Array,
): boolean {
  const blocked = indices.filter((k) => free[k] === 1 && point[k] === 0 && direction[k] * gradient[k] > 0);
  for (const k of blocked) free[k] = 0;
  return blocked.length > 0;
}

/** The share of a step, up to 1, at which the first of some coefficients has just passed 0. */
export function lengthToZero(indices: Int32Array, point: Float64Array, direction: Float64Array): number {
  let length = 1;
  for (const k of indices)
    if (point[k] * direction[k] < 0) length = Math.min(length, (-point[k] / direction[k]) * (1 + 1e-15));
  return length;
}

/** Takes to 0 the parameters that a step would carry out of their orthant. */
export function projectOntoOrthant(
  trial: Float64Array,
  { point, gradient }: Pick<PointEvaluation, "point" | "gradient">,
  lasso: Float64Array,
  preconditioner: Preconditioner,
): void {
  const back = new Float64Array(trial.length);
  for (let j = 0; j < back.length; j++) if (lasso[j] && trial[j] * (point[j] || -gradient[j]) <= 0) back[j] = -trial[j];
  preconditioner.addCentred?.(trial, back);
}
