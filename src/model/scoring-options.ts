import * as v from "valibot";
import type { Declarations } from "../core/options.js";
import { isList } from "../core/rows.js";
import { flag, proportion } from "../core/schema.js";
import { type CellOptions, cellOptions } from "../design/options.js";

/** What every predict method takes. */
export interface ScoringOptions extends CellOptions {
  /** One number for each row, for a model that was fitted with an `offset` array. */
  offset?: ArrayLike<number | null | undefined> | undefined;
}

/** The options of `predict`. */
export interface PredictOptions extends ScoringOptions {
  /** A binary model predicts the event when its probability is above this. Default: the saved one, or 0.5. */
  threshold?: number | undefined;
}

/** The options of `predictProba` and `predictScores`. */
export interface FlatOptions extends ScoringOptions {
  /** Return one row-major `Float64Array`. */
  flat?: boolean | undefined;
}

/** The options of `predictInterval`. */
export interface IntervalOptions extends ScoringOptions {
  /** The level of the confidence intervals. Default: that of the fit. */
  confidence?: number | undefined;
}

/** @internal */
export const scoringOptions: Declarations<ScoringOptions> = {
  offset: { schema: v.custom(isList), takes: "an array with one number for each row" },
  ...cellOptions,
};

/** @internal */
export const predictOptions: Declarations<PredictOptions> = {
  threshold: {
    schema: v.pipe(v.number(), v.minValue(0), v.maxValue(1), v.description("a number from 0 to 1")),
    help: "Binary: predict the event where its probability is above this. Default: the saved one, or 0.5.",
  },
  ...scoringOptions,
};

/** @internal */
export const flatOptions: Declarations<FlatOptions> = { ...scoringOptions, flat: { schema: flag } };

/** @internal */
export const intervalOptions: Declarations<IntervalOptions> = {
  confidence: { schema: proportion, help: "The level of the confidence intervals. Default: that of the fit." },
  ...scoringOptions,
};
