// -log(F(upper) - F(lower)), where a row's bounds are the thresholds around its level less its linear predictor. With one
// predictor both bounds share the linear predictor; otherwise each threshold has its own.
//
// A row is worked out in whichever tail its interval lies in: `near` is the bound on the side of the middle, `far` the
// other, and an interval in the upper tail is mirrored. The steps are separate loops, because one long chain of
// dependent operations would leave the processor idle.
import { exp, expm1, log } from "../simd/elementary";
import { addProduct, addTo, at, sumLanes, weightPair } from "../simd/lanes";
import { Frame } from "./frame";
import { writeTail } from "./links";

/** The arrays of `frame.scratch`. The first five are the results: derivatives by the bounds. */
export enum OrdinalArray {
  UpperGradient,
  LowerGradient,
  UpperCurvature,
  LowerCurvature,
  Cross,
  Mirrored,
  Open,
  NearLog,
  NearHazard,
  NearSecond,
  FarLog,
  FarHazard,
  FarSecond,
}

/** The address of one of those arrays. */
export function ordinalArray(frame: Frame, which: i32): usize {
  return at(frame.scratch, which * frame.stride);
}

export function levelOf(frame: Frame, row: i32): i32 {
  return i32x4.extract_lane(i32x4.trunc_sat_f64x2_s_zero(v128.load64_zero(at(frame.outcomes, row))), 0);
}

/** Threshold j less its linear predictor, for row i. */
function boundOf(frame: Frame, thresholds: usize, j: i32, i: i32): f64 {
  return (
    load<f64>(at(thresholds, j)) -
    load<f64>(at(frame.linearPredictors, min(j, frame.predictors - 1) * frame.stride + i))
  );
}

/** Leaves the upper and lower bounds where the near and far logs will go. An end level has its one bound as both. */
export function writeBounds(frame: Frame, first: i32, rows: i32, thresholds: usize): void {
  const scratch = frame.scratch;
  const stride = frame.stride;
  const last = frame.intercepts - 1;
  for (let i = 0; i < rows; i++) {
    const level = levelOf(frame, first + i);
    store<f64>(at(scratch, OrdinalArray.NearLog * stride + i), boundOf(frame, thresholds, min(level, last), i));
    store<f64>(at(scratch, OrdinalArray.FarLog * stride + i), boundOf(frame, thresholds, max(level - 1, 0), i));
  }
}

/** Makes the near and far bounds of those. The two end levels are open, and have no far bound. */
function mirrorBounds(frame: Frame, first: i32, rows: i32): void {
  const scratch = frame.scratch;
  const stride = frame.stride;
  const last = frame.intercepts - 1;
  for (let i = 0; i < rows; i += 2) {
    const levels = v128.load(at(frame.outcomes, first + i));
    const upper = v128.load(at(scratch, OrdinalArray.NearLog * stride + i));
    const lower = v128.load(at(scratch, OrdinalArray.FarLog * stride + i));
    const isBottom = f64x2.eq(levels, f64x2.splat(0));
    const isTop = f64x2.gt(levels, f64x2.splat(last));
    const mirrored = v128.or(isTop, v128.andnot(f64x2.gt(f64x2.add(upper, lower), f64x2.splat(0)), isBottom));
    v128.store(at(scratch, OrdinalArray.Mirrored * stride + i), mirrored);
    v128.store(at(scratch, OrdinalArray.Open * stride + i), v128.or(isBottom, isTop));
    v128.store(at(scratch, OrdinalArray.NearLog * stride + i), v128.bitselect(f64x2.neg(lower), upper, mirrored));
    v128.store(at(scratch, OrdinalArray.FarLog * stride + i), v128.bitselect(f64x2.neg(upper), lower, mirrored));
  }
}

/** Replaces the bounds in one array by their log tails, and fills the next two. */
function writeTails(frame: Frame, rows: i32, which: i32): void {
  const bounds = ordinalArray(frame, which);
  const mirrored = ordinalArray(frame, OrdinalArray.Mirrored);
  for (let i = 0; i < rows; i += 2) {
    writeTail(frame.link, v128.load(at(bounds, i)), v128.load(at(mirrored, i)), at(bounds, i), at(0, frame.stride));
  }
}

/** F(near) - F(far) = F(near) × kept, with kept = 1 - F(far) / F(near). Leaves `kept` in place of the far log. */
function writeDerivatives(frame: Frame, rows: i32, weights: usize): void {
  const scratch = frame.scratch;
  const stride = frame.stride;
  for (let i = 0; i < rows; i += 2) {
    const isOpen = v128.load(at(scratch, OrdinalArray.Open * stride + i));
    const logRatio = v128.andnot(
      f64x2.sub(
        v128.load(at(scratch, OrdinalArray.FarLog * stride + i)),
        v128.load(at(scratch, OrdinalArray.NearLog * stride + i)),
      ),
      isOpen,
    );
    const ratio = exp(logRatio);
    const kept = v128.bitselect(f64x2.splat(1), f64x2.neg(expm1(logRatio, ratio)), isOpen);
    const isValid = f64x2.gt(kept, f64x2.splat(1e-300));
    const gain = v128.and(f64x2.div(f64x2.splat(1), kept), isValid);
    const odds = v128.and(f64x2.mul(ratio, gain), v128.andnot(isValid, isOpen));
    v128.store(at(scratch, OrdinalArray.FarLog * stride + i), v128.and(kept, isValid));

    const weight = v128.load(at(weights, i));
    const nearHazard = v128.load(at(scratch, OrdinalArray.NearHazard * stride + i));
    const farHazard = v128.load(at(scratch, OrdinalArray.FarHazard * stride + i));
    const nearShare = f64x2.mul(weight, gain);
    const farShare = f64x2.mul(weight, odds);
    const nearGradient = f64x2.mul(nearShare, nearHazard);
    const farGradient = f64x2.mul(farShare, farHazard);
    const nearCurvature = addProduct<f64>(
      f64x2.mul(nearGradient, f64x2.mul(nearHazard, odds)),
      nearShare,
      v128.load(at(scratch, OrdinalArray.NearSecond * stride + i)),
    );
    const farCurvature = f64x2.sub(
      f64x2.mul(farGradient, f64x2.mul(farHazard, gain)),
      f64x2.mul(farShare, v128.load(at(scratch, OrdinalArray.FarSecond * stride + i))),
    );
    const mirrored = v128.load(at(scratch, OrdinalArray.Mirrored * stride + i));
    v128.store(
      at(scratch, OrdinalArray.UpperGradient * stride + i),
      f64x2.neg(v128.bitselect(farGradient, nearGradient, mirrored)),
    );
    v128.store(
      at(scratch, OrdinalArray.LowerGradient * stride + i),
      v128.bitselect(nearGradient, farGradient, mirrored),
    );
    v128.store(
      at(scratch, OrdinalArray.UpperCurvature * stride + i),
      v128.bitselect(farCurvature, nearCurvature, mirrored),
    );
    v128.store(
      at(scratch, OrdinalArray.LowerCurvature * stride + i),
      v128.bitselect(nearCurvature, farCurvature, mirrored),
    );
    v128.store(
      at(scratch, OrdinalArray.Cross * stride + i),
      f64x2.neg(f64x2.mul(farGradient, f64x2.mul(nearHazard, gain))),
    );
  }
}

/** The weighted loss, once `writeBoundDerivatives` has run. */
export function sumLosses(frame: Frame, rows: i32, weights: usize): f64 {
  const scratch = frame.scratch;
  const stride = frame.stride;
  let total = f64x2.splat(0);
  for (let i = 0; i < rows; i += 2) {
    const kept = v128.load(at(scratch, OrdinalArray.FarLog * stride + i));
    const keptLog = v128.bitselect(log(kept), f64x2.splat(-Infinity), f64x2.gt(kept, f64x2.splat(0)));
    const weight = weightPair(weights, i, rows);
    const rowLog = f64x2.add(v128.load(at(scratch, OrdinalArray.NearLog * stride + i)), keptLog);
    total = addProduct<f64>(total, weight, v128.and(rowLog, f64x2.gt(weight, f64x2.splat(0))));
  }
  return -sumLanes<f64>(total);
}

/** Fills the first five arrays from the bounds. */
export function writeBoundDerivatives(frame: Frame, first: i32, rows: i32): void {
  mirrorBounds(frame, first, rows);
  writeTails(frame, rows, OrdinalArray.NearLog);
  writeTails(frame, rows, OrdinalArray.FarLog);
  writeDerivatives(frame, rows, at(frame.weights, first));
}

/** Hands the derivatives in those arrays to the thresholds, and to their linear predictors. */
export function addThresholdDerivatives(frame: Frame, first: i32, rows: i32, interceptGradient: usize): void {
  const scratch = frame.scratch;
  const stride = frame.stride;
  const shared = frame.predictors == 1;
  for (let c = 0; !shared && c < frame.intercepts; c++) {
    memory.fill(at(frame.gradients, c * stride), 0, at(0, rows));
    memory.fill(at(frame.curvatures, c * stride), 0, at(0, rows));
  }
  for (let i = 0; i < rows; i++) {
    const level = levelOf(frame, first + i);
    const above = min(level, frame.intercepts - 1);
    const below = max(level - 1, 0);
    const upperGradient = load<f64>(at(scratch, OrdinalArray.UpperGradient * stride + i));
    const lowerGradient = load<f64>(at(scratch, OrdinalArray.LowerGradient * stride + i));
    const upperCurvature = load<f64>(at(scratch, OrdinalArray.UpperCurvature * stride + i));
    const lowerCurvature = load<f64>(at(scratch, OrdinalArray.LowerCurvature * stride + i));
    addTo(at(interceptGradient, above), upperGradient);
    addTo(at(interceptGradient, below), lowerGradient);
    if (shared) {
      store<f64>(at(frame.gradients, i), -upperGradient - lowerGradient);
      store<f64>(
        at(frame.curvatures, i),
        upperCurvature + lowerCurvature + 2 * load<f64>(at(scratch, OrdinalArray.Cross * stride + i)),
      );
    } else {
      addTo(at(frame.gradients, above * stride + i), -upperGradient);
      addTo(at(frame.gradients, below * stride + i), -lowerGradient);
      addTo(at(frame.curvatures, above * stride + i), upperCurvature);
      addTo(at(frame.curvatures, below * stride + i), lowerCurvature);
    }
  }
}

/** The loss is Infinity where a row's bounds cross. See `addLosses`. */
export function addOrdinalLosses(frame: Frame, first: i32, rows: i32, thresholds: usize, gradient: usize): f64 {
  writeBounds(frame, first, rows, thresholds);
  writeBoundDerivatives(frame, first, rows);
  addThresholdDerivatives(frame, first, rows, gradient);
  return sumLosses(frame, rows, at(frame.weights, first));
}
