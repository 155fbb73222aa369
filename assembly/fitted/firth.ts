// Firth's adjustment: the score that a row gains if each count or level with the mean μ gains tr(V ∇²μ), for a covariance
// V of the parameters (Kosmidis 2014). The frame's losses must have been taken. `variances` has an array for each
// intercept, laid out as the frame's are.
import { Family } from "../losses/family";
import { Frame } from "../losses/frame";
import { addPairTo, addProduct, addTo, at, sumLanes, sumOf, weightPair } from "../simd/lanes";
import { boundSign, DENSITY_SLOPE, entryOf, OVER_LEVEL_ABOVE, OVER_LEVEL_BELOW, writeBoundTable } from "./bounds";

/** For one linear predictor: adds its own variance in each row, and each intercept's, to the variances of their sums. */
export function addOwnVariances(
  frame: Frame,
  rows: i32,
  ofPredictor: usize,
  ofIntercepts: usize,
  variances: usize,
): void {
  for (let j = 0; j < frame.intercepts; j++) {
    const ofIntercept = v128.load64_splat(at(ofIntercepts, j));
    const out = at(variances, j * frame.stride);
    for (let i = 0; i < rows; i += 2) addPairTo(at(out, i), f64x2.add(v128.load(at(ofPredictor, i)), ofIntercept));
  }
}

/**
 * A softmax needs the variance of each η[c] - Σ p[d] η[d], up to a term that all levels share. With the covariances C of a row's
 * linear predictors, that is C[c][c] - 2 Σ p[d] C[c][d]. This adds the terms in C[c][d], once for each pair.
 */
export function addSoftmaxCovariances(
  frame: Frame,
  rows: i32,
  c: i32,
  d: i32,
  covariances: usize,
  variances: usize,
): void {
  const first = c * frame.stride;
  const second = d * frame.stride;
  const probabilities = frame.linearPredictors;
  for (let i = 0; i < rows; i += 2) {
    const covariance = v128.load(at(covariances, i));
    const minusTwice = f64x2.mul(covariance, f64x2.splat(-2));
    addPairTo(at(variances, first + i), f64x2.mul(minusTwice, v128.load(at(probabilities, second + i))));
    addPairTo(
      at(variances, second + i),
      c == d ? covariance : f64x2.mul(minusTwice, v128.load(at(probabilities, first + i))),
    );
  }
}

/** Level c gains p[c] v[c], which gives η[c] the score p[c] Σ p[d] (v[c] - v[d]). No step takes 1 - p. */
function writeSoftmaxScores(frame: Frame, rows: i32, variances: usize): void {
  const end = frame.predictors * frame.stride;
  const probabilities = frame.linearPredictors;
  for (let i = 0; i < rows; i += 2) {
    const weight = weightPair(frame.weights, i, rows);
    for (let c = i; c < end; c += frame.stride) {
      const variance = v128.load(at(variances, c));
      let excess = f64x2.splat(0);
      for (let d = i; d < end; d += frame.stride)
        excess = addProduct<f64>(
          excess,
          v128.load(at(probabilities, d)),
          f64x2.sub(variance, v128.load(at(variances, d))),
        );
      v128.store(at(frame.gradients, c), f64x2.mul(f64x2.mul(weight, v128.load(at(probabilities, c))), excess));
    }
  }
}

/** A count gains μ v, and its score is the gain itself. */
function writeCountScores(frame: Frame, rows: i32, variances: usize): void {
  for (let i = 0; i < rows; i += 2)
    v128.store(at(frame.gradients, i), f64x2.mul(v128.load(at(frame.curvatures, i)), v128.load(at(variances, i))));
}

/** f′ v of bound j: what the level below it gains, and the level above it loses. */
function transferAt(frame: Frame, table: usize, variances: usize, j: i32, i: i32): v128 {
  return f64x2.mul(v128.load(entryOf(table, j), DENSITY_SLOPE), v128.load(at(variances, j * frame.stride + i)));
}

/** Bound j has the score f (gain[j] / p[j] - gain[j + 1] / p[j + 1]), which is added to `sums`. */
function writeBoundScores(
  frame: Frame,
  rows: i32,
  intercepts: usize,
  table: usize,
  variances: usize,
  sums: usize,
): void {
  const last = frame.intercepts - 1;
  for (let i = 0; i < rows; i += 2) {
    inline.always(writeBoundTable(frame, i, intercepts, table));
    const weight = weightPair(frame.weights, i, rows);
    let transfer = transferAt(frame, table, variances, 0, i);
    let gainBelow = transfer;
    let total = f64x2.splat(0);
    for (let j = 0; j <= last; j++) {
      const nextTransfer = j < last ? transferAt(frame, table, variances, j + 1, i) : f64x2.splat(0);
      const gainAbove = f64x2.sub(nextTransfer, transfer);
      const below = f64x2.mul(gainBelow, v128.load(entryOf(table, j), OVER_LEVEL_BELOW));
      const above = f64x2.mul(gainAbove, v128.load(entryOf(table, j), OVER_LEVEL_ABOVE));
      const score = f64x2.mul(weight, f64x2.sub(below, above));
      addTo(at(sums, j), sumLanes<f64>(score));
      total = f64x2.add(total, score);
      transfer = nextTransfer;
      gainBelow = gainAbove;
    }
    v128.store(at(frame.gradients, i), f64x2.mul(boundSign(frame), total));
  }
}

/**
 * Replaces the frame's gradients by the weighted adjustments to the score of each linear predictor, adds those of the intercepts to
 * `sums`, and leaves zeros in `variances`. See bounds.ts for the `table`.
 */
export function addFirthAdjustments(
  frame: Frame,
  rows: i32,
  intercepts: usize,
  table: usize,
  variances: usize,
  sums: usize,
): void {
  if (frame.family == Family.Binary || frame.family == Family.Ordinal) {
    writeBoundScores(frame, rows, intercepts, table, variances, sums);
  } else {
    if (frame.family == Family.Multinomial) writeSoftmaxScores(frame, rows, variances);
    else writeCountScores(frame, rows, variances);
    for (let c = 0; c < frame.predictors; c++) addTo(at(sums, c), sumOf(at(frame.gradients, c * frame.stride), rows));
  }
  memory.fill(variances, 0, at(0, frame.intercepts * frame.stride));
}
