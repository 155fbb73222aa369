// Weighted sums of one fitted value over a block's rows, with its derivatives by the linear predictors and intercepts.
import { Family } from "../losses/family";
import { Frame } from "../losses/frame";
import { softmaxInPlace } from "../losses/softmax";
import { exp } from "../simd/elementary";
import { addPairTo, addProduct, addTo, at, sumLanes, sumOf, weightPair } from "../simd/lanes";
import { distribution } from "./distribution";

function predictorOf(frame: Frame, c: i32): usize {
  return at(frame.linearPredictors, c * frame.stride);
}

function derivativesOf(frame: Frame, c: i32): usize {
  return at(frame.gradients, c * frame.stride);
}

/** For a mean, or an event's probability, that depends on linear predictor c alone. */
function sumMeans(frame: Frame, rows: i32, c: i32, intercepts: usize): f64 {
  const intercept = v128.load64_splat(at(intercepts, c));
  const linearPredictors = predictorOf(frame, c);
  const derivatives = derivativesOf(frame, c);
  const family = frame.family;
  let total = f64x2.splat(0);
  for (let i = 0; i < rows; i += 2) {
    let mean = f64x2.add(v128.load(at(linearPredictors, i)), intercept);
    let derivative = f64x2.splat(1);
    if (family == Family.Poisson) derivative = mean = exp(mean);
    else if (family != Family.Linear) {
      mean = inline.always(distribution(frame, mean, f64x2.splat(0)));
      derivative = v128.load(frame.scratch);
    }
    const weight = weightPair(frame.weights, i, rows);
    total = addProduct<f64>(total, weight, mean);
    v128.store(at(derivatives, i), f64x2.mul(weight, derivative));
  }
  return sumLanes<f64>(total);
}

/** A softmax's probability p of a level has the derivative p (δ - p_c) by linear predictor c. */
function sumSoftmax(frame: Frame, rows: i32, level: i32, intercepts: usize): f64 {
  softmaxInPlace(frame.linearPredictors, frame.stride, frame.predictors, intercepts, frame.curvatures);
  let total = f64x2.splat(0);
  for (let i = 0; i < rows; i += 2) {
    const weighted = f64x2.mul(weightPair(frame.weights, i, rows), v128.load(at(predictorOf(frame, level), i)));
    total = f64x2.add(total, weighted);
    for (let c = 0; c < frame.predictors; c++) {
      const change = f64x2.sub(f64x2.splat(c == level ? 1 : 0), v128.load(at(predictorOf(frame, c), i)));
      v128.store(at(derivativesOf(frame, c), i), f64x2.mul(weighted, change));
    }
  }
  return sumLanes<f64>(total);
}

/** F(upper) - F(lower), taken in whichever tail the interval lies in. Adds the derivatives by the thresholds to `gradient`. */
function sumIntervals(frame: Frame, rows: i32, level: i32, thresholds: usize, gradient: usize): f64 {
  const count = frame.intercepts;
  const hasScale = frame.predictors > count;
  const above = min(level, count - 1);
  const below = max(level - 1, 0);
  const last = frame.predictors - 1;
  let total = f64x2.splat(0);
  for (let i = 0; i < rows; i += 2) {
    const inverseScale = hasScale ? exp(f64x2.neg(v128.load(at(predictorOf(frame, last), i)))) : f64x2.splat(1);
    const upper = f64x2.mul(distanceTo(frame, thresholds, above, i), inverseScale);
    const lower = f64x2.mul(distanceTo(frame, thresholds, below, i), inverseScale);
    const isInUpperTail = f64x2.gt(f64x2.add(upper, lower), f64x2.splat(0));
    const mirrored = level == 0 ? i64x2.splat(0) : level == count ? i64x2.splat(-1) : isInUpperTail;
    const flips = v128.and(f64x2.splat(-0.0), mirrored);
    for (let j = below; j <= above; j++) {
      const bound = j == level ? upper : lower;
      const weight = f64x2.mul(weightPair(frame.weights, i, rows), f64x2.splat(j == level ? 1 : -1));
      total = addProduct<f64>(total, weight, v128.xor(distribution(frame, v128.xor(bound, flips), mirrored), flips));
      const byBound = f64x2.mul(weight, v128.load(frame.scratch));
      const byThreshold = f64x2.mul(byBound, inverseScale);
      addTo(at(gradient, j), sumLanes<f64>(byThreshold));
      addPairTo(at(derivativesOf(frame, min(j, last)), i), f64x2.neg(byThreshold));
      if (hasScale) addPairTo(at(derivativesOf(frame, last), i), f64x2.neg(f64x2.mul(byBound, bound)));
    }
  }
  return sumLanes<f64>(total);
}

/** Threshold j less its linear predictor, for rows i and i + 1. */
function distanceTo(frame: Frame, thresholds: usize, j: i32, i: i32): v128 {
  const linearPredictors = predictorOf(frame, min(j, frame.predictors - 1));
  return f64x2.sub(v128.load64_splat(at(thresholds, j)), v128.load(at(linearPredictors, i)));
}

/** Sets the linear predictors. The lane past an odd number of rows repeats the last row, so that it is as finite. */
function writeLinearPredictors(frame: Frame, rows: i32, products: usize, moreProducts: usize, shifts: usize): void {
  for (let c = 0; c < frame.predictors; c++) {
    const isScale = frame.hasThresholds && c == frame.intercepts;
    const offsets = isScale ? 0 : frame.offsets;
    const shift = v128.load64_splat(at(shifts, c));
    const out = predictorOf(frame, c);
    for (let i = 0, k = c * frame.stride; i < rows; i += 2, k += 2) {
      let eta = f64x2.add(v128.load(at(products, k)), shift);
      if (moreProducts) eta = f64x2.add(eta, v128.load(at(moreProducts, k)));
      if (offsets) eta = f64x2.add(eta, v128.load(at(offsets, i)));
      v128.store(at(out, i), eta);
    }
    store<f64>(at(out, rows), load<f64>(at(out, rows - 1)));
  }
}

/**
 * Adds to `sums` the weighted total of a fitted value, then its derivative by each linear predictor, and then by each
 * intercept. Leaves each row's weighted derivatives by the linear predictors in the frame's gradients.
 *
 * A linear predictor is the sum of `products`, any `moreProducts`, any offset, and its one number in `shifts`. The
 * products are laid out as the frame's arrays are. A binary model's fitted value is always the event's probability.
 */
export function addFittedSums(
  frame: Frame,
  rows: i32,
  products: usize,
  moreProducts: usize,
  shifts: usize,
  intercepts: usize,
  level: i32,
  sums: usize,
): void {
  const predictors = frame.predictors;
  const byIntercept = at(sums, 1 + predictors);
  writeLinearPredictors(frame, rows, products, moreProducts, shifts);
  memory.fill(frame.gradients, 0, at(0, predictors * frame.stride));
  if (frame.hasThresholds) addTo(sums, sumIntervals(frame, rows, level, intercepts, byIntercept));
  else if (frame.family == Family.Multinomial) addTo(sums, sumSoftmax(frame, rows, level, intercepts));
  else addTo(sums, sumMeans(frame, rows, frame.family == Family.MultiLabel ? level : 0, intercepts));
  for (let c = 0; c < predictors; c++) {
    const total = sumOf(derivativesOf(frame, c), rows);
    addTo(at(sums, 1 + c), total);
    if (!frame.hasThresholds) addTo(at(byIntercept, c), total);
  }
}
