import type { Warning } from "../core/warning.js";
import type { CaseCounts } from "./summary.js";

/** How well a model predicts. A classifier has the first two measures, a binary one the slope too, and others the last two. */
export interface Performance {
  /** With more than two levels, the mean over levels of each against the rest. */
  auc?: number;
  /** The mean squared error of the probabilities. */
  brier?: number;
  /** Below 1, the predictions are too extreme. */
  calibrationSlope?: number;
  /** The root of the mean squared error. */
  rmse?: number;
  /** 1 less the mean squared error over the outcome's variance. */
  rSquared?: number;
}

/** What `validate` gives. */
export interface Validation {
  /** The number of resamples that could be fitted. */
  resamples: number;
  /** The rows that were used and dropped. */
  cases: CaseCounts;
  /** Of the model of all rows, on those rows. */
  apparent: Performance;
  /** The mean over the resamples of how a model does on its own resample, less how it does on all rows. */
  optimism: Performance;
  /** `apparent` less `optimism`: what to expect on new rows from the same source. */
  corrected: Performance;
  /** As in a summary. */
  warnings: Warning[];
}
