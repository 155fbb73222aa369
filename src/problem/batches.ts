// One batch of a source, through the checks and the encoder that data in memory go through.
import type { Cell, Label } from "../core/data.js";
import { refuseData } from "../core/error.js";
import { phrase, quote, rowAt } from "../core/wording.js";
import type { Design } from "../design/design.js";
import type { Matrix } from "../matrix/matrix.js";
import type { Dataset } from "../objectives/dataset.js";
import type { CaseCounts } from "../results/summary.js";
import type { CheckedRows } from "./problem.js";
import type { UnsupportedJob } from "./stream-limits.js";

/** The usable rows of a batch. They may borrow its arrays. */
export interface Batch {
  /** The rows that it came with, usable or not. */
  length: number;
  cases: CaseCounts;
  y: ArrayLike<Label>;
  weights: Float64Array | undefined;
  /** As stated, or as all of its weights imply. */
  weightKind: CheckedRows["weightKind"];
  offsets: Float64Array | undefined;
  /** The number of values in its usable rows. */
  stored: number;
  /** Columns that change if any used value does. */
  columns: ArrayLike<Cell>[];
  /** The used columns in which it has no value at all. */
  blankColumns?: string[];
  /** A term that must be learnt from all rows at once, and what to do without it. */
  unsupported?: UnsupportedJob | undefined;
  /** Checks each variable of the formula, and gives its labels if it may be a factor. */
  factorLabels?(): (ArrayLike<Label | null> | undefined)[];
  /** A copy of one row, for `join`. */
  valuesOf(row: number): unknown[];
  /** Its predictors. A table needs the design that the first pass has learnt. */
  encode(design: Design | undefined): Pick<Dataset<Matrix>, "matrix" | "inputs">;
}

/** How the batches of one source are read. */
export interface BatchReader<T> {
  /** Gives nothing for a batch without rows. Errors count rows from the batch's first. */
  read(data: T): Batch | undefined;
  /** Copied rows as checked rows in memory. */
  join(rows: unknown[][]): CheckedRows;
}

/** Makes a check that each named thing keeps the form that it first had. */
export function formCheck(): (name: string, form: string) => void {
  const forms = new Map<string, string>();
  return (name, form) => {
    const earlier = forms.get(name) ?? form;
    if (form !== earlier)
      refuseData(
        phrase`The batch from ${rowAt(0)} has ${quote(name)} as ${form}, not ${earlier} as before.`,
        "keep one form",
      );
    forms.set(name, form);
  };
}
