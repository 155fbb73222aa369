// What ranks rows for an AUC. Probabilities will not do, since they round to 0 and 1 and so tie rows that the model parts.

import { exp, log } from "../core/elementary.js";
import { logOddsOf } from "../core/metrics.js";
import { tabulate } from "../core/vectors.js";
import type { Family } from "../families/family.js";
import type { FittedValues } from "../objectives/likelihood.js";

/** A classifier's predictions, row by row. */
export interface ClassPredictions {
  probabilities: Float64Array;
  linearPredictors: Float64Array;
}

/** Below the log of any probability that a number can hold. */
const UNDERFLOW = -1000;

/** For each row, a number that rises with the probability of one level, given by its index. */
export function rankingKeys(
  { family, event, intercepts }: { family: Family; event?: number | undefined; intercepts: Float64Array },
  { probabilities, linearPredictors: eta }: ClassPredictions,
  level: number,
): Float64Array {
  const { levels } = family;
  if (family.isShiftInvariant)
    return tabulate(eta.length / levels, (row) => softmaxLogOdds(eta, row * levels, levels, level));
  if (family.predictors > 1) return logOddsOf(probabilities, levels, level);
  const highest = event ?? levels - 1;
  if (level === highest) return eta;
  if (level === 0 || levels === 2) return eta.map((value) => -value);
  // A middle level is likeliest between its thresholds, and ever less likely away from them.
  const centre = (intercepts[level - 1] + intercepts[level]) / 2;
  return logOddsOf(probabilities, levels, level).map((key, row) =>
    key === -Infinity ? UNDERFLOW - Math.abs(eta[row] - centre) : key,
  );
}

/** Makes a function that gives the `rankingKeys` of an objective's fitted values, with levels as the family numbers them. */
export function fittedRankingKeys(
  family: Family,
  intercepts: Float64Array,
  { linearPredictors, means }: FittedValues,
): (level: number) => Float64Array {
  const { levels } = family;
  const rows = means.length / levels;
  // Only a softmax's keys read several linear predictors, and they read them row by row.
  const eta = family.isShiftInvariant
    ? tabulate(linearPredictors.length, (k) => linearPredictors[(k % levels) * rows + Math.floor(k / levels)])
    : linearPredictors;
  return (level) => rankingKeys({ family, intercepts }, { probabilities: means, linearPredictors: eta }, level);
}

/** η of the level, less log Σ exp η of the others. */
function softmaxLogOdds(eta: Float64Array, start: number, levels: number, level: number): number {
  let greatest = -Infinity;
  for (let c = 0; c < levels; c++) if (c !== level) greatest = Math.max(greatest, eta[start + c]);
  let total = 0;
  for (let c = 0; c < levels; c++) if (c !== level) total += exp(eta[start + c] - greatest);
  return eta[start + level] - greatest - log(total);
}
