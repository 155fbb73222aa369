// Products of rows and coefficients. Each function gives `width` numbers for each row, and NaN for a row with a gap.
import type { DenseMatrix, MatrixInput, SparseMatrix } from "../core/data.js";
import { refuseData } from "../core/error.js";
import { checkShape, countMissing, type RowReader, readerOf } from "../core/rows.js";
import type { Encoder } from "../design/encoder.js";
import type { Coefficients } from "./parameters.js";

/** Even and odd elements are summed apart, like the two lanes of the kernel, so that both give the same bits. */
function denseDot(
  values: ArrayLike<number>,
  from: number,
  length: number,
  coefficients: Float64Array,
  at: number,
): number {
  let even = 0;
  let odd = 0;
  const end = from + length;
  for (; from + 1 < end; from += 2, at += 2) {
    even += values[from] * coefficients[at];
    odd += values[from + 1] * coefficients[at + 1];
  }
  return from < end ? even + odd + values[from] * coefficients[at] : even + odd;
}

function sparseDot(
  values: ArrayLike<number>,
  indices: ArrayLike<number>,
  from: number,
  end: number,
  coefficients: Float64Array,
  at: number,
): number {
  let total = 0;
  for (; from < end; from++) total += values[from] * coefficients[at + indices[from]];
  return total;
}

/** For unnamed predictors. */
export function matrixProducts(x: MatrixInput, parameters: Coefficients, width: number): Float64Array {
  const { columns, coefficients, fillsZeros } = parameters;
  // A whole index that is out of range makes the first product NaN, or the last.
  const { rows, columns: given } = checkShape(x, (x as SparseMatrix)?.indices instanceof Int32Array);
  if (rows && given !== columns) refuseData(`x has ${given} columns; it must have ${columns}.`);
  const products = new Float64Array(rows * width);
  const { data, indices, indptr } = x as DenseMatrix & Partial<SparseMatrix>;
  const multiply = (
    values: ArrayLike<number>,
    columnIndices: typeof indices,
    from: number,
    end: number,
    row: number,
  ) => {
    for (let c = 0; c < width; c++) {
      products[row * width + c] = columnIndices
        ? sparseDot(values, columnIndices, from, end, coefficients, c * columns)
        : denseDot(values, from, columns, coefficients, c * columns);
    }
    return Number.isFinite(products[row * width] + products[(row + 1) * width - 1]);
  };
  let reader: RowReader | undefined;
  for (let row = 0; row < rows; row++) {
    // A missing or infinite value shows in the product, so flat data is read in place and without a check.
    if (data && multiply(data, indices, indptr ? indptr[row] : row * columns, indptr?.[row + 1] ?? 0, row)) continue;
    reader ??= readerOf(x, checkShape(x).rows, columns);
    const count = reader.read(row);
    if (!multiply(reader.values, reader.indices, 0, count, row) && countMissing(reader, count, row) && fillsZeros) {
      for (let k = 0; k < count; k++) reader.values[k] ||= 0;
      multiply(reader.values, reader.indices, 0, count, row);
    }
  }
  return products;
}

/** For the rows of a table. */
export function encodedProducts(encoder: Encoder, rows: number, parameters: Coefficients, width: number): Float64Array {
  const { columns, coefficients } = parameters;
  const products = new Float64Array(rows * width);
  for (let row = 0; row < rows; row++) {
    const count = encoder.read(row);
    for (let c = 0; c < width; c++) {
      products[row * width + c] =
        count < 0 ? NaN : sparseDot(encoder.values, encoder.indices, 0, count, coefficients, c * columns);
    }
  }
  return products;
}
