// A kind of term turns one variable of a formula into columns. Fits, folds, batches, the learner and the scorer all go
// through it, so a row means the same in each.

import type { GenericSchema } from "valibot";
import type { Columns } from "../column-types.js";
import type { Input, Variable } from "../design.js";
import type { CellOptions } from "../options.js";

/** What to do with cells that a learnt variable has no column for. What is left out is as the variable has saved it. */
export interface ReadPolicy extends Pick<CellOptions, "unseenLevels" | "similarLevels"> {
  /** Whether a missing cell is filled, in place of making its row missing. */
  fillsZeros: boolean;
}

/** One row's values of one variable, and their rising indices among its columns. */
export interface RowValues {
  indices: number[];
  values: number[];
}

/** A kind of term. */
export interface Term {
  /** The key that marks its variables. Left out for plain numbers. */
  readonly key?: keyof Variable;
  /** @internal Its variables in a saved model, besides their name and value. */
  readonly schema: GenericSchema;
  /**
   * How its values vary: smoothly with numeric columns, from level to level, by the words, tags or hashes that a
   * row has, or as a vector. The last two have no derivative.
   */
  readonly variation: "numeric" | "levels" | "words" | "vector";
  /** Its columns are too many for a summary to list their names. */
  readonly isUnlisted?: true;
  /** Where no encoder is needed: its input is the value of its one column, or the level whose column is 1. */
  readonly plainInput?: "value" | "level";

  /** The data of a learnt variable in any table. */
  read(variable: Variable, table: Columns, policy: ReadPolicy): Input;
  /** Makes a function that writes a row's values to `out`, and returns their number, or -1 if the row is missing. */
  encoder(variable: Variable, input: Input, out: RowValues): (row: number) => number;
  /** The number of its columns. */
  size(variable: Variable): number;
  /** The most values that one row has. */
  storedValues(variable: Variable): number;
  /** What stands in brackets after its name, for one of its columns. Left out where the name alone serves. */
  label?(variable: Variable, index: number): string;
  /** For the columns that are no words themselves: the words of a cell that hold each, once for each time that they do. */
  wordsByColumn?(variable: Variable, cell: string): Map<number, string[]>;
  /** For a curve that can be a line: combinations of its coefficients that are all 0 exactly if it is one. */
  curvatures?(variable: Variable): Float64Array[];
  /** The variable with only some of its columns, if that leaves their values as they are. */
  withColumns?(variable: Variable, kept: Int32Array): Variable | undefined;
  /** The variable as a saved model holds it. Left out where that is all of it. */
  save?(variable: Variable): Variable;
  /** Whether a reader of formats 1 and 2 would score rows otherwise. */
  isNewFormat?(variable: Variable, fillsZeros: boolean): boolean;
}
