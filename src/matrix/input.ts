import type { MatrixInput } from "../core/data.js";
import { checkShape, readerOf } from "../core/rows.js";
import { Dense } from "./dense.js";
import type { Matrix } from "./matrix.js";
import { Sparse } from "./sparse.js";

/** Borrows the caller's predictors where it can. Their values are not looked at yet: the first pass does that. */
export function toMatrix(x: MatrixInput): Matrix {
  const { rows, columns, isSorted } = checkShape(x);
  if (!("columns" in x)) return Dense.fromRows(x, columns);
  if (!("indptr" in x)) return Dense.fromFlat(x.data, rows, columns);
  if (!isSorted) return Sparse.fromReader(readerOf(x, rows, columns));
  const data = x.data instanceof Float32Array || x.data instanceof Float64Array ? x.data : Float64Array.from(x.data);
  return new Sparse(data, asIntegers(x.indices), asIntegers(x.indptr), columns);
}

function asIntegers(values: ArrayLike<number>): Int32Array {
  if (values instanceof Uint32Array) return new Int32Array(values.buffer, values.byteOffset, values.length);
  return values instanceof Int32Array ? values : new Int32Array(values);
}
