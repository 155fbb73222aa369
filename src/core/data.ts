/** A class label or a factor's level. */
export type Label = number | string | boolean;

/** One value of a table. `null`, `undefined` and `NaN` are missing. */
export type Cell = Label | Date | null | undefined;

/** A predictor's cell that is an array: a set of tags, or a vector such as an embedding. */
export type ListCell = readonly string[] | ArrayLike<number>;

/** Rows one after another in one array. */
export interface DenseMatrix {
  data: Float32Array | Float64Array;
  rows: number;
  columns: number;
}

/** Compressed sparse rows, as in SciPy: indices may be unsorted, and repeated ones add up. */
export interface SparseMatrix {
  data: ArrayLike<number>;
  indices: ArrayLike<number>;
  indptr: ArrayLike<number>;
  rows: number;
  columns: number;
}

/** Predictors without names. Their terms are `x1`, `x2` and so on. */
export type MatrixInput = readonly ArrayLike<number | null | undefined>[] | DenseMatrix | SparseMatrix;
