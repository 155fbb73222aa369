import type { RowReader } from "../core/rows.js";
import type { Workspace } from "../wasm/workspace.js";
import type { BlockWindow, ProductWindow } from "./window.js";

/** How a pass wants its rows. */
export interface WindowPlan {
  /** The most rows in a block. */
  blockRows: number;
  /** Widen f32 values, so that products are taken in f64. */
  exact: boolean;
  /** Whether a block may start at any row, and not only at a multiple of `blockRows`. */
  startsAnywhere?: boolean;
  /** Visit the rows in this order. */
  order?: Int32Array | undefined;
}

/** What the cost of a pass depends on. */
export interface MatrixShape {
  readonly rows: number;
  readonly columns: number;
  /** The number of values that a pass reads. */
  readonly stored: number;
  /** Those of them whose column is looked up. */
  readonly indexed: number;
  readonly isSparse: boolean;
  /** Whether rows are stored by variables. A Gram matrix of some of them then costs about as much as that of all. */
  readonly isCoded?: boolean | undefined;
  /** Where its factors are crossed: the numbers and the codes that a pass reads for each row. */
  readonly crossing?: { numbers: number; codes: number } | undefined;
  readonly isStreamed: boolean;
  /** The rows that are in memory, from which samples are drawn. */
  readonly heldRowCount: number;
  /** 4 for f32 values, 8 for f64. */
  readonly valueBytes: number;
}

/** Predictors in memory, whatever their storage. A matrix never changes, and never changes the arrays that it borrows. */
export interface Matrix extends MatrixShape {
  readonly isStreamed: false;
  /** Sparse rows come with rising indices. */
  reader(): RowReader;
  /**
   * A part of WebAssembly memory through which the rows pass, a block at a time. Among all its windows, a pass must load
   * each row once, since a cached copy counts as whole once that many rows have been loaded.
   */
  open(workspace: Workspace, plan: WindowPlan): BlockWindow;
  /** As `open`, for a pass that needs only products and takes the rows in their order. Use `openProducts`. */
  openProducts?(workspace: Workspace, plan: WindowPlan): ProductWindow;
  /**
   * The same matrix with its factors crossed, if that pays where a Hessian has so many Gram matrices. Its sums then depend
   * on which rows it has, so it cannot be a part of a streamed matrix.
   */
  crossed?(grams: number): Matrix;
  /** The columns that store any value, if they are so few that leaving out the others pays. */
  occupiedColumns?(): Int32Array | undefined;
  /** The rows that store any value, where the storage can tell quickly. */
  occupiedRows?(): Int32Array | undefined;
  /** The columns of its factor with the most, where the storage tells. */
  widestFactor?(): { start: number; end: number } | undefined;
  /** A copy of some rows. */
  selectRows(rows: Int32Array): Matrix;
  /** A copy of some columns, given in rising order. */
  selectColumns(columns: Int32Array): Matrix;
  /** (x - shift) * scale, by column. A sparse matrix stores a shifted column in full. */
  rescaled(shifts: Float64Array, scales: Float64Array): Matrix;
  /** An f64 copy, with new values in some columns, given in rising order. */
  replaceColumns(columns: Int32Array, valueAt: (row: number, position: number) => number): Matrix;
  /** A copy with 0 for each NaN. */
  zeroFilled(): Matrix;
}

/** The quickest window for products with a matrix's rows, in their order. */
export function openProducts(matrix: Matrix, workspace: Workspace, plan: WindowPlan): ProductWindow {
  return matrix.openProducts?.(workspace, plan) ?? matrix.open(workspace, plan);
}

/** Some rows, with whatever else belongs to each of them. */
export interface Part<M extends AnyMatrix = AnyMatrix> {
  readonly matrix: M;
  readonly weights?: Float64Array | undefined;
}

/** Rows that are never all in memory. They can only be passed over, and changed in ways that treat each row alone. */
export interface StreamedMatrix extends MatrixShape {
  readonly isStreamed: true;
  /** A sample of the rows, stored as each part is. */
  readonly held: Matrix;
  /** One pass. No part is empty, and each may be overwritten once the next is asked for. */
  parts(): AsyncIterable<Part<Matrix>>;
  selectColumns(columns: Int32Array): StreamedMatrix;
  rescaled(shifts: Float64Array, scales: Float64Array): StreamedMatrix;
}

/** Predictors, in memory or not. */
export type AnyMatrix = Matrix | StreamedMatrix;
