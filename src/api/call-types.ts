// What the compiler can tell of a model from the arguments of its fit.

import type { Label } from "../core/data.js";
import type { SingleLabelFamily } from "../model/result-types.js";
import type { FitOptions } from "../problem/options.js";

/** `FitOptions`, with the values that decide the types of the results. */
export interface TypedFitOptions<F extends SingleLabelFamily, Terms extends string | undefined> extends FitOptions {
  model?: F | "multilabel" | undefined;
  scale?: Terms | undefined;
  nominal?: Terms | undefined;
}

/** The options of a multi-label fit whose data have no type that says so. */
export interface MultiLabelOptions extends FitOptions {
  model: "multilabel";
}

/** The type of a label, without the literal values that an array of them may have been inferred with. */
export type Widened<L extends Label> = L extends number ? number : L extends boolean ? boolean : L;

/** A model's labels, from the type of its outcome and its family. */
export type LabelOf<L extends Label, F> = [F] extends ["linear" | "poisson"] ? number : Widened<L>;

/** A model's family: the option's, or binary for an outcome of booleans. Nominal and scale terms leave it open. */
export type FamilyOf<L, F extends SingleLabelFamily, Terms> = [Terms] extends [undefined]
  ? [L, SingleLabelFamily] extends [boolean, F]
    ? "binary"
    : F
  : SingleLabelFamily;

type Trimmed<Text> = Text extends `${" " | "\n" | "`"}${infer Rest}` | `${infer Rest}${" " | "\n" | "`"}`
  ? Trimmed<Rest>
  : Text;

type CellsOf<Table, Name> = Table extends readonly (infer Row)[]
  ? Row[Name & keyof Row]
  : Table[Name & keyof Table] extends ArrayLike<infer Cell>
    ? Cell
    : never;

/** The type of the cells of a formula's outcome, or `never` where that is not a typed column of the table. */
export type OutcomeOf<Formula, Table> = Formula extends `${infer Name}~${string}`
  ? 0 extends 1 & CellsOf<Table, Trimmed<Name>>
    ? never
    : NonNullable<CellsOf<Table, Trimmed<Name>>>
  : never;

/** The labels of such cells, where they are labels. */
export type LabelsIn<Outcome> = [Outcome] extends [never] ? Label : [Outcome] extends [Label] ? Outcome : Label;

/** Row objects, or an object of columns, of a type that may be an interface. */
export type TypedTable<Table> = readonly object[] | { readonly [Name in keyof Table]: ArrayLike<unknown> };

/** A table whose outcome is an array of labels in each row. */
export type WithLabelSets<Formula, Table> = [OutcomeOf<Formula, Table>] extends [never]
  ? never
  : OutcomeOf<Formula, Table> extends readonly string[]
    ? Table
    : never;

/** A row's out-of-fold prediction: its mean, or its probabilities. */
export type HeldOutOf<L, F> = [F] extends ["linear" | "poisson"]
  ? number
  : [L] extends [string | boolean]
    ? number[]
    : [F] extends ["binary" | "multinomial" | "ordinal"]
      ? number[]
      : number | number[];
