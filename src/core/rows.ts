// The shapes that unnamed predictors come in: their checks, and one way to read them all.
import type { DenseMatrix, MatrixInput, SparseMatrix } from "./data.js";
import { refuseData } from "./error.js";
import { phrase, quote, rowAt } from "./wording.js";

/** Reads one row at a time into buffers of its own. */
export interface RowReader {
  readonly rows: number;
  readonly columns: number;
  readonly values: Float64Array;
  /** The values' columns. Without them, value j is column j. */
  readonly indices?: Int32Array;
  /** Fills the buffers, and returns the number of values. A missing value is NaN. */
  read(row: number): number;
}

/** Whether a value is an array, plain or typed. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** Refuses a typed array whose buffer was transferred, which has left it empty. `name` begins the sentence. */
export function checkNotTransferred(values: unknown, name: string): void {
  if (!ArrayBuffer.isView(values) || values.buffer.byteLength > 0) return;
  try {
    new Uint8Array(values.buffer);
  } catch {
    refuseData(
      `${name} has no values left: its buffer was transferred, as to a worker, or belongs to a memory that has grown.`,
      "transfer a copy, and keep the original",
    );
  }
}

/** Whether data is unnamed predictors, rather than a table. */
export function isMatrixInput(data: unknown): data is MatrixInput {
  if (Array.isArray(data)) return data.length === 0 || isList(data[0]);
  return typeof (data as DenseMatrix | undefined)?.columns === "number";
}

/**
 * Checks all but the values and the rows of an array. `isSorted` says whether each sparse row's indices rise.
 * With `trustsIndices`, it does not look at those.
 */
export function checkShape(
  x: MatrixInput,
  trustsIndices?: boolean,
): { rows: number; columns: number; isSorted: boolean } {
  if (!isMatrixInput(x)) {
    refuseData(
      "x must be an array of rows of numbers, { data, rows, columns }, or CSR { data, indices, indptr, rows, columns }.",
    );
  }
  for (const part of "columns" in x ? Object.values(x) : [x[0]]) checkNotTransferred(part, "x");
  if (!("columns" in x)) return { rows: x.length, columns: x[0]?.length ?? 0, isSorted: true };
  const { data, rows, columns } = x;
  if (rows >>> 0 !== rows || columns >>> 0 !== columns) {
    refuseData(`x has rows ${quote(rows)} and columns ${quote(columns)}; both must be whole numbers.`);
  }
  if ("indptr" in x || "indices" in x)
    return { rows, columns, isSorted: checkSparse(x as SparseMatrix, trustsIndices) };
  if (!ArrayBuffer.isView(data) || typeof data[0] === "bigint")
    refuseData(
      `x.data ${typeof data?.[0] === "bigint" ? "holds BigInts" : `is ${quote(data)}`}; it must be a Float32Array or a Float64Array.`,
      "convert it with Float64Array.from(data, Number)",
    );
  if (data.length !== rows * columns) {
    refuseData(`x.data has ${data.length} values, but ${rows} rows of ${columns} columns need ${rows * columns}.`);
  }
  return { rows, columns, isSorted: true };
}

function checkSparse({ data, indices, indptr, rows, columns }: SparseMatrix, trustsIndices?: boolean): boolean {
  if (!isList(data) || !isList(indices) || !isList(indptr))
    refuseData("A CSR x needs the arrays data, indices and indptr.");
  if (indptr.length !== rows + 1 || indptr[0] !== 0) {
    refuseData(
      `x.indptr must start with 0 and have rows + 1 = ${rows + 1} numbers; it has ${indptr.length}, from ${quote(indptr[0])}.`,
    );
  }
  if (data.length !== indices.length || indptr[rows] !== data.length) {
    refuseData(
      `x.data has ${data.length} values, x.indices ${indices.length}, and x.indptr ends at ${quote(indptr[rows])}; the three must agree.`,
    );
  }
  if (!ArrayBuffer.isView(data) || typeof data[0] === "bigint") {
    for (let k = 0; k < data.length; k++) {
      if (typeof data[k] !== "number")
        refuseData(`x.data[${k}] is ${quote(data[k])}.`, "use a number, or NaN if missing");
    }
  }
  let isSorted = true;
  for (let i = 0; i < rows; i++) {
    const end = indptr[i + 1];
    if (!Number.isInteger(end) || end < indptr[i] || end > data.length) {
      refuseData(`x.indptr[${i + 1}] is ${quote(end)}; it must be a whole number from ${indptr[i]} to ${data.length}.`);
    }
    if (trustsIndices) continue;
    let previous = -1;
    for (let k = indptr[i]; k < end; k++) {
      const index = indices[k];
      if (index > previous && index < columns && (index | 0) === index) {
        previous = index;
        continue;
      }
      if (!Number.isInteger(index) || index < 0 || index >= columns) {
        refuseData(
          phrase`x.indices[${k}], in ${rowAt(i)}, is ${quote(index)}.`,
          `use a whole number from 0 to ${columns - 1}`,
        );
      }
      isSorted = false;
    }
  }
  return isSorted;
}

/** Copies row i of an array of rows, and checks it on the way. */
export function copyRow(
  x: readonly ArrayLike<unknown>[],
  i: number,
  columns: number,
  target: Float64Array | Float32Array,
  offset: number,
): void {
  const row = x[i];
  if (typeof row !== "object" || row?.length !== columns) {
    checkNotTransferred(row, `Row ${i + 1} of x`);
    const found = isList(row) ? `has ${row.length} values` : `is ${quote(row)}`;
    refuseData(phrase`${rowAt(i)} of x ${found}; each row must be an array of ${columns} numbers.`);
  }
  for (let j = 0; j < columns; j++) {
    const value = row[j];
    if (typeof value === "number") target[offset + j] = value;
    else if (value == null) target[offset + j] = NaN;
    else refuseData(phrase`${rowAt(i)}, column x${j + 1} is ${quote(value)}.`, ...waysToANumber(value));
  }
}

function waysToANumber(value: unknown): string[] {
  if (typeof value === "bigint" || typeof value === "boolean") return ["convert it with Number()"];
  if (isList(value)) return ["flatten the row, so that each value has a column"];
  return ["use a number, with null for a missing one", "use a formula for text and dates"];
}

/** The most values that one sparse row stores. */
export function longestRow(indptr: ArrayLike<number>): number {
  let longest = 0;
  for (let i = 1; i < indptr.length; i++) longest = Math.max(longest, indptr[i] - indptr[i - 1]);
  return longest;
}

/** For predictors that have passed `checkShape`. */
export function readerOf(x: MatrixInput, rows: number, columns: number): RowReader {
  if ("indptr" in x) {
    const values = new Float64Array(longestRow(x.indptr));
    const indices = new Int32Array(values.length);
    const read = (row: number): number => {
      const start = x.indptr[row];
      const count = x.indptr[row + 1] - start;
      for (let k = 0; k < count; k++) {
        values[k] = x.data[start + k];
        indices[k] = x.indices[start + k];
      }
      return count;
    };
    return { rows, columns, values, indices, read };
  }
  const values = new Float64Array(columns);
  const read = (row: number): number => {
    if ("data" in x) for (let j = 0; j < columns; j++) values[j] = x.data[row * columns + j];
    else copyRow(x, row, columns, values, 0);
    return columns;
  };
  return { rows, columns, values, read };
}

/** Counts the missing values in the row that was last read. Refuses infinite ones. */
export function countMissing({ values, indices }: RowReader, count: number, row: number): number {
  let missing = 0;
  for (let k = 0; k < count; k++) {
    if (Number.isNaN(values[k])) missing++;
    else if (!Number.isFinite(values[k])) {
      refuseData(
        phrase`${rowAt(row)}, column x${(indices?.[k] ?? k) + 1} is ${values[k]}.`,
        "use a finite number, or null if missing",
      );
    }
  }
  return missing;
}
