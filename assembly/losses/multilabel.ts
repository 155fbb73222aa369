// The sum of one binary loss for each label. The frame's outcomes have an array of 0 and 1 for each linear predictor.
import { at } from "../simd/lanes";
import { addBinaryLosses } from "./binary";
import { Frame } from "./frame";

/** Points the frame at the arrays of a later label, or of an earlier one. */
function moveBy(frame: Frame, labels: i32): void {
  const bytes = labels * frame.stride * 8;
  frame.outcomes += bytes;
  frame.linearPredictors += bytes;
  frame.gradients += bytes;
  frame.curvatures += bytes;
}

/** See `addLosses`. */
export function addMultiLabelLosses(frame: Frame, first: i32, rows: i32, intercepts: usize, gradient: usize): f64 {
  let loss: f64 = 0;
  for (let c = 0; c < frame.predictors; c++) {
    loss += addBinaryLosses(frame, first, rows, at(intercepts, c), at(gradient, c));
    moveBy(frame, 1);
  }
  moveBy(frame, -frame.predictors);
  return loss;
}
