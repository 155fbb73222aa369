import { exp } from "../core/elementary.js";
import { writeSoftmax } from "../core/logistic.js";
import { type Link, TAILS } from "./links.js";

export const MODEL_KINDS = ["linear", "binary", "multinomial", "ordinal"] as const;

/** The four models. */
export type ModelKind = (typeof MODEL_KINDS)[number];

/**
 * Writes one row's probability of each level. The scores hold the intercepts, but not an ordinal model's thresholds.
 * A binary model's event comes second. An ordinal model has one score, or one for each threshold and perhaps then the log
 * of the scale.
 */
export function writeProbabilities(
  kind: ModelKind,
  link: Link,
  scores: Float64Array,
  thresholds: Float64Array,
  out: Float64Array,
  offset: number,
): void {
  if (kind === "multinomial") writeSoftmax(scores, out, offset);
  else if (kind === "binary" && link === "logit") {
    // Both tails of the sigmoid share one exponential.
    const odds = exp(-Math.abs(scores[0]));
    const likelier = Number(scores[0] >= 0);
    out[offset + likelier] = 1 / (1 + odds);
    out[offset + 1 - likelier] = odds / (1 + odds);
  } else if (kind === "binary") {
    out[offset] = TAILS[link][1](-scores[0]);
    out[offset + 1] = TAILS[link][0](scores[0]);
  } else {
    const lower = TAILS[link][0];
    const mirrored = TAILS[link][1];
    const spread = scores.length > thresholds.length ? exp(scores[thresholds.length]) : 1;
    let below = -Infinity;
    for (let j = 0; j <= thresholds.length; j++) {
      const above = j < thresholds.length ? (thresholds[j] - scores[scores.length > 1 ? j : 0]) / spread : Infinity;
      out[offset + j] = above + below > 0 ? mirrored(-below) - mirrored(-above) : lower(above) - lower(below);
      below = above;
    }
  }
}
