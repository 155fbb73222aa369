// The answers to the questions that follow a fit.

import type { Label } from "../core/data.js";
import type { CaseCounts, Estimate, Test } from "./summary.js";

/** A predicted probability or mean. A number that cannot be computed is NaN. */
export interface PredictionInterval {
  /** The probability or the mean. */
  estimate: number;
  /** Its standard error, by the delta method. */
  se: number;
  /** The lower confidence limit. */
  lower: number;
  /** The upper confidence limit. */
  upper: number;
}

/** A mean prediction, or its difference from the first or its ratio to that. A ratio's test is of 1, on the log scale. */
export interface Margin
  extends Pick<Estimate, "term" | "outcome" | "estimate" | "se" | "statistic" | "p" | "lower" | "upper"> {
  /** The level or the value that every row was set to. */
  value: Label | null;
}

/** What `margins` gives. With more than two outcomes, each list has a row for each value and outcome. */
export interface Margins {
  /** The column that was set. */
  over: string;
  /** The rows that were averaged over, and those left out. */
  cases: CaseCounts;
  /** The level of the confidence intervals. */
  confidence: number;
  /** The mean prediction at each value. */
  levels: Margin[];
  /** Each later one less the first. */
  differences: Margin[];
  /** Each later one over the first, where both are above 0. */
  ratios: Margin[];
}

/** One of two models that were compared. */
export interface ComparedModel {
  /** Left out for unnamed predictors. */
  formula?: string;
  /** The number of parameters that it estimates. */
  parameters: number;
  /** Left out, like the two criteria, where the weights give no likelihood. */
  logLik?: number;
  /** Akaike's information criterion. */
  aic?: number;
  /** The Bayesian information criterion. */
  bic?: number;
}

/** What `compareModels` gives. The test is left out unless one model is nested in the other. */
export interface ModelComparison extends Partial<Test> {
  /** `f` is the likelihood-ratio test of linear models. `wald` is for robust errors, and for Firth's correction. */
  method?: "likelihoodRatio" | "f" | "wald";
  /** Each model's AIC, in the order given. */
  aic?: [number, number];
  /** The models, in the order given. */
  models: [ComparedModel, ComparedModel];
  /** Why there is no test. */
  note?: string;
}
