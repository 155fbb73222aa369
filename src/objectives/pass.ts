// One pass over the rows: each block's linear predictors, loss and gradient, and whatever a collector adds.

import type { Monitor } from "../core/monitor.js";
import { scale } from "../core/vectors.js";
import type { Family } from "../families/family.js";
import type { Accumulator } from "../matrix/chunked-sum.js";
import type { ColumnMeans } from "../matrix/column-means.js";
import { type Matrix, openProducts } from "../matrix/matrix.js";
import { blockRowsFor, readArrays } from "../matrix/passes.js";
import { sumBlocks } from "../matrix/summation.js";
import type { ProductWindow } from "../matrix/window.js";
import type { Address } from "../wasm/kernels.js";
import type { Floats, Region, Workspace } from "../wasm/workspace.js";
import type { Dataset, Totals } from "./dataset.js";
import type { PointEvaluation } from "./evaluation.js";
import { Frame } from "./frame.js";
import type { Layout } from "./layout.js";

/** The model that a pass is for. */
export interface PassModel {
  dataset: Dataset;
  family: Family;
  layout: Layout;
  monitor: Monitor;
  totals: Totals;
  settings: { base?: number | undefined; keepsResiduals?: boolean; columnMeans?: ColumnMeans | undefined };
}

/** What a collector has at hand. */
export interface Pass {
  workspace: Workspace;
  /** The part of the rows that is being passed over. */
  matrix: Matrix;
  window: ProductWindow;
  frame: Frame;
  family: Family;
  /** 0 for a model without any. */
  intercepts: number;
  /** The point's intercepts, or zeros for a model without any. */
  interceptValues: Address;
  totalWeight: number;
  /** The rows in earlier parts. */
  rowsBefore: number;
}

/** Something more to sum in the same pass as the value and the gradient. */
export interface Collector<T> {
  /** Multiplications for each stored value. */
  effort: number;
  /** The rows that it wants in a block. */
  blockRows?: number;
  /** `add` is called for each block, once its losses are in the frame. */
  open(pass: Pass): Omit<Accumulator<T>, "window">;
}

/** The mean loss and its gradient, without any penalty, and what was collected. */
export interface PassResult<T> extends PointEvaluation {
  collected: T;
}

/** `exact` takes the products of f32 values in f64. */
export async function runPass<T>(
  { dataset, family, layout, monitor, totals, settings }: PassModel,
  point: Float64Array,
  exact: boolean,
  collector?: Collector<T>,
): Promise<PassResult<T>> {
  const { predictors } = family;
  const { intercepts } = layout;
  const totalWeight = totals.weight;
  const residuals = settings.keepsResiduals ? new Float64Array(predictors * dataset.matrix.rows) : undefined;
  const sumsColumns = settings.columnMeans?.isDueFrom(dataset);
  const { columnSums, ...result } = await sumBlocks(
    dataset,
    monitor,
    2 * predictors + (collector?.effort ?? 0),
    (part, rowsBefore) => {
      const { matrix } = part;
      const blockRows = blockRowsFor(matrix, collector?.blockRows, predictors);
      // All slots read one copy, which then stays in each thread's cache.
      let shared: Region<Floats> | undefined;
      return (workspace) => {
        const window = openProducts(matrix, workspace, { blockRows, exact });
        const frame = new Frame(workspace, family, part, blockRows);
        shared ??= window.vectors(point, predictors);
        const coefficients = shared;
        const interceptValues = workspace.copy(point.subarray(layout.coefficients), family.intercepts);
        const lossSums = workspace.sums(family.intercepts + 1);
        const coefficientGradient = window.rowSums(predictors);
        const columnSums = sumsColumns ? window.rowSums(1) : undefined;
        const extra = collector?.open({
          workspace,
          matrix,
          window,
          frame,
          family,
          intercepts,
          interceptValues: interceptValues.address,
          totalWeight,
          rowsBefore,
        });
        return {
          window,
          add(first, count) {
            frame.load(first, count);
            window.multiply(coefficients, predictors, frame.linearPredictors.address, frame.stride);
            workspace.kernels.addLossSums(frame.address, count, interceptValues.address, lossSums.address);
            coefficientGradient.add(frame.gradients.address, frame.stride);
            columnSums?.add(frame.weights.address, 0);
            extra?.add(first, count);
          },
          read:
            residuals &&
            ((first, count) => readArrays(frame.gradients, frame.stride, count, residuals, first, matrix.rows)),
          flush: extra?.flush,
          finish() {
            const gradient = new Float64Array(layout.size);
            const sums = lossSums.values;
            coefficientGradient.writeTo(gradient);
            for (let k = 0; k < intercepts; k++) gradient[layout.coefficients + k] = sums[k];
            scale(gradient, 1 / totalWeight);
            const value = sums[family.intercepts] / totalWeight;
            return {
              point,
              value,
              gradient,
              residuals,
              collected: extra?.finish() as T,
              columnSums: columnSums?.read(),
            };
          },
        };
      };
    },
  );
  if (columnSums) settings.columnMeans?.record(columnSums, totalWeight);
  return result;
}
