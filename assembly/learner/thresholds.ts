// An ordinal model's thresholds: the first is 0, which leaves its place to the intercept, and the gaps between them are
// parameters of the block.
//
// A row's loss depends on its upper and lower bound. It separates, to second order, into a function of a weighted mean
// of the two and one of the gap between them. The first is an ordinary row, with values at the gaps' positions. The
// second is nearly -log(gap), so it is kept as a multiple of that and a linear term. This barrier keeps the gaps open.
import { levelOf, OrdinalArray, ordinalArray } from "../losses/ordinal";
import { barriersOf, presentRow, queueRow, setFactors, solutionOf } from "./block";
import { Learner } from "./state";

/** Far in a tail, a link's derivatives may be huge or lost. No row pulls on a gap harder than this. */
const STEEPEST: f64 = 10;

/** Writes the thresholds of the block's solution. */
export function writeThresholds(learner: Learner): void {
  for (let k = 1; k <= learner.gaps; k++)
    learner.thresholds[k] = learner.thresholds[k - 1] + learner.gapAt(k, solutionOf(learner, 0));
}

function byBounds(learner: Learner, which: OrdinalArray): f64 {
  return load<f64>(ordinalArray(learner.frame, which));
}

/** The upper bound's share in the mean that has no cross curvature with the gap. */
function upperShare(learner: Learner): f64 {
  const cross = byBounds(learner, OrdinalArray.Cross);
  const upper = max(byBounds(learner, OrdinalArray.UpperCurvature) + cross, 0);
  const lower = max(byBounds(learner, OrdinalArray.LowerCurvature) + cross, 0);
  return upper + lower > 0 && upper + lower < Infinity ? upper / (upper + lower) : 0.5;
}

/** Gives the row its values at the gaps' positions, from the loss that was last taken. Returns their part of the block's η. */
export function writeGapValues(learner: Learner): f64 {
  const row = presentRow(learner);
  const level = levelOf(learner.frame, 0);
  let eta: f64 = 0;
  for (let k = 1; k <= min(level, learner.gaps); k++) {
    row[k] = k == level ? -upperShare(learner) : -1;
    eta += row[k] * solutionOf(learner, 0)[k];
  }
  return eta;
}

/** Adds the part of the loss that depends on the gap of the row's own level. */
export function addGapLoss(learner: Learner, weight: f64): void {
  const level = levelOf(learner.frame, 0);
  if (level == 0 || level > learner.gaps) return;
  const gap = learner.gapAt(level, solutionOf(learner, 0));
  const upper = upperShare(learner);
  const lower = 1 - upper;
  const gradient =
    lower * byBounds(learner, OrdinalArray.UpperGradient) - upper * byBounds(learner, OrdinalArray.LowerGradient);
  const curvature =
    lower * lower * byBounds(learner, OrdinalArray.UpperCurvature) +
    upper * upper * byBounds(learner, OrdinalArray.LowerCurvature) -
    2 * lower * upper * byBounds(learner, OrdinalArray.Cross);
  if (!(abs(gradient + curvature) < Infinity)) return;
  // -barrier × log(gap) + slope × gap has this gradient and this curvature.
  const barrier = min(max(gap * gap * curvature, 0), 1);
  const slope = min(max(gradient + barrier / gap, -STEEPEST), STEEPEST);
  const barriers = barriersOf(learner, 0);
  barriers[level] += weight * barrier;
  const row = presentRow(learner);
  memory.fill(row.at(0), 0, learner.width << 3);
  row[level] = 1;
  setFactors(learner, 0, 0, -weight * slope);
  queueRow(learner);
}
