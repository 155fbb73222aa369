import { exp, log1p } from "../simd/elementary";
import { addProduct, addTo, at, sumLanes, weightPair } from "../simd/lanes";
import { Frame } from "./frame";

/** -log of the softmax probability of each row's level. No step takes 1 - p. See `addLosses`. */
export function addMultinomialLosses(frame: Frame, first: i32, rows: i32, intercepts: usize, gradient: usize): f64 {
  const levels = frame.predictors;
  const stride = frame.stride;
  const one = f64x2.splat(1);
  let loss = f64x2.splat(0);
  for (let i = 0; i < rows; i += 2) {
    const scores = at(frame.scores, i);
    const outcome = v128.load(at(frame.outcomes, first + i));
    let top = f64x2.splat(-Infinity);
    for (let c = 0; c < levels; c++) {
      const score = f64x2.add(v128.load(at(scores, c * stride)), v128.load64_splat(at(intercepts, c)));
      v128.store(at(scores, c * stride), score);
      top = f64x2.pmax(top, score);
    }

    let ownScore = f64x2.splat(0);
    let others = f64x2.splat(0);
    let belowTop = f64x2.splat(0);
    let ties = f64x2.splat(-1);
    let level = f64x2.splat(0);
    for (let c = 0; c < levels; c++) {
      const score = f64x2.sub(v128.load(at(scores, c * stride)), top);
      const share = inline.always(exp(score));
      const isOwn = f64x2.eq(level, outcome);
      const isTop = f64x2.eq(share, one);
      v128.store(at(scores, c * stride), share);
      ownScore = v128.bitselect(score, ownScore, isOwn);
      others = f64x2.add(others, v128.andnot(share, isOwn));
      belowTop = f64x2.add(belowTop, v128.andnot(share, isTop));
      ties = f64x2.add(ties, v128.and(one, isTop));
      level = f64x2.add(level, one);
    }

    const rest = f64x2.add(belowTop, ties);
    const reciprocal = f64x2.div(one, f64x2.add(one, rest));
    const weight = weightPair(at(frame.weights, first), i, rows);
    const weighted = f64x2.mul(weight, reciprocal);
    loss = addProduct<f64>(loss, weight, f64x2.sub(log1p(rest, reciprocal), ownScore));
    level = f64x2.splat(0);
    for (let c = 0; c < levels; c++) {
      const place = c * stride + i;
      const share = v128.load(at(frame.scores, place));
      const probability = f64x2.mul(share, reciprocal);
      const slope = f64x2.mul(weighted, v128.bitselect(f64x2.neg(others), share, f64x2.eq(level, outcome)));
      const complement = f64x2.add(f64x2.sub(one, share), rest);
      v128.store(at(frame.scores, place), probability);
      v128.store(at(frame.slopes, place), slope);
      v128.store(at(frame.curvatures, place), f64x2.mul(f64x2.mul(weighted, complement), probability));

      level = f64x2.add(level, one);
    }
  }
  for (let c = 0; c < levels; c++) {
    let slopeSum = f64x2.splat(0);
    for (let i = 0; i < rows; i += 2) slopeSum = f64x2.add(slopeSum, v128.load(at(frame.slopes, c * stride + i)));
    addTo(at(gradient, c), sumLanes<f64>(slopeSum));
  }
  return sumLanes<f64>(loss);
}
