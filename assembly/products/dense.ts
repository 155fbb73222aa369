// Products with a row-major block of T, which is f32 or f64. Any alignment and any size will do.
// `pitch` is the distance between rows in bytes. Sums are taken in T, so keep f32 blocks short.
// Tiles of four rows or vectors, by one or two, reuse each load and fill the sixteen vector registers of x86-64.
import { addProduct, at, sumLanes } from "../simd/lanes";

/** Ends a dot product: the sum of the lanes, then the elements between bytes `from` and `to` that fill no vector. */
function finishDot<T>(sums: v128, row: usize, vector: usize, from: usize, to: usize): f64 {
  let sum = sumLanes<T>(sums);
  for (let j = from; j < to; j += sizeof<T>()) sum += load<T>(row + j) * load<T>(vector + j);
  return sum as f64;
}

/** out[i] = row i · vector, over `length` elements. `out` is f64. */
export function multiplyByOne<T>(x: usize, pitch: usize, rows: i32, length: i32, vector: usize, out: usize): void {
  const end = (length as usize) * sizeof<T>();
  const whole = end & ~15;
  let i = 0;
  for (; i + 4 <= rows; i += 4) {
    const row0 = x + (i as usize) * pitch;
    const row1 = row0 + pitch;
    const row2 = row1 + pitch;
    const row3 = row2 + pitch;
    let sum0 = f64x2.splat(0);
    let sum1 = f64x2.splat(0);
    let sum2 = f64x2.splat(0);
    let sum3 = f64x2.splat(0);
    for (let j: usize = 0; j < whole; j += 16) {
      const factor = v128.load(vector + j);
      sum0 = addProduct<T>(sum0, v128.load(row0 + j), factor);
      sum1 = addProduct<T>(sum1, v128.load(row1 + j), factor);
      sum2 = addProduct<T>(sum2, v128.load(row2 + j), factor);
      sum3 = addProduct<T>(sum3, v128.load(row3 + j), factor);
    }
    store<f64>(at(out, i), finishDot<T>(sum0, row0, vector, whole, end), 0);
    store<f64>(at(out, i), finishDot<T>(sum1, row1, vector, whole, end), 8);
    store<f64>(at(out, i), finishDot<T>(sum2, row2, vector, whole, end), 16);
    store<f64>(at(out, i), finishDot<T>(sum3, row3, vector, whole, end), 24);
  }
  for (; i < rows; i++) {
    const row = x + (i as usize) * pitch;
    let sum = f64x2.splat(0);
    for (let j: usize = 0; j < whole; j += 16) sum = addProduct<T>(sum, v128.load(row + j), v128.load(vector + j));
    store<f64>(at(out, i), finishDot<T>(sum, row, vector, whole, end));
  }
}

/** `multiplyByOne` for two vectors that follow each other, and a multiple of four rows. */
function multiplyByTwo<T>(x: usize, pitch: usize, rows: i32, left: usize, leftOut: usize, rightOut: usize): void {
  const whole = pitch & ~15;
  const right = left + pitch;
  for (let i = 0; i < rows; i += 4) {
    const row0 = x + (i as usize) * pitch;
    const row1 = row0 + pitch;
    const row2 = row1 + pitch;
    const row3 = row2 + pitch;
    let left0 = f64x2.splat(0);
    let right0 = f64x2.splat(0);
    let left1 = f64x2.splat(0);
    let right1 = f64x2.splat(0);
    let left2 = f64x2.splat(0);
    let right2 = f64x2.splat(0);
    let left3 = f64x2.splat(0);
    let right3 = f64x2.splat(0);
    for (let j: usize = 0; j < whole; j += 16) {
      const leftFactor = v128.load(left + j);
      const rightFactor = v128.load(right + j);
      const x0 = v128.load(row0 + j);
      left0 = addProduct<T>(left0, x0, leftFactor);
      right0 = addProduct<T>(right0, x0, rightFactor);
      const x1 = v128.load(row1 + j);
      left1 = addProduct<T>(left1, x1, leftFactor);
      right1 = addProduct<T>(right1, x1, rightFactor);
      const x2 = v128.load(row2 + j);
      left2 = addProduct<T>(left2, x2, leftFactor);
      right2 = addProduct<T>(right2, x2, rightFactor);
      const x3 = v128.load(row3 + j);
      left3 = addProduct<T>(left3, x3, leftFactor);
      right3 = addProduct<T>(right3, x3, rightFactor);
    }
    store<f64>(at(leftOut, i), finishDot<T>(left0, row0, left, whole, pitch), 0);
    store<f64>(at(rightOut, i), finishDot<T>(right0, row0, right, whole, pitch), 0);
    store<f64>(at(leftOut, i), finishDot<T>(left1, row1, left, whole, pitch), 8);
    store<f64>(at(rightOut, i), finishDot<T>(right1, row1, right, whole, pitch), 8);
    store<f64>(at(leftOut, i), finishDot<T>(left2, row2, left, whole, pitch), 16);
    store<f64>(at(rightOut, i), finishDot<T>(right2, row2, right, whole, pitch), 16);
    store<f64>(at(leftOut, i), finishDot<T>(left3, row3, left, whole, pitch), 24);
    store<f64>(at(rightOut, i), finishDot<T>(right3, row3, right, whole, pitch), 24);
  }
}

/** out[c * stride + i] = row i · vector c. The `count` vectors follow each other. */
export function multiplyDense<T>(
  x: usize,
  rows: i32,
  columns: i32,
  vectors: usize,
  count: i32,
  out: usize,
  stride: i32,
): void {
  const pitch = (columns as usize) * sizeof<T>();
  for (let c = 0; c < count; c++) {
    const vector = vectors + (c as usize) * pitch;
    const tiled = (c | 1) < count ? rows & ~3 : 0;
    if (tiled && !(c & 1)) multiplyByTwo<T>(x, pitch, tiled, vector, at(out, c * stride), at(out, (c + 1) * stride));
    multiplyByOne<T>(x + (tiled as usize) * pitch, pitch, rows - tiled, columns, vector, at(out, c * stride + tiled));
  }
}

function splatOf<T>(factors: usize, i: i32): v128 {
  return v128.splat<T>(load<f64>(at(factors, i)) as T);
}

/** sum += factors[i] * row i, over all rows, between byte `from` and the end of a row, one element at a time. */
function addRowEnds<T>(x: usize, pitch: usize, rows: i32, from: usize, factors: usize, sum: usize): void {
  for (let j = from; j < pitch; j += sizeof<T>()) {
    let total = load<T>(sum + j);
    for (let i = 0; i < rows; i++) total += (load<f64>(at(factors, i)) as T) * load<T>(x + (i as usize) * pitch + j);
    store<T>(sum + j, total);
  }
}

/** sum += factors[i] * row i, over all rows, and the whole vectors of a row from byte `from` on. */
function addRowsToOne<T>(x: usize, pitch: usize, rows: i32, from: usize, factors: usize, sum: usize): void {
  const whole = pitch & ~15;
  if (from == whole) return;
  let i = 0;
  for (; i + 4 <= rows; i += 4) {
    const row0 = x + (i as usize) * pitch;
    const row1 = row0 + pitch;
    const row2 = row1 + pitch;
    const row3 = row2 + pitch;
    const f0 = splatOf<T>(factors, i);
    const f1 = splatOf<T>(factors, i + 1);
    const f2 = splatOf<T>(factors, i + 2);
    const f3 = splatOf<T>(factors, i + 3);
    for (let j = from; j < whole; j += 16) {
      const firstPair = addProduct<T>(v128.mul<T>(v128.load(row0 + j), f0), v128.load(row1 + j), f1);
      const secondPair = addProduct<T>(v128.mul<T>(v128.load(row2 + j), f2), v128.load(row3 + j), f3);
      addVectorTo<T>(sum + j, v128.add<T>(firstPair, secondPair));
    }
  }
  for (; i < rows; i++) {
    const row = x + (i as usize) * pitch;
    const factor = splatOf<T>(factors, i);
    for (let j = from; j < whole; j += 16) addVectorTo<T>(sum + j, v128.mul<T>(v128.load(row + j), factor));
  }
}

function addVectorTo<T>(address: usize, vector: v128): void {
  v128.store(address, v128.add<T>(v128.load(address), vector));
}

/** `addRowsToOne` for two sums that follow each other, over the bytes before `end`, a multiple of 64. */
function addRowsToTwo<T>(x: usize, pitch: usize, rows: i32, end: usize, left: usize, right: usize, sums: usize): void {
  for (let j: usize = 0; j < end; j += 64) {
    let left0 = f64x2.splat(0);
    let right0 = f64x2.splat(0);
    let left1 = f64x2.splat(0);
    let right1 = f64x2.splat(0);
    let left2 = f64x2.splat(0);
    let right2 = f64x2.splat(0);
    let left3 = f64x2.splat(0);
    let right3 = f64x2.splat(0);
    for (let i = 0, row = x + j; i < rows; i++, row += pitch) {
      const leftFactor = splatOf<T>(left, i);
      const rightFactor = splatOf<T>(right, i);
      const x0 = v128.load(row, 0);
      left0 = addProduct<T>(left0, x0, leftFactor);
      right0 = addProduct<T>(right0, x0, rightFactor);
      const x1 = v128.load(row, 16);
      left1 = addProduct<T>(left1, x1, leftFactor);
      right1 = addProduct<T>(right1, x1, rightFactor);
      const x2 = v128.load(row, 32);
      left2 = addProduct<T>(left2, x2, leftFactor);
      right2 = addProduct<T>(right2, x2, rightFactor);
      const x3 = v128.load(row, 48);
      left3 = addProduct<T>(left3, x3, leftFactor);
      right3 = addProduct<T>(right3, x3, rightFactor);
    }
    addVectorTo<T>(sums + j, left0);
    addVectorTo<T>(sums + pitch + j, right0);
    addVectorTo<T>(sums + j + 16, left1);
    addVectorTo<T>(sums + pitch + j + 16, right1);
    addVectorTo<T>(sums + j + 32, left2);
    addVectorTo<T>(sums + pitch + j + 32, right2);
    addVectorTo<T>(sums + j + 48, left3);
    addVectorTo<T>(sums + pitch + j + 48, right3);
  }
}

/** Sum c += factors[c * stride + i] * row i, over all rows. Factors are f64. The `count` sums follow each other. */
export function addDenseRows<T>(
  x: usize,
  rows: i32,
  columns: i32,
  factors: usize,
  stride: i32,
  count: i32,
  sums: usize,
): void {
  const pitch = (columns as usize) * sizeof<T>();
  for (let c = 0; c < count; c++) {
    const sum = sums + (c as usize) * pitch;
    const multipliers = at(factors, c * stride);
    const tiled: usize = (c | 1) < count ? pitch & ~63 : 0;
    if (!(c & 1)) addRowsToTwo<T>(x, pitch, rows, tiled, multipliers, at(multipliers, stride), sum);
    addRowsToOne<T>(x, pitch, rows, tiled, multipliers, sum);
    addRowEnds<T>(x, pitch, rows, pitch & ~15, multipliers, sum);
  }
}
