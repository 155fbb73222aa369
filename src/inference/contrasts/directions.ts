// Directions in the space of the parameters along which the data say nothing. A linear combination c·b of the estimates
// is known exactly if c is orthogonal to every such direction (Searle 1971, section 5.4).

/** A vector's entries that are not 0, as JSON can hold them. */
export interface SparseVector {
  indices: number[];
  values: number[];
}

/**
 * Beside a column that lies far from 0, a true product is the small difference of large terms. So one above `product`, on
 * the scale of the linear predictor, is not 0 unless it is within the `share` of its terms that rounding can leave.
 */
const SHIFTED = { product: 1e-4, share: 1e-11 };

/** The entries of a vector that are not 0 and pass a test. */
export function sparseOf(vector: ArrayLike<number>, isKept: (index: number) => boolean = () => true): SparseVector {
  const sparse: SparseVector = { indices: [], values: [] };
  for (let index = 0; index < vector.length; index++) {
    if (vector[index] === 0 || !isKept(index)) continue;
    sparse.indices.push(index);
    sparse.values.push(vector[index]);
  }
  return sparse;
}

/**
 * Makes a test of whether a vector is orthogonal to all of some directions, at a cost that follows its own entries. A
 * product counts as 0 if it is within a `tolerance` of the sizes that it sums, so the columns' units play no part.
 */
export function orthogonalTo(
  directions: readonly SparseVector[],
  tolerance: number,
): (vector: SparseVector) => boolean {
  if (directions.length === 0) return () => true;
  const entriesAt = new Map<number, { direction: number; value: number }[]>();
  for (const [direction, { indices, values }] of directions.entries()) {
    for (const [k, index] of indices.entries()) {
      const entries = entriesAt.get(index) ?? [];
      entries.push({ direction, value: values[k] });
      entriesAt.set(index, entries);
    }
  }
  return ({ indices, values }) => {
    const products = new Map<number, { total: number; size: number }>();
    for (const [k, index] of indices.entries()) {
      for (const { direction, value } of entriesAt.get(index) ?? []) {
        const product = products.get(direction) ?? { total: 0, size: 0 };
        product.total += value * values[k];
        product.size += Math.abs(value * values[k]);
        products.set(direction, product);
      }
    }
    return [...products.values()].every(
      ({ total, size }) =>
        Math.abs(total) <= Math.min(tolerance * size, Math.max(SHIFTED.product, SHIFTED.share * size)),
    );
  };
}
