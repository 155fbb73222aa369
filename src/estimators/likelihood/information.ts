import { once } from "../../core/once.js";
import { dot } from "../../core/vectors.js";
import { Cholesky } from "../../linalg/cholesky.js";
import { addOuterProduct } from "../../linalg/symmetric.js";
import { hessianAt } from "../../objectives/likelihood.js";
import type { Maximum } from "./maximize.js";
import { directionsOf } from "./separation.js";

/**
 * The inverse of the mean observed or expected information at a maximum. The solver's own inverse is of the point before
 * its last step, which will not do for a sandwich, whose scores are of the point after it: `isExact` rules it out.
 *
 * Under separation the information is singular, and rounding would leak from its inverse into the finite terms. They
 * have the same covariance however the diverging directions are pinned, so each gets about the null model's curvature.
 */
export async function inverseInformation(
  { basis: { objective }, point, inverse, divergence, isPinned }: Maximum,
  kind: "observed" | "expected",
  isExact = false,
): Promise<Float64Array> {
  const { isQuadratic, isCanonical } = objective.family;
  const directions = directionsOf(divergence);
  const isKnown = isQuadratic || (!isExact && (kind === "observed" || isCanonical));
  if ((directions.length === 0 || isPinned) && isKnown) return inverse as Float64Array;
  const n = point.length;
  const information = await (kind === "expected" ? objective.expectedInformation(point) : hessianAt(objective, point));
  const atNull = once(() => hessianAt(objective));
  for (const direction of directions) {
    const curvatures = await atNull();
    const normal = direction.map((value, k) => value * Math.abs(curvatures[k * (n + 1)]));
    addOuterProduct(information, 1 / dot(normal, direction), normal);
  }
  return Cholesky.damped(information, n).inverse();
}
