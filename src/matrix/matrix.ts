import type { RowReader } from "../core/rows.js";
import type { Workspace } from "../wasm/workspace.js";
import type { Part } from "./streamed.js";
import type { Window } from "./window.js";

/** How a pass wants its rows. */
export interface WindowPlan {
  /** The most rows in a block. */
  blockRows: number;
  /** Widen f32 values, so that products are taken in f64. */
  exact: boolean;
  /** Visit the rows in this order. */
  order?: Int32Array | undefined;
}

/** Predictors, whatever their storage. A matrix never changes, and never changes the arrays that it borrows. */
export interface Matrix {
  readonly rows: number;
  readonly columns: number;
  /** The number of values that a pass reads. */
  readonly stored: number;
  readonly isSparse: boolean;
  /** 4 for f32 values, 8 for f64. */
  readonly valueBytes: number;
  /** Where the rows are not in memory: a sample of them that is, and one pass over all. See `streamed`. */
  readonly held?: Matrix;
  parts?(): AsyncIterable<Part>;
  /** Sparse rows come with rising indices. */
  reader(): RowReader;
  /** A place in WebAssembly memory through which the rows pass, a block at a time. */
  open(workspace: Workspace, plan: WindowPlan): Window;
  /** The columns that store any value, if they are so few that leaving out the others pays. */
  occupiedColumns?(): Int32Array | undefined;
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
