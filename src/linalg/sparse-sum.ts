/** A vector that is summed entry by entry. Its methods cost only as much as the entries that were touched. */
export class SparseSum {
  private readonly values: Float64Array;
  private readonly isTouched: Uint8Array;
  private readonly touched: Int32Array;
  private count = 0;

  constructor(private readonly n: number) {
    this.values = new Float64Array(n);
    this.isTouched = new Uint8Array(n);
    this.touched = new Int32Array(n);
  }

  add(index: number, value: number): void {
    if (!this.isTouched[index]) this.touched[this.count++] = index;
    this.isTouched[index] = 1;
    this.values[index] += value;
  }

  /** The number of entries that were touched. */
  get size(): number {
    return this.count;
  }

  /** Visits those entries. */
  forEach(visit: (index: number, value: number) => void): void {
    for (let k = 0; k < this.count; k++) visit(this.touched[k], this.values[this.touched[k]]);
  }

  /** Back to 0. */
  clear(): this {
    while (this.count) {
      const index = this.touched[--this.count];
      this.values[index] = this.isTouched[index] = 0;
    }
    return this;
  }

  /** target += factor × v, from `start` on. */
  addTo(target: Float64Array, factor: number, start = 0): void {
    const { values, touched, count } = this;
    for (let k = 0; k < count; k++) target[start + touched[k]] += factor * values[touched[k]];
  }

  /** matrix += factor × v vᵀ. */
  addSquareTo(matrix: Float64Array, factor: number): void {
    const { values, touched, count, n } = this;
    for (let k = 0; k < count; k++) this.addTo(matrix, factor * values[touched[k]], touched[k] * n);
  }

  /** vᵀ matrix v. */
  quadraticForm(matrix: Float64Array): number {
    const { values, touched, count, n } = this;
    let total = 0;
    for (let k = 0; k < count; k++) {
      let row = 0;
      for (let l = 0, start = touched[k] * n; l < count; l++) row += matrix[start + touched[l]] * values[touched[l]];
      total += row * values[touched[k]];
    }
    return total;
  }
}
