// The other shapes that unnamed predictors come in, as flat matrices. Nothing is copied.

import type { DenseMatrix, MatrixInput } from "./data.js";
import { refuseData } from "./error.js";
import { isList } from "./rows.js";

/** A tensor of onnxruntime or transformers.js, with the dimensions `[rows, columns]`, or `[columns]` for one row. */
export interface Tensor {
  /** The numbers, row after row. */
  readonly data: ArrayLike<unknown>;
  /** The length of each dimension. */
  readonly dims: readonly number[];
}

function isTensor(x: unknown): x is Tensor & { type?: string } {
  const { data, dims } = (x ?? {}) as Tensor;
  if (!Array.isArray(dims) || !dims.every(Number.isInteger)) return false;
  // A table of columns with these two names has them equally long.
  return ArrayBuffer.isView(data) || (Array.isArray(data) && data.length !== dims.length);
}

/** A tensor as a matrix, and a lone typed array as a matrix of one row. Anything else stays as it is. */
export function asMatrix<T>(x: T | Tensor | Float32Array | Float64Array): T | DenseMatrix {
  if (Array.isArray(x)) {
    if (isTensor(x[0])) refuseData("x is an array of tensors.", "give each one's data as a row");
    return x as T;
  }
  if (isList(x)) return { data: x as Float64Array, rows: 1, columns: x.length };
  if (!isTensor(x)) return x as T;
  const { data, dims, type } = x;
  if (dims.length < 1 || dims.length > 2) {
    refuseData(
      `x.dims is [${dims.join(", ")}]; it must be [rows, columns], or [columns] for one row.`,
      'pool the tokens of each text first, as pooling: "mean" does in transformers.js',
    );
  }
  // Where there is no Float16Array, such a tensor holds the bits of its values.
  if (type?.includes("float16") && data instanceof Uint16Array)
    refuseData(`x is a tensor of ${type}.`, "convert it to float32");
  return { data: data as Float64Array, rows: dims.length === 1 ? 1 : dims[0], columns: dims[dims.length - 1] };
}

/** Unnamed predictors in any shape. */
export type MatrixLike = MatrixInput | Tensor;
