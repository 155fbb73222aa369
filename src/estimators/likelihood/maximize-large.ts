// Maximum likelihood for a model whose Hessian is too large to form, with the same checks by other means.

import { refuse } from "../../core/error.js";
import { seededRandom } from "../../core/random.js";
import { indicesWhere, largest, moved, pick, tabulate } from "../../core/vectors.js";
import { linearFamily } from "../../families/linear.js";
import { columnMoments } from "../../matrix/moments.js";
import { streamed } from "../../matrix/streamed.js";
import { narrowed, type RescaledBasis } from "../../objectives/basis.js";
import { ExactPart } from "../../objectives/curvature.js";
import { GlmObjective } from "../../objectives/glm.js";
import { denseParameters } from "../../solvers/costs.js";
import { lbfgs } from "../../solvers/lbfgs.js";
import { withElimination } from "../../solvers/minimize.js";
import { solvePastOutliers } from "../../solvers/outliers.js";
import { type Solution, type SolverOptions, TIGHTEST } from "../../solvers/solver.js";
import { NEWTON } from "../../solvers/tuning.js";
import { ADD_RIDGE } from "../penalty.js";
import { type IndependentBasis, independentBasis } from "./aliasing.js";
import { conclude, type Maximum, optionsIn } from "./maximize.js";
import { OneSided } from "./one-sided.js";
import { type Divergence, marginRanges, NEGLIGIBLE } from "./separation.js";

/** The gaps between which the parameters' drift is measured. */
const DRIFT = { from: 1e-9, to: TIGHTEST };

/** A drift below this is none. One that makes a margin worse by this share of the most that it moves any proves nothing. */
const LEAST_DRIFT = 0.1;
const DRIFT_ERROR = 0.01;

/** Under a canonical link, separation at the smaller gap leaves some margin above this. */
const FITTED_MARGIN = 12;

/** The iterations after which a column whose coefficient is still above `NEGLIGIBLE` counts as dependent. */
const PROBE_ITERATIONS = 1000;

/** A mean square below this, from terms of about 1, is that of an exact relation. */
const EXACT_RELATION = 1e-20;

/** The most relations that are sorted out one at a time, because each has more columns than a Gram matrix may. */
const MOST_WIDE_RELATIONS = 30;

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
async function amountColumns({ dataset, monitor, shape }: GlmObjective): Promise<Int32Array> {
  if (!shape.isSparse) return new Int32Array(0);
  const { means, squares } = await columnMoments(dataset.matrix, dataset.weights, monitor);
  const columns = indicesWhere(shape.columns, (j) => squares[j] !== means[j]);
  return columns.length <= MOST_AMOUNTS ? columns : new Int32Array(0);
}

/** `independentBasis`, on all columns if their cross-products can be held, and otherwise on those that may be dependent. */
async function independentLargeBasis(basis: RescaledBasis): Promise<IndependentBasis | undefined> {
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

/**
 * `drift` is how far the parameters moved while the gap fell by several orders of magnitude: next to nothing if the
 * maximum is finite, and along a diverging direction if it is not.
 */
async function judgeDrift(
  objective: GlmObjective,
  { point, drift }: Record<"point" | "drift", Float64Array>,
  oneSided: OneSided | undefined,
): Promise<Divergence> {
  const known = oneSided ? [oneSided.together] : [];
  const [{ least, top }, atEnd] = await marginRanges(
    objective,
    [drift, point],
    oneSided && { direction: known[0], above: 0 },
  );
  const hasFittedRows = !objective.family.isCanonical || atEnd.top > FITTED_MARGIN;
  if (top < LEAST_DRIFT || !hasFittedRows) return known;
  if (least < -DRIFT_ERROR * top) return known.length > 0 ? known : "undecided";
  const longest = largest(drift);
  return [...known, drift.map((value) => (Math.abs(value) > DRIFT_ERROR * longest ? value / top : 0))];
}

/** By L-BFGS, to a tight tolerance whatever the options say. */
export async function maximizeLarge(given: RescaledBasis, givenOptions: SolverOptions): Promise<Maximum> {
  const independent = await independentLargeBasis(given);
  const basis = independent ?? given;
  const { objective } = basis;
  const oneSided = await OneSided.of(objective);
  const options = optionsIn(basis, givenOptions);
  const amounts = await amountColumns(objective);
  const exactPart = amounts.length > 0 ? new ExactPart(amounts) : undefined;
  const goOn = (point: Float64Array, rest: SolverOptions): Promise<Solution> =>
    lbfgs(objective, { point, exactPart }, rest);
  const loose = { ...options, tolerance: DRIFT.from };
  const start = objective.nullPoint();
  const near = await solvePastOutliers(objective, await goOn(oneSided?.farFrom(start) ?? start, loose), loose, goOn);
  let solution = near;
  let divergence: Divergence = [];
  if (near.converged) {
    const maxIterations = options.maxIterations - near.iterations;
    const nearer = await goOn(near.point, {
      ...options,
      tolerance: DRIFT.to,
      maxIterations,
    });
    solution = { ...nearer, iterations: near.iterations + nearer.iterations };
    const drift = objective.identified(moved(nearer.point, -1, near.point));
    if (objective.family.separability)
      divergence = await judgeDrift(objective, { point: objective.identified(nearer.point), drift }, oneSided);
  }
  if (objective.provesSeparation(solution.value)) divergence = "complete";
  return conclude(basis, solution, { divergence, aliased: independent?.aliased });
}
