// Maximum likelihood for a model whose Hessian is too large to form, with the same checks by other means.

import { refuse } from "../../core/error.js";
import { seededRandom } from "../../core/random.js";
import { indicesWhere, largest, moved, tabulate } from "../../core/vectors.js";
import { linearFamily } from "../../families/linear.js";
import { columnMoments } from "../../matrix/moments.js";
import { streamed } from "../../matrix/streamed.js";
import { narrowed, type RescaledBasis } from "../../objectives/basis.js";
import { GlmObjective } from "../../objectives/glm.js";
import { denseParameters } from "../../solvers/costs.js";
import { lbfgs } from "../../solvers/lbfgs.js";
import { lbfgsWhileQuicker, withElimination } from "../../solvers/minimize.js";
import { solvePastOutliers } from "../../solvers/outliers.js";
import { type Solution, type SolverOptions, TIGHTEST } from "../../solvers/solver.js";
import { NEWTON } from "../../solvers/tuning.js";
import { ADD_RIDGE } from "../penalty.js";
import { type IndependentBasis, independentBasis } from "./aliasing.js";
import { conclude, type Maximum, optionsIn } from "./maximize.js";
import { OneSided } from "./one-sided.js";
import { type Divergence, marginRanges, NEGLIGIBLE } from "./separation.js";

/** The gaps between which the parameters' drift is measured. */
const DRIFT = { from: 1e-9, to: 1e-13 };

/** A drift below this is none. One that makes a margin worse by this share of the most that it moves any proves nothing. */
const LEAST_DRIFT = 0.1;
const DRIFT_ERROR = 0.01;

/** The iterations after which a column whose coefficient is still above `NEGLIGIBLE` counts as dependent. */
const PROBE_ITERATIONS = 300;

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
async function dependentColumns(objective: GlmObjective): Promise<Int32Array> {
  const { dataset, monitor } = objective;
  const probe = againstZeros(objective);
  const { squares } = await columnMoments(dataset.matrix, dataset.weights, monitor);
  const random = seededRandom(1);
  const start = tabulate(probe.layout.size, (j) => (random() - 0.5) / Math.sqrt(squares.length * (squares[j] || 1)));
  const { point } = await lbfgs(
    probe,
    { point: start },
    { tolerance: TIGHTEST, maxIterations: PROBE_ITERATIONS, isSilent: true },
  );
  return indicesWhere(
    squares.length,
    (j) => Math.abs(point[j]) * Math.sqrt(squares.length * (squares[j] || 1)) > NEGLIGIBLE,
  );
}

/** `independentBasis`, on all columns if their cross-products can be held, and otherwise on those that may be dependent. */
async function independentLargeBasis(basis: RescaledBasis): Promise<IndependentBasis | undefined> {
  const canHold = async (objective: GlmObjective): Promise<boolean> =>
    denseParameters(await withElimination(againstZeros(objective))) <= NEWTON.mostParametersOnRequest;
  if (await canHold(basis.objective)) return independentBasis(basis);
  const suspects = await dependentColumns(basis.objective);
  if (suspects.length === 0) return undefined;
  if (await canHold(narrowed(basis, suspects).objective)) return independentBasis(basis, suspects);
  refuse(
    "too-many-columns",
    `${suspects.length} columns are linear combinations of each other, or nearly so, which is too many to sort out.`,
    "leave out a factor that is nested in another",
    ADD_RIDGE,
  );
}

/**
 * `drift` is how far the parameters moved while the gap fell by several orders of magnitude: next to nothing if the
 * maximum is finite, and along a diverging direction if it is not.
 */
async function judgeDrift(
  objective: GlmObjective,
  drift: Float64Array,
  oneSided: OneSided | undefined,
): Promise<Divergence> {
  const known = oneSided ? [oneSided.together] : [];
  const [{ least, top }] = await marginRanges(objective, [drift], oneSided && { direction: known[0], above: 0 });
  if (top < LEAST_DRIFT) return known;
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
  const options = {
    ...optionsIn(basis, givenOptions),
    adjustStart: oneSided && ((start: Float64Array) => oneSided.farFrom(start)),
  };
  const loose = { ...options, tolerance: DRIFT.from };
  const goOn = (point: Float64Array, rest: SolverOptions): Promise<Solution> =>
    lbfgsWhileQuicker(objective, { point }, rest);
  const near = await solvePastOutliers(objective, await lbfgsWhileQuicker(objective, undefined, loose), loose, goOn);
  let solution = near;
  let divergence: Divergence = [];
  if (near.converged) {
    const maxIterations = options.maxIterations - near.iterations;
    const nearer = await goOn(near.point, {
      ...options,
      tolerance: Math.min(options.tolerance, DRIFT.to),
      maxIterations,
    });
    solution = { ...nearer, iterations: near.iterations + nearer.iterations };
    const drift = objective.identified(moved(nearer.point, -1, near.point));
    if (objective.family.separability) divergence = await judgeDrift(objective, drift, oneSided);
  }
  if (objective.provesSeparation(solution.value)) divergence = "complete";
  return conclude(basis, solution, { divergence, aliased: independent?.aliased });
}
