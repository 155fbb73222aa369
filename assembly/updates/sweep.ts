import { addLosses } from "../losses/family";
import { Frame } from "../losses/frame";
import { addRows, Block, multiply, storedValues } from "../products/block";
import { addTo, at } from "../simd/lanes";

/** The state of stochastic gradient descent. All arrays are f64, and so is the block. */
@unmanaged
export class SgdState {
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
  /** The rows still to come in this epoch. The last pays all that is owed. */
  rowsLeft: i32 = 0;
  /** For compressed sparse rows: what each column's steps are multiplied by, or 0. The penalties allow for it already. */
  stepScales: usize = 0;
  /** For batches of one row: the block's row at each position, as i32; or 0 for the block's own order. */
  visits: usize = 0;
}

/** Thresholds stay this far apart, so that every level keeps a probability. */
const THRESHOLD_GAP: f64 = 1e-3;

/** Up to this many coefficients, even a sparse row pays its penalty at once. */
const FEW_COEFFICIENTS = 256;
/** Otherwise it is paid once the rows since have had this many values for each column. */
const VALUES_PER_PAYMENT = 4;

function shrink(state: SgdState, length: i32, step: f64): void {
  for (let j = 0; j < length; j++) {
    const address = at(state.coefficients, j);
    store<f64>(address, load<f64>(address) * max(1 - step * load<f64>(at(state.ridge, j)), 0));
  }
}

function softThreshold(state: SgdState, length: i32, step: f64): void {
  for (let j = 0; j < length; j++) {
    const address = at(state.coefficients, j);
    const value = load<f64>(address);
    store<f64>(address, copysign(max(abs(value) - step * load<f64>(at(state.lasso, j)), 0), value));
  }
}

/** `addRows` for compressed sparse rows, with each value times its column's step scale. */
function addScaledRows(state: SgdState, block: Block, frame: Frame, first: i32, rows: i32): void {
  const scales = state.stepScales;
  const values = block.values;
  const indices = block.indices;
  const pitch = at(0, frame.predictors);
  for (let i = 0; i < rows; i++) {
    const starts = block.starts + ((first + i) << 2);
    for (let c = 0; c < frame.predictors; c++) {
      const factor = load<f64>(at(frame.gradients, c * frame.stride + i));
      const coefficients = at(state.coefficients, c);
      for (let k = load<i32>(starts), end = load<i32>(starts, 4); k < end; k++) {
        const column = load<i32>(indices + (k << 2));
        const value = load<f64>(at(values, k)) * load<f64>(at(scales, column));
        addTo(coefficients + (column as usize) * pitch, factor * value);
      }
    }
  }
}

function stepIntercepts(state: SgdState, frame: Frame, step: f64): void {
  for (let c = 0; c < frame.intercepts; c++) {
    const address = at(state.intercepts, c);
    addTo(address, -step * load<f64>(at(state.interceptGradient, c)));
    store<f64>(at(state.interceptGradient, c), 0);
    if (frame.hasThresholds && c > 0)
      store<f64>(address, max(load<f64>(address), load<f64>(address - 8) + THRESHOLD_GAP));
  }
}

/**
 * One update for each batch of rows `first` to `first + rows`: parameters -= steps[k] * the batch's summed gradient,
 * for the k-th batch of the block. A penalty touches every coefficient, so sparse rows save it up until they have
 * done more work than that, as in the truncated gradient of Langford, Li and Zhang (2009).
 */
export function sweep(state: SgdState, block: Block, frame: Frame, first: i32, rows: i32, steps: usize): void {
  const predictors = frame.predictors;
  const length = predictors * block.columns;
  let batch = first / state.batchSize;
  for (let position = first; position < first + rows; position += state.batchSize) {
    const start = state.visits ? load<i32>(state.visits + (position << 2)) : position;
    const count = min(state.batchSize, first + rows - position);
    const step = load<f64>(at(steps, batch++));
    multiply(block, start, count, state.coefficients, predictors, frame.linearPredictors, frame.stride);
    addLosses(frame, start, count, state.intercepts, state.interceptGradient);
    for (let i = 0; i < count; i++) {
      addTo(state.owed, step * load<f64>(at(frame.weights, start + i)));
      for (let c = 0; c < predictors; c++) {
        const address = at(frame.gradients, c * frame.stride + i);
        store<f64>(address, -step * load<f64>(address));
      }
    }

    const stored = storedValues(block, start, count);
    state.work += stored;
    state.rowsLeft -= count;
    const isDue = state.work / VALUES_PER_PAYMENT >= block.columns || state.rowsLeft == 0;
    const pays = stored >= block.columns || isDue || length <= FEW_COEFFICIENTS;
    if (pays && state.ridge) shrink(state, length, load<f64>(state.owed));
    if (state.stepScales) addScaledRows(state, block, frame, start, count);
    else addRows(block, start, count, frame.gradients, frame.stride, predictors, state.coefficients);
    if (pays && state.lasso) softThreshold(state, length, load<f64>(state.owed));
    if (pays) {
      store<f64>(state.owed, 0);
      state.work = 0;
    }
    if (state.fitsIntercepts) stepIntercepts(state, frame, step);
  }
}
