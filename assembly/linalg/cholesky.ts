// Square f64 matrices of side n, row-major. A factor L is the lower triangle. A column that was dropped from it has
// 0 on the diagonal and below, and solves as 0.
import { addDenseRows, multiplyByOne } from "../products/dense";
import { at } from "../simd/lanes";

/** Rows solved together, so that each row of the factor is read once for all of them. */
const GROUP = 16;
const DOTS = memory.data(GROUP * 8, 16);

/** Finds elements `from` to `to` of L⁻¹v, in place, for at most GROUP rows v. Elements before `zeros` are 0. */
function substitute(factor: usize, n: i32, rows: usize, count: i32, zeros: i32, from: i32, to: i32): void {
  for (let j = from; j < to; j++) {
    multiplyByOne<f64>(at(rows, zeros), at(0, n), count, j - zeros, at(factor, j * n + zeros), DOTS);
    const pivot = load<f64>(at(factor, j * n + j));
    for (let i = 0; i < count; i++) {
      const address = at(rows, i * n + j);
      store<f64>(address, pivot == 0 ? 0 : (load<f64>(address) - load<f64>(at(DOTS, i))) / pivot);
    }
  }
}

/**
 * Replaces the lower triangle of a symmetric matrix by L, with LLᵀ equal to it. Column j is dropped if its squared
 * pivot is not above floors[j]. Returns the number of dropped columns.
 */
export function cholesky(matrix: usize, n: i32, floors: usize): i32 {
  let dropped = 0;
  for (let first = 0; first < n; first += GROUP) {
    const end = min(first + GROUP, n);
    substitute(matrix, n, at(matrix, first * n), end - first, 0, 0, first);
    for (let j = first; j < end; j++) {
      const row = at(matrix, j * n);
      multiplyByOne<f64>(row, 0, 1, j, row, DOTS);
      const square = load<f64>(at(row, j)) - load<f64>(DOTS);
      const isKept = square > load<f64>(at(floors, j));
      store<f64>(at(row, j), isKept ? sqrt(square) : 0);
      if (!isKept) dropped++;
      substitute(matrix, n, at(row, n), end - j - 1, 0, j, j + 1);
    }
  }
  return dropped;
}

/** Writes the lower triangle of (LLᵀ)⁻¹ over the factor. `scratch` is n × n zeros. */
export function invert(factor: usize, n: i32, scratch: usize): void {
  for (let i = 0; i < n; i++) store<f64>(at(scratch, i * n + i), 1);
  for (let first = 0; first < n; first += GROUP) {
    substitute(factor, n, at(scratch, first * n), min(GROUP, n - first), first, first, n);
  }
  // Row i of the scratch is now column i of L⁻¹, and is 0 before element i.
  for (let i = 0; i < n; i++) {
    multiplyByOne<f64>(at(scratch, i), at(0, n), i + 1, n - i, at(scratch, i * n + i), at(factor, i * n));
  }
}

/** Replaces x by L⁻¹x over its first `forward` elements, and then by L⁻ᵀx over its first `back`. */
export function solve(factor: usize, n: i32, x: usize, forward: i32, back: i32): void {
  substitute(factor, n, x, 1, 0, 0, forward);
  for (let i = back - 1; i >= 0; i--) {
    const pivot = load<f64>(at(factor, i * n + i));
    const value = pivot == 0 ? 0 : load<f64>(at(x, i)) / pivot;
    store<f64>(at(x, i), value);
    store<f64>(DOTS, -value);
    addDenseRows<f64>(at(factor, i * n), 1, i, DOTS, 0, 1, x);
  }
}
