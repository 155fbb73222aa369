// The data that the page and its worker hand to each other.
import type { Diagnostic, ErrorCode, FitOptions, WarningCode } from "fastlogit";
import type { ReadOptions } from "fastlogit/io";

/** A file and how to read it. The id is new for each file that is opened, since two may have one name. */
export interface Source {
  id: number;
  file: File;
  reading: ReadOptions;
}

/** The options of a fit that change what a column holds. */
export type Cleaning = Pick<FitOptions, "missingValues" | "similarLevels">;

/** What the forms need to know of a column. */
export interface Column {
  name: string;
  /** An SPSS file's variable label. */
  label?: string | undefined;
  kind: "whole" | "decimal" | "text";
  /** What its numbers count, such as `%` or `days since 1970-01-01`. */
  unit?: string | undefined;
  /** The distinct values, in the file's order or else sorted. Left out if there are too many to list. */
  levels?: string[] | undefined;
  /** Of two levels, the one that a binary model predicts by default. */
  event?: string | undefined;
  /** The SPSS codes of the levels, where those are value labels. */
  codes?: number[] | undefined;
  /** Whether the order of the levels is the file's or that of numbers, and not just the alphabet's. */
  isOrdered: boolean;
  /** Whether it holds a whole number that tells the rows apart, and measures nothing. */
  isIdentifier: boolean;
  missing: number;
  /** Its cells in the first rows, with `null` where missing. */
  firstCells: (string | null)[];
  /** Why it cannot be read without guessing. */
  diagnostic?: Diagnostic | undefined;
}

/** A source that has been read. */
export interface Data {
  source: Source;
  /** What the columns were described with. */
  cleaning: Cleaning;
  rows: number;
  columns: Column[];
  /** An SPSS file's own weight variable. */
  weights?: string | undefined;
  /** What had to be assumed to read it. */
  notes: Diagnostic[];
}

/** All that decides a fit's result. The worker's fit and the command that is shown both come from it. */
export interface Analysis {
  source: Source;
  formula: string;
  options: FitOptions;
  /** The number of bootstrap samples that validate the model, if any do. */
  resamples?: number | undefined;
}

/** What the user sees of the control for an option. */
export interface Control {
  label: string;
  /** The text of each choice, by the option's value. */
  choices?: Record<string, string>;
  /** The column that it holds, if it is a list of columns. */
  column?: string;
}

/** The page's controls, by the name of their option. */
export type Controls = Record<string, Control>;

/** A refusal or a warning. The library's have a code. */
export interface Notice extends Diagnostic {
  code?: ErrorCode | WarningCode;
}
