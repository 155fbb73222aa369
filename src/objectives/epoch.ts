import { range, tabulate } from "../core/vectors.js";
import { blockRowsFor } from "../matrix/passes.js";
import { Sparse } from "../matrix/sparse.js";
import { inMemory } from "../matrix/streamed.js";
import { rowWork } from "../matrix/summation.js";
import { type Address, NONE } from "../wasm/kernels.js";
import { passWorkspaces } from "../wasm/workspace-pool.js";
import { Frame } from "./frame.js";
import type { GlmObjective } from "./glm.js";

/** A random order of the rows. */
export interface RowOrder {
  /** The order in which they are loaded. */
  rows: Int32Array;
  /** For batches of one row: the order in which those of each full block are then visited. It sets a block's length. */
  withinBlock?: Int32Array;
}

/** One epoch of stochastic gradient descent. */
export interface Epoch {
  batchSize: number;
  /** The order of the rows, if not their own. */
  order: RowOrder | undefined;
  /** The step for the batch of that number. */
  stepOf(batch: number): number;
  /** What each column's steps are multiplied by. See `canScaleSteps`. */
  stepScales: Float64Array | undefined;
  lasso: Float64Array | undefined;
  /** How many batches may be taken before `visit` wants to hear of them. */
  batchesBeforeVisit(): number;
  visit(batches: number, point: () => Float64Array): void;
}

/** Whether an epoch on these rows takes `stepScales`. */
export function canScaleSteps({ dataset }: GlmObjective): boolean {
  return dataset.matrix instanceof Sparse;
}

/** The point that the epoch ends at. */
export async function runEpoch(objective: GlmObjective, start: Float64Array, epoch: Epoch): Promise<Float64Array> {
  const { dataset, family, layout, ridge, monitor } = objective;
  const { columns, intercepts } = layout;
  const matrix = inMemory(dataset.matrix);
  const { batchSize, stepScales, lasso } = epoch;
  const { rows: order, withinBlock } = epoch.order ?? {};
  const { predictors } = family;
  const workspace = passWorkspaces.take();
  const batches = withinBlock?.length ?? Math.ceil(blockRowsFor(matrix) / batchSize);
  const window = matrix.open(workspace, { blockRows: batches * batchSize, exact: true, order });
  const frame = new Frame(workspace, family, dataset, window.blockRows);
  const coefficients = window.vectors(start, predictors);
  const interceptValues = workspace.copy(start.subarray(layout.coefficients), family.intercepts);
  const steps = workspace.doubles(batches);
  const visits = withinBlock && workspace.allocate(Int32Array, batches);
  if (withinBlock) visits?.values.set(withinBlock);
  const penaltyVector = (penaltyOf: (index: number) => number): Address => {
    const values = tabulate(layout.coefficients, (k) => penaltyOf(k) * (stepScales ? stepScales[k % columns] : 1));
    return window.vectors(values, predictors).address;
  };
  // See `SgdState` in assembly/updates/sweep.ts.
  const state = workspace.struct([
    batchSize,
    coefficients.address,
    ridge ? penaltyVector((k) => ridge[k % columns]) : NONE,
    lasso ? penaltyVector((k) => lasso[k]) : NONE,
    interceptValues.address,
    intercepts,
    workspace.doubles(family.intercepts).address,
    workspace.doubles(1).address,
    0,
    matrix.rows,
    stepScales ? workspace.copy(stepScales).address : NONE,
    visits?.address ?? NONE,
  ]);
  const point = (): Float64Array => {
    const values = new Float64Array(layout.size);
    values.set(window.readVectors(coefficients, predictors));
    values.set(interceptValues.values.subarray(0, intercepts), layout.coefficients);
    return values;
  };

  const work = rowWork(matrix, 12 * predictors);
  for (let first = 0; first < matrix.rows; first += window.blockRows) {
    const count = Math.min(window.blockRows, matrix.rows - first);
    window.load(first, count);
    frame.load(first, count, order);
    if (count < window.blockRows) visits?.values.set(range(count));
    const stepValues = steps.values;
    for (let k = 0; k < batches; k++) stepValues[k] = epoch.stepOf(first / batchSize + k);
    for (let row = 0; row < count; ) {
      const rows = Math.min(epoch.batchesBeforeVisit() * batchSize, count - row);
      workspace.kernels.sweep(state, window.block, frame.address, row, rows, steps.address);
      epoch.visit(Math.ceil(rows / batchSize), point);
      row += rows;
    }
    if (monitor.spend(count * work)) await monitor.pause();
  }
  const end = point();
  passWorkspaces.giveBack(workspace);
  return end;
}
