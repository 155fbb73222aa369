// Checks a batch of arrays in full, before any of it is learnt.
import type { Label } from "../core/data.js";
import { refuseData } from "../core/error.js";
import { checkShape, countMissing, isList, type RowReader, readerOf } from "../core/rows.js";
import { range } from "../core/vectors.js";
import { quote, rowAt } from "../core/wording.js";
import { labelOf } from "../design/columns.js";
import { type Arrays, checkLength, type Gaps, usableRows } from "../problem/arrays.js";
import { LARGEST_VALUE, type LearnerBatch, refuseSize } from "./batch.js";
import { MOST_WHITENED } from "./moments.js";
import type { LearnerOptions } from "./options.js";
import type { Row } from "./step.js";

/** Rows of unnamed predictors with their outcomes, or one such row. */
export type Examples<L extends Label = Label> =
  | Arrays<L>
  | { x: ArrayLike<number | null | undefined>; y: L | null; weights?: number | undefined; offset?: number | undefined };

/** `earlierColumns` is the width of earlier batches, if there were any. */
export function readArrays(
  data: unknown,
  earlierColumns: number | undefined,
  { missing }: LearnerOptions,
): LearnerBatch {
  const arrays = asBatch(data);
  const { rows, columns, isSorted } = checkShape(arrays.x);
  if (rows && columns !== (earlierColumns ?? columns))
    refuseData(`x has ${columns} columns; it must have ${earlierColumns}, as before.`);
  checkLength(arrays.y, "y", rows);
  const reader = readerOf(arrays.x, rows, columns);
  const { values, indices } = reader;
  const gaps: Gaps = new Map();
  const labels: (Label | null)[] = [];
  for (let row = 0; row < rows; row++) {
    const count = reader.read(row);
    if (countMissing(reader, count, row) && missing !== "zero") gaps.set(row, "a predictor");
    for (let k = 0; k < count; k++)
      if (Math.abs(values[k]) > LARGEST_VALUE) refuseSize(`Column x${(indices?.[k] ?? k) + 1}`, values[k], rowAt(row));
    labels.push(labelOf(arrays.y[row]));
  }
  const { kept, y, weights, offsets, cases } = usableRows({ ...arrays, y: labels }, rows, missing, gaps);
  return {
    y,
    weights,
    offsets,
    dropped: cases.dropped,
    columns,
    locate: (row) => rowAt(kept?.[row] ?? row),
    open: (stepper) => (i) => {
      const count = reader.read(kept?.[i] ?? i);
      if (missing === "zero") for (let k = 0; k < count; k++) values[k] ||= 0;
      const row = isSorted ? { values, indices, count } : sortedRow(reader, count);
      // A narrow sparse matrix is treated as dense. In a wide one, only columns that every row stores are centred.
      const stored = columns > MOST_WHITENED && row.indices;
      if (!stepper.state.rows) stepper.begin(stored ? Array.from(stored).slice(0, row.count) : [...range(columns)]);
      else if (stored) stepper.narrowTo(stored, row.count);
      return row;
    },
  };
}

function asBatch(data: unknown): Arrays {
  if (typeof data !== "object" || data === null || !("x" in data && "y" in data)) {
    refuseData("update takes { x, y }.", "create the learner with a formula to give it tables");
  }
  const unknown = Object.keys(data).find((key) => !["x", "y", "weights", "offset"].includes(key));
  if (unknown) refuseData(`update takes x, y, weights and offset.`, `leave out ${quote(unknown)}`);
  const { x, y, weights, offset } = data as Record<string, unknown>;
  const isOneRow = isList(x) && !isList(y) && !isList(x[0]);
  const listed = (value: unknown): unknown => (isOneRow && value !== undefined ? [value] : value);
  return { x: listed(x), y: isOneRow ? [y] : y, weights: listed(weights), offset: listed(offset) } as Arrays;
}

/** Repeated indices add up, as in SciPy. */
function sortedRow({ values, indices }: RowReader, count: number): Row {
  const sums = new Map<number, number>();
  indices?.subarray(0, count).forEach((column, k) => {
    sums.set(column, (sums.get(column) ?? 0) + values[k]);
  });
  const sorted = Int32Array.from(sums.keys()).sort();
  return {
    indices: sorted,
    values: Float64Array.from(sorted, (column) => sums.get(column) as number),
    count: sums.size,
  };
}
