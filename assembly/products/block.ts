// One door to the products, whatever the storage.
import { at } from "../simd/lanes";
import { addCodedGram, addCodedRows, Coding, multiplyCoded, writeCodedForms } from "./coded";
import { addDenseRows, multiplyDense } from "./dense";
import { shiftAndScale, square } from "./elementwise";
import { writeDenseForms, writeSparseForms } from "./forms";
import { addPanelGram, packRows } from "./gram";
import { addSparseGram, addSparseRows, multiplySparse } from "./sparse";

/** Some rows of a matrix. Vectors and sums that meet them have the values' type, and the storage's layout. */
@unmanaged
export class Block {
  columns: i32 = 0;
  /** 4 or 8. Sparse values are f64. */
  valueBytes: i32 = 0;
  values: usize = 0;
  indices: usize = 0;
  /** Of compressed sparse rows, and otherwise 0. The first need not be 0, so `values` and `indices` may point before the block, modulo 2³². */
  starts: usize = 0;
  /** Of factor-coded rows, and otherwise null. */
  coding: Coding | null = null;
}

function codedIndices(block: Block, row: i32): usize {
  return block.indices + ((row as usize) << 2);
}

function denseRow(block: Block, row: i32): usize {
  return block.values + ((row * block.columns * block.valueBytes) as usize);
}

/** out[c * stride + i] = row (first + i) · vector c. */
export function multiply(
  block: Block,
  first: i32,
  rows: i32,
  vectors: usize,
  count: i32,
  out: usize,
  stride: i32,
): void {
  const coding = block.coding;
  if (coding)
    multiplyCoded(coding, at(block.values, first), codedIndices(block, first), rows, vectors, count, out, stride);
  else if (block.starts)
    multiplySparse(block.values, block.indices, block.starts + (first << 2), rows, vectors, count, out, stride);
  else if (block.valueBytes == 4)
    multiplyDense<f32>(denseRow(block, first), rows, block.columns, vectors, count, out, stride);
  else multiplyDense<f64>(denseRow(block, first), rows, block.columns, vectors, count, out, stride);
}

/** Sum c += factors[c * stride + i] * row (first + i), over `rows` rows. */
export function addRows(
  block: Block,
  first: i32,
  rows: i32,
  factors: usize,
  stride: i32,
  count: i32,
  sums: usize,
): void {
  const coding = block.coding;
  if (coding)
    addCodedRows(coding, at(block.values, first), codedIndices(block, first), rows, factors, stride, count, sums);
  else if (block.starts)
    addSparseRows(block.values, block.indices, block.starts + (first << 2), rows, factors, stride, count, sums);
  else if (block.valueBytes == 4)
    addDenseRows<f32>(denseRow(block, first), rows, block.columns, factors, stride, count, sums);
  else addDenseRows<f64>(denseRow(block, first), rows, block.columns, factors, stride, count, sums);
}

/** out[i] = (row i, 1)ᵀ A (row i, 1), for rows of f64. See forms.ts for the `triangle` of A and the `scratch`. */
export function writeQuadraticForms(block: Block, rows: i32, triangle: usize, scratch: usize, out: usize): void {
  const coding = block.coding;
  if (coding) writeCodedForms(coding, block.values, block.indices, rows, block.columns, triangle, out);
  else if (block.starts)
    writeSparseForms(block.values, block.indices, block.starts, rows, block.columns, triangle, out);
  else writeDenseForms(block.values, rows, block.columns, triangle, scratch, out);
}

/** The number of values that rows `first` to `first + rows` store. */
export function storedValues(block: Block, first: i32, rows: i32): i32 {
  const coding = block.coding;
  if (coding) return rows * (coding.numbers + coding.factors);
  if (!block.starts) return rows * block.columns;
  return load<i32>(block.starts + ((first + rows) << 2)) - load<i32>(block.starts + (first << 2));
}

/** out[i] = the sum of the squares of row i, for rows of f64. */
export function writeSquaredLengths(block: Block, rows: i32, out: usize): void {
  const coding = block.coding;
  for (let i = 0; i < rows; i++) {
    const start = block.starts ? load<i32>(block.starts + (i << 2)) : coding ? i : i * block.columns;
    const pitch = coding ? coding.pitch : 1;
    let total: f64 = 0;
    for (let k = 0, count = storedValues(block, i, 1); k < count; k++) {
      const value = load<f64>(at(block.values, start + k * pitch));
      total += value * value;
    }
    store<f64>(at(out, i), total);
  }
}

function firstValue(block: Block): i32 {
  return block.starts ? load<i32>(block.starts) : 0;
}

/** Writes the squares of the block's values to `target`. Those of factor-coded rows go `pitch` apart, which is even. */
export function squareValues(block: Block, rows: i32, target: usize, pitch: i32): void {
  const coding = block.coding;
  if (coding) {
    for (let k = 0; k < coding.numbers + coding.factors; k++)
      square<f64>(at(block.values, k * coding.pitch), rows, at(target, k * pitch));
  } else if (block.valueBytes == 4) square<f32>(block.values, storedValues(block, 0, rows), target);
  else square<f64>(at(block.values, firstValue(block)), storedValues(block, 0, rows), target);
}

/** Sends a sparse block's indices that are out of range to its last column. */
export function clampIndices(block: Block, rows: i32): void {
  const last = i32x4.splat(block.columns - 1);
  let address = block.indices + (firstValue(block) << 2);
  const end = address + (storedValues(block, 0, rows) << 2);
  for (; address + 16 <= end; address += 16) v128.store(address, i32x4.min_u(v128.load(address), last));
  for (; address < end; address += 4) v128.store32_lane(address, i32x4.min_u(v128.load32_zero(address), last), 0);
}

/** Shifts and scales the columns of a dense block in place. */
export function rescaleColumns(block: Block, rows: i32, shifts: usize, scales: usize): void {
  if (block.valueBytes == 4) shiftAndScale<f32>(block.values, rows, block.columns, shifts, scales);
  else shiftAndScale<f64>(block.values, rows, block.columns, shifts, scales);
}

/** Dense rows that wait to enter a Gram matrix; see gram.ts. Factor-coded rows use the `values` as scratch. */
@unmanaged
export class Panels {
  /** 4 or 8, and at most the block's. */
  valueBytes: i32 = 0;
  values: usize = 0;
  capacity: i32 = 0;
  filled: i32 = 0;
}

function addPanels(block: Block, panels: Panels, sign: f64, gram: usize): void {
  if (!panels.filled) return;
  if (panels.valueBytes == 4)
    addPanelGram<f32>(panels.values, panels.capacity, panels.filled, block.columns + 1, sign, gram);
  else addPanelGram<f64>(panels.values, panels.capacity, panels.filled, block.columns + 1, sign, gram);
  panels.filled = 0;
}

/** Adds the waiting rows to the Gram matrix. */
export function flushPanels(block: Block, panels: Panels, gram: usize): void {
  addPanels(block, panels, 1, gram);
}

/**
 * gram += weights[i] * (row i, 1)ᵀ (row i, 1). See `gramRow` for its layout. Dense rows may wait in f32 panels for
 * `flushPanels`, and count there only if their weight is above 0.
 */
export function addGram(block: Block, rows: i32, weights: usize, panels: Panels, gram: usize): void {
  const x = block.values;
  const columns = block.columns;
  const target = panels.values;
  const capacity = panels.capacity;
  const coding = block.coding;
  if (coding) addCodedGram(coding, x, block.indices, rows, columns, weights, target, gram);
  else if (block.starts) addSparseGram(x, block.indices, block.starts, rows, columns, weights, gram);
  else if (panels.valueBytes == 8) {
    for (let sign: f64 = 1; sign >= -1; sign -= 2) {
      panels.filled = packRows<f64, f64>(x, rows, columns, weights, sign, target, capacity, 0);
      addPanels(block, panels, sign, gram);
    }
  } else {
    if (panels.filled + rows > capacity) flushPanels(block, panels, gram);
    const filled = panels.filled;
    panels.filled =
      block.valueBytes == 8
        ? packRows<f64, f32>(x, rows, columns, weights, 1, target, capacity, filled)
        : packRows<f32, f32>(x, rows, columns, weights, 1, target, capacity, filled);
  }
}
