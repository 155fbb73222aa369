// From a batch's rows to the steps that the kernels take: packed where they cannot be used in place, and repeated
// where their weights are frequencies.
import { pick } from "../core/vectors.js";
import type { LearnerBatch, RowSource } from "./batch.js";
import type { Steps } from "./run.js";

/** Rows are packed until they hold this many values. */
const PACKED_VALUES = 1 << 17;
/** One step stands for at most one in this many of the rows so far, or else for one row. */
const FREQUENCY_STEPS = 1024;

/** What belongs to each row of a batch besides its predictors. */
export interface Responses {
  outcomes: Float64Array;
  /** The weights, but for frequencies. */
  weights: Float64Array | undefined;
  frequencies: ArrayLike<number> | undefined;
  offsets: Float64Array | undefined;
}

/** The values of consecutive steps, in arrays that grow. */
class Packer {
  private data = new Float64Array(0);
  private indices = new Int32Array(0);
  private starts = [0];
  rows: number[] = [];
  counts: number[] = [];

  constructor(
    private readonly source: RowSource,
    private readonly columns: number,
  ) {}

  get isFull(): boolean {
    return this.starts[this.rows.length] + this.rows.length >= PACKED_VALUES;
  }

  add(row: number, count: number): void {
    const length = this.source.read(row, count);
    const { values, indices } = this.source;
    const start = this.starts[this.rows.length];
    if (start + length > this.data.length) this.grow(start + length);
    const { data, indices: columns } = this;
    for (let k = 0; k < length; k++) data[start + k] = values[k];
    if (indices) for (let k = 0; k < length; k++) columns[start + k] = indices[k];
    this.starts.push(start + length);
    this.rows.push(row);
    this.counts.push(count);
  }

  /** The steps so far. They are valid until the next is added. */
  take({ outcomes, weights, frequencies, offsets }: Responses): Steps {
    const { data, indices, starts, rows, columns } = this;
    const counts = frequencies && Float64Array.from(this.counts);
    [this.starts, this.rows, this.counts] = [[0], [], []];
    return {
      x: this.source.indices
        ? { data, indices, indptr: new Int32Array(starts), rows: rows.length, columns }
        : { data, rows: rows.length, columns },
      first: 0,
      end: rows.length,
      outcomes: pick(outcomes, rows),
      weights: counts
        ? counts.map((count, k) => count * (weights ? weights[rows[k]] : 1))
        : weights && pick(weights, rows),
      counts,
      offsets: offsets && pick(offsets, rows),
    };
  }

  private grow(length: number): void {
    const { data, indices } = this;
    this.data = new Float64Array(Math.max(length, 4 * data.length));
    this.data.set(data);
    if (!this.source.indices) return;
    this.indices = new Int32Array(this.data.length);
    this.indices.set(indices);
  }
}

/** The steps of a batch's rows from `first` up to `end`, for a learner with these columns that has had these rows. */
export function* stepsOf(
  { matrix, open }: LearnerBatch,
  room: number[],
  responses: Responses,
  [first, end]: [number, number],
  { columns, rows }: { columns: number; rows: number },
): Generator<Steps> {
  const { outcomes, weights, frequencies, offsets } = responses;
  if (matrix && !frequencies) {
    yield { x: matrix, first, end, outcomes, weights, offsets };
    return;
  }
  const packer = new Packer(open(room), columns);
  for (let row = first; row < end; row++) {
    for (let left = frequencies ? frequencies[row] : 1; left > 0; ) {
      const count = Math.min(left, Math.max(Math.floor(rows / FREQUENCY_STEPS), 1));
      packer.add(row, count);
      left -= count;
      rows += count;
      if (packer.isFull) yield packer.take(responses);
    }
  }
  if (packer.rows.length) yield packer.take(responses);
}
