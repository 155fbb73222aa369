// What a kind of term needs only while a model is fitted. It stands apart so that `fastlogit/predict` holds none of it.

import type { Warning } from "../../core/warning.js";
import type { Remedy } from "../../core/wording.js";
import { quote } from "../../core/wording.js";
import type { Cases } from "../cases.js";
import type { GroupingTerm, Input, Variable } from "../design.js";
import type { Syntax } from "../formula/parser.js";
import { refuseFormula } from "../formula/parser.js";
import type { DesignOptions } from "../options.js";
import type { Term } from "../terms/term.js";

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

/** All usable rows, as training rows. */
export function allRowsOf({ weights, frequencies }: Cases): TrainingRows {
  return { rows: undefined, weights, frequencies };
}

/** Refuses a learner a term that is learnt from all rows at once. `remedy` says how to write one that is not. */
export function refuseInLearner(name: string, remedy: string): never {
  refuseFormula(`${quote(name)} needs all rows at once.`, remedy, "create the learner from a fitted model");
}

/** One variable on the usable rows of a table. */
export interface VariableData {
  warnings: Warning[];
  /** Learns levels, a basis or a vocabulary from some of the rows, or from all. */
  learn(training: TrainingRows): LearntVariable;
  /** For a term that is not a function of numeric columns: a number for each row, equal where the values are. */
  codes?(): Int32Array;
}

/** What a batch has added to a learner's variable. */
export interface Extension {
  input: Input;
  /** Takes the additions out again. */
  undo?(): void;
  /** Called for each row just before it is learnt. `count` is the number of identical rows that the step stands for. */
  observe?(row: number, count?: number): void;
}

/** How a kind of term is written in a formula, and learnt from rows. */
export interface TermTrainer {
  readonly term: Term;
  /** The functions of a formula that ask for it. The first is its name. */
  readonly functions: readonly string[];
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
}
