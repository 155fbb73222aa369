// The Hessian of a model with a large factor. No row has two of its levels, so their part is block diagonal:
//
//   [ D   B ]    D: a small block for each level, with a row for each linear predictor
//   [ Bᵀ  C ]    B: sparse        C: dense, for all other parameters
//
// Eliminating the levels first leaves the Schur complement C - Bᵀ D⁻¹ B, so the cost is linear in their number.

import { pick, tabulate } from "../core/vectors.js";
import { Cholesky, type Factorization, PIVOT_ROUNDING } from "../linalg/cholesky.js";
import { FullMatrix, type SymmetricMatrix } from "../linalg/symmetric-matrix.js";
import { gramSync, quadraticFormsSync } from "./passes.js";
import { Sparse } from "./sparse.js";

/** Which parameters stand where. All Hessians of one fit share it. */
export interface ArrowShape {
  n: number;
  /** The side of a level's block. */
  blockSize: number;
  /** The index of each row of D. */
  levelIndices: Int32Array;
  /** The index of each row of C. */
  denseIndices: Int32Array;
  /** For each index, its row of C; or, as ~row, that of D; or `NOWHERE` for a parameter whose row is 0. */
  positions: Int32Array;
  /** The pattern of B in compressed rows. The rows of one block have the same columns. */
  indptr: Int32Array;
  indices: Int32Array;
}

/** See `ArrowShape.positions`. */
export const NOWHERE = 2 ** 31 - 1;

/** A symmetric matrix of that form. */
export class ArrowMatrix implements SymmetricMatrix {
  readonly n: number;
  readonly denseIndices: Int32Array;
  private readonly corner: FullMatrix;

  /** `blocks` has the rows of D without their zeros, and `border` the stored values of B. */
  constructor(
    readonly shape: ArrowShape,
    readonly blocks: Float64Array,
    readonly border: Float64Array,
    readonly dense: Float64Array,
  ) {
    this.n = shape.n;
    this.denseIndices = shape.denseIndices;
    this.corner = new FullMatrix(dense, shape.denseIndices.length);
  }

  diagonal(): Float64Array {
    const { levelIndices, blockSize } = this.shape;
    const levels = tabulate(levelIndices.length, (row) => this.blocks[row * blockSize + (row % blockSize)]);
    return joined(this.shape, levels, this.corner.diagonal());
  }

  addToDiagonal(values: Float64Array): void {
    const { levelIndices, blockSize } = this.shape;
    for (let row = 0; row < levelIndices.length; row++)
      this.blocks[row * blockSize + (row % blockSize)] += values[levelIndices[row]];
    this.corner.addToDiagonal(pick(values, this.denseIndices));
  }

  clear(index: number): void {
    const { positions, indptr, indices, blockSize } = this.shape;
    const position = positions[index];
    if (position === NOWHERE || this.diagonalAt(position) === 0) return;
    if (position >= 0) {
      this.corner.clear(position);
      for (let k = 0; k < indices.length; k++) if (indices[k] === position) this.border[k] = 0;
      return;
    }
    const row = ~position;
    const inBlock = row % blockSize;
    this.border.fill(0, indptr[row], indptr[row + 1]);
    for (let k = 0; k < blockSize; k++)
      this.blocks[row * blockSize + k] = this.blocks[(row - inBlock + k) * blockSize + inBlock] = 0;
  }

  column(index: number): Float64Array {
    const { shape, border } = this;
    const { positions, levelIndices, indptr, indices, blockSize } = shape;
    const position = positions[index];
    const levels = new Float64Array(levelIndices.length);
    const rest = new Float64Array(this.corner.n);
    if (position < 0) {
      const row = ~position;
      levels.set(this.blocks.subarray(row * blockSize, (row + 1) * blockSize), row - (row % blockSize));
      for (let k = indptr[row]; k < indptr[row + 1]; k++) rest[indices[k]] = border[k];
    } else if (position !== NOWHERE) {
      rest.set(this.corner.column(position));
      for (let row = 0; row < levels.length; row++)
        for (let k = indptr[row]; k < indptr[row + 1]; k++) if (indices[k] === position) levels[row] = border[k];
    }
    return joined(shape, levels, rest);
  }

  factor(floorAt?: (index: number) => number, damping = 0): ArrowCholesky {
    return new ArrowCholesky(this, floorAt ?? (() => 0), damping);
  }

  private diagonalAt(position: number): number {
    const { blockSize } = this.shape;
    return position < 0
      ? this.blocks[~position * blockSize + (~position % blockSize)]
      : this.dense[position * (this.corner.n + 1)];
  }
}

/** One vector from its parts for D and for C. */
function joined({ n, levelIndices, denseIndices }: ArrowShape, levels: Float64Array, rest: Float64Array): Float64Array {
  const vector = new Float64Array(n);
  for (let row = 0; row < levels.length; row++) vector[levelIndices[row]] = levels[row];
  for (let row = 0; row < rest.length; row++) vector[denseIndices[row]] = rest[row];
  return vector;
}

/** A matrix with a last row and column of zeros, for the constant. */
function withZeroBorder(matrix: Float64Array, n: number): Float64Array {
  const wider = new Float64Array((n + 1) * (n + 1));
  for (let a = 0; a < n; a++) wider.set(matrix.subarray(a * n, (a + 1) * n), a * (n + 1));
  return wider;
}

/** D = L Lᵀ, U = L⁻¹ B, and the Cholesky factor of C - Uᵀ U. */
export class ArrowCholesky implements Factorization {
  readonly n: number;
  readonly dropped: number;
  readonly shape: ArrowShape;
  /** L and U, stored as D and B are. A dropped row has a pivot of 0, and 0 in U. */
  readonly lower: Float64Array;
  readonly whitened: Float64Array;
  private readonly schur: Cholesky;

  constructor(
    { shape, blocks, border, dense }: ArrowMatrix,
    floorAt: (index: number) => number,
    readonly damping: number,
  ) {
    const { n, levelIndices, denseIndices, indices, indptr } = shape;
    this.n = n;
    this.shape = shape;
    this.lower = blocks.slice();
    this.whitened = border.slice();
    let kept = 0;
    for (let row = 0; row < levelIndices.length; row++) if (this.factorRow(row, floorAt(levelIndices[row]))) kept++;

    const side = denseIndices.length;
    const explained = gramSync(new Sparse(this.whitened, indices, indptr, side));
    const complement = dense.slice();
    for (let a = 0; a < side; a++) {
      complement[a * (side + 1)] += damping * Math.abs(dense[a * (side + 1)]);
      for (let b = 0; b < side; b++) complement[a * side + b] -= explained[a * (side + 1) + b];
    }
    this.schur = Cholesky.of(complement, side, (a) =>
      Math.max(PIVOT_ROUNDING * Math.abs(dense[a * (side + 1)]), floorAt(denseIndices[a])),
    );
    this.dropped = n - kept - (side - this.schur.dropped);
  }

  squaredPivot(index: number): number {
    const position = this.shape.positions[index];
    if (position >= 0) return position === NOWHERE ? 0 : this.schur.squaredPivot(position);
    return this.pivot(~position) * this.pivot(~position);
  }

  solve(b: Float64Array): Float64Array {
    const { shape, lower, whitened } = this;
    const { blockSize, indptr, indices } = shape;
    const levels = pick(b, shape.levelIndices);
    const rest = pick(b, shape.denseIndices);
    for (let row = 0; row < levels.length; row++) {
      const first = row - (row % blockSize);
      let value = levels[row];
      for (let earlier = first; earlier < row; earlier++)
        value -= lower[row * blockSize + earlier - first] * levels[earlier];
      value = this.pivot(row) && value / this.pivot(row);
      levels[row] = value;
      if (value !== 0) for (let k = indptr[row]; k < indptr[row + 1]; k++) rest[indices[k]] -= whitened[k] * value;
    }
    return this.substituteBack(levels, this.schur.solve(rest));
  }

  nullVector(index: number): Float64Array {
    const { shape, lower } = this;
    const { blockSize } = shape;
    const position = shape.positions[index];
    const levels = new Float64Array(shape.levelIndices.length);
    if (position >= 0 && position !== NOWHERE) return this.substituteBack(levels, this.schur.nullVector(position));
    if (position < 0) {
      const row = ~position;
      for (let k = 0; k < row % blockSize; k++) levels[row - (row % blockSize) + k] = -lower[row * blockSize + k];
    }
    const vector = this.substituteBack(levels, new Float64Array(shape.denseIndices.length));
    vector[index] = 1;
    return vector;
  }

  denseInverse(): Float64Array {
    return this.schur.inverse();
  }

  inverse(): Float64Array {
    const { n } = this;
    const inverse = new Float64Array(n * n);
    const unit = new Float64Array(n);
    for (let j = 0; j < n; j++) {
      unit[j] = 1;
      inverse.set(this.solve(unit), j * n);
      unit[j] = 0;
    }
    return inverse;
  }

  /** D⁻¹ B = L⁻ᵀ U, stored as B is. */
  regression(): Float64Array {
    const { lower } = this;
    const { blockSize, indptr } = this.shape;
    const result = this.whitened.slice();
    for (let row = indptr.length - 2; row >= 0; row--) {
      const inBlock = row % blockSize;
      const reciprocal = this.pivot(row) && 1 / this.pivot(row);
      for (let k = indptr[row]; k < indptr[row + 1]; k++) {
        for (let later = row + 1; later < row - inBlock + blockSize; later++)
          result[k] -= lower[later * blockSize + inBlock] * result[k + indptr[later] - indptr[row]];
        result[k] *= reciprocal;
      }
    }
    return result;
  }

  /** The diagonal of the inverse at the rows of D: that of D⁻¹ + G S⁻¹ Gᵀ, for G = `regression()` and S⁻¹ = `denseInverse()`. */
  levelVariances(regression: Float64Array, denseInverse: Float64Array): Float64Array {
    const { lower } = this;
    const { blockSize, indptr, indices, denseIndices } = this.shape;
    const variances = quadraticFormsSync(
      new Sparse(regression, indices, indptr, denseIndices.length),
      withZeroBorder(denseInverse, denseIndices.length),
    );
    const column = new Float64Array(blockSize);
    for (let row = 0; row < variances.length; row++) {
      const inBlock = row % blockSize;
      // The row's column of L⁻¹, by forward substitution.
      for (let j = inBlock; j < blockSize; j++) {
        const other = row - inBlock + j;
        let value = Number(j === inBlock);
        for (let k = inBlock; k < j; k++) value -= lower[other * blockSize + k] * column[k];
        column[j] = this.pivot(other) && value / this.pivot(other);
        variances[row] += column[j] * column[j];
      }
    }
    return variances;
  }

  private pivot(row: number): number {
    const { blockSize } = this.shape;
    return this.lower[row * blockSize + (row % blockSize)];
  }

  /** One row of L and of U, from the earlier ones of its block. Says whether its pivot is above the floor. */
  private factorRow(row: number, floor: number): boolean {
    const { lower, whitened } = this;
    const { blockSize, indptr } = this.shape;
    const inBlock = row % blockSize;
    const start = row * blockSize;
    const size = Math.abs(lower[start + inBlock]);
    let square = lower[start + inBlock] + this.damping * size;
    for (let j = 0; j < inBlock; j++) {
      const earlier = row - inBlock + j;
      let value = lower[start + j];
      for (let k = 0; k < j; k++) value -= lower[start + k] * lower[earlier * blockSize + k];
      value = this.pivot(earlier) && value / this.pivot(earlier);
      lower[start + j] = value;
      square -= value * value;
      const distance = indptr[row] - indptr[earlier];
      for (let k = indptr[row]; k < indptr[row + 1]; k++) whitened[k] -= value * whitened[k - distance];
    }
    const pivot = square > Math.max(PIVOT_ROUNDING * size, floor) ? Math.sqrt(square) : 0;
    lower[start + inBlock] = pivot;
    const reciprocal = pivot && 1 / pivot;
    for (let k = indptr[row]; k < indptr[row + 1]; k++) whitened[k] *= reciprocal;
    return pivot > 0;
  }

  /** The vector whose part for C is `rest`, and for D is L⁻ᵀ (levels - U rest). It overwrites `levels`. */
  private substituteBack(levels: Float64Array, rest: Float64Array): Float64Array {
    const { shape, lower, whitened } = this;
    const { blockSize, indptr, indices } = shape;
    for (let row = levels.length - 1; row >= 0; row--) {
      const inBlock = row % blockSize;
      let value = levels[row];
      for (let k = indptr[row]; k < indptr[row + 1]; k++) value -= whitened[k] * rest[indices[k]];
      for (let later = row + 1; later < row - inBlock + blockSize; later++)
        value -= lower[later * blockSize + inBlock] * levels[later];
      levels[row] = this.pivot(row) && value / this.pivot(row);
    }
    return joined(shape, levels, rest);
  }
}
