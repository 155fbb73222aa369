// Takes the steps of a run of rows, between which the learner's layout does not change.
import type { DenseMatrix, SparseMatrix } from "../core/data.js";
import { NONE } from "../wasm/kernels.js";
import { copyPart } from "./copy.js";
import { type Subject, withResident } from "./resident.js";

/** Rows are copied to the kernels this many values at a time, which stay in the cache, and at most this many rows. */
export const WINDOW = { values: 1 << 12, rows: 1 << 10 };
/** Beside the learner's `weightScale`. A lighter row would have no effect, and ratios of weights must stay finite. */
const LEAST_WEIGHT = 1e-60;

/** Rows whose values are finite. No sparse row has a column twice. */
export interface Steps {
  x: DenseMatrix | SparseMatrix;
  /** The rows to learn are those from `first` up to `end`. */
  first: number;
  end: number;
  /** As the family numbers them. */
  outcomes: Float64Array;
  weights?: Float64Array | undefined;
  /** How many repeated rows each stands for, if not one. Its weight allows for that already. */
  counts?: Float64Array | undefined;
  offsets?: Float64Array | undefined;
}

/** Where a row's values begin. */
export function startOf(x: Steps["x"], row: number): number {
  return "indptr" in x ? x.indptr[row] : row * x.columns;
}

/** The column of the value at an index. */
export function columnAt(x: Steps["x"], index: number): number {
  return "indptr" in x ? x.indices[index] : index % x.columns;
}

/** Takes as many rows from `first` on, up to `end`, as a window holds. Writes where each begins, and returns the next row. */
export function fillWindow(x: Steps["x"], first: number, end: number, capacity: number, starts: Int32Array): number {
  const start = startOf(x, first);
  let row = first;
  for (; row < end && row - first + 1 < starts.length && startOf(x, row + 1) - start <= capacity; row++)
    starts[row - first + 1] = startOf(x, row + 1) - start;
  return row;
}

/** Learns rows `from` to `to`. */
export function learnRun(subject: Subject, steps: Steps, from: number, to: number): void {
  const { x, outcomes, weights, counts, offsets } = steps;
  const { state } = subject;
  const isDense = !("indptr" in x) && state.centred.length === x.columns && state.centred.every((j, k) => j === k);
  const stored = startOf(x, to) - startOf(x, from);
  let longestRow = 0;
  for (let row = from; row < to; row++) longestRow = Math.max(longestRow, startOf(x, row + 1) - startOf(x, row));
  const mostValues = Math.min(stored, Math.max(WINDOW.values, longestRow));
  const mostRows = Math.min(to - from, WINDOW.rows);

  withResident(subject, { stored, longestRow }, (resident, workspace) => {
    const values = workspace.doubles(mostValues + 1);
    const indices = isDense ? undefined : workspace.allocate(Int32Array, mostValues);
    const starts = workspace.allocate(Int32Array, mostRows + 1);
    const scaled = workspace.doubles(mostRows);
    const responses = [outcomes, counts, offsets];
    const regions = responses.map((given) => given && workspace.doubles(mostRows));
    const rows = workspace.struct(
      [values, indices, starts, scaled, ...regions].map((region) => region?.address ?? NONE),
    );
    for (let first = from, end = from; first < to; first = end) {
      const start = startOf(x, first);
      end = fillWindow(x, first, to, mostValues, starts.values);
      const count = startOf(x, end) - start;
      copyPart(values.values, x.data, start, start + count);
      if (indices) {
        const columns = indices.values;
        if ("indptr" in x && !resident.picked) copyPart(columns, x.indices, start, start + count);
        else for (let k = 0; k < count; k++) columns[k] = resident.indexOf(columnAt(x, start + k));
      }
      for (const [k, region] of regions.entries())
        if (region) copyPart(region.values, responses[k] as Float64Array, first, end);
      const relative = scaled.values;
      for (let row = first; row < end; row++)
        relative[row - first] = Math.max((weights ? weights[row] : 1) / state.weightScale, LEAST_WEIGHT);
      workspace.kernels.learnRows(resident.address, rows, end - first);
    }
    resident.save();
  });
}
