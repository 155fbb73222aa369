// -log F(η) for an event, and -log(1 - F(η)) otherwise. A row's margin is η for an event, and -η otherwise.
import { exp, log1p } from "../simd/elementary";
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

/** Without weights, the logit's Σ log(1 + odds) is the log of one product, which is kept less 1 to stay exact. */
function addUnweightedLogitLosses(frame: Frame, first: i32, rows: i32, intercept: v128, interceptGradient: usize): f64 {
  const outcomes = at(frame.outcomes, first);
  const weights = at(frame.weights, first);
  const one = f64x2.splat(1);
  let wrongSide = f64x2.splat(0);
  let product = f64x2.splat(0);
  let gradientSum = f64x2.splat(0);
  for (let i = 0; i < rows; i += 2) {
    const flips = signFlips(outcomes, i);
    const margin = v128.xor(f64x2.add(v128.load(at(frame.linearPredictors, i)), intercept), flips);
    // The weight is 1, or 0 past the last row.
    const weight = weightPair(weights, i, rows);
    const odds = inline.always(exp(f64x2.neg(f64x2.abs(margin))));
    const larger = f64x2.div(one, f64x2.add(one, odds));
    const smaller = f64x2.mul(odds, larger);
    const counted = f64x2.mul(weight, odds);
    product = addProduct<f64>(counted, product, f64x2.add(one, counted));
    wrongSide = addProduct<f64>(wrongSide, weight, f64x2.pmin(margin, f64x2.splat(0)));
    const hazard = v128.bitselect(larger, smaller, isNegative(margin));
    gradientSum = f64x2.add(gradientSum, storeDerivatives(frame, i, weight, flips, hazard, f64x2.mul(smaller, larger)));
  }
  addTo(interceptGradient, sumLanes<f64>(gradientSum));
  return sumLanes<f64>(f64x2.sub(log1p(product, f64x2.div(one, f64x2.add(one, product))), wrongSide));
}

/** See `addLosses`. The frame's scratch holds one tail. */
export function addBinaryLosses(frame: Frame, first: i32, rows: i32, intercepts: usize, interceptGradient: usize): f64 {
  const intercept = v128.load64_splat(intercepts);
  if (frame.link == Link.Logit && !frame.isWeighted && rows <= 2 * LONGEST_PRODUCT) {
    return addUnweightedLogitLosses(frame, first, rows, intercept, interceptGradient);
  }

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
