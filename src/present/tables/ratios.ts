// What exp(coefficient) is called.

import type { Ratio } from "../../families/family.js";
import type { Estimate, Summary } from "../../results/summary.js";

/** The words of one kind of ratio. */
export interface RatioWords {
  /** As in `Odds ratio`. */
  name: string;
  abbreviation: string;
  /** What it is a ratio of, and whether that takes `were` or `was`. */
  quantity: string;
  isPlural: boolean;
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
