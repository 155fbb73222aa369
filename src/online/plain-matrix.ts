// A quick test for the matrices that the kernels can take as they are.
import type { MatrixInput, SparseMatrix } from "../core/data.js";
import { withWorkspace } from "../wasm/workspace-pool.js";
import { LARGEST_VALUE } from "./batch.js";
import { copyPart } from "./copy.js";
import { fillWindow, type Steps, startOf, WINDOW } from "./run.js";

/**
 * Whether a matrix is in typed arrays, with rising indices in range, and no value that is missing or too large. One
 * that is not is only read more slowly. It must have passed `checkShape`, but for its indices.
 */
export function isPlainMatrix(x: MatrixInput): x is Steps["x"] {
  if (!("data" in x) || !ArrayBuffer.isView(x.data)) return false;
  const { data, indices } = x as SparseMatrix;
  if (indices && !(indices instanceof Int32Array || indices instanceof Uint32Array || indices instanceof Uint16Array))
    return false;
  return withWorkspace((workspace) => {
    let capacity = Math.min(data.length, WINDOW.values);
    for (let row = 0; indices && row < x.rows; row++)
      capacity = Math.max(capacity, startOf(x, row + 1) - startOf(x, row));
    const values = workspace.doubles(capacity);
    const { kernels } = workspace;
    for (let start = 0; start < data.length; start += capacity) {
      const end = Math.min(start + capacity, data.length);
      copyPart(values.values, data, start, end);
      if (!(kernels.sumSquares(values.address, end - start) <= LARGEST_VALUE * LARGEST_VALUE)) return false;
    }
    if (!indices) return true;
    const columns = workspace.allocate(Int32Array, capacity, values.address);
    const starts = workspace.allocate(Int32Array, Math.min(x.rows, WINDOW.rows) + 1);
    for (let first = 0, end = 0; first < x.rows; first = end) {
      end = fillWindow(x, first, x.rows, capacity, starts.values);
      copyPart(columns.values, indices, startOf(x, first), startOf(x, end));
      if (!kernels.indicesRise(columns.address, starts.address, end - first, x.columns)) return false;
    }
    return true;
  });
}
