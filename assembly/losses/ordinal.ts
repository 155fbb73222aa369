import { exp, expm1, log } from "../simd/elementary";
import { addTo, at } from "../simd/lanes";
import { Frame } from "./frame";
import { bend, hazard, logTail, mirror, setTail } from "./links";

/**
 * -log(F(upper) - F(lower)), where a row's bounds are the thresholds around its level less its score. With one
 * predictor both bounds share the score; otherwise each threshold has its own. The loss is Infinity where a row's
 * bounds cross. `frame.bounds` gets the derivatives by upper, lower, upper², lower² and upper × lower.
 * See `addLosses`.
 */
export function addOrdinalLosses(frame: Frame, first: i32, rows: i32, thresholds: usize, gradient: usize): f64 {
  const stride = frame.stride;
  const shared = frame.predictors == 1;
  const last = frame.intercepts - 1;
  if (!shared) {
    memory.fill(frame.slopes, 0, at(0, frame.predictors * stride));
    memory.fill(frame.curvatures, 0, at(0, frame.predictors * stride));
  }

  let loss: f64 = 0;
  for (let i = 0; i < rows; i++) {
    const level = load<f64>(at(frame.outcomes, first + i)) as i32;
    const above = min(level, last);
    const below = max(level - 1, 0);
    const upperPlace = shared ? i : above * stride + i;
    const lowerPlace = shared ? i : below * stride + i;
    const upper = load<f64>(at(thresholds, above)) - load<f64>(at(frame.scores, upperPlace));
    const lower = load<f64>(at(thresholds, below)) - load<f64>(at(frame.scores, lowerPlace));

    // Work in whichever tail the interval lies in. `near` is the bound on the side of the middle.
    const isOpen = above == below;
    const flipped = isOpen ? level > 0 : upper + lower > 0;
    const near = flipped ? -lower : upper;
    setTail(flipped ? mirror(frame.link) : frame.link, f64x2(near, flipped ? -upper : lower));
    const nearLog = f64x2.extract_lane(logTail, 0);
    const nearHazard = f64x2.extract_lane(hazard, 0);
    const farHazard = f64x2.extract_lane(hazard, 1);

    // F(near) - F(far) = F(near) * kept, with kept = 1 - F(far) / F(near).
    const logRatio = f64x2.splat(isOpen ? -Infinity : f64x2.extract_lane(logTail, 1) - nearLog);
    const ratio = inline.always(exp(logRatio));
    const kept = -f64x2.extract_lane(expm1(logRatio, ratio), 0);
    const weight = load<f64>(at(frame.weights, first + i));
    const isValid = kept > 1e-300;
    if (isValid) loss -= weight * (nearLog + f64x2.extract_lane(log(f64x2.splat(kept)), 0));
    else if (weight > 0) loss += kept == kept ? Infinity : NaN;

    const gain = isValid ? 1 / kept : 0;
    const odds = isValid ? f64x2.extract_lane(ratio, 0) * gain : 0;
    const nearPull = weight * nearHazard * gain;
    const farPull = weight * farHazard * odds;
    const nearCurvature = nearPull * nearHazard * odds + weight * f64x2.extract_lane(bend, 0) * gain;
    const farCurvature = farPull * farHazard * gain - weight * f64x2.extract_lane(bend, 1) * odds;
    const cross = -farPull * nearHazard * gain;

    const upperSlope = -(flipped ? farPull : nearPull);
    const lowerSlope = flipped ? nearPull : farPull;
    const upperCurvature = flipped ? farCurvature : nearCurvature;
    const lowerCurvature = flipped ? nearCurvature : farCurvature;
    store<f64>(at(frame.bounds, i), upperSlope);
    store<f64>(at(frame.bounds, stride + i), lowerSlope);
    store<f64>(at(frame.bounds, 2 * stride + i), upperCurvature);
    store<f64>(at(frame.bounds, 3 * stride + i), lowerCurvature);
    store<f64>(at(frame.bounds, 4 * stride + i), cross);
    addTo(at(gradient, above), upperSlope);
    addTo(at(gradient, below), lowerSlope);
    if (shared) {
      store<f64>(at(frame.slopes, i), -upperSlope - lowerSlope);
      store<f64>(at(frame.curvatures, i), upperCurvature + lowerCurvature + 2 * cross);
    } else {
      addTo(at(frame.slopes, upperPlace), -upperSlope);
      addTo(at(frame.slopes, lowerPlace), -lowerSlope);
      addTo(at(frame.curvatures, upperPlace), upperCurvature);
      addTo(at(frame.curvatures, lowerPlace), lowerCurvature);
    }
  }
  return loss;
}
