// How a table becomes columns. All of it is plain JSON, and is saved with a model.
import type { Label } from "../core/data.js";
import type { ColumnRecord } from "./column-types.js";
import type { Named } from "./expression.js";
import type { CellOptions } from "./options.js";

/** A predictor, with all that was learnt of it. The key that it has says which of terms/ it belongs to. */
export interface Variable extends Named, Pick<CellOptions, "unseenLevels" | "similarLevels"> {
  /** A factor. `null` is the level of blank cells. */
  levels?: (Label | null)[];
  /** A factor whose levels are dates, in ISO 8601. */
  isDate?: true;
  /** A factor whose level `(other)` stands for the rare ones, and for any that it never saw. */
  isPooled?: true;
  /** A set of tags: those that have a column. It may be pooled too. */
  tags?: string[];
  /** A vector: its length, and what fills a missing one in place of zeros. */
  dimensions?: number;
  means?: number[];
  /** A hashed variable has 2 to this power of columns. */
  bits?: number;
  /** A natural spline: its rising knots, of which the first and the last are the boundaries. */
  knots?: number[];
  /** A polynomial: for each degree, p[k + 1] = ((x - center) p[k] - back p[k - 1]) / scale, from p[0] = 1. */
  basis?: [center: number, back: number, scale: number][];
  /** Text: its words and pairs. */
  words?: string[];
  /** The weight of the training rows at each level; or how many of the `documents` hold each word, which gives its idf. */
  counts?: number[];
  documents?: number;
  /** The rules that text is split by. Left out for those of version 0.3.0. */
  tokenizer?: 2;
  /** Each punctuation mark and symbol is a word. */
  punctuation?: true;
  /** What multiplies its values, so that the training rows have a length near 1. */
  scale?: number;
  /** The sizes of its character n-grams, which are among its `words`. */
  chars?: [least: number, most: number];
  /** What the formula asks of its vocabulary: the most tokens, the fewest rows that hold one, and no pairs of words. */
  limits?: { max?: number; minCount?: number; pairs?: false };
  /** Some of the words of a saved learner are hashes. */
  hasMasks?: true;
}

/** One variable of a formula's term: its index in `variables`, and its level that has no column, or -1. */
export type TermComponent = [variable: number, omitted: number];

/** How rows become the columns that the coefficients multiply. */
export interface Predictors {
  variables: Variable[];
  /** A term's columns are all products of its components' columns, with the first varying fastest. */
  terms: TermComponent[][];
  offsets: Named[];
  /** Left out by version 0.3.0, and for unnamed predictors. */
  columns?: ColumnRecord[] | undefined;
}

/** What a formula says of how rows belong together: `strata()` for matched sets, or a random intercept. */
export interface GroupingTerm {
  kind: "sets" | "random";
  /** As the formula has it. */
  printed: string;
  /** Rows that agree in all of these are one set or group. */
  columns: string[];
}

/** An outcome. With `isTrials`, its value is the sum of the events and the others, and its name is that of the events. */
export interface OutcomeValue extends Named {
  isTrials?: true | undefined;
}

/** How a table becomes predictors and an outcome. */
export interface Design extends Predictors {
  /** The condition that the training rows met. A prediction ignores it. */
  subset?: string | undefined;
  outcome: OutcomeValue & Pick<CellOptions, "similarLevels"> & { type: "number" | "string" | "boolean" };
  /** Under matched sets a model has no intercept, and so no probabilities. */
  grouping?: GroupingTerm | undefined;
  /** A random intercept: its groups as a factor's levels, with each one's mode. */
  random?: (Variable & { modes: number[] }) | undefined;
}

/**
 * A variable's data. For each row a number or a level's index, with a negative one for a level that has no
 * column and NaN if missing. For text, tags and hashes, the indices of a row's columns in rising order, with repeats; for a
 * vector, its numbers; for text, first its number of words; and `null` if those are missing.
 */
export type Input = ArrayLike<number> | ((row: number) => ArrayLike<number> | null);

/** The input of a level that gets the mean effect of the known ones. `withAverageLevels` gives it a column. */
export const AVERAGE_LEVEL = -1;

/** The input of a level that adds nothing. */
export const NO_LEVEL = -2;

/** One row at a time, from a matrix or a table. */
export interface Rows {
  /** The values' columns. Without them, value j is column j. */
  indices?: ArrayLike<number> | undefined;
  values: ArrayLike<number>;
  /** Fills the arrays, and returns the number of values, or -1 if a predictor is missing. */
  read(row: number): number;
}

/** The number of columns that a variable of some size has in a term. */
export function componentWidth([variable, omitted]: TermComponent, sizes: number[]): number {
  return omitted < 0 ? sizes[variable] : sizes[variable] - 1;
}

/** The number of columns that some terms fill, given each variable's size. */
export function widthOf(terms: TermComponent[][], sizes: number[]): number {
  let width = 0;
  for (const term of terms) width += term.reduce((size, component) => size * componentWidth(component, sizes), 1);
  return width;
}

/** Each term's first column, and then the number of all columns. */
export function termStarts(terms: TermComponent[][], sizes: number[]): number[] {
  const starts = [0];
  for (const [t, term] of terms.entries()) starts.push(starts[t] + widthOf([term], sizes));
  return starts;
}

/** The name of a column of unnamed predictors. */
export function numberedName(column: number): string {
  return `x${column + 1}`;
}

/** Unnamed predictors as a design, in which each is a term. A table can then stand in for them. */
export function numberedPredictors(columns: number): Predictors {
  const variables = Array.from({ length: columns }, (_, j) => ({ name: numberedName(j), value: numberedName(j) }));
  return { variables, terms: variables.map((_, j) => [[j, -1]]), offsets: [] };
}

/** A gigabyte of coefficients. A few bytes of a damaged file must not ask for more. */
export const MOST_COEFFICIENTS = 1 << 27;
