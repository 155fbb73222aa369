import type { Label } from "../core/data.js";
import { log } from "../core/elementary.js";
import type { Named } from "./expression.js";

/** A predictor: a factor if it has `levels`, a polynomial if `basis`, text if `words`, and otherwise a number. */
export interface Variable extends Named {
  /** `null` is the level of blank cells. */
  levels?: (Label | null)[];
  /** For each degree, the recurrence p[k + 1] = ((x - center) p[k] - back p[k - 1]) / scale, from p[0] = 1. */
  basis?: [center: number, back: number, scale: number][];
  words?: string[];
  /** For each word, how many of the `documents` hold it. Its idf follows from the two. */
  counts?: number[];
  documents?: number;
}

/** One variable of a term: its place in `variables`, and its level that has no column, or -1. */
export type Part = [variable: number, omitted: number];

/** How a table becomes columns, as plain JSON. */
export interface Design {
  variables: Variable[];
  /** A term's columns are all products of its parts' columns, with the first part varying fastest. */
  terms: Part[][];
  offsets: Named[];
  outcome: Named & { type: "number" | "string" | "boolean" };
}

/**
 * A variable's data. For each row a number or a level's place, with -1 for a level that adds nothing and NaN if
 * missing. For text, the places of a row's words in rising order, with repeats, or `null` if missing.
 */
export type Input = ArrayLike<number> | ((row: number) => ArrayLike<number> | null);

/** One row at a time, from a matrix or a table. */
export interface Rows {
  /** The values' columns. Without them, value j is column j. */
  indices?: ArrayLike<number> | undefined;
  values: ArrayLike<number>;
  /** Fills the arrays, and returns the number of values, or -1 if a predictor is missing. */
  read(row: number): number;
}

/** Turns one row at a time into its values and their rising column numbers. */
export interface Encoder extends Rows {
  indices: number[];
  values: number[];
}

/** How many levels, degrees or words a variable has. */
export function sizeOf({ levels, basis, words }: Variable): number {
  return (levels ?? basis ?? words)?.length ?? 1;
}

/** The number of columns that some terms fill, given each variable's size. */
export function widthOf(terms: Part[][], sizes: number[]): number {
  let width = 0;
  for (const term of terms) width += term.reduce((size, part) => size * (sizes[part[0]] - +(part[1] >= 0)), 1);
  return width;
}

/** The one evaluation of terms, for fitting and for scoring. Larger `sizes` leave room for levels and words to come. */
export function encoderOf({ variables, terms }: Design, inputs: Input[], sizes = variables.map(sizeOf)): Encoder {
  const indices: number[] = [];
  const values: number[] = [];
  const ownIndices: number[] = [];
  const ownValues: number[] = [];

  /** One variable's own columns in one row. */
  const expand = (variable: Variable, input: Input, omitted: number, row: number): number => {
    if (typeof input === "function") {
      const places = input(row);
      return places ? weighWords(variable, places, ownIndices, ownValues) : -1;
    }
    const x = input[row];
    const { levels, basis } = variable;
    if (Number.isNaN(x)) return -1;
    if (basis) {
      for (let k = 0, current = 1, previous = 0; k < basis.length; k++) {
        ownIndices[k] = k;
        ownValues[k] = ((x - basis[k][0]) * current - basis[k][1] * previous) / basis[k][2];
        previous = current;
        current = ownValues[k];
      }
      return basis.length;
    }
    ownIndices[0] = levels ? x - +(omitted >= 0 && x > omitted) : 0;
    ownValues[0] = levels ? 1 : x;
    return levels && (x < 0 || x === omitted) ? 0 : 1;
  };

  const read = (row: number): number => {
    let count = 0;
    let start = 0;
    for (const term of terms) {
      let length = 1;
      let stride = 1;
      indices[count] = start;
      values[count] = 1;
      for (const part of term) {
        const own = expand(variables[part[0]], inputs[part[0]], part[1], row);
        if (own < 0) return -1;
        // The products so far are replaced by their products with each of the part's own columns.
        for (let k = count; k < count + length; k++) {
          const index = indices[k];
          const value = values[k];
          for (let j = 0; j < own; j++) {
            indices[k + j * length] = index + ownIndices[j] * stride;
            values[k + j * length] = value * ownValues[j];
          }
        }
        length *= own;
        stride *= sizes[part[0]] - +(part[1] >= 0);
      }
      count += length;
      start += stride;
    }
    return count;
  };
  return { indices, values, read };
}

const logs = new Float64Array(1 << 16);

/** Text needs the logarithms of the same few counts over and over. */
function logOfCount(count: number): number {
  if (count < 2) return 0;
  if (count >= logs.length) return log(count);
  logs[count] ||= log(count);
  return logs[count];
}

/** Sublinear term frequency times smoothed idf, scaled to unit length (Manning, Raghavan and Schütze 2008, 6.4). */
function weighWords(variable: Variable, places: ArrayLike<number>, indices: number[], values: number[]): number {
  const { counts, documents } = variable as Required<Variable>;
  const highestIdf = 1 + logOfCount(1 + documents);
  let count = 0;
  let squares = 0;
  for (let k = 0, repeats = 1; k < places.length; k++, repeats++) {
    if (k + 1 < places.length && places[k + 1] === places[k]) continue;
    const value = (1 + logOfCount(repeats)) * (highestIdf - logOfCount(1 + counts[places[k]]));
    indices[count] = places[k];
    values[count++] = value;
    squares += value * value;
    repeats = 0;
  }
  const scale = 1 / Math.sqrt(squares);
  for (let k = 0; k < count; k++) values[k] *= scale;
  return count;
}
