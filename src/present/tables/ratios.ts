// What exp(coefficient) is called.

import type { Ratio } from "../../families/family.js";
import type { Estimate, Summary } from "../../results/summary.js";
import type { Format } from "./numbers.js";
import type { Note, Section } from "./section.js";

/** The words of one kind of ratio. */
export interface RatioWords {
  /** As in `Odds ratio`. */
  name: string;
  abbreviation: string;
  /** What it is a ratio of, and whether that takes `were` or `was`. */
  quantity: string;
  isPlural: boolean;
}

/** What a table of coefficients is told of the effects that follow from them. */
export interface Explanation {
  /** Which way the coefficients point, with a sentence as an example. */
  reading: Note;
  /** Why some columns have no single effect. */
  curveNotes: string[];
  hasIntervals: boolean;
  /** Whether each coefficient is the whole effect of its predictor, as it is not in a curve or an interaction. */
  areCoefficients: boolean;
  /** The effects as ratios with their confidence intervals, and `reading` beneath. Empty if they are no ratios. */
  ratioTable(title: string, headings: string[], format: Format): Section[];
}

const RATIO_WORDS: Record<Ratio, RatioWords> = {
  oddsRatio: { name: "Odds ratio", abbreviation: "OR", quantity: "odds", isPlural: true },
  rateRatio: { name: "Rate ratio", abbreviation: "RR", quantity: "rate", isPlural: false },
  riskRatio: { name: "Risk ratio", abbreviation: "RR", quantity: "risk", isPlural: false },
};

/** The words of a model's ratio, if its coefficients are the logarithms of one. */
export function ratioWords({ ratio }: Pick<Summary, "ratio">): RatioWords | undefined {
  return ratio && RATIO_WORDS[ratio];
}

/** A row's ratio, and the lower and upper limits of its confidence interval. */
export function ratiosOf({ ratio }: Pick<Summary, "ratio">, row: Partial<Estimate>): (number | undefined)[] {
  return ratio ? [row[ratio], row[`${ratio}Lower`], row[`${ratio}Upper`]] : [undefined, undefined, undefined];
}
