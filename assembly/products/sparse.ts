// Products with compressed sparse rows: f64 `values`, i32 `indices` that rise within a row, and i32 `starts`.
// Vectors and sums are interleaved: element j of vector c is at j * count + c, so one stored value touches one
// stretch of memory however many vectors there are.
import { addPairTo, addProduct, addTo, at } from "../simd/lanes";

function entry(array: usize, index: i32): i32 {
  return load<i32>(array + ((index as usize) << 2));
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
    const start = entry(starts, i);
    const end = entry(starts, i + 1);
    let c = 0;
    for (; c + 2 <= count; c += 2) {
      let sums = f64x2.splat(0);
      for (let k = start; k < end; k++) {
        const factors = v128.load(at(vectors, entry(indices, k) * count + c));
        sums = addProduct<f64>(sums, v128.load64_splat(at(values, k)), factors);
      }
      v128.store64_lane(at(out, c * stride + i), sums, 0);
      v128.store64_lane(at(out, (c + 1) * stride + i), sums, 1);
    }
    if (c < count) {
      const vector = at(vectors, c);
      let sum: f64 = 0;
      for (let k = start; k < end; k++)
        sum += load<f64>(at(values, k)) * load<f64>(at(vector, entry(indices, k) * count));
      store<f64>(at(out, c * stride + i), sum);
    }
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
    const start = entry(starts, i);
    const end = entry(starts, i + 1);
    let c = 0;
    for (; c + 2 <= count; c += 2) {
      const pair = f64x2(load<f64>(at(factors, c * stride + i)), load<f64>(at(factors, (c + 1) * stride + i)));
      for (let k = start; k < end; k++) {
        addPairTo(at(sums, entry(indices, k) * count + c), f64x2.mul(v128.load64_splat(at(values, k)), pair));
      }
    }
    if (c < count) {
      const sum = at(sums, c);
      const factor = load<f64>(at(factors, c * stride + i));
      for (let k = start; k < end; k++) addTo(at(sum, entry(indices, k) * count), load<f64>(at(values, k)) * factor);
    }
  }
}

/** The lower triangle of gram += weights[i] * (row i, 1)ᵀ (row i, 1), over all rows. `gram` has `side` f64 a row. */
export function addSparseGram(
  values: usize,
  indices: usize,
  starts: usize,
  rows: i32,
  columns: i32,
  weights: usize,
  gram: usize,
  side: i32,
): void {
  const constant = at(gram, columns * side);
  for (let i = 0; i < rows; i++) {
    const weight = load<f64>(at(weights, i));
    if (weight == 0) continue;
    const start = entry(starts, i);
    const end = entry(starts, i + 1);
    for (let a = start; a < end; a++) {
      const weighted = weight * load<f64>(at(values, a));
      const row = at(gram, entry(indices, a) * side);
      for (let b = start; b <= a; b++) addTo(at(row, entry(indices, b)), weighted * load<f64>(at(values, b)));
      addTo(at(constant, entry(indices, a)), weighted);
    }
    addTo(at(constant, columns), weight);
  }
}
