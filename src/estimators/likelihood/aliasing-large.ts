// Finds the aliased columns of a model whose cross-products may be too many to hold.

import { refuse } from "../../core/error.js";
import { seededRandom } from "../../core/random.js";
import { indicesWhere, pick, tabulate } from "../../core/vectors.js";
import { linearFamily } from "../../families/linear.js";
import { columnMoments } from "../../matrix/moments.js";
import { streamed } from "../../matrix/streamed.js";
import { narrowed, type RescaledBasis } from "../../objectives/basis.js";
import { GlmObjective } from "../../objectives/glm.js";
import { denseParameters } from "../../solvers/costs.js";
import { lbfgs } from "../../solvers/lbfgs.js";
import { withElimination } from "../../solvers/minimize.js";
import { TIGHTEST } from "../../solvers/solver.js";
import { NEWTON } from "../../solvers/tuning.js";
import { ADD_RIDGE } from "../penalty.js";
import { type IndependentBasis, independentBasis } from "./aliasing.js";
import { NEGLIGIBLE } from "./separation.js";

/** The iterations after which a column whose coefficient is still above `NEGLIGIBLE` counts as dependent. */
const PROBE_ITERATIONS = 1000;

/** A mean square below this, from terms of about 1, is that of an exact relation. */
const EXACT_RELATION = 1e-20;

/** The most relations that are sorted out one at a time, because each has more columns than a Gram matrix may. */
const MOST_WIDE_RELATIONS = 30;

/** The most columns other than dummies whose Gram matrix is taken exactly. */
const MOST_AMOUNTS = 500;

/** Least squares on the same columns, for an outcome of zeros. */
function againstZeros({ dataset: { matrix, weights }, settings, totals }: GlmObjective): GlmObjective {
  const withZeros = async function* () {
    if (matrix.isStreamed)
      for await (const { matrix: part, weights } of matrix.parts())
        yield { matrix: part, weights, outcomes: new Float64Array(part.rows) };
  };
  return new GlmObjective(
    {
      matrix: matrix.isStreamed ? streamed(matrix.rows, matrix.held, withZeros) : matrix,
      weights,
      outcomes: new Float64Array(matrix.heldRowCount),
    },
    { family: linearFamily, intercept: settings.intercept, monitor: settings.monitor },
    { ...totals, nullModel: { means: Float64Array.of(0), offset: 0, loss: 1 } },
  );
}

/**
 * The columns that may take part in a linear relation. Least squares for an outcome of zeros takes random coefficients to
 * 0, but for their part in the directions that change no row.
 */
async function dependentColumns(objective: GlmObjective): Promise<{ columns: Int32Array; isExact: boolean }> {
  const { dataset, monitor } = objective;
  const probe = againstZeros(objective);
  const { squares } = await columnMoments(dataset.matrix, dataset.weights, monitor);
  const random = seededRandom(1);
  const start = tabulate(probe.layout.size, (j) => (random() - 0.5) / Math.sqrt(squares.length * (squares[j] || 1)));
  const { point, value } = await lbfgs(
    probe,
    { point: start },
    { tolerance: TIGHTEST, maxIterations: PROBE_ITERATIONS, isSilent: true },
  );
  const columns = indicesWhere(
    squares.length,
    (j) => Math.abs(point[j]) * Math.sqrt(squares.length * (squares[j] || 1)) > NEGLIGIBLE,
  );
  return { columns, isExact: value < EXACT_RELATION };
}

/** The columns of a sparse matrix that are no dummies, unless they are too many for an exact Gram matrix. */
export async function amountColumns({ dataset, monitor, shape }: GlmObjective): Promise<Int32Array> {
  if (!shape.isSparse) return new Int32Array(0);
  const { means, squares } = await columnMoments(dataset.matrix, dataset.weights, monitor);
  const columns = indicesWhere(shape.columns, (j) => squares[j] !== means[j]);
  return columns.length <= MOST_AMOUNTS ? columns : new Int32Array(0);
}

/** `independentBasis`, on all columns if their cross-products can be held, and otherwise on those that may be dependent. */
export async function independentLargeBasis(basis: RescaledBasis): Promise<IndependentBasis | undefined> {
  const canHold = async (objective: GlmObjective): Promise<boolean> =>
    denseParameters(await withElimination(againstZeros(objective))) <= NEWTON.mostParametersOnRequest;
  if (await canHold(basis.objective)) return independentBasis(basis);
  const aliased: number[] = [];
  const { dataset, monitor, layout } = basis.objective;
  const { means, squares } = await columnMoments(dataset.matrix, dataset.weights, monitor);
  const dependentAmong = async (columns: Int32Array): ReturnType<typeof dependentColumns> => {
    const found = await dependentColumns(
      (columns.length < layout.columns ? narrowed(basis, columns) : basis).objective,
    );
    return { ...found, columns: pick(columns, found.columns) };
  };
  for (;;) {
    const { columns: suspects } = await dependentAmong(indicesWhere(layout.columns, (j) => !aliased.includes(j)));
    // Amounts may be nearly collinear without being dependent.
    const inspected = Int32Array.from(new Set([...suspects, ...(await amountColumns(basis.objective))])).sort();
    if (await canHold(narrowed(basis, inspected).objective)) return independentBasis(basis, inspected, aliased);
    // A relation among so many is one of dummies, such as two factors with a column for every level. It costs its last.
    const { columns, isExact } = await dependentAmong(suspects.filter((j) => squares[j] === means[j]));
    if (!isExact || columns.length === 0 || aliased.length === MOST_WIDE_RELATIONS) {
      refuse(
        "too-many-columns",
        `${suspects.length} columns are linear combinations of each other, or nearly so, which is too many to sort out.`,
        "leave out a factor that is nested in another",
        ADD_RIDGE,
      );
    }
    aliased.push(columns[columns.length - 1]);
  }
}
