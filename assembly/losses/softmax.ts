import { expAll } from "../simd/elementary";
import { at } from "../simd/lanes";

/**
 * Replaces scores by their softmax, in the steps of `writeSoftmax` in src/scoring/probabilities.ts. There are `count`
 * arrays of an even number of f64, and as many intercepts. A score that is not finite gives NaN. `scratch` holds one array.
 */
export function softmaxInPlace(scores: usize, rows: i32, count: i32, intercepts: usize, scratch: usize): void {
  const pitch = at(0, rows);
  const end = at(scores, count * rows);
  for (let row = scores; row < scores + pitch; row += 16) {
    let top = f64x2.splat(-Infinity);
    for (let place = row, intercept = intercepts; place < end; place += pitch, intercept += 8) {
      const score = f64x2.add(v128.load(place), v128.load64_splat(intercept));
      v128.store(place, f64x2.add(score, f64x2.sub(score, score)));
      top = f64x2.pmax(top, score);
    }
    for (let place = row; place < end; place += pitch) v128.store(place, f64x2.sub(v128.load(place), top));
  }
  for (let array = scores; array < end; array += pitch) expAll(array, rows, scratch);
  for (let row = scores; row < scores + pitch; row += 16) {
    let total = f64x2.splat(0);
    for (let place = row; place < end; place += pitch) total = f64x2.add(total, v128.load(place));
    for (let place = row; place < end; place += pitch) v128.store(place, f64x2.div(v128.load(place), total));
  }
}
