// Builds a design's matrix, in the storage that suits it.
import { FastlogitError, refuseData } from "../core/error.js";
import { pick } from "../core/vectors.js";
import { quote } from "../core/wording.js";
import { Dense } from "../matrix/dense.js";
import type { Matrix } from "../matrix/matrix.js";
import { buildSparse, checkValues } from "../matrix/sparse.js";
import { type Design, encoderOf, type Input, type Part, sizeOf, widthOf } from "./design.js";
import { columnNames } from "./names.js";

/** The most columns that a formula may make. */
const MOST_COLUMNS = 5_000_000;
/** A stored sparse value costs about as much as this many dense ones. */
const SPARSE_COST = 5;
const FEWEST_SPARSE_COLUMNS = 40;

/** Some rows of the inputs, or all. `place` names a row of the inputs. */
export interface Selection {
  count: number;
  rows?: Int32Array | undefined;
  place(row: number): string;
}

/** Refuses a formula whose factors and words multiply to too many columns. */
export function checkWidth(width: number): void {
  if (width <= MOST_COLUMNS) return;
  const message = `The formula makes ${width} columns, and the most is ${MOST_COLUMNS}. Drop an interaction, or merge levels.`;
  throw new FastlogitError("limit", message);
}

/** Sparse for text and for many dummies; otherwise dense, with plain numeric columns borrowed. */
export function buildMatrix(design: Design, inputs: Input[], selection: Selection): Matrix {
  const { variables, terms } = design;
  const sizes = variables.map(sizeOf);
  const width = widthOf(terms, sizes);
  // A factor stores at most one value in a row, whatever its size.
  const storedSizes = variables.map(({ basis }) => basis?.length ?? 1);
  const stored = terms.reduce((sum, term) => sum + term.reduce((size, [place]) => size * storedSizes[place], 1), 0);
  const isSparse =
    variables.some(({ words }) => words) || (width >= FEWEST_SPARSE_COLUMNS && width > SPARSE_COST * stored);
  const { count, rows, place } = selection;
  const rowWriter = (own: Design) => {
    const { indices, values, read } = encoderOf(own, inputs);
    return (i: number, write: (column: number, value: number, i: number) => void): void => {
      const row = rows ? rows[i] : i;
      for (let k = 0, length = read(row); k < length; k++) {
        if (!Number.isFinite(values[k]))
          refuseData(`${quote(columnNames(own)[indices[k]])} overflows in ${place(row)}; rescale its columns.`);
        write(indices[k], values[k], i);
      }
    };
  };
  if (isSparse) return buildSparse(count, width, count * stored, rowWriter(design));

  const isComputed = ([[first], second]: Part[]) => second || variables[first].levels || variables[first].basis;
  const computed = terms.filter(isComputed);
  const length = widthOf(computed, sizes);
  checkValues(length * count);
  const columns = Array.from({ length }, () => new Float64Array(count));
  const writeRow = rowWriter({ ...design, terms: computed });
  const write = (column: number, value: number, i: number): void => {
    columns[column][i] = value;
  };
  for (let i = 0; length && i < count; i++) writeRow(i, write);
  const all = terms.flatMap((term) => {
    const column = inputs[term[0][0]] as Float64Array;
    return isComputed(term) ? columns.splice(0, widthOf([term], sizes)) : [rows ? pick(column, rows) : column];
  });
  return Dense.fromColumns(all, count);
}
