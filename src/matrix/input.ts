import type { MatrixInput } from "../core/data.js";
import { checkShape, readerOf } from "../core/rows.js";
import { asMatrix, type MatrixLike } from "../core/tensor.js";
import { Dense } from "./dense.js";
import type { Matrix } from "./matrix.js";
import { Sparse } from "./sparse.js";

/** Borrows the caller's predictors where it can. Their values are not looked at yet: the first pass does that. */
export function toMatrix(given: MatrixLike): Matrix {
  const x = asMatrix<MatrixInput>(given);
  const { rows, columns, isSorted } = checkShape(x);
  if (!("columns" in x)) return Dense.fromRows(x, columns);
  if (!("indptr" in x)) return Dense.fromFlat(x.data, rows, columns);
  return isSorted ? Sparse.borrowing(x, columns) : Sparse.fromReader(readerOf(x, rows, columns));
}
