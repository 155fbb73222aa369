// Fits a file's data to a model of unnamed predictors.
import type { DenseMatrix, Label, SparseMatrix } from "../core/data.js";
import { FastlogitError } from "../core/error.js";
import { range } from "../core/vectors.js";
import { quote } from "../core/wording.js";
import type { FileTable } from "../io/index.js";

/** A copy of some rows of a sparse matrix, without the values beyond a width. */
export function takeRows(x: SparseMatrix, rows: ArrayLike<number>, columns = x.columns): SparseMatrix {
  const data = new Float64Array(x.data.length);
  const indices = new Int32Array(x.data.length);
  const indptr = new Int32Array(rows.length + 1);
  let stored = 0;
  for (let i = 0; i < rows.length; i++) {
    for (let k = x.indptr[rows[i]]; k < x.indptr[rows[i] + 1]; k++) {
      if (x.indices[k] >= columns) continue;
      indices[stored] = x.indices[k];
      data[stored++] = x.data[k];
    }
    indptr[i + 1] = stored;
  }
  return { data: data.subarray(0, stored), indices: indices.subarray(0, stored), indptr, rows: rows.length, columns };
}

/** A LIBSVM file is as wide as its largest index, which need not be the training file's. */
export function withWidth(x: SparseMatrix, columns: number): SparseMatrix {
  if (x.columns <= columns) return { ...x, columns };
  return takeRows(x, range(x.rows), columns);
}

/** A table's first `columns` columns as predictors, and the one after them as the outcome, which is missing if absent. */
export function tableAsArrays(table: FileTable, columns: number): { x: DenseMatrix; y: ArrayLike<Label> } {
  const { names, rows } = table;
  if (names.length !== columns && names.length !== columns + 1) {
    const message = `The file has ${names.length} columns. The model takes ${columns} unnamed predictors, and then perhaps the outcome.`;
    throw new FastlogitError("invalid-data", message);
  }
  const data = new Float64Array(rows * columns);
  names.slice(0, columns).forEach((name, column) => {
    const values = table.columns[name];
    if (!(values instanceof Float64Array)) {
      const message = table.info[name].problem ?? `Column ${quote(name)} is not numeric; the model takes numbers only.`;
      throw new FastlogitError("invalid-data", message);
    }
    for (let row = 0; row < rows; row++) data[row * columns + column] = values[row];
  });
  const y = names.length > columns ? table.columns[names[columns]] : new Float64Array(rows).fill(Number.NaN);
  return { x: { data, rows, columns }, y: y as ArrayLike<Label> };
}
