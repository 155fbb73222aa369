import { addLosses } from "../losses/family";
import { Frame, Kind } from "../losses/frame";
import { addRows, Block, multiply, storedValues } from "../products/block";
import { addTo, at } from "../simd/lanes";

/** The state of stochastic gradient descent. All arrays are f64, and so is the block. */
@unmanaged
export class Descent {
  batchSize: i32 = 0;
  /** In the block's layout, like `ridge` and `lasso`, which are each coefficient's penalty, or 0 for none at all. */
  coefficients: usize = 0;
  ridge: usize = 0;
  lasso: usize = 0;
  intercepts: usize = 0;
  /** 0 keeps the intercepts as they are. */
  fitsIntercepts: i32 = 0;
  interceptGradient: usize = 0;
  /** One f64: the weighted steps whose penalty is still owed. */
  owed: usize = 0;
  /** The stored values met since the penalty was last paid. */
  work: i32 = 0;
}

/** Thresholds stay this far apart, so that every level keeps a probability. */
const THRESHOLD_GAP: f64 = 1e-3;

/** Up to this many coefficients, even a sparse row pays its penalty at once. */
const FEW_COEFFICIENTS = 256;

function shrink(descent: Descent, length: i32, step: f64): void {
  for (let j = 0; j < length; j++) {
    const place = at(descent.coefficients, j);
    store<f64>(place, load<f64>(place) * max(1 - step * load<f64>(at(descent.ridge, j)), 0));
  }
}

function softThreshold(descent: Descent, length: i32, step: f64): void {
  for (let j = 0; j < length; j++) {
    const place = at(descent.coefficients, j);
    const value = load<f64>(place);
    store<f64>(place, copysign(max(abs(value) - step * load<f64>(at(descent.lasso, j)), 0), value));
  }
}

function stepIntercepts(descent: Descent, frame: Frame, step: f64): void {
  for (let c = 0; c < frame.intercepts; c++) {
    const place = at(descent.intercepts, c);
    addTo(place, -step * load<f64>(at(descent.interceptGradient, c)));
    store<f64>(at(descent.interceptGradient, c), 0);
    if (frame.kind == Kind.Ordinal && c > 0)
      store<f64>(place, max(load<f64>(place), load<f64>(place - 8) + THRESHOLD_GAP));
  }
}

/**
 * One update for each batch of rows `first` to `first + rows`: parameters -= steps[k] * the batch's summed gradient,
 * for the k-th batch of the block. A penalty touches every coefficient, so sparse rows save it up until they have
 * done as much work, as in the truncated gradient of Langford, Li and Zhang (2009).
 */
export function sweep(descent: Descent, block: Block, frame: Frame, first: i32, rows: i32, steps: usize): void {
  const predictors = frame.predictors;
  const length = predictors * block.columns;
  for (let start = first; start < first + rows; start += descent.batchSize) {
    const count = min(descent.batchSize, first + rows - start);
    const step = load<f64>(at(steps, start / descent.batchSize));
    multiply(block, start, count, descent.coefficients, predictors, frame.scores, frame.stride);
    addLosses(frame, start, count, descent.intercepts, descent.interceptGradient);
    for (let i = 0; i < count; i++) {
      addTo(descent.owed, step * load<f64>(at(frame.weights, start + i)));
      for (let c = 0; c < predictors; c++) {
        const slope = at(frame.slopes, c * frame.stride + i);
        store<f64>(slope, -step * load<f64>(slope));
      }
    }

    descent.work += storedValues(block, start, count);
    const pays = descent.work >= block.columns || length <= FEW_COEFFICIENTS;
    if (pays && descent.ridge) shrink(descent, length, load<f64>(descent.owed));
    addRows(block, start, count, frame.slopes, frame.stride, predictors, descent.coefficients);
    if (pays && descent.lasso) softThreshold(descent, length, load<f64>(descent.owed));
    if (pays) {
      store<f64>(descent.owed, 0);
      descent.work = 0;
    }
    if (descent.fitsIntercepts) stepIntercepts(descent, frame, step);
  }
}
