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

/** Stores the pair that starts at element j of a vector, or only its first half where the vector ends there. */
function storePair(vector: usize, j: i32, length: i32, pair: v128): void {
  if (j + 1 < length) v128.store(at(vector, j), pair);
  else v128.store64_lane(at(vector, j), pair, 0);
}

/** coefficient *= max(1 - step * ridge, 0). */
function shrink(coefficients: usize, ridge: usize, length: i32, step: f64): void {
  const steps = f64x2.splat(step);
  const one = f64x2.splat(1);
  const zero = f64x2.splat(0);
  for (let j = 0; j < length; j += 2) {
    const factor = f64x2.pmax(f64x2.sub(one, f64x2.mul(steps, v128.load(at(ridge, j)))), zero);
    storePair(coefficients, j, length, f64x2.mul(v128.load(at(coefficients, j)), factor));
  }
}

/** Moves each coefficient towards 0 by step * lasso, and not past it. */
function softThreshold(coefficients: usize, lasso: usize, length: i32, step: f64): void {
  const steps = f64x2.splat(step);
  const zero = f64x2.splat(0);
  for (let j = 0; j < length; j += 2) {
    const value = v128.load(at(coefficients, j));
    const size = f64x2.abs(value);
    const left = f64x2.pmax(f64x2.sub(size, f64x2.mul(steps, v128.load(at(lasso, j)))), zero);
    storePair(coefficients, j, length, v128.or(left, v128.xor(value, size)));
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
      const factors = f64x2.splat(factor);
      const end = load<i32>(starts, 4);
      let k = load<i32>(starts);
      for (; k + 2 <= end; k += 2) {
        const one = load<usize>(indices + (k << 2));
        const other = load<usize>(indices + (k << 2), 4);
        const pair = v128.load64_lane(scales + (other << 3), v128.load64_zero(scales + (one << 3)), 1);
        const moves = f64x2.mul(factors, f64x2.mul(v128.load(at(values, k)), pair));
        addTo(coefficients + one * pitch, f64x2.extract_lane(moves, 0));
        addTo(coefficients + other * pitch, f64x2.extract_lane(moves, 1));
      }
      if (k == end) continue;
      const last = load<usize>(indices + (k << 2));
      addTo(coefficients + last * pitch, factor * (load<f64>(at(values, k)) * load<f64>(scales + (last << 3))));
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
    if (pays && state.ridge) shrink(state.coefficients, state.ridge, length, load<f64>(state.owed));
    if (state.stepScales) addScaledRows(state, block, frame, start, count);
    else addRows(block, start, count, frame.gradients, frame.stride, predictors, state.coefficients);
    if (pays && state.lasso) softThreshold(state.coefficients, state.lasso, length, load<f64>(state.owed));
    if (pays) {
      store<f64>(state.owed, 0);
      state.work = 0;
    }
    if (state.fitsIntercepts) stepIntercepts(state, frame, step);
  }
}
