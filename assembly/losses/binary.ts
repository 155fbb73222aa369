// -log F(η) for an event, and -log(1 - F(η)) otherwise. A row's margin is η for an event, and -η otherwise.
import { expAll, log1p } from "../simd/elementary";
import { addProduct, addTo, at, sumLanes, weightPair } from "../simd/lanes";
import { Frame } from "./frame";
import { isNegative, Link, writeTail } from "./links";

/** A product of this many factors below 2 in each lane cannot overflow. */
const LONGEST_PRODUCT = 1000;

/** The sign bit for the rows that are not events. */
function signFlips(outcomes: usize, i: i32): v128 {
  return v128.and(f64x2.splat(-0.0), f64x2.eq(v128.load(at(outcomes, i)), f64x2.splat(0)));
}

/** Stores two rows' weighted derivatives by η, from those of -log F by the margin. Returns the first ones. */
function storeDerivatives(frame: Frame, i: i32, weight: v128, flips: v128, hazard: v128, curvature: v128): v128 {
  const gradient = f64x2.neg(v128.xor(f64x2.mul(weight, hazard), flips));
  v128.store(at(frame.gradients, i), gradient);
  v128.store(at(frame.curvatures, i), f64x2.mul(weight, curvature));
  return gradient;
}

/**
 * The logit, whose loss is log(1 + odds) - min(margin, 0), with the odds of the less likely side, e^-|margin|. Each stage
 * has a loop of its own: the processor overlaps the rows of a short loop, and waits out those of a long one.
 */
function addLogitLosses(frame: Frame, first: i32, rows: i32, intercept: v128, interceptGradient: usize): f64 {
  const outcomes = at(frame.outcomes, first);
  const weights = at(frame.weights, first);
  const linearPredictors = frame.linearPredictors;
  const allOdds = frame.scratch;
  const one = f64x2.splat(1);
  const zero = f64x2.splat(0);
  for (let i = 0; i < rows; i += 2) {
    const eta = f64x2.add(v128.load(at(linearPredictors, i)), intercept);
    v128.store(at(allOdds, i), f64x2.pmin(eta, f64x2.sub(zero, eta)));
  }
  expAll(allOdds, rows, at(allOdds, frame.stride));

  let wrongSide = zero;
  let gradientSum = zero;
  // Without weights, Σ log(1 + odds) is the log of one product, which is kept less 1 to stay exact.
  let product = zero;
  for (let i = 0; i < rows; i += 2) {
    const flips = signFlips(outcomes, i);
    const margin = v128.xor(f64x2.add(v128.load(at(linearPredictors, i)), intercept), flips);
    const weight = weightPair(weights, i, rows);
    const odds = v128.load(at(allOdds, i));
    const larger = f64x2.div(one, f64x2.add(one, odds));
    const smaller = f64x2.mul(odds, larger);
    const counted = f64x2.mul(weight, odds);
    product = addProduct<f64>(counted, product, f64x2.add(one, counted));
    wrongSide = addProduct<f64>(wrongSide, weight, f64x2.pmin(margin, zero));
    const hazard = v128.bitselect(larger, smaller, isNegative(margin));
    gradientSum = f64x2.add(gradientSum, storeDerivatives(frame, i, weight, flips, hazard, f64x2.mul(smaller, larger)));
  }
  addTo(interceptGradient, sumLanes<f64>(gradientSum));
  const logs =
    frame.isWeighted || rows > 2 * LONGEST_PRODUCT
      ? sumOfLogs(allOdds, weights, rows)
      : log1p(product, f64x2.div(one, f64x2.add(one, product)));
  return sumLanes<f64>(f64x2.sub(logs, wrongSide));
}

/** Σ weights[i] log(1 + x[i]). */
function sumOfLogs(x: usize, weights: usize, rows: i32): v128 {
  const one = f64x2.splat(1);
  let total = f64x2.splat(0);
  for (let i = 0; i < rows; i += 2) {
    const pair = v128.load(at(x, i));
    const logs = inline.always(log1p(pair, f64x2.div(one, f64x2.add(one, pair))));
    total = addProduct<f64>(total, weightPair(weights, i, rows), logs);
  }
  return total;
}

/** See `addLosses`. The frame's scratch holds one tail, or the logit's odds. A lone pair of rows gains nothing from stages. */
export function addBinaryLosses(frame: Frame, first: i32, rows: i32, intercepts: usize, interceptGradient: usize): f64 {
  const intercept = v128.load64_splat(intercepts);
  if (frame.link == Link.Logit && rows > 2) return addLogitLosses(frame, first, rows, intercept, interceptGradient);

  const outcomes = at(frame.outcomes, first);
  const weights = at(frame.weights, first);
  const tail = frame.scratch;
  let logLikelihood = f64x2.splat(0);
  let gradientSum = f64x2.splat(0);
  for (let i = 0; i < rows; i += 2) {
    const flips = signFlips(outcomes, i);
    const margin = v128.xor(f64x2.add(v128.load(at(frame.linearPredictors, i)), intercept), flips);
    writeTail(frame.link, margin, f64x2.eq(v128.load(at(outcomes, i)), f64x2.splat(0)), tail, 16);
    const weight = weightPair(weights, i, rows);
    logLikelihood = addProduct<f64>(logLikelihood, weight, v128.load(tail));
    const gradient = storeDerivatives(frame, i, weight, flips, v128.load(tail, 16), v128.load(tail, 32));
    gradientSum = f64x2.add(gradientSum, gradient);
  }
  addTo(interceptGradient, sumLanes<f64>(gradientSum));
  return -sumLanes<f64>(logLikelihood);
}
