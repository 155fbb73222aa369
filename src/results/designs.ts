// What a summary says of a study's design.

import type { Label } from "../core/data.js";

/** Of a formula with `strata()`. The counts are of cases, and leave out the sets that have only one outcome. */
export interface MatchedSets {
  /** The column or columns that define the sets. */
  name: string;
  count: number;
  events: number;
  others: number;
  /** The numbers of sets that say nothing, since all their cases have the same outcome. */
  withoutEvents: number;
  withOnlyEvents: number;
}

/** Of a formula with `(1 | group)`. */
export interface RandomIntercept {
  /** The column of the groups, and their number. */
  name: string;
  count: number;
  /** The standard deviation of the groups' intercepts. */
  sd: number;
  /** With full inference: its profile-likelihood confidence interval. */
  lower?: number | undefined;
  upper?: number | undefined;
  /** The intraclass correlation: the groups' share of the variance on the link's scale. The Cauchy link has none. */
  icc?: number;
  /** The median odds or rate ratio between the higher and the lower of two groups drawn at random. */
  medianRatio?: number;
  /** With full inference: the likelihood-ratio test of `sd` = 0. That is a boundary, so `p` is half that of chi-square. */
  test?: { statistic: number; df: number; p: number };
  /** The points of the adaptive Gauss-Hermite rule. */
  points: number;
  /** Each group's likeliest intercept, given its rows. Predictions add it to the linear predictor. */
  modes: { group: Label; mode: number }[];
}

/** Of a fit with `surveyStrata`. */
export interface SurveySummary {
  /** The column of the strata. */
  name: string;
  /** The strata and the sampling units that have a used row. */
  strata: number;
  units: number;
  /** The degrees of freedom of t and F: units - strata + 1 - parameters; or units - strata, where that would be below 1. */
  df: number;
}

/** The value of a dose at which the event has some probability, with its confidence interval. */
export interface EffectiveDose {
  probability: number;
  estimate: number;
  lower: number;
  upper: number;
}
