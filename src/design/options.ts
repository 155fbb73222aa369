import * as v from "valibot";
import type { Label } from "../core/data.js";
import type { Declarations } from "../core/options.js";
import { label, recordOf } from "../core/schema.js";
import type { WeightKind } from "../core/weight-kind.js";

/** What a level that the model never saw does: throw, make its row missing, or get the mean effect of the known levels. */
export type UnseenLevels = "error" | "missing" | "average";

/** Whether levels that differ only in letter case or a last full stop are one. */
export type SimilarLevels = "merge" | "keep";

/** Codes that mean missing: in every column, or by column. */
export type MissingValues = readonly Label[] | Readonly<Record<string, readonly Label[]>>;

/** The outcome's levels, from low to high; or the levels of the outcome and of factors, by column. */
export type LevelOrder = readonly Label[] | Readonly<Record<string, readonly Label[]>>;

/** @internal One list of labels, or one for each of some columns. */
export const labelLists = v.union([
  // A record would pass for a list on the command line, and a list for a record in a program.
  v.pipe(
    v.custom<Record<string, Label[]>>((given) => !Array.isArray(given)),
    recordOf(v.array(label)),
  ),
  v.array(label),
]);

/** How a table's cells are understood. Given to a fit, these are saved as the defaults of its predictions. */
export interface CellOptions {
  /** What a level that the model never saw does. `"average"` gives it the mean effect of the training rows. Default: it throws. */
  unseenLevels?: UnseenLevels | undefined;
  /** Whether levels that differ only in letter case or a last full stop are one. Default: they are refused. */
  similarLevels?: SimilarLevels | undefined;
  /** Codes that mean missing: a list, or `{ column: list }`. An empty list says that there are none. */
  missingValues?: MissingValues | undefined;
}

/** @internal */
export const cellOptions: Declarations<CellOptions> = {
  unseenLevels: {
    schema: v.picklist(["error", "missing", "average"]),
    help: "A level that the fit never saw is refused, makes its row missing, or gets the mean effect of the training rows. Default: error, or what the fit was given.",
  },
  similarLevels: {
    schema: v.picklist(["merge", "keep"]),
    help: "Levels that differ only in letter case or a last full stop are one, or stay apart. Default: they are refused.",
  },
  missingValues: {
    schema: labelLists,
    takes: "a list of codes, or { column: codes }",
    help: "Codes that mean missing, in every column (-9,999) or by column (age=999,income=-1,-2). An empty list (age=) says that there are none.",
  },
};

/** The options that bear on how a table becomes a matrix. */
export interface DesignOptions extends CellOptions {
  weights?: string | false | undefined;
  weightKind?: WeightKind | undefined;
  /** The column that cross-validation groups rows by. */
  group?: string | undefined;
  /** The column that cross-validation orders rows by. */
  time?: string | undefined;
  /** The column of clusters. */
  cluster?: string | undefined;
  /** The column of a survey's strata. */
  surveyStrata?: string | undefined;
  /** Other columns that say which rows belong together. Like a cluster, each must be known for a row to be usable. */
  identifiers?: readonly string[] | undefined;
  /** The right sides that give an ordinal model's scale and nominal terms. */
  scale?: string | undefined;
  nominal?: string | undefined;
  factors?: readonly string[] | undefined;
  reference?: "first" | "last" | Readonly<Record<string, Label>> | undefined;
  style?: "plain" | "spss" | undefined;
  missing?: "drop" | "zero" | "mean" | "error" | undefined;
  /** The condition that a row must meet to be used. */
  subset?: string | undefined;
  order?: LevelOrder | undefined;
  variableLabels?: Readonly<Record<string, string>> | undefined;
  /** Levels with fewer training rows than this are pooled. */
  rareLevels?: number | undefined;
  intercept?: boolean | undefined;
  /** Whether the coefficients will have a penalty. A factor then needs no reference level. */
  isPenalized?: boolean | undefined;
  /** Whether the solver takes one row at a time, for which dense rows are the quickest. */
  isReadByRows?: boolean | undefined;
  /**
   * A learner's columns that have had no value yet. Rows before the first are kept even if it is a date, as they would be
   * in a batch of their own.
   */
  untyped?: readonly string[] | undefined;
}

/** The reference levels that the option `reference` gives by column. */
export function referencesByColumn({ reference }: Pick<DesignOptions, "reference">): Readonly<Record<string, Label>> {
  return typeof reference === "object" ? reference : {};
}

/** The reference level that the option `reference` names for a variable, if it names one. */
export function namedReference(name: string, options: Pick<DesignOptions, "reference">): Label | undefined {
  const byColumn = referencesByColumn(options);
  return Object.hasOwn(byColumn, name) ? byColumn[name] : undefined;
}

/** Whether a variable that `reference` does not name has its last level as its reference. */
export function refersToLast({ reference, style }: Pick<DesignOptions, "reference" | "style">): boolean {
  return typeof reference === "string" ? reference === "last" : style === "spss";
}

/** Whether a factor keeps a column for every level. A penalty would otherwise shrink the others towards the reference. */
export function keepsEveryLevel(name: string, options: DesignOptions): boolean {
  return !!options.isPenalized && typeof options.reference !== "string" && namedReference(name, options) === undefined;
}
