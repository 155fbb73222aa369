// Tables, and what their files say of them.
import type { Cell, ListCell } from "./data.js";
import type { Warning } from "./warning.js";
import type { Diagnostic } from "./wording.js";

/** What stands between the whole part of a number and its fraction. */
export type DecimalMark = "." | ",";

/** The order of day, month and year. */
export type DateOrder = "dmy" | "mdy" | "ymd";

/** How a column's numbers or dates were written, where they were text. */
export interface ColumnFormat {
  /** The decimal mark that the cells were read with. Left out if no cell has a point or a comma. */
  decimal?: DecimalMark;
  /** The order that the dates were read in. Left out if it made no difference, as for ISO dates. */
  dateOrder?: DateOrder;
}

/** What a file says of a column beyond its values. */
export interface ColumnInfo extends ColumnFormat {
  /** The levels that occur in the column, in the order that the file declares. */
  order?: string[];
  /** The file lists the levels in `order`, but says that they are not ranked: an unordered factor of R or pandas. */
  isUnordered?: true;
  /** The unit of the numbers: `days since 1970-01-01` for dates, `seconds` for times and durations, `%` or a currency. */
  unit?: string;
  /** The cells would be other numbers under the other decimal mark, and nothing but the default chose `decimal`. */
  isGuessed?: true;
  /** The file has arrays here, which the cells hold as JSON text. A formula reads them as tags or as vectors. */
  holdsLists?: true;
  /** The variable label of an SPSS file. */
  label?: string;
  /**
   * The value labels of an SPSS file in the order of their codes, without those of user-missing codes. Where the column
   * holds labels, each `label` is spelt as its level is.
   */
  valueLabels?: { code: number | string; label: string }[];
  /** Why the column cannot be read without guessing. Using the column throws this message. */
  problem?: string;
  /** The `problem` as data. */
  diagnostic?: Diagnostic;
  /** The `problem` is a cell that is not like the numbers or dates around it, which `missingValues` may settle. */
  hasStrayText?: true;
  /** The `problem` is only that these texts may be values or missing. The column holds them as values. */
  ambiguousMissing?: string[];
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
  /** The format has no lines, as SPSS and Parquet have none, so `lines` counts its rows. */
  readonly countsRows?: true;
  /** The column that the file names as its case weights: SPSS's weight variable. */
  readonly weights?: string;
  /** What the user should be told once about how the file was read. Left out if there is nothing. */
  readonly notes?: readonly Warning[];
}

/** A table as row objects, as an object of columns, or from `readTable`. */
export type TableInput = Table | readonly object[] | Readonly<Record<string, ArrayLike<Cell | ListCell>>>;

/** A table of more cells than this must have a value in one of every `MOST_CELLS_PER_VALUE`. */
const MOST_SPARSE_CELLS = 5_000_000;

/** @internal */
export const MOST_CELLS_PER_VALUE = 200;

/**
 * Whether rows have so few of their keys in common that their columns would take memory out of all proportion.
 * @internal
 */
export function isTooSparse(cells: number, values: number): boolean {
  return cells > Math.max(MOST_SPARSE_CELLS, MOST_CELLS_PER_VALUE * values);
}
