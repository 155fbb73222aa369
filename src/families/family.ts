import type { Link } from "../scoring/links.js";
import type { ModelKind } from "../scoring/probabilities.js";

/** Level numbers from 0, or the values of a linear model's outcome. */
export type Outcomes = Uint8Array | Int32Array | Float64Array;

/** How an outcome depends on a row's scores. A family never sees the predictors. */
export interface Family {
  readonly kind: ModelKind;
  readonly link: Link;
  /** 0 for a linear model. */
  readonly levels: number;
  /** The scores for each row. */
  readonly predictors: number;
  /** One for each predictor, or the thresholds of an ordinal model. */
  readonly intercepts: number;
  /** The best intercepts when all scores are 0, from each level's share of the weight, or from the mean outcome. */
  nullIntercepts(shares: Float64Array): Float64Array;
  /**
   * What a change of scores and intercepts does to each of the comparisons that a row's likelihood rises with, such
   * as its own level's score against another's. `scores` holds all rows of one predictor, then of the next.
   */
  margins(outcomes: Outcomes, scores: Float64Array, intercepts: Float64Array): Float64Array;
}
