import { addTo, at } from "../simd/lanes";
import { addBinaryLosses } from "./binary";
import { Frame, Kind } from "./frame";
import { addLinearLosses } from "./linear";
import { Link } from "./links";
import { addMultinomialLosses } from "./multinomial";
import { addOrdinalLosses } from "./ordinal";
import { addOrdinalLogitLosses, ROWS_PER_LEVEL } from "./ordinal-logit";

/**
 * Returns the weighted loss of `rows` rows, fills the frame's derivatives, and adds the derivatives by the
 * intercepts to `gradient`. Outcomes, weights and offsets are read from row `first` on; all else starts at 0.
 */
export function addLosses(frame: Frame, first: i32, rows: i32, intercepts: usize, gradient: usize): f64 {
  if (frame.offsets) {
    for (let c = 0; c < frame.predictors; c++) {
      const scores = at(frame.scores, c * frame.stride);
      for (let i = 0; i < rows; i++) addTo(at(scores, i), load<f64>(at(frame.offsets, first + i)));
    }
  }
  if (frame.kind == Kind.Linear) return addLinearLosses(frame, first, rows, intercepts, gradient);
  if (frame.kind == Kind.Binary) return addBinaryLosses(frame, first, rows, intercepts, gradient);
  if (frame.kind == Kind.Multinomial) return addMultinomialLosses(frame, first, rows, intercepts, gradient);
  if (frame.link == Link.Logit && frame.predictors == 1 && rows > ROWS_PER_LEVEL * frame.intercepts + ROWS_PER_LEVEL)
    return addOrdinalLogitLosses(frame, first, rows, intercepts, gradient);
  return addOrdinalLosses(frame, first, rows, intercepts, gradient);
}

/** `addLosses` for a whole block. `sums` is the gradient by the intercepts, followed by the loss. */
export function addLossSums(frame: Frame, rows: i32, intercepts: usize, sums: usize): void {
  addTo(at(sums, frame.intercepts), addLosses(frame, 0, rows, intercepts, sums));
}
