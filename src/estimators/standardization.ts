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
  const reaches = pick(deviations, columns).map((deviation) => HUGE_CELLS.deviations * deviation);
  const kept = await momentsWithin(dataset, columns, pick(means, columns), reaches);
  const shrunk: number[] = [];
  for (const [k, j] of columns.entries()) {
    const deviation = Math.sqrt(kept.squares[k] / kept.weights[k]);
    if (!(deviation > 0 && HUGE_CELLS.shrinkage * deviation < deviations[j])) continue;
    [means[j], deviations[j]] = [kept.means[k], deviation];
    shrunk.push(j);
  }
  await passOverHugeCells(dataset, Int32Array.from(shrunk), means, deviations);
}

/**
 * For some columns, the weight, mean and sum of squared deviations of the values that are within reach of a centre. It takes
 * Welford's updates, since the centre is far from those values. A column's zeros are one update, so sparse rows stay cheap.
 */
async function momentsWithin(
  dataset: Dataset,
  columns: Int32Array,
  centres: Float64Array,
  reaches: Float64Array,
): Promise<Record<"weights" | "means" | "squares", Float64Array>> {
  const [totals, means, squares, nonZeroWeights] = Array.from({ length: 4 }, () => new Float64Array(columns.length));
  const add = (k: number, value: number, weight: number): void => {
    if (Math.abs(value - centres[k]) > reaches[k]) return;
    const distance = value - means[k];
    totals[k] += weight;
    means[k] += (distance * weight) / totals[k];
    squares[k] += weight * distance * (value - means[k]);
  };
  let totalWeight = 0;
  for await (const { matrix, weights } of partsOf(dataset)) {
    const { read, values, indices } = matrix.selectColumns(columns).reader();
    for (let i = 0; i < matrix.rows; i++) {
      const weight = weights ? weights[i] : 1;
      totalWeight += weight;
      for (let n = read(i) - 1; n >= 0; n--) {
        if (values[n] === 0) continue;
        const k = indices ? indices[n] : n;
        nonZeroWeights[k] += weight;
        add(k, values[n], weight);
      }
    }
  }
  for (const [k, weight] of nonZeroWeights.entries()) if (weight < totalWeight) add(k, 0, totalWeight - weight);
  return { weights: totals, means, squares };
}
