/** A vector that is summed entry by entry. Its methods cost only as much as the entries that were touched. */
export class SparseSum {
  private readonly values: Float64Array;
  private readonly isTouched: Uint8Array;
  private readonly places: Int32Array;
  private count = 0;

  constructor(private readonly n: number) {
    this.values = new Float64Array(n);
    this.isTouched = new Uint8Array(n);
    this.places = new Int32Array(n);
  }

  add(place: number, value: number): void {
    if (!this.isTouched[place]) this.places[this.count++] = place;
    this.isTouched[place] = 1;
    this.values[place] += value;
  }

  /** Back to 0. */
  clear(): this {
    while (this.count) {
      const place = this.places[--this.count];
      this.values[place] = this.isTouched[place] = 0;
    }
    return this;
  }

  /** target += factor × v, from `start` on. */
  addTo(target: Float64Array, factor: number, start = 0): void {
    const { values, places, count } = this;
    for (let k = 0; k < count; k++) target[start + places[k]] += factor * values[places[k]];
  }

  /** matrix += factor × v vᵀ. */
  addSquareTo(matrix: Float64Array, factor: number): void {
    const { values, places, count, n } = this;
    for (let k = 0; k < count; k++) this.addTo(matrix, factor * values[places[k]], places[k] * n);
  }

  /** vᵀ matrix v. */
  quadraticForm(matrix: Float64Array): number {
    const { values, places, count, n } = this;
    let total = 0;
    for (let k = 0; k < count; k++) {
      let row = 0;
      for (let l = 0, start = places[k] * n; l < count; l++) row += matrix[start + places[l]] * values[places[l]];
      total += row * values[places[k]];
    }
    return total;
  }
}
