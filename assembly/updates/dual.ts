// Stochastic dual coordinate ascent (Shalev-Shwartz and Zhang 2013), for a ridge that is the same for all columns.
// Each row has a dual variable g, which is the gradient of its weighted loss at some linear predictors z. The
// coefficients are -scale × Σ g x, and are optimal once z is the row's linear predictor everywhere.
import { addLosses } from "../losses/family";
import { Frame } from "../losses/frame";
import { addRows, Block, multiply } from "../products/block";
import { addTo, at } from "../simd/lanes";

/** All arrays are f64. The block and the frame hold all rows. */
@unmanaged
export class DualState {
  /** 1 where a row's Hessian is that of a softmax. Otherwise it is diagonal. */
  isSoftmax: i32 = 0;
  /** The scale; and the same for the intercepts, which move like the coefficients of a constant column. */
  scales: usize = 0;
  coefficients: usize = 0;
  intercepts: usize = 0;
  /** Each row's squared length. */
  lengths: usize = 0;
  /** About what each row's last visit added to the dual objective. */
  gains: usize = 0;
  /** Row by row: z, which is NaN until the row's first visit, and g. */
  anchors: usize = 0;
  duals: usize = 0;
  /** One for each linear predictor: Σ g; a row's η; its Newton step; and zeros. */
  dualSums: usize = 0;
  eta: usize = 0;
  step: usize = 0;
  zeros: usize = 0;
  /** Room for the intercepts' gradient, which is not needed. */
  unused: usize = 0;
}

/** A row's own problem is solved once a Newton step is this share of the first, and after this many in any case. */
const STEP_SHARE: f64 = 0.05;
const MOST_STEPS = 40;

function element(array: usize, index: i32): f64 {
  return load<f64>(at(array, index));
}

/** Writes a row's linear predictors, without any offset, to `state.eta`. */
function predictRow(state: DualState, block: Block, predictors: i32, row: i32): void {
  multiply(block, row, 1, state.coefficients, predictors, state.eta, 1);
  for (let c = 0; c < predictors; c++) addTo(at(state.eta, c), element(state.intercepts, c));
}

/** Returns a row's weighted loss at some linear predictors, and leaves its derivatives first in the frame. */
function differentiate(state: DualState, frame: Frame, row: i32, values: usize): f64 {
  for (let c = 0; c < frame.predictors; c++)
    store<f64>(at(frame.linearPredictors, c * frame.stride), element(values, c));
  return addLosses(frame, row, 1, state.zeros, state.unused);
}

/** Writes Newton's step for z - η + q (gradient at z - g) = 0, and returns its largest part. */
function writeNewtonStep(state: DualState, frame: Frame, row: i32, q: f64): f64 {
  const predictors = frame.predictors;
  const stride = frame.stride;
  const anchor = at(state.anchors, row * predictors);
  const dual = at(state.duals, row * predictors);
  const weighted = q * element(frame.weights, row);
  // A softmax's Hessian is weight × (diag p - p pᵀ), which the Sherman-Morrison formula inverts.
  let shift: f64 = 0;
  let total: f64 = 0;
  for (let c = 0; c < predictors; c++) {
    const excess =
      element(anchor, c) - element(state.eta, c) + q * (element(frame.gradients, c * stride) - element(dual, c));
    const probability = element(frame.linearPredictors, c * stride);
    const inverse = 1 / (1 + (state.isSoftmax ? weighted * probability : q * element(frame.curvatures, c * stride)));
    store<f64>(at(state.step, c), -excess * inverse);
    shift -= probability * excess * inverse;
    total += probability * inverse;
  }
  let largest: f64 = 0;
  for (let c = 0; c < predictors; c++) {
    if (state.isSoftmax) {
      const diagonal = weighted * element(frame.linearPredictors, c * stride);
      addTo(at(state.step, c), ((shift / total) * diagonal) / (1 + diagonal));
    }
    largest = max(largest, abs(element(state.step, c)));
  }
  return largest;
}

/** Moves a row's z to where its dual variable is best, given all others, and leaves the gradient there in the frame. */
function solveRow(state: DualState, frame: Frame, row: i32, q: f64): void {
  const anchor = at(state.anchors, row * frame.predictors);
  if (F64.isNaN(element(anchor, 0))) memory.copy(anchor, state.eta, at(0, frame.predictors));
  let enough: f64 = 0;
  for (let steps = 0; ; steps++) {
    differentiate(state, frame, row, anchor);
    const size = writeNewtonStep(state, frame, row, q);
    if (!(size > enough) || steps == MOST_STEPS) return;
    if (steps == 0) enough = STEP_SHARE * min(size, 1);
    // Curvature changes by up to a factor of e for each unit of η, so a long step is shortened.
    const length = 1 / sqrt(1 + (size * size) / 4);
    for (let c = 0; c < frame.predictors; c++) addTo(at(anchor, c), length * element(state.step, c));
  }
}

/** Visits `count` rows in the i32 `order`. */
export function ascendDual(state: DualState, block: Block, frame: Frame, order: usize, count: i32): void {
  const predictors = frame.predictors;
  const scale = element(state.scales, 0);
  const interceptScale = element(state.scales, 1);
  for (let k = 0; k < count; k++) {
    const row = load<i32>(order + ((k as usize) << 2));
    const q = scale * element(state.lengths, row) + interceptScale;
    predictRow(state, block, predictors, row);
    solveRow(state, frame, row, q);
    let gain: f64 = 0;
    for (let c = 0; c < predictors; c++) {
      const dual = at(state.duals, row * predictors + c);
      const change = element(frame.gradients, c * frame.stride) - load<f64>(dual);
      addTo(dual, change);
      addTo(at(state.dualSums, c), change);
      addTo(at(state.intercepts, c), -interceptScale * change);
      store<f64>(at(state.step, c), -scale * change);
      gain += (q * change * change) / 2;
    }
    addRows(block, row, 1, state.step, 1, predictors, state.coefficients);
    store<f64>(at(state.gains, row), gain);
  }
}

/**
 * Adds to `sums` the rows' weighted loss; Σ (gradient at η - g) · (η - z), which is at least their part of the duality
 * gap; and their curvature by each linear predictor.
 */
export function addDualityGap(state: DualState, block: Block, frame: Frame, first: i32, count: i32, sums: usize): void {
  const predictors = frame.predictors;
  for (let row = first; row < first + count; row++) {
    predictRow(state, block, predictors, row);
    addTo(sums, differentiate(state, frame, row, state.eta));
    for (let c = 0; c < predictors; c++) {
      const change = element(frame.gradients, c * frame.stride) - element(state.duals, row * predictors + c);
      addTo(at(sums, 1), change * (element(state.eta, c) - element(state.anchors, row * predictors + c)));
      addTo(at(sums, 2 + c), element(frame.curvatures, c * frame.stride));
    }
  }
}
