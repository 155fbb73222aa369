import { nearestPowerOfTwo } from "../core/elementary.js";
import type { Monitor } from "../core/monitor.js";
import { scale, sum } from "../core/vectors.js";
import type { AnyMatrix, MatrixShape } from "./matrix.js";
import { powerSums } from "./passes.js";
import { heldRows } from "./streamed.js";

/** The rows that are looked at to judge a column's location and size. Of very long rows a quarter as many are. */
const INSPECTED_ROWS = 32;

/** A column is centred once its mean is this many standard deviations. Below that, at most two digits are lost. */
const FAR_MEAN = 8;

/** Within this factor of 1, even a fourth power fits in f32. */
const SAFE_SIZE = 1e8;

/**
 * Shifts and scales for the columns that would cost digits, such as timestamps; or nothing if there are none. Any
 * rough centre will do, so a few rows settle it.
 */
export function conditioning(
  whole: AnyMatrix,
  centres: boolean,
  inspected = whole.stored > 3000 * whole.rows ? INSPECTED_ROWS / 4 : INSPECTED_ROWS,
): { shifts: Float64Array; scales: Float64Array } | undefined {
  const matrix = heldRows(whole);
  const { rows, columns } = matrix;
  const count = Math.min(rows, inspected);
  const reader = matrix.reader();
  const { values, indices } = reader;
  const origins = new Float64Array(columns);
  const distances = new Float64Array(columns);
  const seen = new Int32Array(columns);
  for (let k = 0; k < count; k++) {
    for (let n = reader.read(Math.floor(((k + 0.5) * rows) / count)) - 1; n >= 0; n--) {
      // A column with a 0, such as a dummy, is never centred.
      if (!values[n]) continue;
      const j = indices ? indices[n] : n;
      if (seen[j]++) distances[j] += Math.abs(values[n] - origins[j]);
      else origins[j] = values[n];
    }
  }
  let result: ReturnType<typeof conditioning>;
  for (let j = 0; j < columns; j++) {
    // The mean distance from one of the values is about a standard deviation.
    const spread = distances[j] / seen[j];
    const isFar = centres && seen[j] === count && Math.abs(origins[j]) > FAR_MEAN * spread;
    const size = isFar ? spread : spread + Math.abs(origins[j]);
    const isTiny = size > 0 && size < 1 / SAFE_SIZE;
    // Tiny values, such as p-values, may hide a few that scaling up would make overflow.
    if (isTiny && count < rows) return conditioning(whole, centres, rows);
    const isExtreme = isTiny || size > SAFE_SIZE;
    if (!isFar && !isExtreme) continue;
    result ??= { shifts: new Float64Array(columns), scales: new Float64Array(columns).fill(1) };
    if (isFar) result.shifts[j] = origins[j];
    if (isExtreme) result.scales[j] = 1 / nearestPowerOfTwo(size);
  }
  return result;
}

/** Each column's weighted mean, mean square, mean fourth power, and standard deviation with divisor n. */
export async function columnMoments(
  matrix: AnyMatrix,
  weights: Float64Array | undefined,
  monitor: Monitor,
): Promise<Record<"means" | "squares" | "fourths" | "deviations", Float64Array>> {
  const total = weights ? sum(weights) : matrix.rows;
  const [means, squares, fourths] = (await powerSums(matrix, weights, 3, monitor)).map((sums) =>
    scale(sums, 1 / total),
  );
  const deviations = squares.map((square, j) => {
    const variance = square - means[j] * means[j];
    return variance > 1e-14 * square ? Math.sqrt(variance) : 0;
  });
  return { means, squares, fourths, deviations };
}

/** A usual size is judged in this many groups of the inspected rows. */
const SIZE_GROUPS = 8;

/**
 * The sizes of each column's values in a few rows. The `usual` one is the least, among groups of rows, of a group's largest. A few huge
 * cells have no bearing on it. A column that none of the rows has gets the smallest of the others' sizes.
 */
export function inspectedSizes(whole: AnyMatrix): { usual: Float64Array; largest: Float64Array } {
  const matrix = heldRows(whole);
  const { rows, columns } = matrix;
  const count = Math.min(rows, INSPECTED_ROWS);
  const { read, values, indices } = matrix.reader();
  const sizes = new Float64Array(columns).fill(Infinity);
  const largest = new Float64Array(columns);
  const overall = new Float64Array(columns);
  let smallest = Infinity;
  for (let group = 0; group < SIZE_GROUPS; group++) {
    const seen: number[] = [];
    for (let k = group; k < count; k += SIZE_GROUPS) {
      for (let n = read(Math.floor(((k + 0.5) * rows) / count)) - 1; n >= 0; n--) {
        const j = indices ? indices[n] : n;
        if (values[n] && !largest[j]) seen.push(j);
        largest[j] = Math.max(largest[j], Math.abs(values[n]));
      }
    }
    for (const j of seen) {
      sizes[j] = Math.min(sizes[j], largest[j]);
      smallest = Math.min(smallest, largest[j]);
      overall[j] = Math.max(overall[j], largest[j]);
      largest[j] = 0;
    }
  }
  for (let j = 0; j < columns; j++) if (sizes[j] === Infinity) sizes[j] = smallest;
  return { usual: sizes, largest: overall };
}

/** The relative error of a value: of fifteen printed digits for f64, and a few roundings for f32. */
export function valueError({ valueBytes }: MatrixShape): number {
  return valueBytes === 4 ? 2e-7 : 1e-13;
}
