import { tabulate } from "../core/vectors.js";
import { blockRowsFor } from "../matrix/passes.js";
import { inMemory } from "../matrix/streamed.js";
import { rowWork } from "../matrix/summation.js";
import { NONE } from "../wasm/kernels.js";
import { passWorkspaces } from "../wasm/workspace-pool.js";
import { Frame } from "./frame.js";
import type { GlmObjective } from "./glm.js";

/** One epoch of stochastic gradient descent. */
export interface Epoch {
  batchSize: number;
  /** The order of the rows, if not their own. */
  order: Int32Array | undefined;
  /** The step for the batch of that number. */
  stepOf(batch: number): number;
  lasso: Float64Array | undefined;
  /** How many batches may be taken before `visit` wants to hear of them. */
  batchesBeforeVisit(): number;
  visit(batches: number, point: () => Float64Array): void;
}

/** The point that the epoch ends at. */
export async function runEpoch(objective: GlmObjective, start: Float64Array, epoch: Epoch): Promise<Float64Array> {
  const { dataset, family, layout, ridge, monitor } = objective;
  const { columns, intercepts } = layout;
  const matrix = inMemory(dataset.matrix);
  const { batchSize, order, lasso } = epoch;
  const { predictors } = family;
  const workspace = passWorkspaces.take();
  const batches = Math.ceil(blockRowsFor(matrix) / batchSize);
  const window = matrix.open(workspace, { blockRows: batches * batchSize, exact: true, order });
  const frame = new Frame(workspace, family, dataset, window.blockRows);
  const coefficients = window.vectors(start, predictors);
  const interceptValues = workspace.copy(start.subarray(layout.coefficients), family.intercepts);
  const steps = workspace.doubles(batches);
  // See `SgdState` in assembly/updates/sweep.ts.
  const state = workspace.struct([
    batchSize,
    coefficients.address,
    ridge
      ? window.vectors(
          tabulate(layout.coefficients, (k) => ridge[k % columns]),
          predictors,
        ).address
      : NONE,
    lasso ? window.vectors(lasso, predictors).address : NONE,
    interceptValues.address,
    intercepts,
    workspace.doubles(family.intercepts).address,
    workspace.doubles(1).address,
    0,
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
