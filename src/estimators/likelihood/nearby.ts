// A convex loss's least value with one combination of its parameters held, by passes that sum no Hessian.

import { addScaled, dot, moved } from "../../core/vectors.js";
import { times } from "../../linalg/symmetric.js";
import type { Objective } from "../../objectives/objective.js";

/** The least value, where it is, and its derivative by the value that is held. */
export interface HeldMinimum {
  point: Float64Array;
  value: number;
  derivative: number;
}

/** What is known of the free minimum. */
export interface FreeMinimum {
  value: number;
  /** Of the Hessian there, with 0 for parameters that never move. */
  inverse: Float64Array;
  /** Under separation: the diverging directions, which that inverse pins. */
  divergence: Float64Array[];
}

/** The search ends once a step promises this share of the rise from the free minimum. That step is then taken unseen. */
const SETTLED = 1e-7;

/** A gain below this share of the loss is rounding error. */
const ROUNDING = 1e-15;

const MOST_PASSES = 20;

/**
 * BFGS (Nocedal and Wright 2006, algorithm 7.4) within the plane row · point = target. It starts from the free minimum's
 * inverse Hessian V, conditioned on that plane: V - V r rᵀ V / rᵀ V r. Nothing if whole steps do not get there.
 */
export async function minimumNearby(
  objective: Objective,
  free: FreeMinimum,
  { row, target }: { row: Float64Array; target: number },
  start: Float64Array,
): Promise<HeldMinimum | undefined> {
  const along = times(free.inverse, row);
  const variance = dot(row, along);
  const history: { step: Float64Array; change: Float64Array; curvature: number }[] = [];
  const directionFor = (gradient: Float64Array): Float64Array => {
    const rest = gradient.slice();
    const shares = history.map(({ step, change, curvature }) => {
      const share = dot(step, rest) / curvature;
      addScaled(rest, -share, change);
      return share;
    });
    const direction = moved(times(free.inverse, rest), -dot(along, rest) / variance, along);
    for (let k = history.length - 1; k >= 0; k--) {
      const { step, change, curvature } = history[k];
      addScaled(direction, shares[k] - dot(change, direction) / curvature, step);
    }
    return direction;
  };

  let current = await objective.evaluate(moved(start, (target - dot(row, start)) / variance, along), true);
  for (let passes = 1; passes < MOST_PASSES && Number.isFinite(current.value); passes++) {
    const { point, value, gradient } = current;
    const direction = directionFor(gradient);
    const gain = dot(gradient, direction) / 2;
    const next = moved(point, -1, direction);
    const negligible = SETTLED * (value - free.value) + ROUNDING * value;
    if (Math.abs(gain) <= negligible) {
      // A slope along a diverging direction is loss that the separated rows have regained, and these steps cannot shed it.
      if (free.divergence.some((ray) => Math.abs(dot(ray, gradient)) > negligible)) return undefined;
      return { point: next, value: value - gain, derivative: dot(along, gradient) / variance };
    }
    current = await objective.evaluate(next, true);
    const [step, change] = [moved(next, -1, point), moved(current.gradient, -1, gradient)];
    const curvature = dot(step, change);
    if (!(curvature > 0 && current.value < value)) break;
    history.unshift({ step, change, curvature });
  }
  return undefined;
}
