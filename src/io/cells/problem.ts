// A fault within one column, which is kept with the column and refuses only a model that uses it.
import type { ColumnInfo } from "../../core/table.js";
import {
  type Advice,
  column,
  diagnostic,
  type Mention,
  phrase,
  quote,
  type Remedy,
  useOption,
  wordDiagnostic,
} from "../../core/wording.js";
import { cellText, type RawCell } from "./cell.js";

/** The cells of a column that its type depends on. */
export interface ColumnSample {
  name: string;
  /** Its different cells in order of first appearance, or all of those that could change its type. */
  cells: readonly RawCell[];
  /** The line or row in which one of `cells` first stands. */
  locate(index: number): Mention;
}

/** This many of a column's first distinct cells show what most of its cells are like. */
export const TYPICAL_CELLS = 1000;

/** Why a column cannot be used, in words and as data. */
export type ColumnProblem = Required<Pick<ColumnInfo, "problem" | "diagnostic">>;

/** The problem that the cell at an index causes. `clause` says what is wrong with it, as in `which is infinite`. */
export function cellProblem(sample: ColumnSample, index: number, clause: string, ...remedies: Advice[]): ColumnProblem {
  const cell = quote(cellText(sample.cells[index]));
  const problem = phrase`Column ${column(sample.name)} has ${cell} in ${sample.locate(index)}, ${clause}.`;
  const parts = diagnostic(problem, remedies);
  return { problem: wordDiagnostic(parts), diagnostic: parts };
}

/** The remedy of forcing a column's type. */
export function useType(name: string, type: "text" | "number", purpose: string): Remedy {
  return useOption("types", { [name]: type }, purpose);
}
