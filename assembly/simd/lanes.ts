// Every address in this folder is a byte offset. T is f32 or f64.

/** The sum of a vector's lanes, in a fixed order. */
export function sumLanes<T>(vector: v128): T {
  if (sizeof<T>() == 8) return (f64x2.extract_lane(vector, 0) + f64x2.extract_lane(vector, 1)) as T;
  const pairs = f32x4.add(vector, v128.shuffle<f32>(vector, vector, 2, 3, 0, 1));
  return (f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1)) as T;
}

/** sum + a * b with two roundings. A fused operation would give other bits on other processors. */
export function addProduct<T>(sum: v128, a: v128, b: v128): v128 {
  return v128.add<T>(sum, v128.mul<T>(a, b));
}

/** The address of element `index` in an array of f64. */
export function at(array: usize, index: i32): usize {
  return array + ((index as usize) << 3);
}

/** Element `index` of an array of i32. */
export function integerAt(array: usize, index: i32): i32 {
  return load<i32>(array + ((index as usize) << 2));
}

/** Adds to the f64 at an address. */
export function addTo(address: usize, value: f64): void {
  store<f64>(address, load<f64>(address) + value);
}

/** Adds to the two f64 at an address. */
export function addPairTo(address: usize, pair: v128): void {
  v128.store(address, f64x2.add(v128.load(address), pair));
}

/** The weights of rows i and i + 1, where a row past the last has weight 0. */
export function weightPair(weights: usize, i: i32, rows: i32): v128 {
  return i + 1 < rows ? v128.load(at(weights, i)) : v128.load64_zero(at(weights, i));
}

/** The sum of `length` f64. */
export function sumOf(values: usize, length: i32): f64 {
  let total = f64x2.splat(0);
  for (let i = 0; i < length; i += 2) total = f64x2.add(total, weightPair(values, i, length));
  return sumLanes<f64>(total);
}
