// Proves that only the one-sided directions diverge, from the Hessian at hand. With those pinned, the rows that they do not
// free take the test of `provesOverlap`, so that no tighter fit and no search for flat directions is needed.

import type { Factorization } from "../../linalg/cholesky.js";
import { dampedFactor } from "../../linalg/symmetric-matrix.js";
import type { GlmObjective } from "../../objectives/glm.js";
import { curvaturesAt } from "../../objectives/parameter-curvatures.js";
import type { NewtonSolution } from "../../solvers/newton.js";
import { invert } from "./inversion.js";
import type { OneSided } from "./one-sided.js";
import { FLAT, movesLessThan } from "./separation.js";

/** A step is as good as exact up to this damping, which only the one-sided directions have needed. */
const HARMLESS_DAMPING = 1e-11;

/**
 * The pinned Hessian's factor and the dense part of its inverse; or nothing without a proof. The last step must have moved
 * no other margin by `mostStep`. The solution's Hessian may be changed either way.
 */
export async function pinOneSided(
  objective: GlmObjective,
  solution: NewtonSolution,
  oneSided: OneSided,
  mostStep: number,
): Promise<{ factor: Factorization; inverse: Float64Array } | undefined> {
  const { diagonal, hessian, step } = solution;
  const isExact = solution.converged && (solution.factor as Factorization).damping <= HARMLESS_DAMPING;
  if (!oneSided.areAllFar || !diagonal || !isExact) return undefined;
  const usual = await curvaturesAt(objective);
  const pinning = new Float64Array(usual.length);
  for (const k of oneSided.pivots) pinning[k] = usual[k];
  const held = new Set(objective.heldParameters);
  if (!diagonal.every((curvature, k) => held.has(k) || curvature + pinning[k] > FLAT * usual[k])) return undefined;

  hessian.addToDiagonal(pinning);
  const factor = dampedFactor(hessian);
  const { inverse, isSound } = invert(objective, { hessian, factor });
  if (!isSound) return undefined;
  const freed = { direction: oneSided.together, above: 0 };
  return (await movesLessThan(mostStep, objective, oneSided.without(step), freed)) ? { factor, inverse } : undefined;
}
