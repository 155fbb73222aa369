// Checks a batch of arrays in full, before any of it is learnt.
import type { Label } from "../core/data.js";
import { quote } from "../core/error.js";
import { checkShape, countMissing, isList, type RowReader, readerOf, refuseData } from "../core/rows.js";
import { type Arrays, checkLength, type Gaps, usableRows } from "../models/arrays.js";
import { labelOf } from "../scoring/columns.js";
import { LARGEST_VALUE, type Row } from "./descent.js";
import type { LearnerOptions } from "./options.js";

/** Rows of unnamed predictors with their outcomes, or one such row. */
export type Examples<L extends Label = Label> =
  | Arrays<L>
  | { x: ArrayLike<number | null | undefined>; y: L | null; weights?: number | undefined; offset?: number | undefined };

/** The usable rows of one update, numbered from 0 among those. */
export interface Batch {
  y: ArrayLike<Label>;
  weights: ArrayLike<number> | undefined;
  offsets: ArrayLike<number> | undefined;
  isFactorOutcome?: boolean;
  /** The rows left out for a missing value. */
  dropped: number;
  place(row: number): string;
}

/** A batch of unnamed predictors. */
export interface ArrayBatch extends Batch {
  columns: number;
  read(row: number): Row;
}

/** `columns` is the width of earlier batches, if there were any. */
export function readArrays(data: unknown, columns: number | undefined, { missing }: LearnerOptions): ArrayBatch {
  const arrays = asBatch(data);
  const { x } = arrays;
  const { rows, columns: width, isSorted } = checkShape(x);
  if (rows && width !== (columns ?? width)) refuseData(`x has ${width} columns; it must have ${columns}, as before.`);
  checkLength(arrays.y, "y", rows);
  const reader = readerOf(x, rows, width);
  const gaps: Gaps = new Map();
  const labels: (Label | null)[] = [];
  for (let row = 0; row < rows; row++) {
    if (checkRow(reader, row) && missing !== "zero") gaps.set(row, "a predictor");
    labels.push(labelOf(arrays.y[row]));
  }
  const labelled = { x, y: labels, weights: arrays.weights, offset: arrays.offset };
  const { kept, y, weights, offsets, cases } = usableRows(labelled, rows, missing, gaps.size ? gaps : undefined, true);
  const read = (row: number): Row => {
    const { values, indices } = reader;
    const count = reader.read(kept?.[row] ?? row);
    for (let k = 0; missing === "zero" && k < count; k++) values[k] ||= 0;
    return isSorted ? { values, indices, count } : sortedRow(reader, count);
  };
  const place = (row: number): string => `row ${(kept?.[row] ?? row) + 1}`;
  return { y, weights, offsets, dropped: cases.dropped, place, columns: width, read };
}

function asBatch(data: unknown): Arrays {
  if (typeof data !== "object" || data === null || !("x" in data && "y" in data)) {
    refuseData("update takes { x, y }. For a table, create the learner with a formula.");
  }
  const unknown = Object.keys(data).find((key) => !["x", "y", "weights", "offset"].includes(key));
  if (unknown !== undefined) refuseData(`update takes x, y, weights and offset; leave out ${quote(unknown)}.`);
  const isOneRow = isList(data.x) && !isList(data.y) && !isList(data.x[0]);
  if (!isOneRow) return data as Arrays;
  const { x, y, weights, offset } = data as Record<string, unknown>;
  const wrap = (value: unknown) => (value === undefined ? undefined : [value]);
  return { x: [x], y: [y], weights: wrap(weights), offset: wrap(offset) } as Arrays;
}

/** Counts a row's missing values, and refuses those that are too large. */
function checkRow(reader: RowReader, row: number): number {
  const count = reader.read(row);
  const gaps = countMissing(reader, count, row);
  for (let k = 0; k < count; k++) {
    if (Math.abs(reader.values[k]) > LARGEST_VALUE) {
      refuseData(
        `Row ${row + 1}, column x${(reader.indices?.[k] ?? k) + 1} is ${reader.values[k]}; rescale the column.`,
      );
    }
  }
  return gaps;
}

/** Repeated indices add up, as in SciPy. */
function sortedRow({ values, indices = new Int32Array() }: RowReader, count: number): Row {
  const sums = new Map<number, number>();
  for (let k = 0; k < count; k++) sums.set(indices[k], (sums.get(indices[k]) ?? 0) + values[k]);
  const sorted = Int32Array.from(sums.keys()).sort();
  return {
    indices: sorted,
    values: Float64Array.from(sorted, (column) => sums.get(column) as number),
    count: sums.size,
  };
}

/** Refuses weights and offsets that sums could not hold. */
export function checkSizes({ weights = [], offsets = [], place }: Batch): void {
  for (let row = 0; row < Math.max(weights.length, offsets.length); row++) {
    if (weights[row] > LARGEST_VALUE || Math.abs(offsets[row]) > LARGEST_VALUE) {
      refuseData(`The weight or offset in ${place(row)} is above ${LARGEST_VALUE}; rescale it.`);
    }
  }
}
