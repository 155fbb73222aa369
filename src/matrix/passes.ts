// Walking over a matrix block by block, and the products that need nothing but the matrix.
import type { Monitor } from "../core/monitor.js";
import { type Region, type Workspace, withWorkspace } from "../wasm/workspace.js";
import type { Matrix } from "./matrix.js";
import { rowWork, sumBlocks } from "./summation.js";
import type { Window } from "./window.js";

/**
 * A block of this size stays in the second-level cache, together with the vectors that meet it. Smaller ones take
 * longer to hand to another thread.
 */
const BLOCK_BYTES = 512 << 10;
const MOST_BLOCK_ROWS = 2000;
/** No block is larger than this, unless four rows are. */
const MOST_BLOCK_BYTES = 2 << 20;

/** A Gram tile is added to memory once a block, which these many rows repay. */
export const GRAM_BLOCK_ROWS = 128;

/** The rows in a block: a multiple of the kernels' four, and `wanted` or more where they fit. */
export function blockRowsFor(matrix: Matrix, wanted = 4, predictors = 1): number {
  // A row also has a score, a slope and a curvature for each predictor.
  const rowBytes = 24 * predictors + (matrix.stored / matrix.rows) * (matrix.isSparse ? 12 : matrix.valueBytes);
  const rows = Math.max(BLOCK_BYTES / rowBytes, Math.min(wanted, MOST_BLOCK_BYTES / rowBytes));
  return 4 * Math.max(1, Math.ceil(Math.min(rows, MOST_BLOCK_ROWS, matrix.rows) / 4));
}

/** Loads each block in turn and visits it, on the calling thread. `effort` is the multiplications for each stored value. */
export async function forEachBlock(
  matrix: Matrix,
  window: Window,
  monitor: Monitor,
  effort: number,
  visit: (first: number, count: number) => void,
): Promise<void> {
  const work = rowWork(matrix, effort);
  for (let first = 0; first < matrix.rows; first += window.blockRows) {
    const count = Math.min(window.blockRows, matrix.rows - first);
    window.load(first, count);
    visit(first, count);
    if (monitor.spend(count * work)) await monitor.pause();
  }
}

/** A window, and what writes its block's products to `result`, where rows and vectors lie the given steps apart. */
function multiplier(
  workspace: Workspace,
  matrix: Matrix,
  vectors: Float64Array,
  count: number,
  [rowStep, vectorStep]: [number, number],
): { window: Window; multiply(first: number, rows: number): void; result: Float64Array } {
  const window = matrix.open(workspace, { blockRows: blockRowsFor(matrix), exact: true });
  const own = window.vectors(vectors, count);
  const out = workspace.doubles(count * window.blockRows);
  const result = new Float64Array(count * matrix.rows);
  const multiply = (first: number, rows: number): void => {
    window.multiply(own, count, out.address, rows);
    const block = out.values;
    for (let c = 0; c < count; c++) {
      for (let i = 0; i < rows; i++) result[(first + i) * rowStep + c * vectorStep] = block[c * rows + i];
    }
  };
  return { window, multiply, result };
}

/** The f64 product of every row with each of `count` vectors: all rows for the first, then for the second. */
export function products(
  matrix: Matrix,
  vectors: Float64Array,
  count: number,
  monitor: Monitor,
): Promise<Float64Array> {
  return withWorkspace(async (workspace) => {
    const { window, multiply, result } = multiplier(workspace, matrix, vectors, count, [1, matrix.rows]);
    await forEachBlock(matrix, window, monitor, count, multiply);
    return result;
  });
}

/** The same products at once and row by row, for scoring. */
export function rowProducts(matrix: Matrix, vectors: Float64Array, count: number): Float64Array {
  return withWorkspace((workspace) => {
    const { window, multiply, result } = multiplier(workspace, matrix, vectors, count, [count, 1]);
    for (let first = 0; first < matrix.rows; first += window.blockRows) {
      window.load(first, Math.min(window.blockRows, matrix.rows - first));
      multiply(first, window.rows);
    }
    return result;
  });
}

/** A block's weights in WebAssembly memory. `load` leaves them at 1 if there are none. */
function blockWeights(
  workspace: Workspace,
  window: Window,
  weights: Float64Array | undefined,
): { region: Region; load(first: number): void } {
  const region = workspace.doubles(window.blockRows);
  region.values.fill(1);
  return { region, load: (first) => weights && region.values.set(weights.subarray(first, first + window.rows)) };
}

/** For each column, the weighted sums of x, x², x⁴ and so on: `count` of them. */
export function powerSums(
  matrix: Matrix,
  weights: Float64Array | undefined,
  count: number,
  monitor: Monitor,
): Promise<Float64Array[]> {
  return sumBlocks({ matrix, weights }, monitor, 2 * count, ({ matrix, weights }) => (workspace) => {
    const windows = [matrix.open(workspace, { blockRows: blockRowsFor(matrix), exact: true })];
    while (windows.length < count) windows.push(windows[windows.length - 1].squared());
    const sums = windows.map((window) => window.rowSums(1));
    const own = blockWeights(workspace, windows[0], weights);
    const add = (first: number, rows: number): void => {
      own.load(first);
      for (let k = 0; k < count; k++) {
        if (k > 0) windows[k].load(first, rows);
        sums[k].add(own.region.address, 0);
      }
    };
    return { window: windows[0], add, finish: () => sums.map((sum) => sum.read()) };
  });
}

/** The sum of weight * (row, 1)ᵀ (row, 1), in f64. */
export function gram(matrix: Matrix, weights: Float64Array | undefined, monitor: Monitor): Promise<Float64Array> {
  return sumBlocks(
    { matrix, weights },
    monitor,
    matrix.stored / matrix.rows / 2,
    ({ matrix, weights }) =>
      (workspace) => {
        const window = matrix.open(workspace, { blockRows: blockRowsFor(matrix, GRAM_BLOCK_ROWS), exact: true });
        const sum = window.exactGram();
        const own = blockWeights(workspace, window, weights);
        const add = (first: number): void => {
          own.load(first);
          sum.add(own.region.address);
        };
        return { window, add, finish: sum.read };
      },
  );
}
