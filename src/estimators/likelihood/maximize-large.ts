// Maximum likelihood for a model whose Hessian is too large to form, with the same checks by other means.

import { largest, moved } from "../../core/vectors.js";
import type { RescaledBasis } from "../../objectives/basis.js";
import { ExactPart } from "../../objectives/curvature.js";
import type { GlmObjective } from "../../objectives/glm.js";
import { lbfgs } from "../../solvers/lbfgs.js";
import { solvePastOutliers } from "../../solvers/outliers.js";
import { type Solution, type SolverOptions, TIGHTEST } from "../../solvers/solver.js";
import { amountColumns, independentLargeBasis } from "./aliasing-large.js";
import { conclude, type Maximum, optionsIn } from "./maximize.js";
import { OneSided } from "./one-sided.js";
import { type Divergence, marginRanges } from "./separation.js";

/** The gaps between which the parameters' drift is measured. */
const DRIFT = { from: 1e-9, to: TIGHTEST };

/** A drift below this is none. One that makes a margin worse by this share of the most that it moves any proves nothing. */
const LEAST_DRIFT = 0.1;
const DRIFT_ERROR = 0.01;

/** Under a canonical link, separation at the smaller gap leaves some margin above this. */
const FITTED_MARGIN = 12;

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
