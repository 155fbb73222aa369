// Firth's adjustment to the score of a binary model (Kosmidis and Firth 2009).
import { Frame } from "../losses/frame";
import { isNegative, Link, writeTail } from "../losses/links";
import { addProduct, addTo, at, sumLanes, weightPair } from "../simd/lanes";

/**
 * Replaces the variance v of each row's linear predictor by w v F″ F′ / (F (1 - F)), with the row's weight w, and adds
 * those to `total`. The frame's losses must have been taken, so that its linear predictors hold any offsets.
 */
export function writeFirthAdjustments(frame: Frame, rows: i32, intercept: usize, variances: usize, total: usize): void {
  const tail = frame.scratch;
  let sum = f64x2.splat(0);
  for (let i = 0; i < rows; i += 2) {
    const eta = f64x2.add(v128.load(at(frame.linearPredictors, i)), v128.load64_splat(intercept));
    // In the smaller tail the hazard h does not underflow, and F″ / F′ is h + h′ / h.
    const mirrored = v128.not(isNegative(eta));
    writeTail(frame.link, f64x2.neg(f64x2.abs(eta)), mirrored, tail, 16);
    const hazard = v128.load(tail, 16);
    const logSlope = f64x2.sub(hazard, f64x2.div(v128.load(tail, 32), hazard));
    // Under the logit, the product of the two tails' hazards is the curvature.
    let information = v128.load(tail, 32);
    if (frame.link != Link.Logit) {
      writeTail(frame.link, f64x2.abs(eta), isNegative(eta), tail, 16);
      information = f64x2.mul(hazard, v128.load(tail, 16));
    }
    const gain = f64x2.mul(information, v128.xor(logSlope, v128.and(f64x2.splat(-0.0), mirrored)));
    const weighted = f64x2.mul(weightPair(frame.weights, i, rows), v128.load(at(variances, i)));
    v128.store(at(variances, i), f64x2.mul(weighted, gain));
    sum = addProduct<f64>(sum, weighted, gain);
  }
  addTo(total, sumLanes<f64>(sum));
}
