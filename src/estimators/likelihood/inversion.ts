import type { Factorization } from "../../linalg/cholesky.js";
import type { Objective } from "../../objectives/objective.js";
import type { NewtonSolution } from "../../solvers/newton.js";

/** Past this variance inflation, the normal equations give fewer than nine digits. */
const MOST_INFLATION = 1e7;

/** The dense part of the inverse Hessian. `isSound` is false where the Hessian is singular or nearly so. */
export function invert(
  objective: Objective,
  solution: Pick<NewtonSolution, "hessian" | "factor">,
): { inverse: Float64Array; isSound: boolean } {
  const factor = solution.factor as Factorization;
  const { dense, denseIndices } = solution.hessian;
  const inverse = factor.denseInverse();
  let isSound = factor.damping === 0 && factor.dropped === objective.heldParameters.length;
  for (let j = 0; j < inverse.length; j += denseIndices.length + 1) isSound &&= dense[j] * inverse[j] < MOST_INFLATION;
  return { inverse, isSound };
}
