import { expAll } from "../simd/elementary";
import { at } from "../simd/lanes";

/**
 * Replaces linear predictors by their softmax, in the steps of `writeSoftmax` in src/core/logistic.ts. There are `count`
 * arrays of an even number of f64, and as many intercepts. A linear predictor that is not finite gives NaN. `scratch` holds one array.
 */
export function softmaxInPlace(
  linearPredictors: usize,
  rows: i32,
  count: i32,
  intercepts: usize,
  scratch: usize,
): void {
  const pitch = at(0, rows);
  const end = at(linearPredictors, count * rows);
  for (let row = linearPredictors; row < linearPredictors + pitch; row += 16) {
    let top = f64x2.splat(-Infinity);
    for (let address = row, intercept = intercepts; address < end; address += pitch, intercept += 8) {
      const eta = f64x2.add(v128.load(address), v128.load64_splat(intercept));
      v128.store(address, f64x2.add(eta, f64x2.sub(eta, eta)));
      top = f64x2.pmax(top, eta);
    }
    for (let address = row; address < end; address += pitch) v128.store(address, f64x2.sub(v128.load(address), top));
  }
  for (let array = linearPredictors; array < end; array += pitch) expAll(array, rows, scratch);
  for (let row = linearPredictors; row < linearPredictors + pitch; row += 16) {
    let total = f64x2.splat(0);
    for (let address = row; address < end; address += pitch) total = f64x2.add(total, v128.load(address));
    for (let address = row; address < end; address += pitch) v128.store(address, f64x2.div(v128.load(address), total));
  }
}
