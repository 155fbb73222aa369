// A table as terms read it, and what a model knows of its columns.

import type { Cell, Label } from "../core/data.js";
import type { ColumnFormat, ColumnInfo, Table } from "../core/table.js";
import type { Mention } from "../core/wording.js";
import type { SimilarLevels } from "./options.js";

/** How one column of the training table was read. A column of plain numbers or plain text needs no record. */
export interface ColumnRecord extends ColumnFormat, Pick<ColumnInfo, "unit" | "valueLabels" | "holdsLists"> {
  name: string;
  /** Dates: the plain numbers that are taken as days since 1970. They are the training dates and some years around them. */
  span?: [first: number, last: number];
  missingValues?: Label[];
  /** Other columns of the training table whose names could pass for a misspelling of this one's. */
  lookalikes?: string[];
  /** What a missing number is filled with, in place of 0. With `null` it stays missing. */
  fill?: number | null;
  /** No row has had a value yet, so nothing is known. */
  isBlank?: true;
}

/** The codes that mean missing in one column. */
export interface MissingCodes {
  values: readonly Label[];
  /** Whether the list was meant for this column, or says that no column has such codes. */
  isSettled: boolean;
}

/** A table's columns by name. */
export interface Columns {
  rows: number;
  /** Has an entry for each column that came from a file. */
  info?: Table["info"];
  /** A column's cells, in which the codes of `missingValues` are missing. */
  cells(name: string): ArrayLike<Cell>;
  /** A column as finite numbers, with NaN where missing. It may be the caller's own array. */
  numbers(name: string): Float64Array;
  /** Where a row stands: its number in the data, or its line in a file. */
  locate(row: number): Mention;
  /** How a column was read in training, if that is known. */
  recordOf?(name: string): ColumnRecord | undefined;
  missingCodesOf?(name: string): MissingCodes | undefined;
  /** Whether a missing predictor is filled, in place of making its row missing. */
  fillsGaps?: boolean | undefined;
  /** Whether a condition's text matches a cell in another letter case. */
  similarLevels?: SimilarLevels | undefined;
  /** The table is read for a model of version 0.3.0, which knows nothing of its columns. */
  isUnrecorded?: boolean;
}
