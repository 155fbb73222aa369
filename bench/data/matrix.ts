/** Stored row by row. */
export interface DenseMatrix {
  data: Float32Array | Float64Array;
  rows: number;
  columns: number;
}

/** Stored as CSR. */
export interface SparseMatrix extends DenseMatrix {
  indices: Int32Array;
  indptr: Int32Array;
}

/** The predictors of a data set. */
export type Matrix = DenseMatrix | SparseMatrix;

/** Classes and ordinal levels in `y` are numbered from 0. */
export interface Dataset {
  x: Matrix;
  y: Float64Array;
  weights?: Float64Array;
}

/** The product of one row with `vector`, summed in f64. */
export function rowProduct(x: Matrix, row: number, vector: Float64Array): number {
  const { data, columns } = x;
  let sum = 0;
  if ("indices" in x) {
    const { indices, indptr } = x;
    for (let k = indptr[row], end = indptr[row + 1]; k < end; k++) sum += data[k] * vector[indices[k]];
  } else {
    for (let j = 0, start = row * columns; j < columns; j++) sum += data[start + j] * vector[j];
  }
  return sum;
}

/** vector += factor × one row. */
export function addRow(x: Matrix, row: number, factor: number, vector: Float64Array): void {
  const { data, columns } = x;
  if ("indices" in x) {
    const { indices, indptr } = x;
    for (let k = indptr[row], end = indptr[row + 1]; k < end; k++) vector[indices[k]] += factor * data[k];
  } else {
    for (let j = 0, start = row * columns; j < columns; j++) vector[j] += factor * data[start + j];
  }
}

/** A view of one row. */
export function rowOf(x: DenseMatrix, row: number): DenseMatrix["data"] {
  return x.data.subarray(row * x.columns, (row + 1) * x.columns);
}

/** A view of the rows of dense data from `start` up to `end`. */
export function rowRange({ x, y }: Dataset, start: number, end: number): Dataset {
  const data = x.data.subarray(start * x.columns, end * x.columns);
  return { x: { data, rows: end - start, columns: x.columns }, y: y.subarray(start, end) };
}

/** The plain mean. */
export function mean(values: Float64Array): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** Divides by the Euclidean length, in place. */
export function scaleToUnitLength(values: DenseMatrix["data"]): void {
  let squares = 0;
  for (let j = 0; j < values.length; j++) squares += values[j] * values[j];
  const factor = 1 / Math.sqrt(squares);
  for (let j = 0; j < values.length; j++) values[j] *= factor;
}
