// The scale on which each column is penalised.

import { indicesWhere, pick } from "../core/vectors.js";
import type { ColumnDescription } from "../design/encoding.js";
import { scalingOf } from "../design/terms/registry.js";
import { columnMoments } from "../matrix/moments.js";
import { partsOf } from "../matrix/streamed.js";
import type { RescaledBasis } from "../objectives/basis.js";
import type { Dataset } from "../objectives/dataset.js";
import type { Problem } from "../problem/problem.js";
import type { Standardization } from "../results/summary.js";

/**
 * A column of this kurtosis may have a few huge cells. It has, if leaving out the values beyond so many standard
 * deviations makes its standard deviation this many times as small.
 */
const HUGE_CELLS = { kurtosis: 10, deviations: 3, shrinkage: 1000 };

/** The option `standardize`, or its default. A penalty that is searched for must not depend on a table's units. */
export function standardizationOf({ options, encoding }: Problem): Standardization {
  const isSearched = options.l1 === "auto" || options.l2 === "auto";
  return options.standardize ?? (encoding && isSearched ? "numeric" : false);
}

/** For each column, what its coefficient in the basis is multiplied by before it is penalised. */
export async function penaltyFactors(
  { objective, scales }: RescaledBasis,
  standardize: Standardization,
  encoding: ColumnDescription | undefined,
): Promise<Float64Array> {
  if (!standardize) return scales.includes(0) ? scales.map((scale) => scale || 1) : scales;
  const { matrix, weights } = objective.dataset;
  const { means, squares, fourths, deviations } = await columnMoments(matrix, weights, objective.monitor);
  const isAllNumbers = new Uint8Array(matrix.columns).fill(1);
  for (const [t, { start, end }] of encoding?.terms.entries() ?? []) {
    const { terms, variables } = (encoding as ColumnDescription).design;
    const kinds = terms[t].map(([index]) => scalingOf(variables[index]));
    if (kinds.some((kind) => kind !== "numeric")) isAllNumbers.fill(0, start, end);
    // Words and levels have no unit.
    if (kinds.includes("words") || (standardize === "numeric" && !kinds.includes("numeric")))
      deviations.fill(0, start, end);
  }
  if (standardize === "numeric") {
    const isSuspect = (j: number): boolean =>
      isAllNumbers[j] === 1 && fourths[j] > HUGE_CELLS.kurtosis * squares[j] * squares[j];
    await passOverHugeCells(objective.dataset, indicesWhere(matrix.columns, isSuspect), means, deviations);
  }
  return deviations.map((deviation, j) => deviation || scales[j] || 1);
}

/** One huge cell would make a column's ordinary values look like nothing, so its mean and deviation are taken without. */
async function passOverHugeCells(
  dataset: Dataset,
  columns: Int32Array,
  means: Float64Array,
  deviations: Float64Array,
): Promise<void> {
  if (columns.length === 0) return;
  const centres = pick(means, columns);
  const reaches = pick(deviations, columns).map((deviation) => HUGE_CELLS.deviations * deviation);
  // Welford's updates, since the centre is far from the ordinary values.
  const totals = new Float64Array(columns.length);
  const keptMeans = new Float64Array(columns.length);
  const keptSquares = new Float64Array(columns.length);
  const row = new Float64Array(columns.length);
  for await (const { matrix, weights } of partsOf(dataset)) {
    const { read, values, indices } = matrix.selectColumns(columns).reader();
    for (let i = 0; i < matrix.rows; i++) {
      row.fill(0);
      for (let k = read(i) - 1; k >= 0; k--) row[indices ? indices[k] : k] = values[k];
      const weight = weights ? weights[i] : 1;
      for (let k = 0; k < row.length; k++) {
        if (Math.abs(row[k] - centres[k]) > reaches[k]) continue;
        const distance = row[k] - keptMeans[k];
        totals[k] += weight;
        keptMeans[k] += (distance * weight) / totals[k];
        keptSquares[k] += weight * distance * (row[k] - keptMeans[k]);
      }
    }
  }
  const shrunk: number[] = [];
  for (const [k, j] of columns.entries()) {
    const deviation = Math.sqrt(keptSquares[k] / totals[k]);
    if (!(deviation > 0 && HUGE_CELLS.shrinkage * deviation < deviations[j])) continue;
    [means[j], deviations[j]] = [keptMeans[k], deviation];
    shrunk.push(j);
  }
  await passOverHugeCells(dataset, Int32Array.from(shrunk), means, deviations);
}
