import { expAll, log1p } from "../simd/elementary";
import { addProduct, addTo, at, sumLanes, weightPair } from "../simd/lanes";
import { Frame } from "./frame";

/** Subtracts from each row's linear predictors, with intercepts, their largest. Returns the weighted sum of the results at the observed levels. */
function subtractLargest(frame: Frame, first: i32, rows: i32, intercepts: usize): v128 {
  const levels = frame.predictors;
  const weights = at(frame.weights, first);
  const pitch = at(0, frame.stride);
  const one = f64x2.splat(1);
  let total = f64x2.splat(0);
  for (let i = 0; i < rows; i += 2) {
    const linearPredictors = at(frame.linearPredictors, i);
    let top = f64x2.splat(-Infinity);
    for (let c = 0, address = linearPredictors; c < levels; c++, address += pitch) {
      const eta = f64x2.add(v128.load(address), v128.load64_splat(at(intercepts, c)));
      v128.store(address, eta);
      top = f64x2.pmax(top, eta);
    }
    const outcome = v128.load(at(frame.outcomes, first + i));
    let observed = f64x2.splat(0);
    let level = f64x2.splat(0);
    for (let c = 0, address = linearPredictors; c < levels; c++, address += pitch) {
      const eta = f64x2.sub(v128.load(address), top);
      v128.store(address, eta);
      observed = v128.or(observed, v128.and(eta, f64x2.eq(level, outcome)));
      level = f64x2.add(level, one);
    }
    total = addProduct<f64>(total, weightPair(weights, i, rows), observed);
  }
  return total;
}

/** -log of the softmax probability of each row's level. No step takes 1 - p. See `addLosses`. */
export function addMultinomialLosses(
  frame: Frame,
  first: i32,
  rows: i32,
  intercepts: usize,
  interceptGradient: usize,
): f64 {
  const levels = frame.predictors;
  const weights = at(frame.weights, first);
  const pitch = at(0, frame.stride);
  const linearPredictors = frame.linearPredictors;
  const gradients = frame.gradients;
  const curvatures = frame.curvatures;
  const one = f64x2.splat(1);
  let loss = f64x2.neg(subtractLargest(frame, first, rows, intercepts));
  for (let c = 0; c < levels; c++) expAll(at(linearPredictors, c * frame.stride), (rows + 1) & ~1, gradients);

  for (let i = 0; i < rows; i += 2) {
    const outcome = v128.load(at(frame.outcomes, first + i));
    let others = f64x2.splat(0);
    let belowTop = f64x2.splat(0);
    let ties = f64x2.splat(-1);
    let level = f64x2.splat(0);
    for (let c = 0, address = at(linearPredictors, i); c < levels; c++, address += pitch) {
      const share = v128.load(address);
      const isTop = f64x2.eq(share, one);
      others = f64x2.add(others, v128.andnot(share, f64x2.eq(level, outcome)));
      belowTop = f64x2.add(belowTop, v128.andnot(share, isTop));
      ties = f64x2.add(ties, v128.and(one, isTop));
      level = f64x2.add(level, one);
    }

    const rest = f64x2.add(belowTop, ties);
    const reciprocal = f64x2.div(one, f64x2.add(one, rest));
    const weight = weightPair(weights, i, rows);
    const weighted = f64x2.mul(weight, reciprocal);
    const observedGradient = f64x2.neg(others);
    loss = addProduct<f64>(loss, weight, log1p(rest, reciprocal));
    level = f64x2.splat(0);
    for (let c = 0, address = at(0, i); c < levels; c++, address += pitch) {
      const share = v128.load(linearPredictors + address);
      const probability = f64x2.mul(share, reciprocal);
      const complement = f64x2.add(f64x2.sub(one, share), rest);
      v128.store(linearPredictors + address, probability);
      v128.store(
        gradients + address,
        f64x2.mul(weighted, v128.bitselect(observedGradient, share, f64x2.eq(level, outcome))),
      );
      v128.store(curvatures + address, f64x2.mul(f64x2.mul(weighted, complement), probability));
      level = f64x2.add(level, one);
    }
  }
  for (let c = 0; c < levels; c++) {
    let gradientSum = f64x2.splat(0);
    for (let i = 0; i < rows; i += 2)
      gradientSum = f64x2.add(gradientSum, v128.load(at(gradients, c * frame.stride + i)));
    addTo(at(interceptGradient, c), sumLanes<f64>(gradientSum));
  }
  return sumLanes<f64>(loss);
}
