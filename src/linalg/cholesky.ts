import { log } from "../core/elementary.js";
import { tabulate } from "../core/vectors.js";
import type { Region, Workspace } from "../wasm/workspace.js";
import { withWorkspace } from "../wasm/workspace-pool.js";
import { symmetric } from "./symmetric.js";

/** A squared pivot below this share of its diagonal element is rounding error. */
export const PIVOT_ROUNDING = 1e-14;

/** A Cholesky factor of a symmetric matrix A. Columns that were dropped from it solve as 0. */
export interface Factorization {
  readonly n: number;
  readonly dropped: number;
  /** The share of the diagonal that was added to it. */
  readonly damping: number;
  /** What is left of diagonal element j after the earlier columns have explained what they can. 0 if dropped. */
  squaredPivot(j: number): number;
  /** A⁻¹b. */
  solve(b: Float64Array): Float64Array;
  /** For a dropped column j, the v with v[j] = 1 and Av near 0, in which only earlier kept columns take part. */
  nullVector(j: number): Float64Array;
  /** A⁻¹, with 0 in the rows and columns that were dropped. */
  inverse(): Float64Array;
  /** The part of A⁻¹ at the matrix's `denseIndices`. */
  denseInverse(): Float64Array;
}

/** The first factor that drops only the columns that are 0 on the diagonal, as the damping grows (Marquardt 1963). */
export function withDamping<T extends Factorization>(diagonal: Float64Array, factorWith: (damping: number) => T): T {
  let empty = 0;
  for (let j = 0; j < diagonal.length; j++) if (diagonal[j] === 0) empty++;
  let factor = factorWith(0);
  for (let damping = 1e-13; factor.dropped > empty && damping < 1e6; damping *= damping < 1e-4 ? 100 : 4)
    factor = factorWith(damping);
  return factor;
}

/** L with LLᵀ = A, for a symmetric row-major A. */
export class Cholesky implements Factorization {
  private constructor(
    readonly n: number,
    private readonly store: Pick<Region, "values">,
    readonly dropped: number,
    readonly damping: number,
    private readonly resident?: { workspace: Workspace; factor: Region; vector: Region },
  ) {}

  private get lower(): Float64Array {
    return this.store.values;
  }

  /** Drops each column whose squared pivot is not above its floor: by default, those that only rounding keeps. */
  static of(
    matrix: Float64Array,
    n: number,
    floorAt?: (j: number) => number,
    damping = 0,
    resident?: Workspace,
  ): Cholesky {
    const factorIn = (workspace: Workspace): Cholesky => {
      const factor = workspace.copy(matrix);
      const floors = workspace.doubles(n);
      const lower = factor.values;
      const floorValues = floors.values;
      for (let j = 0; j < n; j++) {
        const size = Math.abs(matrix[j * n + j]);
        lower[j * n + j] += damping * size;
        floorValues[j] = Math.max(PIVOT_ROUNDING * size, floorAt ? floorAt(j) : 0);
      }
      const dropped = workspace.kernels.cholesky(factor.address, n, floors.address);
      if (!resident) return new Cholesky(n, { values: lower.slice() }, dropped, damping);
      return new Cholesky(n, factor, dropped, damping, { workspace, factor, vector: floors });
    };
    return resident ? factorIn(resident) : withWorkspace(factorIn);
  }

  /**
   * Drops only the columns that are 0 on the diagonal. If the rest is not positive definite, its diagonal grows
   * until it is, as in Marquardt's method. A factor that is left in a `resident` workspace need not be copied for each solve.
   */
  static damped(matrix: Float64Array, n: number, resident?: Workspace): Cholesky {
    return withDamping(
      tabulate(n, (j) => matrix[j * (n + 1)]),
      (damping) => Cholesky.of(matrix, n, undefined, damping, damping ? undefined : resident),
    );
  }

  squaredPivot(j: number): number {
    const pivot = this.lower[j * this.n + j];
    return pivot * pivot;
  }

  /** log det A, without the columns that were dropped. */
  logDeterminant(): number {
    let total = 0;
    for (let j = 0; j < this.n; j++) total += 2 * log(this.lower[j * this.n + j] || 1);
    return total;
  }

  solve(b: Float64Array): Float64Array {
    return this.substitute(b, this.n, this.n);
  }

  /** Row i of L, up to its diagonal. A view. */
  row(i: number): Float64Array {
    return this.lower.subarray(i * this.n, i * this.n + i + 1);
  }

  /** L⁻¹ b. */
  solveLower(b: Float64Array): Float64Array {
    return this.substitute(b, this.n, 0);
  }

  /** L⁻ᵀ b. */
  solveUpper(b: Float64Array): Float64Array {
    return this.substitute(b, 0, this.n);
  }

  nullVector(j: number): Float64Array {
    const x = new Float64Array(this.n);
    for (let i = 0; i < j; i++) x[i] = -this.lower[j * this.n + i];
    const vector = this.substitute(x, 0, j);
    vector[j] = 1;
    return vector;
  }

  inverse(): Float64Array {
    return withWorkspace((workspace) => {
      const factor = workspace.copy(this.lower);
      workspace.kernels.invert(factor.address, this.n, workspace.doubles(this.lower.length).address);
      return symmetric(factor.values, (row) => row * this.n, this.n);
    });
  }

  denseInverse(): Float64Array {
    return this.inverse();
  }

  /** See the kernel `solve`. */
  private substitute(b: Float64Array, forward: number, back: number): Float64Array {
    const solveIn = (workspace: Workspace): Float64Array => {
      const { factor = workspace.copy(this.lower), vector = workspace.doubles(this.n) } = this.resident ?? {};
      vector.values.set(b);
      workspace.kernels.solve(factor.address, this.n, vector.address, forward, back);
      return vector.values.slice();
    };
    return this.resident ? solveIn(this.resident.workspace) : withWorkspace(solveIn);
  }
}
