// Products of rows and coefficients. Each function gives `width` numbers for each row, and NaN for a row with a gap.
import type { DenseMatrix, MatrixInput, SparseMatrix } from "../core/data.js";
import { refuseData } from "../core/error.js";
import { checkShape, countMissing, type RowReader, readerOf } from "../core/rows.js";
import { addScaled } from "../core/vectors.js";
import { componentWidth, type Input, type Predictors, widthOf } from "../design/design.js";
import { type Encoder, encoderOf } from "../design/encoder.js";
import { sizeOf, termOf } from "../design/terms/registry.js";
import type { Term } from "../design/terms/term.js";
import type { Coefficients } from "./parameters.js";

/** Even and odd elements are summed apart, like the two lanes of the kernel, so that both give the same bits. */
function denseDot(
  values: ArrayLike<number>,
  from: number,
  length: number,
  coefficients: Float64Array,
  at: number,
): number {
  let even = 0;
  let odd = 0;
  const end = from + length;
  for (; from + 1 < end; from += 2, at += 2) {
    even += values[from] * coefficients[at];
    odd += values[from + 1] * coefficients[at + 1];
  }
  return from < end ? even + odd + values[from] * coefficients[at] : even + odd;
}

function sparseDot(
  values: ArrayLike<number>,
  indices: ArrayLike<number>,
  from: number,
  end: number,
  coefficients: Float64Array,
  at: number,
): number {
  let total = 0;
  for (; from < end; from++) total += values[from] * coefficients[at + indices[from]];
  return total;
}

/** For unnamed predictors. */
export function matrixProducts(x: MatrixInput, parameters: Coefficients, width: number): Float64Array {
  const { columns, coefficients, fillsZeros } = parameters;
  // A whole index that is out of range makes the first product NaN, or the last.
  const { rows, columns: given } = checkShape(x, (x as SparseMatrix)?.indices instanceof Int32Array);
  if (rows && given !== columns) refuseData(`x has ${given} columns; it must have ${columns}.`);
  const products = new Float64Array(rows * width);
  const { data, indices, indptr } = x as DenseMatrix & Partial<SparseMatrix>;
  const multiply = (
    values: ArrayLike<number>,
    columnIndices: typeof indices,
    from: number,
    end: number,
    row: number,
  ) => {
    for (let c = 0; c < width; c++) {
      products[row * width + c] = columnIndices
        ? sparseDot(values, columnIndices, from, end, coefficients, c * columns)
        : denseDot(values, from, columns, coefficients, c * columns);
    }
    return Number.isFinite(products[row * width] + products[(row + 1) * width - 1]);
  };
  let reader: RowReader | undefined;
  for (let row = 0; row < rows; row++) {
    // A missing or infinite value shows in the product, so flat data is read in place and without a check.
    if (data && multiply(data, indices, indptr ? indptr[row] : row * columns, indptr?.[row + 1] ?? 0, row)) continue;
    reader ??= readerOf(x, checkShape(x).rows, columns);
    const count = reader.read(row);
    if (!multiply(reader.values, reader.indices, 0, count, row) && countMissing(reader, count, row) && fillsZeros) {
      for (let k = 0; k < count; k++) reader.values[k] ||= 0;
      multiply(reader.values, reader.indices, 0, count, row);
    }
  }
  return products;
}

/** For the rows of a table, one at a time. */
export function encodedProducts(encoder: Encoder, rows: number, parameters: Coefficients, width: number): Float64Array {
  const { columns, coefficients } = parameters;
  const products = new Float64Array(rows * width);
  for (let row = 0; row < rows; row++) {
    const count = encoder.read(row);
    for (let c = 0; c < width; c++) {
      products[row * width + c] =
        count < 0 ? NaN : sparseDot(encoder.values, encoder.indices, 0, count, coefficients, c * columns);
    }
  }
  return products;
}

/** A term alone with a plain input, or a run of the other terms. */
interface Part extends Pick<Predictors, "terms"> {
  plainInput: Term["plainInput"];
}

/** Each design's parts are found once, so that scoring one row stays cheap. */
const knownParts = new WeakMap<Predictors["terms"], Part[]>();

function partsOf({ variables, terms }: Predictors): Part[] {
  let parts = knownParts.get(terms);
  if (parts) return parts;
  parts = [];
  for (const term of terms) {
    const plainInput = term.length === 1 ? termOf(variables[term[0][0]]).plainInput : undefined;
    const last = parts.at(-1);
    if (last && !last.plainInput && !plainInput) last.terms.push(term);
    else parts.push({ terms: [term], plainInput });
  }
  knownParts.set(terms, parts);
  return parts;
}

function addValues(
  products: Float64Array,
  width: number,
  values: Float64Array,
  from: Coefficients,
  column: number,
): void {
  for (let c = 0; c < width; c++) {
    const coefficient = from.coefficients[c * from.columns + column];
    if (width === 1) addScaled(products, coefficient, values);
    else for (let row = 0; row < values.length; row++) products[row * width + c] += values[row] * coefficient;
  }
}

function addLevels(
  products: Float64Array,
  width: number,
  levels: Float64Array,
  { columns, coefficients }: Coefficients,
  firstColumn: number,
  omitted: number,
): void {
  const skipped = omitted < 0 ? Infinity : omitted;
  for (let c = 0; c < width; c++) {
    const start = c * columns + firstColumn;
    for (let row = 0; row < levels.length; row++) {
      const level = levels[row];
      // Levels come at random, so a branch on them would often be guessed wrong. A gap's NaN passes through the 0.
      const hasColumn = Number(level >= 0) & Number(level !== omitted);
      const index = hasColumn * (start + (level | 0) - Number(level > skipped));
      products[row * width + c] += hasColumn * (coefficients[index] ?? 0) + 0 * level;
    }
  }
}

function addEncoded(
  products: Float64Array,
  width: number,
  encoder: Encoder,
  from: Coefficients,
  firstColumn: number,
): void {
  const { columns, coefficients } = from;
  const { values, indices, read } = encoder;
  for (let row = 0; row * width < products.length; row++) {
    const count = read(row);
    for (let c = 0; c < width; c++) {
      let total = count < 0 ? NaN : products[row * width + c];
      for (let k = 0, at = c * columns + firstColumn; k < count; k++)
        total += values[k] * coefficients[at + indices[k]];
      products[row * width + c] = total;
    }
  }
}

/** For the rows of a table, term by term. Each row's sum is in the order of the columns, so the bits are an encoder's. */
export function tableProducts(
  design: Predictors,
  { inputs, sizes = design.variables.map(sizeOf) }: { inputs: Input[]; sizes?: number[] },
  rows: number,
  parameters: Coefficients,
  width: number,
): Float64Array {
  const products = new Float64Array(rows * width);
  let column = 0;
  for (const { terms, plainInput } of partsOf(design)) {
    const component = terms[0][0];
    const input = inputs[component[0]] as Float64Array;
    if (plainInput === "value") addValues(products, width, input, parameters, column);
    else if (plainInput) addLevels(products, width, input, parameters, column, component[1]);
    else
      addEncoded(products, width, encoderOf({ variables: design.variables, terms }, inputs, sizes), parameters, column);
    column += plainInput ? componentWidth(component, sizes) : widthOf(terms, sizes);
  }
  return products;
}
