import type { Monitor } from "../core/monitor.js";
import { addScaled, scale, sum } from "../core/vectors.js";
import type { AnyMatrix, Matrix, Part } from "./matrix.js";
import { powerSums } from "./passes.js";

/**
 * The weighted means of a matrix's columns. A pass of their own would cost a quick fit a sixth of its time, so the first
 * pass that goes over the same rows for another reason sums them while each block is in cache.
 */
export class ColumnMeans {
  private means: Float64Array | undefined;

  constructor(private readonly rows: Part<AnyMatrix>) {}

  /** Whether a pass over these rows should sum the columns. */
  isDueFrom({ matrix, weights }: Part<AnyMatrix>): boolean {
    return !this.means && matrix === this.rows.matrix && weights === this.rows.weights;
  }

  /** Takes the weighted sums of the columns. */
  record(sums: Float64Array, totalWeight: number): void {
    this.means = scale(sums, 1 / totalWeight);
  }

  /** The means. If no pass has summed them, one is made over `parts`. */
  async values(parts: () => AsyncIterable<Part<Matrix>>, monitor: Monitor): Promise<Float64Array> {
    if (this.means) return this.means;
    const sums = new Float64Array(this.rows.matrix.columns);
    let totalWeight = 0;
    for await (const { matrix, weights } of parts()) {
      addScaled(sums, 1, (await powerSums(matrix, weights, 1, monitor))[0]);
      totalWeight += weights ? sum(weights) : matrix.rows;
    }
    this.record(sums, totalWeight);
    return sums;
  }
}
