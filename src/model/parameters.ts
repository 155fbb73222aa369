import type { Label } from "../core/data.js";
import type { Design } from "../design/design.js";
import type { Link } from "../scoring/links.js";
import type { ModelKind } from "../scoring/probabilities.js";

/** All that it takes to score rows. */
export interface Parameters {
  kind: ModelKind;
  link: Link;
  /** Empty for a linear model. */
  levels: readonly Label[];
  /** Binary: the event's place in `levels`. The score speaks for it. */
  event: number;
  columns: number;
  /** One; one for each level of a multinomial model; or the thresholds of an ordinal one. */
  intercepts: Float64Array;
  /** `columns` slopes; for each level if multinomial; or for each threshold and then the scale's log if `isFlexible`. */
  coefficients: Float64Array;
  /** Whether an ordinal model has nominal or scale terms. */
  isFlexible?: boolean | undefined;
  /** How a table becomes columns. Left out for a model of unnamed predictors. */
  design?: Design | undefined;
  /** Whether the model was fitted with an `offset` array. */
  needsOffset: boolean;
  /** Whether a missing predictor counts as 0. */
  fillsZeros: boolean;
}
