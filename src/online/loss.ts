import { log } from "../core/elementary.js";
import { TAILS } from "../scoring/links.js";
import { writeProbabilities } from "../scoring/probabilities.js";
import type { State } from "./state.js";

/** Within this range no link's tail underflows. */
const LARGEST_SCORE = 6;
const HALF_STEP = 1e-4;

/**
 * Writes the loss's slope and its expected curvature in each score. `target` is a linear model's outcome, 1 or 0 for a
 * binary model's event or its absence, or the place of a class.
 */
export function writeDerivatives(
  { kind, link }: State,
  scores: Float64Array,
  target: number,
  gradients: Float64Array,
  curvatures: Float64Array,
): void {
  if (kind === "linear") {
    gradients[0] = scores[0] - target;
    curvatures[0] = 1;
  } else if (kind === "multinomial") {
    writeProbabilities(kind, link, scores, scores, gradients, 0);
    for (let c = 0; c < scores.length; c++) curvatures[c] = gradients[c] * (1 - gradients[c]);
    gradients[target] -= 1;
  } else if (link === "logit") {
    const probability = TAILS.logit[0](scores[0]);
    gradients[0] = probability - target;
    curvatures[0] = probability * (1 - probability);
  } else {
    // The scorer's links have no densities. A central difference is exact to eight digits, far beyond a step's noise.
    const score = Math.max(-LARGEST_SCORE, Math.min(LARGEST_SCORE, scores[0]));
    const logSlope = (tail: (x: number) => number, x: number): number =>
      log(tail(x + HALF_STEP) / tail(x - HALF_STEP)) / (2 * HALF_STEP);
    const rise = logSlope(TAILS[link][0], score);
    const fall = logSlope(TAILS[link][1], -score);
    gradients[0] = target ? -rise : fall;
    curvatures[0] = rise * fall;
  }
}
