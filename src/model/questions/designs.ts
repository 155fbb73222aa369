// What the questions of a fit must allow for under matched sets and a random intercept.

import { chiSquareTail } from "../../core/distributions.js";
import { refuseData, refuseOption } from "../../core/error.js";
import type { TableInput } from "../../core/table.js";
import { column, option, phrase, quote, rowAt } from "../../core/wording.js";
import type { Design } from "../../design/design.js";
import { groupModes } from "../../design/group-modes.js";
import type { CellOptions } from "../../design/options.js";
import type { Test } from "../../results/summary.js";
import { checkHasProbabilities } from "../predictions.js";
import type { Facts } from "../record.js";

/** A known group's prediction has its mode, whose own error the covariance does not hold. */
export function checkForIntervals(design: Design | undefined, data: TableInput, options: CellOptions): void {
  checkHasProbabilities(design);
  const row = groupModes(design, data, options)?.findIndex((mode) => mode !== 0) ?? -1;
  if (row < 0 || !design?.random) return;
  const name = column(design.random.name);
  refuseData(
    phrase`Intervals for a known group are not supported, and ${rowAt(row)} has a known ${name}.`,
    phrase`leave ${name} out of the data, for the interval of a typical group`,
  );
}

/** A mean over the population would have to integrate over the groups. */
export function checkForMargins(design: Design): void {
  checkHasProbabilities(design);
  if (!design.grouping) return;
  refuseOption(
    `margins is not supported with ${quote(design.grouping.printed)}.`,
    phrase`fit without it and with ${option("cluster", design.grouping.columns[0])}, whose means are those of the population`,
  );
}

/** A conditional likelihood compares only with one that is conditional on the same sets. */
export function checkSameSets({ matched: a }: Facts, { matched: b }: Facts): void {
  if (a?.name === b?.name && a?.count === b?.count && a?.events === b?.events) return;
  refuseData("The models do not have the same matched sets, so their likelihoods do not compare.");
}

/** Whether the larger model has any random intercept that the smaller has. */
export function keepsRandomIntercept({ random: small }: Facts, { random: large }: Facts): boolean {
  return !small || (small.name === large?.name && small.count === large.count);
}

/**
 * Where the larger model adds a random intercept, its variance is tested at a boundary. The likelihood ratio then is an even
 * mixture of chi-squares with that degree of freedom and without it (Self and Liang 1987).
 */
export function atAnyBoundary(test: Test, smaller: Facts, larger: Facts): Test {
  if (smaller.random || !larger.random) return test;
  const { statistic, df, p } = test;
  return { ...test, p: (p + (df > 1 ? chiSquareTail(statistic, df - 1) : Number(statistic === 0))) / 2 };
}
