// A kind of term turns one variable of a formula into columns. Fits, folds, batches, the learner and the scorer all go
// through it, so a row means the same in each.

import type { GenericSchema } from "valibot";
import type { Warning } from "../../core/warning.js";
import type { Remedy } from "../../core/wording.js";
import type { Cases } from "../cases.js";
import type { Columns } from "../columns.js";
import type { GroupingTerm, Input, Variable } from "../design.js";
import type { Syntax } from "../formula/parser.js";
import type { CellOptions, DesignOptions } from "../options.js";

/** A variable as a formula asks for it, before anything is learnt from data. */
export interface VariableSpec extends Pick<Variable, "name" | "value" | "tokenizer"> {
  /** Left out for a bare column or arithmetic, which is a number or a factor as its values decide; and for an offset. */
  term?: Term;
  isOffset?: boolean;
  /** Where the name leaves out the arguments, as that of `cut()` does: the whole call. */
  call?: string;
  /** An outcome that is `cbind(events, others)`. See `OutcomeValue`. */
  isTrials?: true;
  /** It is no variable, but `strata()` or a random intercept. */
  grouping?: GroupingTerm;
  /** The formula does not name it, but has a `.`. */
  isImplied?: boolean;
}

/** What to do with cells that a learnt variable has no column for. What is left out is as the variable has saved it. */
export interface ReadPolicy extends Pick<CellOptions, "unseenLevels" | "similarLevels"> {
  /** Whether a missing cell is filled, in place of making its row missing. */
  fillsZeros: boolean;
}

/** A variable as some rows define it, and its data in all rows. */
export interface LearntVariable {
  variable: Variable;
  input: Input;
  /** A factor's reference level. */
  reference?: number;
}

/** The rows that a variable is learnt from. */
export interface TrainingRows {
  /** Left out for all rows. */
  rows: Int32Array | undefined;
  /** The weight of each of those rows in turn. */
  weights: Float64Array | undefined;
  /** The same, if each counts identical rows. */
  frequencies: Float64Array | undefined;
}

/** One variable on the usable rows of a table. */
export interface VariableData {
  warnings: Warning[];
  /** Learns levels, a basis or a vocabulary from some of the rows, or from all. */
  learn(training: TrainingRows): LearntVariable;
  /** For a term that is not a function of numeric columns: a number for each row, equal where the values are. */
  codes?(): Int32Array;
}

/** One row's values of one variable, and their rising indices among its columns. */
export interface RowValues {
  indices: number[];
  values: number[];
}

/** What a batch has added to a learner's variable. */
export interface Extension {
  input: Input;
  /** Takes the additions out again. */
  undo?(): void;
  /** Called for each row just before it is learnt. `count` is the number of identical rows that the step stands for. */
  observe?(row: number, count?: number): void;
}

/** A kind of term. */
export interface Term {
  /** The functions of a formula that ask for it. The first is its name. */
  readonly functions: readonly string[];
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

  /** Reads a call of one of its functions. Left out if it has none. */
  parse?(call: Syntax): VariableSpec;
  /** Reads and checks the variable's cells. */
  open(spec: VariableSpec, cases: Cases, options: DesignOptions): VariableData;
  /** Where one pass over batches cannot learn it: what to do about that. */
  needsAllRows?(spec: VariableSpec): Remedy | undefined;
  /** A learner's variable, before it has learnt any row of its first batch. */
  start(spec: VariableSpec, cases: Cases, options: DesignOptions): Variable;
  /** Adds to a learner's variable the levels or words that are new in a batch, or refuses and adds none. Left out if it never grows. */
  extend?(variable: Variable, cases: Cases): Extension;

  /** The data of a learnt variable in any table. */
  read(variable: Variable, table: Columns, policy: ReadPolicy): Input;
  /** Makes a function that writes a row's values to `out`, and returns their number, or -1 if the row is missing. */
  encoder(variable: Variable, input: Input, out: RowValues): (row: number) => number;
  /** The number of its columns. */
  size(variable: Variable): number;
  /** The most values that one row has. */
  storedValues(variable: Variable): number;
  /** What stands in brackets after its name, for each column. Left out where the name alone serves. */
  labels?(variable: Variable): string[];
  /** For a curve that can be a line: combinations of its coefficients that are all 0 exactly if it is one. */
  curvatures?(variable: Variable): Float64Array[];
  /** The variable with only some of its columns, if that leaves their values as they are. */
  withColumns?(variable: Variable, kept: Int32Array): Variable | undefined;
  /** The variable as a saved model holds it. Left out where that is all of it. */
  save?(variable: Variable): Variable;
  /** Whether a reader of formats 1 and 2 would score rows otherwise. */
  isNewFormat?(variable: Variable, fillsZeros: boolean): boolean;
}
