// Builds a design's matrix, in the storage that suits it.
import { FastlogitError, quote } from "../core/error.js";
import { refuseData } from "../core/rows.js";
import { pick } from "../core/vectors.js";
import { Dense } from "../matrix/dense.js";
import type { Matrix } from "../matrix/matrix.js";
import { Sparse } from "../matrix/sparse.js";
import { type Design, encoderOf, type Input, type Part, sizeOf, widthOf } from "../scoring/design.js";
import { columnNames } from "./names.js";

/** The most columns that a formula may make. */
const MOST_COLUMNS = 5_000_000;
const MOST_VALUES = 1 << 29;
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
  if (isSparse) return sparseMatrix(design, inputs, selection, width, stored);

  const { count, rows } = selection;
  const isPlain = (term: Part[]): boolean =>
    term.length === 1 && !variables[term[0][0]].levels && !variables[term[0][0]].basis;
  const computed = { ...design, terms: terms.filter((term) => !isPlain(term)) };
  checkValues(widthOf(computed.terms, sizes) * count);
  const columns = Array.from({ length: widthOf(computed.terms, sizes) }, () => new Float64Array(count));
  const { indices, values, read } = encoderOf(computed, inputs);
  for (let i = 0; columns.length > 0 && i < count; i++) {
    const length = read(rows ? rows[i] : i);
    for (let k = 0; k < length; k++) {
      if (!Number.isFinite(values[k])) refuseOverflow(computed, indices[k], selection, i);
      columns[indices[k]][i] = values[k];
    }
  }
  let next = 0;
  const all = terms.flatMap((term) => {
    if (isPlain(term)) {
      const column = inputs[term[0][0]] as Float64Array;
      return [rows ? pick(column, rows) : column];
    }
    const start = next;
    next += widthOf([term], sizes);
    return columns.slice(start, next);
  });
  return Dense.fromColumns(all, count);
}

function sparseMatrix(design: Design, inputs: Input[], selection: Selection, width: number, stored: number): Matrix {
  const { count, rows } = selection;
  const encoder = encoderOf(design, inputs);
  const indptr = new Int32Array(count + 1);
  checkValues(count * stored);
  let data = new Float64Array(count * stored);
  let indices = new Int32Array(data.length);
  let end = 0;
  for (let i = 0; i < count; i++) {
    const length = encoder.read(rows ? rows[i] : i);
    if (end + length > data.length) {
      checkValues(end + length);
      const earlier = { data, indices };
      // Enough for all rows if they are like those so far, unless these are too few to tell.
      const growth = Math.min(16, (1.25 * count) / (i + 1));
      data = new Float64Array(Math.min(Math.ceil(growth * (end + length)), MOST_VALUES));
      indices = new Int32Array(data.length);
      data.set(earlier.data);
      indices.set(earlier.indices);
    }
    for (let k = 0; k < length; k++) {
      const value = encoder.values[k];
      if (!Number.isFinite(value)) refuseOverflow(design, encoder.indices[k], selection, i);
      if (value === 0) continue;
      data[end] = value;
      indices[end++] = encoder.indices[k];
    }
    indptr[i + 1] = end;
  }
  return new Sparse(data.subarray(0, end), indices.subarray(0, end), indptr, width);
}

function checkValues(count: number): void {
  if (count <= MOST_VALUES) return;
  throw new FastlogitError("limit", `The formula makes over ${MOST_VALUES} values. Use fewer terms or fewer rows.`);
}

function refuseOverflow(design: Design, column: number, { rows, place }: Selection, i: number): never {
  refuseData(`${quote(columnNames(design)[column])} overflows in ${place(rows ? rows[i] : i)}; rescale its columns.`);
}
