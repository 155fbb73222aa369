// Symmetric matrices, row-major and stored in full.
import { addScaled } from "../core/vectors.js";

/** The full n × n matrix from a lower triangle whose rows start at the given indices. */
export function symmetric(lower: Float64Array, startOf: (row: number) => number, n: number): Float64Array {
  const full = new Float64Array(n * n);
  for (let i = 0; i < n; i++) {
    for (let j = 0, start = startOf(i); j <= i; j++) full[i * n + j] = full[j * n + i] = lower[start + j];
  }
  return full;
}

/** The rows and columns at the given indices. */
export function submatrix(matrix: Float64Array, n: number, indices: ArrayLike<number>): Float64Array {
  const size = indices.length;
  const part = new Float64Array(size * size);
  for (let a = 0; a < size; a++) {
    for (let b = 0; b < size; b++) part[a * size + b] = matrix[indices[a] * n + indices[b]];
  }
  return part;
}

/** The product with a vector. It costs little where the vector is mostly 0. */
export function times(matrix: Float64Array, vector: Float64Array): Float64Array {
  const n = vector.length;
  const product = new Float64Array(n);
  for (let j = 0; j < n; j++) {
    const factor = vector[j];
    if (factor !== 0) for (let i = 0; i < n; i++) product[i] += factor * matrix[j * n + i];
  }
  return product;
}

/** T A Tᵀ, for a linear map T that is given as a function. */
export function congruent(matrix: Float64Array, n: number, map: (vector: Float64Array) => Float64Array): Float64Array {
  const half = Array.from({ length: n }, (_, i) => map(matrix.subarray(i * n, (i + 1) * n)));
  const size = map(new Float64Array(n)).length;
  const result = new Float64Array(size * size);
  const column = new Float64Array(n);
  for (let j = 0; j < size; j++) {
    for (let i = 0; i < n; i++) column[i] = half[i][j];
    result.set(map(column), j * size);
  }
  return result;
}

/** matrix += factor × v vᵀ. */
export function addOuterProduct(matrix: Float64Array, factor: number, v: Float64Array): void {
  for (let k = 0; k < v.length; k++) if (v[k]) addScaled(matrix.subarray(k * v.length), factor * v[k], v);
}
