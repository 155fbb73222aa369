// The registry of loss kernels.
import { addTo, at } from "../simd/lanes";
import { addBinaryLosses } from "./binary";
import { Frame } from "./frame";
import { addLinearLosses } from "./linear";
import { addMultiLabelLosses } from "./multilabel";
import { addMultinomialLosses } from "./multinomial";
import { addOrdinalLosses } from "./ordinal";
import { addOrdinalLogitLosses, suitsOrdinalLogit } from "./ordinal-logit";
import { addScaledOrdinalLosses } from "./ordinal-scale";
import { addPoissonLosses } from "./poisson";

/** The `kernel.id` of each family in src/families. */
export enum Family {
  Linear = 0,
  Binary = 1,
  Multinomial = 2,
  Ordinal = 3,
  Poisson = 4,
  MultiLabel = 5,
}

/**
 * Returns the weighted loss of `rows` rows, fills the frame's derivatives, and adds the derivatives by the
 * intercepts to `gradient`. Outcomes, weights and offsets are read from row `first` on; all else starts at 0.
 */
export function addLosses(frame: Frame, first: i32, rows: i32, intercepts: usize, gradient: usize): f64 {
  if (frame.offsets) {
    // A scale takes no offset.
    for (let c = 0; c < min(frame.predictors, frame.intercepts); c++) {
      const linearPredictors = at(frame.linearPredictors, c * frame.stride);
      for (let i = 0; i < rows; i++) addTo(at(linearPredictors, i), load<f64>(at(frame.offsets, first + i)));
    }
  }
  if (frame.family == Family.Linear) return addLinearLosses(frame, first, rows, intercepts, gradient);
  if (frame.family == Family.Binary) return addBinaryLosses(frame, first, rows, intercepts, gradient);
  if (frame.family == Family.Multinomial) return addMultinomialLosses(frame, first, rows, intercepts, gradient);
  if (frame.family == Family.Poisson) return addPoissonLosses(frame, first, rows, intercepts, gradient);
  if (frame.family == Family.MultiLabel) return addMultiLabelLosses(frame, first, rows, intercepts, gradient);
  if (frame.predictors > frame.intercepts) return addScaledOrdinalLosses(frame, first, rows, intercepts, gradient);
  if (suitsOrdinalLogit(frame, rows)) return addOrdinalLogitLosses(frame, first, rows, intercepts, gradient);
  return addOrdinalLosses(frame, first, rows, intercepts, gradient);
}

/** `addLosses` for a whole block. `sums` is the gradient by the intercepts, followed by the loss. */
export function addLossSums(frame: Frame, rows: i32, intercepts: usize, sums: usize): void {
  addTo(at(sums, frame.intercepts), addLosses(frame, 0, rows, intercepts, sums));
}
