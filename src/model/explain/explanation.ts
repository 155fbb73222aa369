// The types and the options of `explain`.

import type { Label } from "../../core/data.js";
import type { Declarations } from "../../core/options.js";
import { label, wholeFrom } from "../../core/schema.js";
import { type ScoringOptions, scoringOptions } from "../scoring-options.js";

/** The options of `explain` and `explainRows`. */
export interface ExplainOptions<L extends Label = Label> extends ScoringOptions {
  /** The level whose linear predictor is explained. Default: a binary model's event, or else the likeliest. */
  level?: L | undefined;
  /** Multinomial: explain the log odds of `level` against this level. */
  against?: L | undefined;
  /** List only so many contributions, and then the sum of the rest as the term `(other terms)`. */
  top?: number | undefined;
}

/** What one term, word or tag adds to a row's linear predictor. */
export interface Contribution {
  /** The term, such as `age` or `age:plan`. A word has the name of its coefficient: `text(body)[refund]`. */
  term: string;
  /** The row's cell, or the word. An interaction's cells are joined by commas. `null` if missing, or not one value. */
  value: Label | null;
  /** How much more the term adds than in the baseline row. NaN if a missing value leaves the row without a prediction. */
  contribution: number;
}

/** A row's linear predictor, taken apart: `base` and the contributions add up to it. */
export interface Explanation<L extends Label = Label> {
  /** The level that a positive contribution speaks for. Left out where it speaks for a higher outcome. */
  level?: L;
  /** The level that it speaks against, if `against` was given. */
  against?: L;
  /**
   * The row that is compared with: the average training row. A learner, a model from `fromCoefficients` and one from
   * version 0.3.0 have none, and compare with a row of zeros and reference levels.
   */
  baseline: "average" | "zero";
  /** The linear predictor of the baseline row, without any offset. */
  base: number;
  /** Largest first, whatever their sign. */
  contributions: Contribution[];
}

/** @internal */
export const explainOptions: Declarations<ExplainOptions> = {
  level: { schema: label, help: "With --explain: the level to explain. Default: the event, or else the prediction." },
  against: { schema: label, help: "With --explain, if multinomial: explain the log odds against this level." },
  top: { schema: wholeFrom(1), help: "With --explain: how many contributions to list. Default: 3." },
  ...scoringOptions,
};
