// What Newton's method and the checks of a fit need of a Hessian, however it is stored.
import { range } from "../core/vectors.js";
import { Cholesky, type Factorization, withDamping } from "./cholesky.js";

/** A symmetric n × n matrix. */
export interface SymmetricMatrix {
  readonly n: number;
  /** The indices whose rows and columns are stored in full, in rising order. Any others are eliminated before them. */
  readonly denseIndices: Int32Array;
  /** That part, row-major. */
  readonly dense: Float64Array;
  diagonal(): Float64Array;
  addToDiagonal(values: Float64Array): void;
  /** Sets a row and its column to 0. */
  clear(index: number): void;
  column(index: number): Float64Array;
  /** See `Cholesky.of`. */
  factor(floorAt?: (index: number) => number, damping?: number): Factorization;
}

/** See `Cholesky.damped`. */
export function dampedFactor(matrix: SymmetricMatrix, diagonal = matrix.diagonal()): Factorization {
  return withDamping(diagonal, (damping) => matrix.factor(undefined, damping));
}

/** A view of a matrix that is stored in full. */
export class FullMatrix implements SymmetricMatrix {
  constructor(
    readonly dense: Float64Array,
    readonly n: number,
  ) {}

  get denseIndices(): Int32Array {
    return range(this.n);
  }

  diagonal(): Float64Array {
    const { dense, n } = this;
    const diagonal = new Float64Array(n);
    for (let j = 0; j < n; j++) diagonal[j] = dense[j * (n + 1)];
    return diagonal;
  }

  addToDiagonal(values: Float64Array): void {
    for (let j = 0; j < this.n; j++) this.dense[j * (this.n + 1)] += values[j];
  }

  clear(index: number): void {
    const { dense, n } = this;
    for (let k = 0; k < n; k++) dense[index * n + k] = dense[k * n + index] = 0;
  }

  column(index: number): Float64Array {
    return this.dense.slice(index * this.n, (index + 1) * this.n);
  }

  factor(floorAt?: (index: number) => number, damping?: number): Cholesky {
    return Cholesky.of(this.dense, this.n, floorAt, damping);
  }
}
