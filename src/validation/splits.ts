// The forms of a split, and how many to make.

import type { Problem } from "../problem/problem.js";

/** Some rows, in rising order. */
export interface RowSubset {
  rows: Int32Array;
  /** Where frequencies are divided between subsets: the share of each row's weight that is in this one. */
  shares?: Float64Array | undefined;
}

/** The rows to fit on, and those to judge on. */
export interface Split {
  training: RowSubset;
  test: RowSubset;
  /** Of a single holdout: its test rows in parts, whose results give a spread. */
  parts: RowSubset[];
}

/** The default number of folds. */
export const FOLDS = 5;

/** The default share of a holdout, and the parts that it is judged in. */
export const HOLDOUT = { share: 0.2, parts: 5 };

/** From this many cases on, one holdout tells penalties apart as well as folds would. */
const HOLDOUT_CASES = 50_000;

/** The share of a single holdout, or nothing for folds. */
export function holdoutShare({ options: { cv }, weighting }: Problem): number | undefined {
  const isLarge = cv?.folds === undefined && weighting.cases >= HOLDOUT_CASES;
  return cv?.holdout ?? (isLarge ? HOLDOUT.share : undefined);
}

/** Whether a subset has any rows. */
export function hasRows({ rows }: RowSubset): boolean {
  return rows.length > 0;
}
