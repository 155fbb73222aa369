// What a sample of the rows can tell a solver. It only changes the speed: all rows judge convergence.

import { sharesPredictor } from "../families/family.js";
import { Cholesky } from "../linalg/cholesky.js";
import type { RowObjective } from "../objectives/objective.js";
import { type LbfgsStart, lbfgs } from "./lbfgs.js";
import { LbfgsHistory } from "./lbfgs-history.js";
import { SAMPLE } from "./tuning.js";

/** A start from the optimum of a sample, with the curvature there, if the rows are many enough for that to pay. */
export async function sampledStart(objective: RowObjective): Promise<LbfgsStart> {
  const { family, layout } = objective;
  const { rows, heldRowCount, columns } = objective.shape;
  const mostRows = family.isQuadratic ? SAMPLE.mostRows.constant : SAMPLE.mostRows.varying;
  const size = Math.max(
    SAMPLE.fewestRows,
    Math.min(SAMPLE.mostRowsPerColumn * columns, mostRows, rows / SAMPLE.thinning, heldRowCount),
  );
  if (rows < SAMPLE.leastThinning * size || size < SAMPLE.fewestRowsPerParameter * layout.size) return {};
  const { sample, isEven } = await objective.sample(size);
  // The sample's optimum is itself off by a gap of parameters / rows, so there is no use in getting much closer.
  const tolerance = (0.1 * layout.size) / size;
  // Sketches leave out how the linear predictors are coupled. The sample's steps have learnt some of that, so they are kept.
  const history = family.predictors > 1 ? new LbfgsHistory(objective) : undefined;
  const options = { tolerance, maxIterations: SAMPLE.mostIterations, isSilent: true, keepsState: !!history };
  const { point } = await lbfgs(sample, { isEven, history }, options);
  if (!sharesPredictor(family))
    return { point, isSampled: true, isEven, history, guide: (await sample.withCurvature(point)).curvature };
  // A sketch would miss how thresholds and coefficients move together. The sample may miss a rare level, so Newton checks.
  const factor = Cholesky.damped((await sample.withHessian(point)).hessian, layout.size);
  return { point, isSampled: true, preconditioner: { apply: (gradient) => factor.solve(gradient), isReliable: false } };
}
