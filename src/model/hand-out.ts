// Copies of a model's numbers, so that sorting or scaling them cannot change the model.

/** A copy of more numbers than this would make a loop over `model.coefficients[j]` take quadratic time. */
const MOST_COPIED_AFRESH = 4096;

/** A larger copy is compared with its original at this many evenly spaced positions. */
const SPOT_CHECKS = 64;

const copies = new WeakMap<Float64Array, Float64Array>();

function looksIntact(copy: Float64Array, values: Float64Array): boolean {
  for (let k = 0; k <= SPOT_CHECKS; k++) {
    const index = Math.floor((k * (values.length - 1)) / SPOT_CHECKS);
    if (copy[index] !== values[index]) return false;
  }
  return true;
}

/** A copy that nothing is computed from. A large one is handed out again, unless it has been sorted or overwritten. */
export function handOut(values: Float64Array): Float64Array {
  if (values.length <= MOST_COPIED_AFRESH) return values.slice();
  const earlier = copies.get(values);
  const copy = earlier && looksIntact(earlier, values) ? earlier : values.slice();
  copies.set(values, copy);
  return copy;
}
