// Tables, and what their files say of them.
import type { Cell } from "./data.js";

/** What a file says of a column beyond its values. */
export interface ColumnInfo {
  /** The column's levels from low to high, where the file gives an order. */
  order?: string[];
  /** The unit of numbers that were read from dates, percentages or money, such as `days since 1970-01-01`. */
  unit?: string;
  /** Why the column cannot be read without guessing. Using the column throws this message. */
  problem?: string;
}

/** Named columns of one length: what `readTable` returns. */
export interface Table {
  /** The column names, in the file's order. */
  readonly names: readonly string[];
  readonly rows: number;
  /** Numbers are in a `Float64Array`, with `NaN` where missing. Anything else is in an array, with `null`. */
  readonly columns: Readonly<Record<string, ArrayLike<Cell>>>;
  readonly info?: Readonly<Record<string, ColumnInfo>>;
  /** For each row, its line in the file or its row in the sheet, from 1. */
  readonly lines?: ArrayLike<number>;
}

/** A table as row objects, as an object of columns, or from `readTable`. */
export type TableInput = Table | readonly object[] | Readonly<Record<string, ArrayLike<Cell>>>;
