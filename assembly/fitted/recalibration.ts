// The derivatives of logistic recalibration, a binomial fit whose linear predictor is a + b (key - centre).
import { isNegative } from "../losses/links";
import { expAll } from "../simd/elementary";
import { addProduct, addTo, at, sumLanes, weightPair } from "../simd/lanes";

/**
 * Adds the score by a and b, and then the information by aa, ab and bb, to `sums`. Each key has a weight of `others` and
 * of `events`. `line` holds a, b and the centre. `scratch` has room for twice `count` f64, rounded up to even.
 */
export function addRecalibration(
  keys: usize,
  others: usize,
  events: usize,
  count: i32,
  line: usize,
  scratch: usize,
  sums: usize,
): void {
  const intercept = v128.load64_splat(line);
  const slope = v128.load64_splat(line, 8);
  const centre = v128.load64_splat(line, 16);
  const one = f64x2.splat(1);
  for (let k = 0; k < count; k += 2) {
    const eta = addProduct<f64>(intercept, slope, f64x2.sub(weightPair(keys, k, count), centre));
    v128.store(at(scratch, k), f64x2.neg(f64x2.abs(eta)));
  }
  expAll(scratch, count, at(scratch, (count + 1) & ~1));
  let byA = f64x2.splat(0);
  let byB = f64x2.splat(0);
  let aa = f64x2.splat(0);
  let ab = f64x2.splat(0);
  let bb = f64x2.splat(0);
  for (let k = 0; k < count; k += 2) {
    const x = f64x2.sub(weightPair(keys, k, count), centre);
    const eta = addProduct<f64>(intercept, slope, x);
    const odds = v128.load(at(scratch, k));
    const likelier = f64x2.div(one, f64x2.add(one, odds));
    const rarer = f64x2.mul(odds, likelier);
    const ofOthers = weightPair(others, k, count);
    const ofEvents = weightPair(events, k, count);
    const residual = f64x2.sub(
      f64x2.mul(ofEvents, v128.bitselect(likelier, rarer, isNegative(eta))),
      f64x2.mul(ofOthers, v128.bitselect(rarer, likelier, isNegative(eta))),
    );
    const weight = f64x2.mul(f64x2.add(ofEvents, ofOthers), f64x2.mul(likelier, rarer));
    byA = f64x2.add(byA, residual);
    byB = addProduct<f64>(byB, residual, x);
    aa = f64x2.add(aa, weight);
    ab = addProduct<f64>(ab, weight, x);
    bb = addProduct<f64>(bb, f64x2.mul(weight, x), x);
  }
  addTo(sums, sumLanes<f64>(byA));
  addTo(at(sums, 1), sumLanes<f64>(byB));
  addTo(at(sums, 2), sumLanes<f64>(aa));
  addTo(at(sums, 3), sumLanes<f64>(ab));
  addTo(at(sums, 4), sumLanes<f64>(bb));
}
