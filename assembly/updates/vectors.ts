import { addProduct, at, sumLanes } from "../simd/lanes";

/**
 * x = keep * x + factor * values * mask, element by element, and returns x · next: one loop costs little more than half
 * of two. All are `length` f64, followed by a 0.
 */
export function blendAndDot(
  x: usize,
  keep: f64,
  factor: f64,
  values: usize,
  mask: usize,
  next: usize,
  length: i32,
): f64 {
  const keeps = f64x2.splat(keep);
  const factors = f64x2.splat(factor);
  let total = f64x2.splat(0);
  for (let j: usize = 0, end = at(0, length); j < end; j += 16) {
    const added = f64x2.mul(v128.load(values + j), v128.load(mask + j));
    const blend = addProduct<f64>(f64x2.mul(keeps, v128.load(x + j)), factors, added);
    v128.store(x + j, blend);
    total = addProduct<f64>(total, blend, v128.load(next + j));
  }
  return sumLanes<f64>(total);
}
