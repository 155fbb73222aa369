import { addScaled, range } from "../core/vectors.js";
import type { SparseSum } from "../linalg/sparse-sum.js";
import { submatrix } from "../linalg/symmetric.js";
import { Dense } from "./dense.js";
import { gramSync } from "./passes.js";

/** Vectors wait for the kernels until they fill about this many values, but at least this many rows. */
const WAITING = { values: 1 << 18, rows: 256 };

/** The kernels multiply about this many times as fast as JavaScript, and use the symmetry. */
const KERNEL_GAIN = 16;

/** Σ v vᵀ over vectors that come one at a time. Those with many entries are multiplied by the kernels, a block at once. */
export class OuterProducts {
  private readonly total: Float64Array;
  private readonly waiting: Float64Array;
  private rows = 0;

  constructor(private readonly n: number) {
    this.total = new Float64Array(n * n);
    this.waiting = new Float64Array(n * Math.max(Math.floor(WAITING.values / n), WAITING.rows));
  }

  add(vector: SparseSum): void {
    const { n } = this;
    if (KERNEL_GAIN * vector.size * vector.size <= n * n) vector.addSquareTo(this.total, 1);
    else {
      vector.addTo(this.waiting, 1, n * this.rows++);
      if (n * this.rows === this.waiting.length) this.flush();
    }
  }

  addDense(vector: Float64Array): void {
    this.waiting.set(vector, this.n * this.rows++);
    if (this.n * this.rows === this.waiting.length) this.flush();
  }

  read(): Float64Array {
    this.flush();
    return this.total;
  }

  private flush(): void {
    const { n, rows } = this;
    if (rows === 0) return;
    const block = this.waiting.subarray(0, n * rows);
    addScaled(this.total, 1, submatrix(gramSync(Dense.fromFlat(block, rows, n)), n + 1, range(n)));
    block.fill(0);
    this.rows = 0;
  }
}
