// Products with compressed sparse rows: f64 `values`, i32 `indices` that rise within a row, and i32 `starts`.
// Vectors and sums are interleaved: element j of vector c is at j * count + c, so one stored value touches one
// stretch of memory however many vectors there are.
import { addPairTo, addProduct, addTo, at, integerAt, sumLanes } from "../simd/lanes";
import { gramRow } from "./gram";

/** The two elements, `pitch` bytes apart in a vector, that two indices name. */
function gatherPair(vector: usize, pitch: usize, indices: usize): v128 {
  return v128.load64_lane(
    vector + load<usize>(indices, 4) * pitch,
    v128.load64_zero(vector + load<usize>(indices) * pitch),
    1,
  );
}

/** The stored values from `start` to `end`, times one vector. */
export function dotRow(values: usize, indices: usize, start: i32, end: i32, vector: usize, pitch: usize): f64 {
  let low = f64x2.splat(0);
  let high = f64x2.splat(0);
  let k = start;
  for (; k + 4 <= end; k += 4) {
    const columns = indices + ((k as usize) << 2);
    low = addProduct<f64>(low, v128.load(at(values, k)), gatherPair(vector, pitch, columns));
    high = addProduct<f64>(high, v128.load(at(values, k), 16), gatherPair(vector, pitch, columns + 8));
  }
  let sum = sumLanes<f64>(f64x2.add(low, high));
  for (; k < end; k++) sum += load<f64>(at(values, k)) * load<f64>(vector + (integerAt(indices, k) as usize) * pitch);
  return sum;
}

/** One sum += factor * the stored values from `start` to `end`. */
function addRow(values: usize, indices: usize, start: i32, end: i32, factor: f64, sum: usize, pitch: usize): void {
  let k = start;
  for (; k + 4 <= end; k += 4) {
    const columns = indices + ((k as usize) << 2);
    const value = at(values, k);
    addTo(sum + load<usize>(columns) * pitch, load<f64>(value) * factor);
    addTo(sum + load<usize>(columns, 4) * pitch, load<f64>(value, 8) * factor);
    addTo(sum + load<usize>(columns, 8) * pitch, load<f64>(value, 16) * factor);
    addTo(sum + load<usize>(columns, 12) * pitch, load<f64>(value, 24) * factor);
  }
  for (; k < end; k++) addTo(sum + (integerAt(indices, k) as usize) * pitch, load<f64>(at(values, k)) * factor);
}

/** Two f64 that lie `step` bytes apart. */
function loadApart(address: usize, step: usize): v128 {
  return v128.load64_lane(address + step, v128.load64_zero(address), 1);
}

function storeApart(address: usize, step: usize, pair: v128): void {
  v128.store64_lane(address, pair, 0);
  v128.store64_lane(address + step, pair, 1);
}

/** `dotRow` for eight vectors, whose elements fill a cache line. The products go `step` bytes apart. */
function dotRowWithEight(
  values: usize,
  indices: usize,
  start: i32,
  end: i32,
  vectors: usize,
  pitch: usize,
  out: usize,
  step: usize,
): void {
  let sums0 = f64x2.splat(0);
  let sums1 = f64x2.splat(0);
  let sums2 = f64x2.splat(0);
  let sums3 = f64x2.splat(0);
  for (let k = start; k < end; k++) {
    const value = v128.load64_splat(at(values, k));
    const elements = vectors + (integerAt(indices, k) as usize) * pitch;
    sums0 = addProduct<f64>(sums0, value, v128.load(elements));
    sums1 = addProduct<f64>(sums1, value, v128.load(elements, 16));
    sums2 = addProduct<f64>(sums2, value, v128.load(elements, 32));
    sums3 = addProduct<f64>(sums3, value, v128.load(elements, 48));
  }
  storeApart(out, step, sums0);
  storeApart(out + 2 * step, step, sums1);
  storeApart(out + 4 * step, step, sums2);
  storeApart(out + 6 * step, step, sums3);
}

/** `addRow` for eight sums, whose factors lie `step` bytes apart. */
function addRowToEight(
  values: usize,
  indices: usize,
  start: i32,
  end: i32,
  factors: usize,
  step: usize,
  sums: usize,
  pitch: usize,
): void {
  const factors0 = loadApart(factors, step);
  const factors1 = loadApart(factors + 2 * step, step);
  const factors2 = loadApart(factors + 4 * step, step);
  const factors3 = loadApart(factors + 6 * step, step);
  for (let k = start; k < end; k++) {
    const value = v128.load64_splat(at(values, k));
    const elements = sums + (integerAt(indices, k) as usize) * pitch;
    addPairTo(elements, f64x2.mul(value, factors0));
    addPairTo(elements + 16, f64x2.mul(value, factors1));
    addPairTo(elements + 32, f64x2.mul(value, factors2));
    addPairTo(elements + 48, f64x2.mul(value, factors3));
  }
}

/** `dotRowWithEight` for four. */
function dotRowWithFour(
  values: usize,
  indices: usize,
  start: i32,
  end: i32,
  vectors: usize,
  pitch: usize,
  out: usize,
  step: usize,
): void {
  let sums0 = f64x2.splat(0);
  let sums1 = f64x2.splat(0);
  for (let k = start; k < end; k++) {
    const value = v128.load64_splat(at(values, k));
    const elements = vectors + (integerAt(indices, k) as usize) * pitch;
    sums0 = addProduct<f64>(sums0, value, v128.load(elements));
    sums1 = addProduct<f64>(sums1, value, v128.load(elements, 16));
  }
  storeApart(out, step, sums0);
  storeApart(out + 2 * step, step, sums1);
}

/** `addRowToEight` for four. */
function addRowToFour(
  values: usize,
  indices: usize,
  start: i32,
  end: i32,
  factors: usize,
  step: usize,
  sums: usize,
  pitch: usize,
): void {
  const factors0 = loadApart(factors, step);
  const factors1 = loadApart(factors + 2 * step, step);
  for (let k = start; k < end; k++) {
    const value = v128.load64_splat(at(values, k));
    const elements = sums + (integerAt(indices, k) as usize) * pitch;
    addPairTo(elements, f64x2.mul(value, factors0));
    addPairTo(elements + 16, f64x2.mul(value, factors1));
  }
}

/** out[c * stride + i] = row i · vector c. */
export function multiplySparse(
  values: usize,
  indices: usize,
  starts: usize,
  rows: i32,
  vectors: usize,
  count: i32,
  out: usize,
  stride: i32,
): void {
  for (let i = 0; i < rows; i++) {
    const start = integerAt(starts, i);
    const end = integerAt(starts, i + 1);
    let c = 0;
    for (; c + 8 <= count; c += 8)
      dotRowWithEight(
        values,
        indices,
        start,
        end,
        at(vectors, c),
        at(0, count),
        at(out, c * stride + i),
        at(0, stride),
      );
    for (; c + 4 <= count; c += 4)
      dotRowWithFour(values, indices, start, end, at(vectors, c), at(0, count), at(out, c * stride + i), at(0, stride));
    for (; c + 2 <= count; c += 2) {
      let sums = f64x2.splat(0);
      for (let k = start; k < end; k++) {
        const factors = v128.load(at(vectors, integerAt(indices, k) * count + c));
        sums = addProduct<f64>(sums, v128.load64_splat(at(values, k)), factors);
      }
      storeApart(at(out, c * stride + i), at(0, stride), sums);
    }
    if (c < count)
      store<f64>(at(out, c * stride + i), dotRow(values, indices, start, end, at(vectors, c), at(0, count)));
  }
}

/** Sum c += factors[c * stride + i] * row i, over all rows. */
export function addSparseRows(
  values: usize,
  indices: usize,
  starts: usize,
  rows: i32,
  factors: usize,
  stride: i32,
  count: i32,
  sums: usize,
): void {
  for (let i = 0; i < rows; i++) {
    const start = integerAt(starts, i);
    const end = integerAt(starts, i + 1);
    let c = 0;
    for (; c + 8 <= count; c += 8)
      addRowToEight(values, indices, start, end, at(factors, c * stride + i), at(0, stride), at(sums, c), at(0, count));
    for (; c + 4 <= count; c += 4)
      addRowToFour(values, indices, start, end, at(factors, c * stride + i), at(0, stride), at(sums, c), at(0, count));
    for (; c + 2 <= count; c += 2) {
      const pair = loadApart(at(factors, c * stride + i), at(0, stride));
      for (let k = start; k < end; k++) {
        addPairTo(at(sums, integerAt(indices, k) * count + c), f64x2.mul(v128.load64_splat(at(values, k)), pair));
      }
    }
    if (c < count) {
      addRow(values, indices, start, end, load<f64>(at(factors, c * stride + i)), at(sums, c), at(0, count));
    }
  }
}

/** gram += weights[i] * (row i, 1)ᵀ (row i, 1), over all rows. */
export function addSparseGram(
  values: usize,
  indices: usize,
  starts: usize,
  rows: i32,
  columns: i32,
  weights: usize,
  gram: usize,
): void {
  const constant = gramRow(gram, columns);
  for (let i = 0; i < rows; i++) {
    const weight = load<f64>(at(weights, i));
    if (weight == 0) continue;
    const start = integerAt(starts, i);
    const end = integerAt(starts, i + 1);
    for (let a = start; a < end; a++) {
      const weighted = weight * load<f64>(at(values, a));
      const row = gramRow(gram, integerAt(indices, a));
      for (let b = start; b <= a; b++) addTo(at(row, integerAt(indices, b)), weighted * load<f64>(at(values, b)));
      addTo(at(constant, integerAt(indices, a)), weighted);
    }
    addTo(at(constant, columns), weight);
  }
}
