// The random order in which stochastic gradient descent visits the rows.

import { type Random, shuffle } from "../core/random.js";
import { range } from "../core/vectors.js";
import type { MatrixShape } from "../matrix/matrix.js";
import type { RowOrder } from "../objectives/epoch.js";
import { GRADIENT_DESCENT } from "./tuning.js";

/** Makes a function that draws a new order for each epoch. `blockRows` rows are loaded at a time. */
export function rowShuffler(
  { rows, stored }: MatrixShape,
  blockRows: number,
  batchSize: number,
  random: Random,
): () => RowOrder {
  const { cachedValues, strata } = GRADIENT_DESCENT;
  const runRows = Math.floor(blockRows / strata);
  if (batchSize === 1 && stored > cachedValues && runRows > 1) return () => inRuns(rows, strata, runRows, random);
  const order = range(rows);
  return () => ({ rows: shuffle(order, random) });
}

/**
 * Fetching single rows from all over main memory takes longer than learning them. So a block is made of short runs of
 * neighbouring rows, and is shuffled once it is in the cache. It has one run from each of `strata` equal parts of the
 * data, which mixes sorted rows at least as evenly as a full shuffle does.
 */
function inRuns(count: number, strata: number, runRows: number, random: Random): RowOrder {
  const blockRows = strata * runRows;
  const blocks = Math.floor(count / blockRows);
  const rows = new Int32Array(count);
  const runs = range(blocks);
  let rest = blocks * blockRows;
  for (let stratum = 0; stratum < strata; stratum++) {
    const first = Math.floor((stratum * count) / strata);
    const end = Math.floor(((stratum + 1) * count) / strata);
    shuffle(runs, random);
    for (let block = 0; block < blocks; block++) {
      const from = first + runs[block] * runRows;
      const to = block * blockRows + stratum * runRows;
      for (let i = 0; i < runRows; i++) rows[to + i] = from + i;
    }
    for (let row = first + blocks * runRows; row < end; row++) rows[rest++] = row;
  }
  shuffle(rows.subarray(blocks * blockRows), random);
  return { rows, withinBlock: shuffle(range(blockRows), random) };
}
