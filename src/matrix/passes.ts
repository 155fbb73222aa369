// The size of a block, and the passes that need nothing but the matrix.
import type { Monitor } from "../core/monitor.js";
import { largest } from "../core/vectors.js";
import type { Region, Workspace } from "../wasm/workspace.js";
import type { Accumulator } from "./chunked-sum.js";
import { type AnyMatrix, type Matrix, openProducts } from "./matrix.js";
import { sumBlocks, sumSync } from "./summation.js";
import type { ProductWindow } from "./window.js";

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
  // A row also has three f64 for each linear predictor: its value, and the loss's two derivatives by it.
  const rowBytes = 24 * predictors + (matrix.stored / matrix.rows) * (matrix.isSparse ? 12 : matrix.valueBytes);
  const rows = Math.max(BLOCK_BYTES / rowBytes, Math.min(wanted, MOST_BLOCK_BYTES / rowBytes));
  return 4 * Math.max(1, Math.ceil(Math.min(rows, MOST_BLOCK_ROWS, matrix.rows) / 4));
}

/** Copies `count` values from each of a region's arrays, `stride` apart, into arrays `rows` apart, from row `first` on. */
export function readArrays(
  { values }: Region,
  stride: number,
  count: number,
  target: Float64Array,
  first: number,
  rows: number,
): void {
  for (let from = 0; from < values.length; from += stride, first += rows)
    target.set(values.subarray(from, from + count), first);
}

/** Writes the f64 products of each block's rows with `count` vectors to `out`, a block's length apart. */
function openMultiplier(
  workspace: Workspace,
  matrix: Matrix,
  vectors: Float64Array,
  count: number,
): Pick<Accumulator<unknown>, "window" | "add"> & { out: Region } {
  const window = openProducts(matrix, workspace, { blockRows: blockRowsFor(matrix), exact: true });
  const factors = window.vectors(vectors, count);
  const out = workspace.doubles(count * window.blockRows);
  return { window, out, add: () => window.multiply(factors, count, out.address, window.blockRows) };
}

/** Gathers those products in a new array. */
function multiplier(
  matrix: Matrix,
  vectors: Float64Array,
  count: number,
): (workspace: Workspace) => Accumulator<Float64Array> {
  const result = new Float64Array(count * matrix.rows);
  return (workspace) => {
    const { window, out, add } = openMultiplier(workspace, matrix, vectors, count);
    const read = (first: number, rows: number): void =>
      readArrays(out, window.blockRows, rows, result, first, matrix.rows);
    return { window, add, read, finish: () => result };
  };
}

/** For a matrix in memory, every row times each of `count` vectors: all rows for the first, then for the second. */
export function products(
  matrix: Matrix,
  vectors: Float64Array,
  count: number,
  monitor: Monitor,
): Promise<Float64Array> {
  return sumBlocks({ matrix }, monitor, count, () => multiplier(matrix, vectors, count));
}

/** The largest size among `products`, which are not kept. NaN if any is. */
export function largestProduct(
  matrix: AnyMatrix,
  vectors: Float64Array,
  count: number,
  monitor: Monitor,
): Promise<number> {
  let top = 0;
  return sumBlocks({ matrix }, monitor, count, (part) => (workspace) => {
    const { window, out, add } = openMultiplier(workspace, part.matrix, vectors, count);
    const read = (): void => {
      top = Math.max(top, largest(out.values));
    };
    return { window, add, read, finish: () => top };
  });
}

/** For a matrix in memory, every row times one vector, without a pause. */
export function productsSync(matrix: Matrix, vector: Float64Array): Float64Array {
  return sumSync(matrix, 1, () => multiplier(matrix, vector, 1));
}

/** For a matrix in memory, (row, 1)ᵀ A (row, 1) of every row, without a pause. See `ProductWindow.quadraticForms`. */
export function quadraticFormsSync(matrix: Matrix, form: Float64Array): Float64Array {
  const result = new Float64Array(matrix.rows);
  return sumSync(matrix, matrix.stored / matrix.rows / 2, () => (workspace) => {
    const window = openProducts(matrix, workspace, { blockRows: blockRowsFor(matrix), exact: true });
    const writeForms = window.quadraticForms(form);
    const out = workspace.doubles(window.blockRows);
    return {
      window,
      add: () => writeForms(out.address),
      read: (first, rows) => readArrays(out, window.blockRows, rows, result, first, matrix.rows),
      finish: () => result,
    };
  });
}

/** For a matrix in memory, the sum of its rows times each set of factors. A set has one for each row. */
export function rowSums(matrix: Matrix, factors: Float64Array, monitor: Monitor): Promise<Float64Array> {
  const count = factors.length / matrix.rows;
  const blockRows = blockRowsFor(matrix, GRAM_BLOCK_ROWS);
  return sumBlocks({ matrix }, monitor, count, () => (workspace) => {
    const window = openProducts(matrix, workspace, { blockRows, exact: false });
    const sums = window.rowSums(count);
    const blockFactors = workspace.doubles(count * blockRows);
    const add = (first: number, rows: number): void => {
      for (let c = 0, from = first; c < count; c++, from += matrix.rows)
        blockFactors.values.set(factors.subarray(from, from + rows), c * blockRows);
      sums.add(blockFactors.address, blockRows);
    };
    return { window, add, finish: sums.read };
  });
}

/** A block's weights in WebAssembly memory. `load` leaves them at 1 if there are none. */
function blockWeights(
  workspace: Workspace,
  window: ProductWindow,
  weights: Float64Array | undefined,
): { region: Region; load(first: number): void } {
  const region = workspace.doubles(window.blockRows);
  region.values.fill(1);
  return { region, load: (first) => weights && region.values.set(weights.subarray(first, first + window.rows)) };
}

/** For each column, the weighted sums of x, x², x⁴ and so on: `count` of them. */
export function powerSums(
  matrix: AnyMatrix,
  weights: Float64Array | undefined,
  count: number,
  monitor: Monitor,
): Promise<Float64Array[]> {
  return sumBlocks({ matrix, weights }, monitor, 2 * count, ({ matrix, weights }) => (workspace) => {
    const windows = [openProducts(matrix, workspace, { blockRows: blockRowsFor(matrix), exact: true })];
    while (windows.length < count) windows.push(windows[windows.length - 1].squared());
    const sums = windows.map((window) => window.rowSums(1));
    const weighting = blockWeights(workspace, windows[0], weights);
    const add = (first: number, rows: number): void => {
      weighting.load(first);
      for (let k = 0; k < count; k++) {
        if (k > 0) windows[k].load(first, rows);
        sums[k].add(weighting.region.address, 0);
      }
    };
    return { window: windows[0], add, finish: () => sums.map((sum) => sum.read()) };
  });
}

function gramSummer(
  matrix: Matrix,
  weights: Float64Array | undefined,
): (workspace: Workspace) => Accumulator<Float64Array> {
  return (workspace) => {
    const window = openProducts(matrix, workspace, { blockRows: blockRowsFor(matrix, GRAM_BLOCK_ROWS), exact: true });
    const sum = window.exactGram();
    const weighting = blockWeights(workspace, window, weights);
    const add = (first: number): void => {
      weighting.load(first);
      sum.add(weighting.region.address);
    };
    return { window, add, finish: sum.read };
  };
}

/** The sum of weight * (row, 1)ᵀ (row, 1), in f64. */
export function gram(matrix: AnyMatrix, weights: Float64Array | undefined, monitor: Monitor): Promise<Float64Array> {
  const effort = matrix.stored / matrix.rows / 2;
  return sumBlocks({ matrix, weights }, monitor, effort, (part) => gramSummer(part.matrix, part.weights));
}

/** For a matrix in memory, the sum of (row, 1)ᵀ (row, 1), in f64 and without a pause. */
export function gramSync(matrix: Matrix): Float64Array {
  return sumSync(matrix, matrix.stored / matrix.rows / 2, () => gramSummer(matrix, undefined));
}
