// Builds a design's matrix, in the storage that suits it.
import { refuse, refuseData } from "../core/error.js";
import { pick } from "../core/vectors.js";
import { type Mention, phrase, quote } from "../core/wording.js";
import { Dense } from "../matrix/dense.js";
import type { Matrix } from "../matrix/matrix.js";
import { buildSparse, checkValues } from "../matrix/sparse.js";
import { type Input, type Predictors, type TermComponent, widthOf } from "./design.js";
import { encoderOf } from "./encoder.js";
import { columnNames } from "./names.js";
import { numericTerm } from "./terms/numeric.js";
import { sizeOf, termOf } from "./terms/registry.js";

/** The most columns that a formula may make. */
const MOST_COLUMNS = 5_000_000;
/** A stored sparse value costs about as much as this many dense ones. */
const SPARSE_COST = 5;
const FEWEST_SPARSE_COLUMNS = 40;

/** Some rows of the inputs, or all. `locate` names a row of the inputs. */
export interface Selection {
  count: number;
  rows?: Int32Array | undefined;
  locate(row: number): Mention;
}

/** Refuses a formula whose factors and words multiply to too many columns. */
export function checkWidth(width: number): void {
  if (width <= MOST_COLUMNS) return;
  refuse(
    "limit",
    `The formula makes ${width} columns, and the most is ${MOST_COLUMNS}.`,
    "drop an interaction",
    "merge levels",
  );
}

/** Sparse for text and for many dummies; otherwise dense, with plain numeric columns borrowed. `sizes` may add levels. */
export function buildMatrix(
  design: Predictors,
  inputs: Input[],
  selection: Selection,
  sizes = design.variables.map(sizeOf),
): Matrix {
  const { variables, terms } = design;
  const width = widthOf(terms, sizes);
  const storedSizes = variables.map((variable) => termOf(variable).storedValues(variable));
  const stored = widthOf(
    terms.map((term) => term.map(([index]) => [index, -1])),
    storedSizes,
  );
  const isSparse = stored === Infinity || (width >= FEWEST_SPARSE_COLUMNS && width > SPARSE_COST * stored);
  const { count, rows, locate } = selection;
  const rowWriter = (part: Predictors) => {
    const { indices, values, read } = encoderOf(part, inputs, sizes);
    return (i: number, write: (column: number, value: number, i: number) => void): void => {
      const row = rows ? rows[i] : i;
      for (let k = 0, length = read(row); k < length; k++) {
        if (!Number.isFinite(values[k]))
          refuseData(
            phrase`${quote(columnNames(part)[indices[k]])} overflows in ${locate(row)}.`,
            "rescale its columns",
          );
        write(indices[k], values[k], i);
      }
    };
  };
  if (isSparse)
    return buildSparse(count, width, count * (stored < Infinity ? stored : terms.length), rowWriter(design));

  const isComputed = ([[first], second]: TermComponent[]) => second || termOf(variables[first]) !== numericTerm;
  const computed = terms.filter(isComputed);
  const length = widthOf(computed, sizes);
  checkValues(length * count);
  const columns = Array.from({ length }, () => new Float64Array(count));
  const writeRow = rowWriter({ ...design, terms: computed });
  const write = (column: number, value: number, i: number): void => {
    columns[column][i] = value;
  };
  for (let i = 0; length && i < count; i++) writeRow(i, write);
  let end = 0;
  const all = terms.flatMap((term) => {
    const column = inputs[term[0][0]] as Float64Array;
    if (!isComputed(term)) return [rows ? pick(column, rows) : column];
    const start = end;
    end += widthOf([term], sizes);
    return columns.slice(start, end);
  });
  return Dense.fromColumns(all, count);
}
