// What a row's weight stands for.

/** A frequency weight is a number of identical cases. A sampling weight says how much one case stands for. */
export const WEIGHT_KINDS = ["frequency", "sampling"] as const;

/** One of `WEIGHT_KINDS`. */
export type WeightKind = (typeof WEIGHT_KINDS)[number];

/**
 * The kind of weights that nobody has stated. A fraction is no count, and 0 and 1 only leave rows out. Other whole
 * numbers may be either kind. Missing weights are NaN. `earlier` is the result for the batches before these weights.
 */
export function impliedWeightKind(
  weights: ArrayLike<number>,
  earlier: WeightKind | "unstated" = "frequency",
): WeightKind | "unstated" {
  let kind = earlier;
  for (let i = 0; i < weights.length && kind !== "sampling"; i++) {
    if (weights[i] % 1 > 0) kind = "sampling";
    else if (weights[i] > 1) kind = "unstated";
  }
  return kind;
}
