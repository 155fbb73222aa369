// The ordinal loss with a scale: a row's bounds are (threshold j - η_j) / exp(s), where s is the last linear predictor.
import { exp } from "../simd/elementary";
import { at } from "../simd/lanes";
import { Frame } from "./frame";
import {
  addThresholdDerivatives,
  OrdinalArray,
  ordinalArray,
  sumLosses,
  writeBoundDerivatives,
  writeBounds,
} from "./ordinal";

/** The arrays of `frame.scratch` after the ordinal ones. */
enum ScaleArray {
  InverseScale = 13,
  Upper,
  Lower,
  UpperCross,
  LowerCross,
}

function pairOf(frame: Frame, which: i32, i: i32): v128 {
  return v128.load(at(ordinalArray(frame, which), i));
}

function setPair(frame: Frame, which: i32, i: i32, pair: v128): void {
  v128.store(at(ordinalArray(frame, which), i), pair);
}

function scalePair(frame: Frame, which: i32, i: i32, factor: v128): v128 {
  const scaled = f64x2.mul(pairOf(frame, which, i), factor);
  setPair(frame, which, i, scaled);
  return scaled;
}

/**
 * The chain rule, from the gradient g and the Hessian H by the bounds b. With r = exp(-s) and m = H b + g, the
 * derivatives by s are -g·b and m·b, and the mixed one by s and a bound's η is r m.
 */
function applyScale(frame: Frame, rows: i32): void {
  const byScale = frame.intercepts * frame.stride;
  for (let i = 0; i < rows; i += 2) {
    const upper = pairOf(frame, ScaleArray.Upper, i);
    const lower = pairOf(frame, ScaleArray.Lower, i);
    const upperGradient = pairOf(frame, OrdinalArray.UpperGradient, i);
    const lowerGradient = pairOf(frame, OrdinalArray.LowerGradient, i);
    const cross = pairOf(frame, OrdinalArray.Cross, i);
    const upperMixed = f64x2.add(
      dotPairs(pairOf(frame, OrdinalArray.UpperCurvature, i), cross, upper, lower),
      upperGradient,
    );
    const lowerMixed = f64x2.add(
      dotPairs(cross, pairOf(frame, OrdinalArray.LowerCurvature, i), upper, lower),
      lowerGradient,
    );
    v128.store(at(frame.gradients, byScale + i), f64x2.neg(dotPairs(upperGradient, lowerGradient, upper, lower)));
    v128.store(at(frame.curvatures, byScale + i), dotPairs(upperMixed, lowerMixed, upper, lower));

    const inverseScale = pairOf(frame, ScaleArray.InverseScale, i);
    const squared = f64x2.mul(inverseScale, inverseScale);
    setPair(frame, ScaleArray.UpperCross, i, f64x2.mul(upperMixed, inverseScale));
    setPair(frame, ScaleArray.LowerCross, i, f64x2.mul(lowerMixed, inverseScale));
    scalePair(frame, OrdinalArray.UpperGradient, i, inverseScale);
    scalePair(frame, OrdinalArray.LowerGradient, i, inverseScale);
    scalePair(frame, OrdinalArray.UpperCurvature, i, squared);
    scalePair(frame, OrdinalArray.LowerCurvature, i, squared);
    scalePair(frame, OrdinalArray.Cross, i, squared);
  }
}

function dotPairs(a: v128, b: v128, upper: v128, lower: v128): v128 {
  return f64x2.add(f64x2.mul(a, upper), f64x2.mul(b, lower));
}

/** See `addLosses`. */
export function addScaledOrdinalLosses(frame: Frame, first: i32, rows: i32, thresholds: usize, gradient: usize): f64 {
  const logScales = at(frame.linearPredictors, frame.intercepts * frame.stride);
  writeBounds(frame, first, rows, thresholds);
  for (let i = 0; i < rows; i += 2) {
    const inverseScale = exp(f64x2.neg(v128.load(at(logScales, i))));
    setPair(frame, ScaleArray.InverseScale, i, inverseScale);
    setPair(frame, ScaleArray.Upper, i, scalePair(frame, OrdinalArray.NearLog, i, inverseScale));
    setPair(frame, ScaleArray.Lower, i, scalePair(frame, OrdinalArray.FarLog, i, inverseScale));
  }
  writeBoundDerivatives(frame, first, rows);
  applyScale(frame, rows);
  addThresholdDerivatives(frame, first, rows, gradient);
  return sumLosses(frame, rows, at(frame.weights, first));
}

/** out[i] = the second derivative of row i's loss by the scale's log and by the linear predictor of a threshold. */
export function writeScaleCrossCurvatures(frame: Frame, rows: i32, threshold: i32, out: usize): void {
  const level = f64x2.splat(threshold);
  const next = f64x2.splat(threshold + 1);
  for (let i = 0; i < rows; i += 2) {
    const levels = v128.load(at(frame.outcomes, i));
    const asUpper = v128.and(pairOf(frame, ScaleArray.UpperCross, i), f64x2.eq(levels, level));
    const asLower = v128.and(pairOf(frame, ScaleArray.LowerCross, i), f64x2.eq(levels, next));
    v128.store(at(out, i), v128.or(asUpper, asLower));
  }
}

/**
 * For thresholds whose linear predictors are all the same η. Writes each row's second derivative by η in place of the
 * first threshold's, and that by η and the scale's log to `mixed`.
 */
export function writeSharedCurvatures(frame: Frame, rows: i32, mixed: usize): void {
  for (let i = 0; i < rows; i += 2) {
    const cross = pairOf(frame, OrdinalArray.Cross, i);
    const own = f64x2.add(pairOf(frame, OrdinalArray.UpperCurvature, i), pairOf(frame, OrdinalArray.LowerCurvature, i));
    v128.store(at(frame.curvatures, i), f64x2.add(own, f64x2.add(cross, cross)));
    v128.store(
      at(mixed, i),
      f64x2.add(pairOf(frame, ScaleArray.UpperCross, i), pairOf(frame, ScaleArray.LowerCross, i)),
    );
  }
}
