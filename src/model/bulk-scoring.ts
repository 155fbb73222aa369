// Large batches of flat rows, scored by the kernels and by any workers that are up. The bits are the plain scorer's.
import type { MatrixInput } from "../core/data.js";
import { checkShape } from "../core/rows.js";
import { dot } from "../core/vectors.js";
import type { Accumulator } from "../matrix/chunked-sum.js";
import { toMatrix } from "../matrix/input.js";
import { blockRowsFor } from "../matrix/passes.js";
import { Sparse } from "../matrix/sparse.js";
import { rowWork, sumSync } from "../matrix/summation.js";
import { startWantedWorkers } from "../matrix/worker-start.js";
import type { Floats, Region, Workspace } from "../wasm/workspace.js";
import { releaseMemory } from "../wasm/workspace-pool.js";
import type { ModelParameters } from "./parameters.js";

/** Fewer products do not repay the set-up. */
const LEAST_PRODUCTS = 1e5;

/** A sparse batch must also repay a copy of the coefficients. */
const LEAST_PER_COLUMN = 8;

/** The memory that more coefficients than this took is let go, as after a fit. */
const MANY_COEFFICIENTS = 1e6;

/**
 * Row by row, the `width` products with the coefficients; or, with `isSoftmax`, each level's probability under a logit.
 * Nothing for a batch that is small, is not flat, or has a value or an index that the plain scorer must look at.
 */
export function bulkScores(
  x: MatrixInput,
  { columns, coefficients, intercepts, event }: ModelParameters,
  width: number,
  isSoftmax: boolean,
): Float64Array | undefined {
  if (!("data" in x && x.columns === columns && x.data?.length * width > LEAST_PRODUCTS)) return undefined;
  const isSparse = "indptr" in x;
  if (isSparse && !(x.indices instanceof Int32Array && x.data.length > LEAST_PER_COLUMN * columns)) return undefined;
  checkShape(x, true);
  // Indices out of range are sent to one more column, whose coefficients are NaN.
  const matrix = isSparse ? Sparse.borrowing(x, columns + 1) : toMatrix(x);
  // A binary logit is a softmax in which the other level's linear predictor is 0.
  const outputs = isSoftmax ? Math.max(width, 2) : width;
  const firstOutput = outputs > width ? (event ?? 0) : 0;
  // Only for pairs of vectors does the sparse kernel add in the plain scorer's order.
  const count = isSparse ? (width + 1) & ~1 : width;
  const vectors = new Float64Array(count * matrix.columns);
  for (let c = 0; c < width; c++) {
    vectors[(c + 1) * matrix.columns - 1] = NaN;
    vectors.set(coefficients.subarray(c * columns, (c + 1) * columns), c * matrix.columns);
  }
  const result = new Float64Array(outputs * matrix.rows);
  const blockRows = blockRowsFor(matrix, 4, outputs);
  let isSound = true;

  // All slots read one copy of the coefficients.
  let shared: Region<Floats> | undefined;
  const open = (workspace: Workspace): Accumulator<void> => {
    const window = matrix.open(workspace, { blockRows, exact: true });
    shared ??= window.vectors(vectors, count);
    const weights = shared;
    const interceptValues = workspace.doubles(intercepts.length + 1);
    interceptValues.values.set(intercepts, firstOutput);
    const scores = workspace.doubles((outputs + 1) * blockRows);
    const out = workspace.doubles(outputs * blockRows);

    return {
      window,
      add(_, rows) {
        const { kernels } = workspace;
        if (isSparse) kernels.clampIndices(window.block, rows);
        if (outputs > width) scores.values.fill(0);
        window.multiply(weights, count, scores.at(firstOutput * blockRows), blockRows);
        if (isSoftmax) kernels.softmaxInPlace(scores.address, blockRows, outputs, interceptValues.address, out.address);
        kernels.interleave(scores.address, blockRows, outputs, out.address);
      },
      read(first, rows) {
        const values = out.values.subarray(0, outputs * rows);
        isSound &&= Number.isFinite(dot(values, values));
        result.set(values, first * outputs);
      },
      finish() {},
    };
  };
  startWantedWorkers(rowWork(matrix, count) * matrix.rows);
  sumSync(matrix, count, () => {
    shared = undefined;
    return open;
  });
  if (vectors.length > MANY_COEFFICIENTS) releaseMemory();
  return isSound ? result : undefined;
}
