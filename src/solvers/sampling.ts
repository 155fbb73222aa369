// What a sample of the rows can tell a solver. It only changes the speed: all rows judge convergence.

import { sharesPredictor } from "../families/family.js";
import { Cholesky } from "../linalg/cholesky.js";
import type { RowObjective } from "../objectives/objective.js";
import { sketchesAllRows } from "./costs.js";
import { type LbfgsStart, lbfgs } from "./lbfgs.js";
import { LbfgsHistory } from "./lbfgs-history.js";
import { SAMPLE } from "./tuning.js";

/** The optimum of a sample, if the rows are many enough for that to pay. Its `history` is there if it `keepsSteps`. */
async function sampledOptimum(
  objective: RowObjective,
  keepsSteps: boolean,
): Promise<(LbfgsStart & { point: Float64Array; sample: RowObjective }) | undefined> {
  const { family, layout } = objective;
  const { rows, heldRowCount, columns } = objective.shape;
  const mostRows = family.isQuadratic ? SAMPLE.mostRows.constant : SAMPLE.mostRows.varying;
  const size = Math.max(
    SAMPLE.fewestRows,
    Math.min(SAMPLE.mostRowsPerColumn * columns, mostRows, rows / SAMPLE.thinning, heldRowCount),
  );
  if (rows < SAMPLE.leastThinning * size || size < SAMPLE.fewestRowsPerParameter * layout.size) return undefined;
  const { sample, isEven } = await objective.sample(size);
  // The sample's optimum is itself off by a gap of parameters / rows, so there is no use in getting much closer.
  const tolerance = (0.1 * layout.size) / size;
  const history = keepsSteps ? new LbfgsHistory(objective) : undefined;
  const options = { tolerance, maxIterations: SAMPLE.mostIterations, isSilent: true, keepsState: keepsSteps };
  const { point } = await lbfgs(sample, { isEven, history }, options);
  return { point, sample, isEven, history };
}

/** A start for a solver that forms its own Hessians: the optimum of a sample, where that pays. */
export async function sampledPoint(objective: RowObjective): Promise<Pick<LbfgsStart, "point">> {
  const optimum = await sampledOptimum(objective, false);
  return optimum ? { point: optimum.point } : {};
}

/** A start for L-BFGS: that point, with the curvature there. */
export async function sampledStart(objective: RowObjective): Promise<LbfgsStart> {
  const { family, layout } = objective;
  // Sketches leave out how the linear predictors are coupled. The sample's steps have learnt some of that, so they are kept.
  const optimum = await sampledOptimum(objective, family.predictors > 1);
  if (!optimum) return {};
  const { point, sample, isEven, history } = optimum;
  if (!sharesPredictor(family)) {
    const guide = sketchesAllRows(objective) ? undefined : (await sample.withCurvature(point)).curvature;
    return { point, isSampled: true, isEven, history, guide };
  }
  // A sketch would miss how thresholds and coefficients move together. The sample may miss a rare level, so Newton checks.
  const factor = Cholesky.damped((await sample.withHessian(point)).hessian, layout.size);
  return { point, isSampled: true, preconditioner: { apply: (gradient) => factor.solve(gradient), isReliable: false } };
}
