// Running centring, scaling and whitening of the dense columns.
import { pick } from "../core/vectors.js";
import type { Moments } from "./state.js";

/** Up to this many dense columns are also decorrelated, at a cost of their square for each row. */
export const MOST_WHITENED = 64;
/** A column's scale is still open during its first rows. After them, one outlier can at most double its variance. */
export const YOUNG_ROWS = 50;
const ROWS_BETWEEN_FACTORS = 16;
/** Keeps aliased columns solvable, and leaves any real difference between columns to be learnt. */
const RIDGE = 1e-8;

/**
 * Takes in row number `rows`, by Welford's update. Without an intercept nothing can be centred, so the means stay 0.
 * `onGrowth` hears of each column whose scale has jumped, with its old scale over its new one.
 */
export function addRow(
  moments: Moments,
  x: Float64Array,
  rows: number,
  isCentred: boolean,
  onGrowth: (position: number, ratio: number) => void,
): void {
  const { means, variances, covariances } = moments;
  const size = means.length;
  let share = 1 / rows;
  for (let k = 0; rows > YOUNG_ROWS && k < size; k++) {
    const square = (x[k] - means[k]) * (x[k] - means[k]);
    if (variances[k] > 0 && share * square > variances[k]) share = variances[k] / square;
  }
  const gain = isCentred ? share * (1 - share) : share;
  for (let k = 0; covariances.length > 0 && k < size; k++) {
    const scaled = gain * (x[k] - means[k]);
    for (let l = 0; l < k; l++) {
      covariances[k * size + l] = (1 - share) * covariances[k * size + l] + scaled * (x[l] - means[l]);
    }
  }
  for (let k = 0; k < size; k++) {
    const deviation = x[k] - means[k];
    const before = variances[k];
    variances[k] = (1 - share) * before + gain * deviation * deviation;
    if (rows <= YOUNG_ROWS && before > 0 && variances[k] > 2 * before) onGrowth(k, Math.sqrt(before / variances[k]));
    if (isCentred) means[k] += share * deviation;
  }
  if (rows <= YOUNG_ROWS || rows % ROWS_BETWEEN_FACTORS === 0) factorize(moments, rows);
}

/** Few rows say little of correlations, so these are shrunk by a ridge that fades. */
function factorize({ variances, covariances, factor }: Moments, rows: number): void {
  const size = variances.length;
  const ridge = RIDGE + (size / rows) * (size / rows);
  const scales = variances.map((variance) => (variance > 0 ? 1 / Math.sqrt(variance) : 0));
  for (let k = 0; factor.length > 0 && k < size; k++) {
    for (let l = 0; l <= k; l++) {
      let rest = l < k ? (covariances[k * size + l] * scales[k] * scales[l]) / (1 + ridge) : 1;
      for (let m = 0; m < l; m++) rest -= factor[k * size + m] * factor[l * size + m];
      factor[k * size + l] = l < k ? rest / factor[l * size + l] : Math.sqrt(Math.max(rest, RIDGE));
    }
  }
}

/** Writes C⁻¹(x - means) for the covariance C, or its diagonal, and returns that times x - means. */
export function writeDirection({ means, variances, factor }: Moments, x: Float64Array, out: Float64Array): number {
  const size = means.length;
  let leverage = 0;
  if (!factor.length) {
    for (let k = 0; k < size; k++) {
      out[k] = variances[k] > 0 ? (x[k] - means[k]) / variances[k] : 0;
      leverage += out[k] * (x[k] - means[k]);
    }
    return leverage;
  }
  for (let k = 0; k < size; k++) {
    let rest = variances[k] > 0 ? (x[k] - means[k]) / Math.sqrt(variances[k]) : 0;
    for (let l = 0; l < k; l++) rest -= factor[k * size + l] * out[l];
    out[k] = rest / factor[k * size + k];
    leverage += out[k] * out[k];
  }
  for (let k = size - 1; k >= 0; k--) {
    const solved = out[k] / factor[k * size + k];
    for (let l = 0; l < k; l++) out[l] -= factor[k * size + l] * solved;
    out[k] = variances[k] > 0 ? solved / Math.sqrt(variances[k]) : 0;
  }
  return leverage;
}

/** The statistics of some of the columns, given by their rising positions. */
export function selectMoments(moments: Moments, kept: number[], rows: number): Moments {
  const { columns, means, variances, covariances } = moments;
  const cells = covariances.length ? kept.flatMap((k) => kept.map((l) => k * columns.length + l)) : [];
  const selected = {
    columns: pick(columns, kept),
    means: pick(means, kept),
    variances: pick(variances, kept),
    covariances: pick(covariances, cells),
    factor: new Float64Array(cells.length),
  };
  factorize(selected, rows);
  return selected;
}
