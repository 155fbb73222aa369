import { expAll, log1p } from "../simd/elementary";
import { addProduct, addTo, at, sumLanes, weightPair } from "../simd/lanes";
import { Frame } from "./frame";

/** Subtracts from each row's scores, with intercepts, their largest. Returns the weighted sum of the own levels'. */
function lowerScores(frame: Frame, first: i32, rows: i32, intercepts: usize): v128 {
  const levels = frame.predictors;
  const weights = at(frame.weights, first);
  const pitch = at(0, frame.stride);
  const one = f64x2.splat(1);
  let total = f64x2.splat(0);
  for (let i = 0; i < rows; i += 2) {
    const scores = at(frame.scores, i);
    let top = f64x2.splat(-Infinity);
    for (let c = 0, place = scores; c < levels; c++, place += pitch) {
      const score = f64x2.add(v128.load(place), v128.load64_splat(at(intercepts, c)));
      v128.store(place, score);
      top = f64x2.pmax(top, score);
    }
    const outcome = v128.load(at(frame.outcomes, first + i));
    let own = f64x2.splat(0);
    let level = f64x2.splat(0);
    for (let c = 0, place = scores; c < levels; c++, place += pitch) {
      const score = f64x2.sub(v128.load(place), top);
      v128.store(place, score);
      own = v128.or(own, v128.and(score, f64x2.eq(level, outcome)));
      level = f64x2.add(level, one);
    }
    total = addProduct<f64>(total, inline.always(weightPair(weights, i, rows)), own);
  }
  return total;
}

/** -log of the softmax probability of each row's level. No step takes 1 - p. See `addLosses`. */
export function addMultinomialLosses(frame: Frame, first: i32, rows: i32, intercepts: usize, gradient: usize): f64 {
  const levels = frame.predictors;
  const weights = at(frame.weights, first);
  const pitch = at(0, frame.stride);
  const scores = frame.scores;
  const slopes = frame.slopes;
  const curvatures = frame.curvatures;
  const one = f64x2.splat(1);
  let loss = f64x2.neg(lowerScores(frame, first, rows, intercepts));
  for (let c = 0; c < levels; c++) expAll(at(scores, c * frame.stride), (rows + 1) & ~1, slopes);

  for (let i = 0; i < rows; i += 2) {
    const outcome = v128.load(at(frame.outcomes, first + i));
    let others = f64x2.splat(0);
    let belowTop = f64x2.splat(0);
    let ties = f64x2.splat(-1);
    let level = f64x2.splat(0);
    for (let c = 0, place = at(scores, i); c < levels; c++, place += pitch) {
      const share = v128.load(place);
      const isTop = f64x2.eq(share, one);
      others = f64x2.add(others, v128.andnot(share, f64x2.eq(level, outcome)));
      belowTop = f64x2.add(belowTop, v128.andnot(share, isTop));
      ties = f64x2.add(ties, v128.and(one, isTop));
      level = f64x2.add(level, one);
    }

    const rest = f64x2.add(belowTop, ties);
    const reciprocal = f64x2.div(one, f64x2.add(one, rest));
    const weight = inline.always(weightPair(weights, i, rows));
    const weighted = f64x2.mul(weight, reciprocal);
    const ownSlope = f64x2.neg(others);
    loss = addProduct<f64>(loss, weight, log1p(rest, reciprocal));
    level = f64x2.splat(0);
    for (let c = 0, place = at(0, i); c < levels; c++, place += pitch) {
      const share = v128.load(scores + place);
      const probability = f64x2.mul(share, reciprocal);
      const complement = f64x2.add(f64x2.sub(one, share), rest);
      v128.store(scores + place, probability);
      v128.store(slopes + place, f64x2.mul(weighted, v128.bitselect(ownSlope, share, f64x2.eq(level, outcome))));
      v128.store(curvatures + place, f64x2.mul(f64x2.mul(weighted, complement), probability));
      level = f64x2.add(level, one);
    }
  }
  for (let c = 0; c < levels; c++) {
    let slopeSum = f64x2.splat(0);
    for (let i = 0; i < rows; i += 2) slopeSum = f64x2.add(slopeSum, v128.load(at(slopes, c * frame.stride + i)));
    addTo(at(gradient, c), sumLanes<f64>(slopeSum));
  }
  return sumLanes<f64>(loss);
}
