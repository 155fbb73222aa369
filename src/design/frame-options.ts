import type { Label } from "../core/data.js";
import type { Warning } from "../core/warning.js";
import type { Matrix } from "../matrix/matrix.js";
import type { FactorInfo, Role } from "../results/summary.js";
import type { Design, Input, Rows } from "./design.js";

/** The options that bear on how a table becomes a matrix. */
export interface FrameOptions {
  weights?: string | undefined;
  /** The column that cross-validation groups rows by. */
  group?: string | undefined;
  /** The column of clusters. */
  cluster?: string | undefined;
  /** The right sides that give an ordinal model's scale and nominal terms. */
  scale?: string | undefined;
  nominal?: string | undefined;
  factors?: readonly string[] | undefined;
  reference?: "first" | "last" | Readonly<Record<string, Label>> | undefined;
  style?: "plain" | "spss" | undefined;
  missing?: "drop" | "zero" | "error" | undefined;
  intercept?: boolean | undefined;
}

/** Whether a variable that `reference` does not name has its last level as its reference. */
export function refersToLast({ reference, style }: Pick<FrameOptions, "reference" | "style">): boolean {
  return typeof reference === "string" ? reference === "last" : style === "spss";
}

/** The rows before and after one predictor is changed. */
export interface Change {
  term: string;
  /** Left out for a predictor that has no derivative. */
  ends?: Rows[];
  /** How far apart the ends are in each row. Left out for a change of level. */
  widths?: Float64Array;
}

/** One term of a formula, and the matrix columns from `start` up to `end` that it fills. */
export interface Term {
  name: string;
  /** As in a summary's `terms`. */
  columns?: string[];
  references?: string[];
  start: number;
  end: number;
  /** False for a term inside an interaction. */
  isDroppable: boolean;
  isText: boolean;
  role: Role;
}

/** What was learnt from some rows, and those rows as a matrix without a constant column. */
export interface Encoding {
  design: Design;
  matrix: Matrix;
  terms: Term[];
  factors: FactorInfo[];
  /** The same encoding of other rows of the frame. A level or word that it never saw adds nothing. */
  encode(rows: Int32Array): Matrix;
  /** Each predictor's changes, in all rows of the frame. */
  changes(): Iterable<Change>;
  /** Each variable's data in all rows of the frame. */
  inputs: Input[];
}

/** The usable rows of a table under a formula. Rows are numbered from 0 among those. */
export interface ModelFrame {
  /** The formula as the user wrote it. */
  formula: string;
  outcomeName: string;
  /** No value is missing. */
  y: ArrayLike<Label>;
  /** The outcome's levels from low to high, where the file gives an order. */
  order?: readonly Label[] | undefined;
  /** Whether the outcome is wrapped in `factor()` or named in `factors`. */
  isFactorOutcome: boolean;
  intercept: boolean;
  /** All above 0: rows of weight 0 are left out. */
  weights?: Float64Array | undefined;
  offsets?: Float64Array | undefined;
  groups?: ArrayLike<unknown> | undefined;
  clusters?: ArrayLike<Label | null> | undefined;
  /** `used` includes the rows of weight 0. */
  cases: { used: number; dropped: number; filled?: number };
  units?: Record<string, string> | undefined;
  warnings: Warning[];
  /** Learns levels, polynomial bases and vocabularies from the given rows, or from all. */
  learn(rows?: Int32Array): Encoding;
  /** The predictor variables' raw values, with a factor's as level numbers. Rows that agree in all share a pattern. */
  variables(): ArrayLike<number>[];
}
