import { log1p } from "../simd/elementary";
import { addProduct, addTo, at, sumLanes, weightPair } from "../simd/lanes";
import { Frame } from "./frame";
import { bend, hazard, Link, logTail, setLogitSlopes, setTails } from "./links";

/** A product of this many factors below 2 in each lane cannot overflow. */
const LONGEST_PRODUCT = 1000;

/** The sign bit for the rows that are not events, whose margin is minus their score. */
function signFlips(outcomes: usize, i: i32): v128 {
  return v128.and(f64x2.splat(-0.0), f64x2.eq(v128.load(at(outcomes, i)), f64x2.splat(0)));
}

/** Stores the derivatives that the last tail gave, and returns the slopes. */
function storeDerivatives(frame: Frame, i: i32, weight: v128, flips: v128): v128 {
  const slope = f64x2.neg(v128.xor(f64x2.mul(weight, hazard), flips));
  v128.store(at(frame.slopes, i), slope);
  v128.store(at(frame.curvatures, i), f64x2.mul(weight, bend));
  return slope;
}

/** Without weights, the logit's Σ log(1 + odds) is the log of one product, which is kept less 1 to stay exact. */
function addPlainLogitLosses(
  frame: Frame,
  outcomes: usize,
  weights: usize,
  rows: i32,
  intercept: v128,
  gradient: usize,
): f64 {
  let wrongSide = f64x2.splat(0);
  let product = f64x2.splat(0);
  let slopeSum = f64x2.splat(0);
  for (let i = 0; i < rows; i += 2) {
    const flips = inline.always(signFlips(outcomes, i));
    const margin = v128.xor(f64x2.add(v128.load(at(frame.scores, i)), intercept), flips);
    const weight = inline.always(weightPair(weights, i, rows));
    const odds = f64x2.mul(weight, inline.always(setLogitSlopes(margin)));
    product = addProduct<f64>(odds, product, f64x2.add(f64x2.splat(1), odds));
    wrongSide = addProduct<f64>(wrongSide, weight, f64x2.pmin(margin, f64x2.splat(0)));
    slopeSum = f64x2.add(slopeSum, inline.always(storeDerivatives(frame, i, weight, flips)));
  }
  addTo(gradient, sumLanes<f64>(slopeSum));
  return sumLanes<f64>(
    f64x2.sub(log1p(product, f64x2.div(f64x2.splat(1), f64x2.add(f64x2.splat(1), product))), wrongSide),
  );
}

/** -log F(score) for an event, and -log(1 - F(score)) otherwise. See `addLosses`. */
export function addBinaryLosses(frame: Frame, first: i32, rows: i32, intercepts: usize, gradient: usize): f64 {
  const outcomes = at(frame.outcomes, first);
  const weights = at(frame.weights, first);
  const intercept = v128.load64_splat(intercepts);
  if (frame.link == Link.Logit && !frame.isWeighted && rows <= 2 * LONGEST_PRODUCT) {
    return addPlainLogitLosses(frame, outcomes, weights, rows, intercept, gradient);
  }

  let logLikelihood = f64x2.splat(0);
  let slopeSum = f64x2.splat(0);
  for (let i = 0; i < rows; i += 2) {
    const flips = inline.always(signFlips(outcomes, i));
    const margin = v128.xor(f64x2.add(v128.load(at(frame.scores, i)), intercept), flips);
    setTails(frame.link, margin, f64x2.eq(v128.load(at(outcomes, i)), f64x2.splat(0)));
    const weight = inline.always(weightPair(weights, i, rows));
    logLikelihood = addProduct<f64>(logLikelihood, weight, logTail);
    slopeSum = f64x2.add(slopeSum, inline.always(storeDerivatives(frame, i, weight, flips)));
  }
  addTo(gradient, sumLanes<f64>(slopeSum));
  return -sumLanes<f64>(logLikelihood);
}
