// A ridge with more columns than rows, on as many columns as rows. Its optimum lies in the span of the rows (the representer
// theorem), so the Cholesky factor L of the kernel matrix K = X Λ⁻¹ Xᵀ can stand in for X, under a ridge of 1. The
// coefficients γ of L are those of X by β = Λ⁻¹ Xᵀ L⁻ᵀ γ.

import type { Monitor } from "../core/monitor.js";
import { dot, indicesWhere, pick, range, tabulate } from "../core/vectors.js";
import { Cholesky } from "../linalg/cholesky.js";
import { submatrix } from "../linalg/symmetric.js";
import { Dense } from "../matrix/dense.js";
import type { Matrix } from "../matrix/matrix.js";
import { gram, powerSums, productsSync } from "../matrix/passes.js";
import { convertPoint } from "./convert-point.js";
import type { RowObjective, RowSpace } from "./objective.js";

/** A column whose part in K is this many times the median one's would drown the others' digits, so it stays as it is. */
const OUTSTANDING = 1e4;

/** The columns that stay: the most outstanding, up to half as many as there are rows. */
async function outstandingColumns(matrix: Matrix, ridge: Float64Array, monitor: Monitor): Promise<Int32Array> {
  const [, squares] = await powerSums(matrix, undefined, 2, monitor);
  const parts = squares.map((square, j) => square / ridge[j]);
  const sorted = parts.filter((part) => part > 0).sort();
  const least = Math.max(OUTSTANDING * sorted[sorted.length >> 1], sorted.at(-1 - (matrix.rows >> 1)) ?? 0);
  return indicesWhere(parts.length, (j) => parts[j] > least);
}

function copyRows(matrix: Matrix): Float64Array[] {
  const { read, values } = matrix.reader();
  return Array.from({ length: matrix.rows }, (_, i) => {
    read(i);
    return Float64Array.from(values);
  });
}

/** For an objective with a dense matrix, and a ridge on every column. `withColumns` gives it other columns and their ridge. */
export async function rowSpaceOf(
  whole: RowObjective,
  matrix: Matrix,
  withColumns: (matrix: Matrix, ridge: Float64Array) => RowObjective,
): Promise<RowSpace> {
  const { monitor } = whole;
  const ridge = whole.ridge as Float64Array;
  const { rows, columns } = matrix;
  const kept = await outstandingColumns(matrix, ridge, monitor);
  const inverses = ridge.map((penalty) => 1 / penalty);
  for (const j of kept) inverses[j] = 0;
  const copies = copyRows(matrix);
  const transposed = Dense.fromColumns(copies, columns);
  const kernel = Cholesky.of(submatrix(await gram(transposed, inverses, monitor), rows + 1, range(rows)), rows);

  const width = rows + kept.length;
  const values = new Float64Array(rows * width);
  for (const [i, row] of copies.entries()) {
    values.set(kernel.row(i), i * width);
    values.set(pick(row, kept), i * width + rows);
  }
  const narrow = Dense.fromFlat(values, rows, width);
  const reference = inverses.findIndex((inverse) => inverse > 0);
  const objectiveFor = (other: RowObjective): RowObjective => {
    const given = other.ridge as Float64Array;
    const multiple = given[reference] / ridge[reference];
    return withColumns(
      narrow,
      tabulate(width, (k) => (k < rows ? multiple : given[kept[k - rows]])),
    );
  };

  return {
    whole,
    objectiveFor,
    fromWhole: (point) =>
      convertPoint(whole, point, width, (coefficients, out) => {
        const others = coefficients.slice();
        for (const j of kept) others[j] = 0;
        out.set(kernel.solveLower(tabulate(rows, (i) => dot(copies[i], others))));
        out.set(pick(coefficients, kept), rows);
        return 0;
      }),
    toWhole: (point) =>
      convertPoint(objectiveFor(whole), point, columns, (coefficients, out) => {
        const sums = productsSync(transposed, kernel.solveUpper(coefficients.subarray(0, rows)));
        for (let j = 0; j < columns; j++) out[j] = inverses[j] * sums[j];
        for (const [k, j] of kept.entries()) out[j] = coefficients[rows + k];
        return 0;
      }),
  };
}
