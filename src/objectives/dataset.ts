import { pick, sum } from "../core/vectors.js";
import type { Input } from "../design/design.js";
import { type Family, gramCount, type NullModel, type Responses } from "../families/family.js";
import type { AnyMatrix, Matrix } from "../matrix/matrix.js";
import { heldRows } from "../matrix/streamed.js";

/**
 * The rows that an objective sums over. With a streamed matrix, the responses are those of its held rows, under weights
 * that add up to the weight of all rows; each part brings its own.
 */
export interface Dataset<M extends AnyMatrix = AnyMatrix> extends Responses {
  readonly matrix: M;
  /** For a part of a streamed table: the data of the formula's variables. */
  readonly inputs?: Input[];
}

/** What the responses alone tell. */
export interface Totals {
  weight: number;
  leastWeight: number;
  nullModel: NullModel;
}

/** All rows of a fit, with their factors crossed if that pays for a family. */
export function crossedFor(matrix: Matrix, family: Family): Matrix {
  return matrix.crossed?.(gramCount(family)) ?? matrix;
}

/** One look at the responses. */
export function totalsOf(responses: Responses, family: Family): Totals {
  const { outcomes, weights } = responses;
  const weight = weights ? sum(weights) : outcomes.length;
  let leastWeight = weights ? Infinity : 1;
  if (weights) for (let i = 0; i < weights.length; i++) leastWeight = Math.min(leastWeight, weights[i]);
  return { weight, leastWeight, nullModel: family.nullModel(responses, weight) };
}

/** A copy of some rows' responses. */
export function selectResponses({ outcomes, weights, offsets, labelSets }: Responses, rows: Int32Array): Responses {
  return {
    outcomes: pick(outcomes, rows),
    weights: weights && pick(weights, rows),
    offsets: offsets && pick(offsets, rows),
    labelSets,
  };
}

/** A copy of some rows. Of a streamed matrix, they are counted among its held rows. */
export function selectRows(dataset: Dataset, rows: Int32Array): Dataset<Matrix> {
  return { ...selectResponses(dataset, rows), matrix: heldRows(dataset.matrix).selectRows(rows) };
}
