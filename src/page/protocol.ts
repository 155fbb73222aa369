// The data that the page and its worker hand to each other.
import type { Diagnostic, FitOptions } from "fastlogit";
import type { ReadOptions } from "fastlogit/io";

/** A file and how to read it. The id is new whenever either changes, so a worker knows when to read again. */
export interface Source {
  id: number;
  file: File;
  reading: ReadOptions;
}

/** What the forms need to know of a column. */
export interface Column {
  name: string;
  kind: "whole" | "decimal" | "text";
  /** The distinct values, in the file's order or else sorted. Left out if there are too many to list. */
  levels?: string[];
  /** Whether the order of the levels is the file's or that of numbers, and not just the alphabet's. */
  isOrdered: boolean;
  missing: number;
  /** Why it cannot be read without guessing. */
  diagnostic?: Diagnostic | undefined;
}

/** A source that has been read. */
export interface Data {
  source: Source;
  rows: number;
  columns: Column[];
}

/** All that decides a fit's result. The worker's fit and the command that is shown both come from it. */
export interface Analysis {
  source: Source;
  formula: string;
  options: FitOptions;
}
