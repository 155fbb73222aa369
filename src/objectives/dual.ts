// The dual of an objective with a ridge. It has a variable for each row, not for each column. See assembly/updates/dual.ts.

import { dot, largest, scale, sum, tabulate } from "../core/vectors.js";
import { inMemory } from "../matrix/streamed.js";
import { rowWork } from "../matrix/summation.js";
import type { BlockWindow } from "../matrix/window.js";
import type { Address } from "../wasm/kernels.js";
import type { Floats, Region } from "../wasm/workspace.js";
import { passWorkspaces } from "../wasm/workspace-pool.js";
import { Frame } from "./frame.js";
import type { Dual, RowObjective } from "./objective.js";
import type { PassModel } from "./pass.js";

/**
 * An intercept has no penalty, which constrains the dual variables to sum to 0. The method of multipliers keeps that,
 * with a constant column whose square is this share of a row's mean squared length.
 */
const INTERCEPT_SHARE = 0.1;

/** The rows between two chances of a pause. */
const SLICE_ROWS = 2000;

/** All rows of an objective, and their dual variables, in WebAssembly memory. */
export class GlmDual implements Dual {
  private readonly workspace = passWorkspaces.take();
  private readonly window: BlockWindow;
  private readonly frame: Frame;
  private readonly state: Address;
  private readonly coefficients: Region<Floats>;
  private readonly intercepts: Region;
  private readonly gains: Region;
  private readonly duals: Region;
  private readonly dualSums: Region;
  private readonly order: Region<Int32Array>;
  /** What each column is multiplied by, so that all have the first one's ridge. */
  private readonly columnScales: Float64Array;
  private readonly scale: number;
  private readonly interceptScale: number;
  private readonly longestRow: number;

  constructor(private readonly objective: RowObjective & PassModel) {
    const { workspace } = this;
    const { dataset, family, layout, totals } = objective;
    const { predictors } = family;
    const ridge = objective.ridge as Float64Array;
    const given = inMemory(dataset.matrix);
    const { rows, columns } = given;
    this.columnScales = tabulate(columns, (j) => Math.sqrt(ridge[0] / ridge[j]));
    const isEven = ridge.every((penalty) => penalty === ridge[0]);
    const matrix = isEven ? given : given.rescaled(new Float64Array(columns), this.columnScales);
    this.window = matrix.open(workspace, { blockRows: rows, exact: true });
    this.window.load(0, rows);
    this.frame = new Frame(workspace, family, dataset, rows);
    this.frame.load(0, rows);

    const lengths = workspace.doubles(rows);
    workspace.kernels.writeSquaredLengths(this.window.block, rows, lengths.address);
    this.scale = 1 / (totals.weight * ridge[0]);
    this.longestRow = largest(lengths.values);
    this.interceptScale = layout.intercepts && (INTERCEPT_SHARE * this.scale * sum(lengths.values)) / rows;
    this.coefficients = workspace.doubles(layout.coefficients);
    this.intercepts = workspace.copy(layout.interceptsOf(objective.nullPoint()));
    this.gains = workspace.doubles(rows);
    this.duals = workspace.doubles(rows * predictors);
    this.dualSums = workspace.doubles(predictors);
    this.order = workspace.allocate(Int32Array, rows);
    const anchors = workspace.doubles(rows * predictors);
    anchors.values.fill(NaN);
    const [eta, step, zeros, unused] = Array.from({ length: 4 }, () => workspace.doubles(predictors));
    const scales = workspace.copy([this.scale, this.interceptScale]);
    const arrays = [
      scales,
      this.coefficients,
      this.intercepts,
      lengths,
      this.gains,
      anchors,
      this.duals,
      this.dualSums,
      eta,
      step,
      zeros,
      unused,
    ];
    this.state = workspace.struct([Number(family.isShiftInvariant), ...arrays.map(({ address }) => address)]);
  }

  startNear(point: Float64Array): void {
    const { workspace, window, frame, objective, columnScales } = this;
    const { predictors } = objective.family;
    const { rows } = window;
    const { layout } = objective;
    const start = window.vectors(
      tabulate(layout.coefficients, (k) => point[k] / columnScales[k % layout.columns]),
      predictors,
    );
    this.intercepts.values.set(layout.interceptsOf(point));
    window.multiply(start, predictors, frame.linearPredictors.address, frame.stride);
    workspace.kernels.addLossSums(
      frame.address,
      rows,
      this.intercepts.address,
      workspace.doubles(predictors + 1).address,
    );
    workspace.kernels.addRows(
      window.block,
      0,
      rows,
      frame.gradients.address,
      frame.stride,
      predictors,
      this.coefficients.address,
    );
    // The dual variables are the multiple of the gradients there whose coefficients are nearest to the point's.
    const coefficients = this.coefficients.values as Float64Array;
    const multiple = Math.min(
      Math.max(-dot(coefficients, start.values as Float64Array) / dot(coefficients, coefficients) / this.scale || 0, 0),
      1,
    );
    for (let k = 0; k < coefficients.length; k++) coefficients[k] *= -this.scale * multiple;
    const [duals, dualSums, gradients] = [this.duals.values, this.dualSums.values, frame.gradients.values];
    for (let i = 0; i < rows; i++) {
      for (let c = 0; c < predictors; c++) {
        duals[i * predictors + c] = multiple * gradients[c * frame.stride + i];
        dualSums[c] += duals[i * predictors + c];
      }
    }
  }

  async ascend(order: Int32Array): Promise<Float64Array> {
    const { kernels } = this.workspace;
    const [intercepts, dualSums] = [this.intercepts.values, this.dualSums.values];
    for (let c = 0; c < dualSums.length; c++) intercepts[c] -= this.interceptScale * dualSums[c];
    this.order.values.set(order);
    await this.inSlices(order.length, (first, count) =>
      kernels.ascendDual(this.state, this.window.block, this.frame.address, this.order.at(first), count),
    );
    return scale(this.gains.values.slice(), 1 / this.objective.totals.weight);
  }

  async evaluate(): Promise<{ value: number; gap: number }> {
    const { workspace, objective } = this;
    const region = workspace.doubles(2 + objective.family.predictors);
    await this.inSlices(this.window.rows, (first, count) =>
      workspace.kernels.addDualityGap(this.state, this.window.block, this.frame.address, first, count, region.address),
    );
    const [loss, rowsGap, ...curvatures] = region.values;
    const coefficients = this.coefficients.values as Float64Array;
    // Once the coefficients have made up for it, an intercept's curvature is at least 1 / (1 / Σ h + scale × the longest row).
    const interceptGaps = this.dualSums.values.map(
      (total, c) => total * total * (1 / curvatures[c] + this.scale * this.longestRow),
    );
    const gap = rowsGap + (objective.layout.intercepts ? 2 * sum(interceptGaps) : 0);
    const { weight } = objective.totals;
    return { value: (loss + dot(coefficients, coefficients) / this.scale / 2) / weight, gap: gap / weight };
  }

  point(): Float64Array {
    const { family, layout } = this.objective;
    const point = new Float64Array(layout.size);
    point.set(this.window.readVectors(this.coefficients, family.predictors));
    for (let start = 0; start < layout.coefficients; start += layout.columns)
      for (let j = 0; j < layout.columns; j++) point[start + j] *= this.columnScales[j];
    point.set(this.intercepts.values.subarray(0, layout.intercepts), layout.coefficients);
    return point;
  }

  release(): void {
    passWorkspaces.giveBack(this.workspace);
  }

  private async inSlices(rows: number, run: (first: number, count: number) => void): Promise<void> {
    const { shape, family, monitor } = this.objective;
    const work = rowWork(shape, 4 * family.predictors);
    for (let first = 0; first < rows; first += SLICE_ROWS) {
      const count = Math.min(SLICE_ROWS, rows - first);
      run(first, count);
      if (monitor.spend(count * work)) await monitor.pause();
    }
  }
}
