// What Hessians and their stand-ins need of a frame whose losses have been taken.
import { addPairTo, addTo, at, sumLanes, weightPair } from "../simd/lanes";
import { Frame } from "./frame";
import { Link } from "./links";
import { levelOf, OrdinalArray, ordinalArray } from "./ordinal";
import { writeScaleCrossCurvatures } from "./ordinal-scale";

function writeProducts(left: usize, right: usize, rows: i32, out: usize): void {
  for (let i = 0; i < rows; i += 2) v128.store(at(out, i), f64x2.mul(v128.load(at(left, i)), v128.load(at(right, i))));
}

/** Puts the products of each row's first derivatives in place of its second derivatives. */
export function squareGradients(frame: Frame, rows: i32): void {
  writeProducts(frame.gradients, frame.gradients, frame.predictors * frame.stride, frame.curvatures);
  if (!frame.hasThresholds) return;
  const gradients = ordinalArray(frame, OrdinalArray.UpperGradient);
  writeProducts(gradients, gradients, 2 * frame.stride, ordinalArray(frame, OrdinalArray.UpperCurvature));
  writeProducts(
    gradients,
    ordinalArray(frame, OrdinalArray.LowerGradient),
    rows,
    ordinalArray(frame, OrdinalArray.Cross),
  );
}

/**
 * out[i] = the second derivative of row i's loss by linear predictors c and d; or with `isOuter`, the product of the first ones.
 * In an ordinal model d is c - 1, unless c is the scale.
 */
export function writeCrossCurvatures(frame: Frame, rows: i32, c: i32, d: i32, out: usize, isOuter: bool): void {
  const scratch = frame.scratch;
  const stride = frame.stride;
  if (!isOuter && c == frame.intercepts) {
    writeScaleCrossCurvatures(frame, rows, d, out);
    return;
  }
  const factors = isOuter ? frame.gradients : frame.linearPredictors;
  writeProducts(at(factors, c * frame.stride), at(factors, d * frame.stride), rows, out);
  for (let i = 0; !isOuter && i < rows; i += 2) {
    const cross = frame.hasThresholds
      ? v128.and(
          v128.load(at(scratch, OrdinalArray.Cross * stride + i)),
          f64x2.eq(v128.load(at(frame.outcomes, i)), f64x2.splat(c)),
        )
      : f64x2.neg(f64x2.mul(v128.load(at(frame.weights, i)), v128.load(at(out, i))));
    v128.store(at(out, i), cross);
  }
}

/**
 * For thresholds that share one linear predictor. Adds the second derivatives by the thresholds, which are tridiagonal, to
 * `corner`: for each level, those by its upper and lower threshold, and the cross one. If there is a `border`, writes
 * each row's second derivative by each threshold and the linear predictor to it, one array for each threshold.
 */
export function addThresholdCurvatures(frame: Frame, rows: i32, corner: usize, border: usize): void {
  const scratch = frame.scratch;
  const stride = frame.stride;
  if (border) memory.fill(border, 0, at(0, frame.intercepts * frame.stride));
  for (let i = 0; i < rows; i++) {
    const level = levelOf(frame, i);
    const upper = load<f64>(at(scratch, OrdinalArray.UpperCurvature * stride + i));
    const lower = load<f64>(at(scratch, OrdinalArray.LowerCurvature * stride + i));
    const cross = load<f64>(at(scratch, OrdinalArray.Cross * stride + i));
    addTo(at(corner, 3 * level), upper);
    addTo(at(corner, 3 * level + 1), lower);
    addTo(at(corner, 3 * level + 2), cross);
    if (!border) continue;
    // The end levels have zeros for the bound that they lack.
    addTo(at(border, min(level, frame.intercepts - 1) * frame.stride + i), -upper - cross);
    addTo(at(border, max(level - 1, 0) * frame.stride + i), -lower - cross);
  }
}

/** Makes each curvature at least 0, as the Cauchy link's may not be, and adds each predictor's to `totals`. */
export function addCurvatureTotals(frame: Frame, rows: i32, totals: usize): void {
  for (let c = 0; c < frame.predictors; c++) {
    const curvatures = at(frame.curvatures, c * frame.stride);
    let total = f64x2.splat(0);
    for (let i = 0; i < rows; i += 2) {
      const pair = f64x2.abs(weightPair(curvatures, i, rows));
      if (frame.link == Link.Cauchit) v128.store(at(curvatures, i), pair);
      total = f64x2.add(total, pair);
    }
    addTo(at(totals, c), sumLanes<f64>(total));
  }
}

/**
 * Draws rows with the chance `rate` (one f64) × curvature × (1 + length), and writes each row's curvature / chance, or
 * 0 if it is not drawn. The curvature is that of predictor c, or the sum of all if c is -1. One row is drawn from each
 * unit of summed chance, at a point that follows from the seed.
 */
export function sampleRows(frame: Frame, rows: i32, c: i32, lengths: usize, rate: usize, seed: u32, out: usize): void {
  memory.copy(out, at(frame.curvatures, max(c, 0) * frame.stride), at(0, rows));
  for (let d = 1; c < 0 && d < frame.predictors; d++)
    for (let i = 0; i < rows; i += 2) addPairTo(at(out, i), v128.load(at(frame.curvatures, d * frame.stride + i)));
  // Multiples of the golden ratio, as fractions, lie evenly between 0 and 1.
  let passed = ((seed * 0x9e3779b9) as f64) / 4294967296.0;
  let drawn: f64 = 0;
  for (let i = 0; i < rows; i++) {
    const curvature = load<f64>(at(out, i));
    const share = load<f64>(rate) * (1 + load<f64>(at(lengths, i)));
    const chance = share * curvature;
    const isCertain = !(chance < 1);
    passed += isCertain ? 1 : chance;
    const due = floor(passed);
    store<f64>(at(out, i), (due - drawn) * (isCertain ? curvature : 1 / share));
    drawn = due;
  }
}
