// The probabilities of all levels, in a binary or ordinal model with one linear predictor η. Bound j is threshold j less η,
// and level j has the probability p[j] = F(bound j) - F(bound j - 1). A binary model's one bound is η plus its intercept.
import { Frame } from "../losses/frame";
import { isNegative } from "../losses/links";
import { addTo, at, sumLanes, weightPair } from "../simd/lanes";
import { distribution, logDensitySlope } from "./distribution";

/** A table has an entry for each bound, which holds four pairs: the density f, f′, f / p[j] and f / p[j + 1]. */
export const DENSITY = 0;
export const DENSITY_SLOPE = 16;
export const OVER_LEVEL_BELOW = 32;
export const OVER_LEVEL_ABOVE = 48;

export function entryOf(table: usize, j: i32): usize {
  return at(table, 8 * j);
}

/** The derivative of the bounds by η. */
export function boundSign(frame: Frame): v128 {
  return f64x2.splat(frame.hasThresholds ? -1 : 1);
}

/** A level whose probability underflows counts for nothing. */
function over(density: v128, probability: v128): v128 {
  return v128.and(f64x2.div(density, probability), f64x2.gt(probability, f64x2.splat(0)));
}

/**
 * Fills the table for rows i and i + 1. The frame's losses must have been taken, so that η holds any offsets. F is kept as
 * a whole part, 0 or 1, and a signed tail, so that a difference has its digits in either tail.
 */
export function writeBoundTable(frame: Frame, i: i32, intercepts: usize, table: usize): void {
  const one = f64x2.splat(1);
  const shift = f64x2.mul(boundSign(frame), v128.load(at(frame.linearPredictors, i)));
  let lowerWhole = f64x2.splat(0);
  let lowerTail = f64x2.splat(0);
  let lowerDensity = f64x2.splat(0);
  for (let j = 0; j < frame.intercepts; j++) {
    const bound = f64x2.add(v128.load64_splat(at(intercepts, j)), shift);
    const mirrored = v128.not(isNegative(bound));
    const flips = v128.and(f64x2.splat(-0.0), mirrored);
    const smaller = inline.always(distribution(frame, v128.xor(bound, flips), mirrored));
    const density = v128.load(frame.scratch);
    const whole = v128.and(one, mirrored);
    const tail = v128.xor(smaller, flips);
    const probability = f64x2.add(f64x2.sub(whole, lowerWhole), f64x2.sub(tail, lowerTail));
    const entry = entryOf(table, j);
    v128.store(entry, density, DENSITY);
    v128.store(entry, f64x2.mul(density, v128.xor(logDensitySlope(frame, smaller), flips)), DENSITY_SLOPE);
    v128.store(entry, over(density, probability), OVER_LEVEL_BELOW);
    if (j > 0) v128.store(entryOf(table, j - 1), over(lowerDensity, probability), OVER_LEVEL_ABOVE);
    lowerWhole = whole;
    lowerTail = tail;
    lowerDensity = density;
  }
  const lastProbability = f64x2.sub(f64x2.sub(one, lowerWhole), lowerTail);
  v128.store(entryOf(table, frame.intercepts - 1), over(lowerDensity, lastProbability), OVER_LEVEL_ABOVE);
}

/**
 * Replaces the frame's curvatures by their means over the levels, Σ p′ p′ᵀ / p. If there is a `corner`, also gives it and the
 * `border` the means of what `addThresholdCurvatures` does.
 */
export function addExpectedCurvatures(
  frame: Frame,
  rows: i32,
  intercepts: usize,
  table: usize,
  corner: usize,
  border: usize,
): void {
  const last = frame.intercepts - 1;
  const zero = f64x2.splat(0);
  for (let i = 0; i < rows; i += 2) {
    inline.always(writeBoundTable(frame, i, intercepts, table));
    const weight = weightPair(frame.weights, i, rows);
    let curvature = zero;
    for (let j = 0; j <= last; j++) {
      const entry = entryOf(table, j);
      const weighted = f64x2.mul(weight, v128.load(entry, DENSITY));
      const bothLevels = f64x2.add(v128.load(entry, OVER_LEVEL_BELOW), v128.load(entry, OVER_LEVEL_ABOVE));
      const previous = j > 0 ? v128.load(entryOf(table, j - 1), OVER_LEVEL_ABOVE) : zero;
      const next = j < last ? v128.load(entryOf(table, j + 1), OVER_LEVEL_BELOW) : zero;
      const byAllBounds = f64x2.mul(weighted, f64x2.sub(bothLevels, f64x2.add(previous, next)));
      curvature = f64x2.add(curvature, byAllBounds);
      if (!corner) continue;
      addTo(at(corner, 3 * j), sumLanes<f64>(f64x2.mul(weighted, bothLevels)));
      addTo(at(corner, 3 * j + 2), -sumLanes<f64>(f64x2.mul(weighted, previous)));
      v128.store(at(border, j * frame.stride + i), f64x2.neg(byAllBounds));
    }
    v128.store(at(frame.curvatures, i), curvature);
  }
}
