// What one update learns from, whether it came as arrays or as a table.
import type { Label } from "../core/data.js";
import { refuseData } from "../core/error.js";
import { type Mention, phrase } from "../core/wording.js";
import type { Design } from "../design/design.js";
import type { Steps } from "./run.js";
import type { InferredVariable } from "./state.js";

/** One row at a time. No row has a column twice. */
export interface RowSource {
  /** The values' columns. Without them, value j is column j. */
  indices?: ArrayLike<number> | undefined;
  values: ArrayLike<number>;
  /** Fills the arrays for a step that stands for `count` such rows, and returns the number of values. Read rows in order. */
  read(row: number, count: number): number;
}

/** The usable rows of one update, numbered from 0 among those. */
export interface LearnerBatch {
  y: ArrayLike<Label>;
  weights: Float64Array | undefined;
  offsets: Float64Array | undefined;
  /** The rows left out for a missing value. */
  dropped: number;
  /** The learner's columns, once it has this batch. */
  columns: number;
  locate(row: number): Mention;
  /** The rows, in columns that have this much room for each variable. */
  open(room: number[]): RowSource;
  /** The same rows, where the kernels can take them as they are. */
  matrix?: Steps["x"] | undefined;

  /** A table's design. Reading the table has added its levels and words to it, and `undo` takes those out again. */
  design?: Design;
  undo?(): void;
  isFactorOutcome?: boolean;
  inferred?: InferredVariable[];
  /** The variables that are blank in the first row. */
  firstBlanks?: number[];
  /** Whether a variable that was blank so far has got its kind. */
  hasNewKinds?: boolean;
}

/** Beyond this a value's square, summed over many rows, could overflow. */
export const LARGEST_VALUE = 1e100;

/** Refuses numbers that sums could not hold. `name` begins the sentence. */
export function checkSizes(name: string, locate: LearnerBatch["locate"], values: ArrayLike<unknown> = []): void {
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (typeof value === "number" && !(Math.abs(value) <= LARGEST_VALUE)) refuseSize(name, value, locate(row));
  }
}

/** Refuses one number that is above `LARGEST_VALUE`. */
export function refuseSize(name: string, value: number, where: Mention): never {
  refuseData(phrase`${name} is ${value} in ${where}.`, `rescale it to at most ${LARGEST_VALUE}`);
}
