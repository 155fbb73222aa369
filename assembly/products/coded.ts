// Products with factor-coded rows, which are stored by variables. A number fills one column. A factor has, for each row,
// one value and the column that it stands in. Vectors and sums are interleaved, as for sparse rows.
import { addPairTo, addProduct, addTo, at, integerAt, sumLanes, sumOf } from "../simd/lanes";
import { gramRow } from "./gram";

/** The variables of a block. The factors' ranges of columns rise, do not overlap, and hold no number's column. */
@unmanaged
export class Coding {
  numbers: i32 = 0;
  factors: i32 = 0;
  /** i32: the rising column of each number. */
  numberColumns: usize = 0;
  /** The elements between the f64 values of two variables. The numbers come first. */
  pitch: i32 = 0;
  /** The elements between the i32 columns of two factors. */
  columnPitch: i32 = 0;
}

function numberColumn(coding: Coding, number: i32): i32 {
  return load<i32>(coding.numberColumns + ((number as usize) << 2));
}

/** The values of a variable, counted over the numbers and then the factors. */
function valuesOf(coding: Coding, values: usize, variable: i32): usize {
  return at(values, variable * coding.pitch);
}

function columnsOf(coding: Coding, indices: usize, factor: i32): usize {
  return indices + (((factor * coding.columnPitch) as usize) << 2);
}

function columnAt(coding: Coding, indices: usize, factor: i32, row: i32): i32 {
  return load<i32>(columnsOf(coding, indices, factor) + ((row as usize) << 2));
}

/** The numbers whose columns come before a column. */
function numbersBefore(coding: Coding, column: i32): i32 {
  let count = 0;
  while (count < coding.numbers && numberColumn(coding, count) < column) count++;
  return count;
}

/** out[i] = the numbers of row i · a vector whose elements are `count` apart. */
function multiplyNumbers(coding: Coding, values: usize, rows: i32, vector: usize, count: i32, out: usize): void {
  const numbers = coding.numbers;
  const pitch = at(0, coding.pitch);
  let i = 0;
  for (; i + 8 <= rows; i += 8) {
    let sum0 = f64x2.splat(0);
    let sum1 = f64x2.splat(0);
    let sum2 = f64x2.splat(0);
    let sum3 = f64x2.splat(0);
    for (let a = 0, x = at(values, i); a < numbers; a++, x += pitch) {
      const element = v128.load64_splat(at(vector, numberColumn(coding, a) * count));
      sum0 = addProduct<f64>(sum0, element, v128.load(x));
      sum1 = addProduct<f64>(sum1, element, v128.load(x, 16));
      sum2 = addProduct<f64>(sum2, element, v128.load(x, 32));
      sum3 = addProduct<f64>(sum3, element, v128.load(x, 48));
    }
    v128.store(at(out, i), sum0);
    v128.store(at(out, i), sum1, 16);
    v128.store(at(out, i), sum2, 32);
    v128.store(at(out, i), sum3, 48);
  }
  for (; i < rows; i++) {
    let sum: f64 = 0;
    for (let a = 0, x = at(values, i); a < numbers; a++, x += pitch)
      sum += load<f64>(at(vector, numberColumn(coding, a) * count)) * load<f64>(x);
    store<f64>(at(out, i), sum);
  }
}

/** out[c * stride + i] = row i · vector c. */
export function multiplyCoded(
  coding: Coding,
  values: usize,
  indices: usize,
  rows: i32,
  vectors: usize,
  count: i32,
  out: usize,
  stride: i32,
): void {
  const step = at(0, count);
  for (let c = 0; c < count; c++) {
    const vector = at(vectors, c);
    const products = at(out, c * stride);
    multiplyNumbers(coding, values, rows, vector, count, products);
    for (let f = 0; f < coding.factors; f++) {
      const x = valuesOf(coding, values, coding.numbers + f);
      const columns = columnsOf(coding, indices, f);
      let i = 0;
      for (; i + 2 <= rows; i += 2) {
        const pair = columns + ((i as usize) << 2);
        const first = v128.load64_zero(vector + load<usize>(pair) * step);
        const elements = v128.load64_lane(vector + load<usize>(pair, 4) * step, first, 1);
        v128.store(at(products, i), addProduct<f64>(v128.load(at(products, i)), elements, v128.load(at(x, i))));
      }
      if (i < rows)
        addTo(at(products, i), load<f64>(at(vector, columnAt(coding, indices, f, i) * count)) * load<f64>(at(x, i)));
    }
  }
}

/** The sum of x[i] * y[i]. */
function dot(x: usize, y: usize, rows: i32): f64 {
  let sum0 = f64x2.splat(0);
  let sum1 = f64x2.splat(0);
  let sum2 = f64x2.splat(0);
  let sum3 = f64x2.splat(0);
  let i = 0;
  for (; i + 8 <= rows; i += 8) {
    const left = at(x, i);
    const right = at(y, i);
    sum0 = addProduct<f64>(sum0, v128.load(left), v128.load(right));
    sum1 = addProduct<f64>(sum1, v128.load(left, 16), v128.load(right, 16));
    sum2 = addProduct<f64>(sum2, v128.load(left, 32), v128.load(right, 32));
    sum3 = addProduct<f64>(sum3, v128.load(left, 48), v128.load(right, 48));
  }
  let sum = sumLanes<f64>(f64x2.add(f64x2.add(sum0, sum1), f64x2.add(sum2, sum3)));
  for (; i < rows; i++) sum += load<f64>(at(x, i)) * load<f64>(at(y, i));
  return sum;
}

/** Adds the products of y with four numbers, from number `first` on, to their columns of a sum. y is loaded once for all four. */
function addFourDots(coding: Coding, values: usize, first: i32, y: usize, rows: i32, sum: usize): void {
  const pitch = at(0, coding.pitch);
  const x = valuesOf(coding, values, first);
  let sum0 = f64x2.splat(0);
  let sum1 = f64x2.splat(0);
  let sum2 = f64x2.splat(0);
  let sum3 = f64x2.splat(0);
  for (let j: usize = 0, end = at(0, rows & ~1); j < end; j += 16) {
    const pair = v128.load(y + j);
    sum0 = addProduct<f64>(sum0, pair, v128.load(x + j));
    sum1 = addProduct<f64>(sum1, pair, v128.load(x + pitch + j));
    sum2 = addProduct<f64>(sum2, pair, v128.load(x + 2 * pitch + j));
    sum3 = addProduct<f64>(sum3, pair, v128.load(x + 3 * pitch + j));
  }
  addTo(at(sum, numberColumn(coding, first)), sumLanes<f64>(sum0));
  addTo(at(sum, numberColumn(coding, first + 1)), sumLanes<f64>(sum1));
  addTo(at(sum, numberColumn(coding, first + 2)), sumLanes<f64>(sum2));
  addTo(at(sum, numberColumn(coding, first + 3)), sumLanes<f64>(sum3));
  for (let k = 0; k < 4 * (rows & 1); k++) {
    const last = load<f64>(at(valuesOf(coding, x, k), rows - 1)) * load<f64>(at(y, rows - 1));
    addTo(at(sum, numberColumn(coding, first + k)), last);
  }
}

/**
 * sums[columns[i]] += x[i] * y[i], where sums are `step` bytes apart. The rows are taken from four places in turn, so
 * that in sorted data an addition need not wait for the one before.
 */
function scatter(columns: usize, x: usize, y: usize, rows: i32, sums: usize, step: usize): void {
  const quarter = (rows >> 3) << 1;
  for (let i = 0; i < quarter; i += 2) {
    scatterPair(columns, x, y, i, sums, step);
    scatterPair(columns, x, y, i + quarter, sums, step);
    scatterPair(columns, x, y, i + 2 * quarter, sums, step);
    scatterPair(columns, x, y, i + 3 * quarter, sums, step);
  }
  for (let i = 4 * quarter; i < rows; i++)
    addTo(sums + (integerAt(columns, i) as usize) * step, load<f64>(at(x, i)) * load<f64>(at(y, i)));
}

function scatterPair(columns: usize, x: usize, y: usize, i: i32, sums: usize, step: usize): void {
  const products = f64x2.mul(v128.load(at(x, i)), v128.load(at(y, i)));
  const first = sums + (integerAt(columns, i) as usize) * step;
  const second = sums + (integerAt(columns, i + 1) as usize) * step;
  addTo(first, f64x2.extract_lane(products, 0));
  addTo(second, f64x2.extract_lane(products, 1));
}

/** Sum c += factors[c * stride + i] * row i, over all rows. */
export function addCodedRows(
  coding: Coding,
  values: usize,
  indices: usize,
  rows: i32,
  factors: usize,
  stride: i32,
  count: i32,
  sums: usize,
): void {
  for (let c = 0; c < count; c++) {
    const multipliers = at(factors, c * stride);
    for (let a = 0; a < coding.numbers; a++)
      addTo(at(sums, numberColumn(coding, a) * count + c), dot(valuesOf(coding, values, a), multipliers, rows));
    for (let f = 0; f < coding.factors; f++) {
      const columns = columnsOf(coding, indices, f);
      scatter(columns, valuesOf(coding, values, coding.numbers + f), multipliers, rows, at(sums, c), at(0, count));
    }
  }
}

/** gram += weights[i] * (row i, 1)ᵀ (row i, 1), over all rows. `scratch` has room for a variable's values, and one more. */
export function addCodedGram(
  coding: Coding,
  values: usize,
  indices: usize,
  rows: i32,
  columns: i32,
  weights: usize,
  scratch: usize,
  gram: usize,
): void {
  const constant = gramRow(gram, columns);
  addCodedRows(coding, values, indices, rows, weights, 0, 1, constant);
  addTo(at(constant, columns), sumOf(weights, rows));

  for (let a = 0; a < coding.numbers; a++) {
    const column = numberColumn(coding, a);
    const row = gramRow(gram, column);
    const x = valuesOf(coding, values, a);
    for (let i = 0; i < rows; i += 2)
      v128.store(at(scratch, i), f64x2.mul(v128.load(at(weights, i)), v128.load(at(x, i))));
    let b = 0;
    for (; b + 3 <= a; b += 4) addFourDots(coding, values, b, scratch, rows, row);
    for (; b <= a; b++) addTo(at(row, numberColumn(coding, b)), dot(valuesOf(coding, values, b), scratch, rows));
    for (let f = 0; f < coding.factors && columnAt(coding, indices, f, 0) < column; f++) {
      const levels = columnsOf(coding, indices, f);
      scatter(levels, valuesOf(coding, values, coding.numbers + f), scratch, rows, row, 8);
    }
  }
  for (let f = 0; f < coding.factors; f++) addFactorGram(coding, values, indices, rows, f, weights, gram);
}

/** A factor's rows of the Gram matrix: its cross-tabulation with itself and with each variable before it. */
function addFactorGram(
  coding: Coding,
  values: usize,
  indices: usize,
  rows: i32,
  factor: i32,
  weights: usize,
  gram: usize,
): void {
  const before = numbersBefore(coding, columnAt(coding, indices, factor, 0));
  const numberColumns = coding.numberColumns;
  const pitch = at(0, coding.pitch);
  const factorValues = valuesOf(coding, values, coding.numbers);
  const x = valuesOf(coding, factorValues, factor);
  for (let i = 0; i < rows; i++) {
    // Where each threshold has its own linear predictor, most rows have no weight for a given one.
    if (load<f64>(at(weights, i)) == 0) continue;
    const weighted = load<f64>(at(weights, i)) * load<f64>(at(x, i));
    const row = gramRow(gram, columnAt(coding, indices, factor, i));
    for (let b = 0, y = at(values, i); b < before; b++, y += pitch)
      addTo(at(row, load<i32>(numberColumns + ((b as usize) << 2))), weighted * load<f64>(y));
    let level = indices + ((i as usize) << 2);
    for (let g = 0, y = at(factorValues, i); g <= factor; g++, y += pitch, level += (coding.columnPitch as usize) << 2)
      addTo(at(row, load<i32>(level)), weighted * load<f64>(y));
  }
}

/** out[i] = (row i, 1)ᵀ A (row i, 1). See forms.ts for the `triangle` of A. */
export function writeCodedForms(
  coding: Coding,
  values: usize,
  indices: usize,
  rows: i32,
  columns: i32,
  triangle: usize,
  out: usize,
): void {
  const side = columns + 1;
  const constant = at(triangle, columns * side);
  multiplyCoded(coding, values, indices, rows, constant, 1, out, 0);
  for (let i = 0; i < rows; i++) addTo(at(out, i), load<f64>(at(constant, columns)));
  for (let a = 0; a < coding.numbers; a++) {
    const column = numberColumn(coding, a);
    const row = at(triangle, column * side);
    let earlierFactors = 0;
    while (earlierFactors < coding.factors && columnAt(coding, indices, earlierFactors, 0) < column) earlierFactors++;
    const x = valuesOf(coding, values, a);
    addNumberForms(coding, values, rows, a, row, out);
    for (let i = 0; earlierFactors > 0 && i < rows; i++)
      addTo(at(out, i), load<f64>(at(x, i)) * dotStart(coding, values, indices, i, 0, earlierFactors, row));
  }
  for (let f = 0; f < coding.factors; f++) {
    const before = numbersBefore(coding, columnAt(coding, indices, f, 0));
    const x = valuesOf(coding, values, coding.numbers + f);
    for (let i = 0; i < rows; i++) {
      const row = at(triangle, columnAt(coding, indices, f, i) * side);
      addTo(at(out, i), load<f64>(at(x, i)) * dotStart(coding, values, indices, i, before, f + 1, row));
    }
  }
}

/** out[i] += number a of row i, times the product of its numbers up to that one with a vector. */
function addNumberForms(coding: Coding, values: usize, rows: i32, a: i32, vector: usize, out: usize): void {
  const pitch = at(0, coding.pitch);
  const own = valuesOf(coding, values, a);
  let i = 0;
  for (; i + 4 <= rows; i += 4) {
    let low = f64x2.splat(0);
    let high = f64x2.splat(0);
    for (let b = 0, x = at(values, i); b <= a; b++, x += pitch) {
      const element = v128.load64_splat(at(vector, numberColumn(coding, b)));
      low = addProduct<f64>(low, element, v128.load(x));
      high = addProduct<f64>(high, element, v128.load(x, 16));
    }
    addPairTo(at(out, i), f64x2.mul(low, v128.load(at(own, i))));
    addPairTo(at(out, i + 2), f64x2.mul(high, v128.load(at(own, i), 16)));
  }
  for (; i < rows; i++) addTo(at(out, i), load<f64>(at(own, i)) * dotStart(coding, values, 0, i, a + 1, 0, vector));
}

/** The first few numbers and the first few factors of row i, times a vector. */
function dotStart(
  coding: Coding,
  values: usize,
  indices: usize,
  i: i32,
  numbers: i32,
  factors: i32,
  vector: usize,
): f64 {
  const pitch = at(0, coding.pitch);
  let sum: f64 = 0;
  for (let b = 0, y = at(values, i); b < numbers; b++, y += pitch)
    sum += load<f64>(at(vector, numberColumn(coding, b))) * load<f64>(y);
  for (let g = 0, y = at(valuesOf(coding, values, coding.numbers), i); g < factors; g++, y += pitch)
    sum += load<f64>(at(vector, columnAt(coding, indices, g, i))) * load<f64>(y);
  return sum;
}
