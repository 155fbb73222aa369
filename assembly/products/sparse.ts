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
  const factors = f64x2.splat(factor);
  let k = start;
  for (; k + 4 <= end; k += 4) {
    const columns = indices + ((k as usize) << 2);
    const low = f64x2.mul(v128.load(at(values, k)), factors);
    const high = f64x2.mul(v128.load(at(values, k), 16), factors);
    const first = sum + load<usize>(columns) * pitch;
    const second = sum + load<usize>(columns, 4) * pitch;
    const third = sum + load<usize>(columns, 8) * pitch;
    const fourth = sum + load<usize>(columns, 12) * pitch;
    // A row's indices differ, so all four sums can be loaded before any is stored.
    const lowSums = f64x2.add(v128.load64_lane(second, v128.load64_zero(first), 1), low);
    const highSums = f64x2.add(v128.load64_lane(fourth, v128.load64_zero(third), 1), high);
    v128.store64_lane(first, lowSums, 0);
    v128.store64_lane(second, lowSums, 1);
    v128.store64_lane(third, highSums, 0);
    v128.store64_lane(fourth, highSums, 1);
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

/**
 * `dotRow` for a group of 2, 4 or 8 vectors; the elements of 8 fill a cache line. The products go `step` bytes apart.
 * Callers inline it with a constant `width`, so that the tests of it leave the loop.
 */
function dotRowWithGroup(
  width: i32,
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
    if (width > 2) sums1 = addProduct<f64>(sums1, value, v128.load(elements, 16));
    if (width > 4) sums2 = addProduct<f64>(sums2, value, v128.load(elements, 32));
    if (width > 6) sums3 = addProduct<f64>(sums3, value, v128.load(elements, 48));
  }
  storeApart(out, step, sums0);
  if (width > 2) storeApart(out + 2 * step, step, sums1);
  if (width > 4) storeApart(out + 4 * step, step, sums2);
  if (width > 6) storeApart(out + 6 * step, step, sums3);
}

/** `addRow` for a group of sums, whose factors lie `step` bytes apart. `width` is as for `dotRowWithGroup`. */
function addRowToGroup(
  width: i32,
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
  const factors1 = width > 2 ? loadApart(factors + 2 * step, step) : factors0;
  const factors2 = width > 4 ? loadApart(factors + 4 * step, step) : factors0;
  const factors3 = width > 6 ? loadApart(factors + 6 * step, step) : factors0;
  for (let k = start; k < end; k++) {
    const value = v128.load64_splat(at(values, k));
    const elements = sums + (integerAt(indices, k) as usize) * pitch;
    addPairTo(elements, f64x2.mul(value, factors0));
    if (width > 2) addPairTo(elements + 16, f64x2.mul(value, factors1));
    if (width > 4) addPairTo(elements + 32, f64x2.mul(value, factors2));
    if (width > 6) addPairTo(elements + 48, f64x2.mul(value, factors3));
  }
}

/** `multiplySparse` for one vector, whose elements are then found by a shift and not a product. */
function multiplyByOneVector(values: usize, indices: usize, starts: usize, rows: i32, vector: usize, out: usize): void {
  for (let i = 0; i < rows; i++)
    store<f64>(
      at(out, i),
      inline.always(dotRow(values, indices, integerAt(starts, i), integerAt(starts, i + 1), vector, 8)),
    );
}

/** `addSparseRows` for one sum, likewise. */
function addToOneSum(values: usize, indices: usize, starts: usize, rows: i32, factors: usize, sum: usize): void {
  for (let i = 0; i < rows; i++)
    inline.always(
      addRow(values, indices, integerAt(starts, i), integerAt(starts, i + 1), load<f64>(at(factors, i)), sum, 8),
    );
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
  if (count == 1) {
    multiplyByOneVector(values, indices, starts, rows, vectors, out);
    return;
  }
  const pitch = at(0, count);
  const step = at(0, stride);
  for (let i = 0; i < rows; i++) {
    const start = integerAt(starts, i);
    const end = integerAt(starts, i + 1);
    let c = 0;
    for (; c + 8 <= count; c += 8)
      inline.always(
        dotRowWithGroup(8, values, indices, start, end, at(vectors, c), pitch, at(out, c * stride + i), step),
      );
    for (; c + 4 <= count; c += 4)
      inline.always(
        dotRowWithGroup(4, values, indices, start, end, at(vectors, c), pitch, at(out, c * stride + i), step),
      );
    for (; c + 2 <= count; c += 2)
      inline.always(
        dotRowWithGroup(2, values, indices, start, end, at(vectors, c), pitch, at(out, c * stride + i), step),
      );
    if (c < count) store<f64>(at(out, c * stride + i), dotRow(values, indices, start, end, at(vectors, c), pitch));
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
  if (count == 1) {
    addToOneSum(values, indices, starts, rows, factors, sums);
    return;
  }
  const pitch = at(0, count);
  const step = at(0, stride);
  for (let i = 0; i < rows; i++) {
    const start = integerAt(starts, i);
    const end = integerAt(starts, i + 1);
    let c = 0;
    for (; c + 8 <= count; c += 8)
      inline.always(
        addRowToGroup(8, values, indices, start, end, at(factors, c * stride + i), step, at(sums, c), pitch),
      );
    for (; c + 4 <= count; c += 4)
      inline.always(
        addRowToGroup(4, values, indices, start, end, at(factors, c * stride + i), step, at(sums, c), pitch),
      );
    for (; c + 2 <= count; c += 2)
      inline.always(
        addRowToGroup(2, values, indices, start, end, at(factors, c * stride + i), step, at(sums, c), pitch),
      );
    if (c < count) {
      addRow(values, indices, start, end, load<f64>(at(factors, c * stride + i)), at(sums, c), pitch);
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
