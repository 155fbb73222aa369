// The covariance that a model keeps of its estimates.
import { indicesWhere } from "../core/vectors.js";

/** A saved model has the covariance of at most this many parameters, which takes about 0.7 MB of JSON. */
export const MOST_SAVED_PARAMETERS = 250;

/** The covariance of the parameters that have a standard error. */
export interface StoredCovariance<Numbers extends ArrayLike<number> = Float64Array> {
  /** Their rising indices among the coefficients and then the intercepts. */
  indices: number[];
  /** The lower triangle, row by row. */
  lower: Numbers;
}

/** What `model.covariance()` gives. */
export interface Covariance {
  /** In the order of the summary. A term of one outcome or threshold is named `outcome:term`, and one of the scale `scale(term)`. */
  terms: string[];
  /** A row for each term. */
  matrix: number[][];
}

/** The part of a full matrix that a model keeps. */
export function storedCovariance(matrix: Float64Array, errors: (number | null)[]): StoredCovariance {
  const indices = [...indicesWhere(errors.length, (k) => errors[k] !== null)];
  const lower = new Float64Array((indices.length * (indices.length + 1)) / 2);
  let position = 0;
  for (let a = 0; a < indices.length; a++) {
    for (let b = 0; b <= a; b++) lower[position++] = matrix[indices[a] * errors.length + indices[b]] + 0;
  }
  return { indices, lower };
}

/** The matrix of some named parameters, without those that have no standard error. */
export function namedCovariance(
  { indices, lower }: StoredCovariance,
  parameters: { index: number; name: string }[],
): Covariance {
  const positions = new Map(indices.map((index, position) => [index, position]));
  const kept = parameters.filter(({ index }) => positions.has(index));
  const rows = kept.map(({ index }) => positions.get(index) as number);
  const entry = (a: number, b: number): number => (a < b ? entry(b, a) : lower[(a * (a + 1)) / 2 + b]);
  return { terms: kept.map(({ name }) => name), matrix: rows.map((a) => rows.map((b) => entry(a, b))) };
}
