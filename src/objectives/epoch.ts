import { blockRowsFor } from "../matrix/passes.js";
import { rowWork } from "../matrix/summation.js";
import { NONE } from "../wasm/kernels.js";
import { passWorkspaces } from "../wasm/workspace-pool.js";
import { Frame } from "./frame.js";
import type { Objective } from "./glm.js";

/** One epoch of stochastic gradient descent. */
export interface Epoch {
  batchSize: number;
  /** The order of the rows, if not their own. */
  order: Int32Array | undefined;
  /** The step for the batch of that number. */
  stepOf(batch: number): number;
  lasso: Float64Array | undefined;
  /** How many batches may be taken before `visit` wants to hear of them. */
  stretch(): number;
  visit(batches: number, point: () => Float64Array): void;
}

/** The point that the epoch ends at. */
export async function runEpoch(objective: Objective, start: Float64Array, epoch: Epoch): Promise<Float64Array> {
  const { dataset, family, columns, slopes, intercepts, monitor } = objective;
  const { matrix } = dataset;
  const { batchSize, order, lasso } = epoch;
  const { ridge } = objective.settings;
  const { predictors } = family;
  const workspace = passWorkspaces.take();
  const batches = Math.ceil(blockRowsFor(matrix) / batchSize);
  const window = matrix.open(workspace, { blockRows: batches * batchSize, exact: true, order });
  const frame = new Frame(workspace, family, dataset, window.blockRows);
  const coefficients = window.vectors(start, predictors);
  const ownIntercepts = workspace.copy(start.subarray(slopes), family.intercepts);
  const steps = workspace.doubles(batches);
  const descent = workspace.struct([
    batchSize,
    coefficients.address,
    ridge
      ? window.vectors(
          new Float64Array(slopes).map((_, j) => ridge[j % columns]),
          predictors,
        ).address
      : NONE,
    lasso ? window.vectors(lasso, predictors).address : NONE,
    ownIntercepts.address,
    intercepts,
    workspace.doubles(family.intercepts).address,
    workspace.doubles(1).address,
    0,
  ]);
  const point = (): Float64Array => {
    const values = new Float64Array(objective.parameterCount);
    values.set(window.readVectors(coefficients, predictors));
    values.set(ownIntercepts.values.subarray(0, intercepts), slopes);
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
      const rows = Math.min(epoch.stretch() * batchSize, count - row);
      workspace.kernels.sweep(descent, window.block, frame.address, row, rows, steps.address);
      epoch.visit(Math.ceil(rows / batchSize), point);
      row += rows;
    }
    if (monitor.spend(count * work)) await monitor.pause();
  }
  const end = point();
  passWorkspaces.giveBack(workspace);
  return end;
}
