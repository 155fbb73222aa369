// Checks a batch of arrays in full, before any of it is learnt.
import type { Label, MatrixInput } from "../core/data.js";
import { refuseData } from "../core/error.js";
import { once } from "../core/once.js";
import { checkShape, countMissing, isList, type RowReader, readerOf } from "../core/rows.js";
import { asMatrix, type Tensor } from "../core/tensor.js";
import { dot } from "../core/vectors.js";
import { quote, rowAt } from "../core/wording.js";
import { labelOf } from "../design/cells.js";
import { type Arrays, checkLength, type Gaps, usableRows } from "../problem/arrays.js";
import { LARGEST_VALUE, type LearnerBatch, refuseSize } from "./batch.js";
import type { LearnerOptions } from "./options.js";
import { isPlainMatrix } from "./plain-matrix.js";

/** Rows of unnamed predictors with their outcomes, or one such row. */
export type Examples<L extends Label = Label> =
  | Arrays<L>
  | {
      x: ArrayLike<number | null | undefined> | Tensor;
      y: L | null;
      weights?: number | undefined;
      offset?: number | undefined;
    };

/** `earlierColumns` is the width of earlier batches, if there were any. */
export function readArrays(
  data: unknown,
  earlierColumns: number | undefined,
  { missing }: LearnerOptions,
): LearnerBatch {
  const arrays = asBatch(data);
  const { x } = arrays;
  const { rows, columns } = checkShape(x, true);
  if (rows && columns !== (earlierColumns ?? columns))
    refuseData(`x has ${columns} columns; it must have ${earlierColumns}, as before.`);
  checkLength(arrays.y, "y", rows);
  const isPlain = isPlainMatrix(x);
  const isSorted = isPlain || checkShape(x).isSorted;
  const reader = once(() => readerOf(x, rows, columns));
  const fillsZeros = missing === "zero";
  const gaps: Gaps = isPlain ? new Map() : scanRows(reader(), fillsZeros);
  if (!ArrayBuffer.isView(arrays.y)) arrays.y = (arrays.y as Label[]).map(labelOf);
  const { kept, cases, y, weights, offsets } = usableRows(arrays, rows, missing, gaps);
  return {
    y,
    weights,
    offsets,
    dropped: cases.dropped,
    columns,
    locate: (row) => rowAt(kept?.[row] ?? row),
    matrix: "data" in x && isPlain && !kept ? x : undefined,
    open() {
      const source = reader();
      const { values, indices } = source;
      const read = (row: number): number => {
        const count = source.read(kept ? kept[row] : row);
        if (fillsZeros) for (let k = 0; k < count; k++) values[k] ||= 0;
        return isSorted ? count : sortRow(source, count);
      };
      return { values, indices, read };
    },
  };
}

/** Refuses values that cannot be learnt, and finds the rows to leave out. */
function scanRows(reader: RowReader, fillsZeros: boolean): Gaps {
  const { rows, values, indices } = reader;
  const gaps: Gaps = new Map();
  for (let row = 0; row < rows; row++) {
    const count = reader.read(row);
    if (dot(values, values, count) <= LARGEST_VALUE * LARGEST_VALUE) continue;
    if (countMissing(reader, count, row) && !fillsZeros) gaps.set(row, "a predictor");
    for (let k = 0; k < count; k++)
      if (Math.abs(values[k]) > LARGEST_VALUE) refuseSize(`Column x${(indices?.[k] ?? k) + 1}`, values[k], rowAt(row));
  }
  return gaps;
}

function asBatch(data: unknown): Arrays & { x: MatrixInput } {
  if (typeof data !== "object" || data === null || !("x" in data && "y" in data)) {
    refuseData("update takes { x, y }.", "create the learner with a formula to give it tables");
  }
  const unknown = Object.keys(data).find((key) => !["x", "y", "weights", "offset"].includes(key));
  if (unknown) refuseData(`update takes x, y, weights and offset.`, `leave out ${quote(unknown)}`);
  const { x, y, weights, offset } = data as Record<string, unknown>;
  const isValues = isList(x) && !isList(y) && !isList(x[0]);
  const matrix = (isValues ? [x] : asMatrix(x)) as MatrixInput;
  const isOneRow = isValues || (matrix !== x && !isList(y));
  const listed = (value: unknown): unknown => (isOneRow && value !== undefined ? [value] : value);
  return { x: matrix, y: isOneRow ? [y] : y, weights: listed(weights), offset: listed(offset) } as ReturnType<
    typeof asBatch
  >;
}

/** Sorts the sparse row that was last read, and returns its new length. Repeated indices add up, as in SciPy. */
function sortRow({ values, indices }: RowReader, count: number): number {
  const columns = indices as Int32Array;
  const sums = new Map<number, number>();
  for (let k = 0; k < count; k++) sums.set(columns[k], (sums.get(columns[k]) ?? 0) + values[k]);
  columns.set(Int32Array.from(sums.keys()).sort());
  for (let k = 0; k < sums.size; k++) values[k] = sums.get(columns[k]) as number;
  return sums.size;
}
