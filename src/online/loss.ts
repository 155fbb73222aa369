import { writeSoftmax } from "../core/logistic.js";
import { logit } from "../families/links/logit.js";
import { LINKS } from "../families/links/registry.js";
import type { LearnerState } from "./state.js";

/** Within this range no link's tail underflows. */
const LARGEST_ETA = 6;

/**
 * Writes the loss's derivative and its expected curvature by each linear predictor. `target` is a linear model's outcome,
 * 1 or 0 for a binary model's event or its absence, or the index of a class.
 */
export function writeDerivatives(
  { kind, link: linkName }: LearnerState,
  eta: Float64Array,
  target: number,
  gradients: Float64Array,
  curvatures: Float64Array,
): void {
  const link = LINKS[linkName];
  if (kind === "linear") {
    gradients[0] = eta[0] - target;
    curvatures[0] = 1;
  } else if (kind === "multinomial") {
    writeSoftmax(eta, gradients, 0);
    for (let c = 0; c < eta.length; c++) curvatures[c] = gradients[c] * (1 - gradients[c]);
    gradients[target] -= 1;
  } else if (link === logit) {
    const probability = link.inverse(eta[0]);
    gradients[0] = probability - target;
    curvatures[0] = probability * (1 - probability);
  } else {
    const bounded = Math.max(-LARGEST_ETA, Math.min(LARGEST_ETA, eta[0]));
    const density = link.derivative(bounded);
    const eventHazard = density / link.inverse(bounded);
    const otherHazard = density / link.complement(bounded);
    gradients[0] = target ? -eventHazard : otherHazard;
    curvatures[0] = eventHazard * otherHazard;
  }
}
