// What a sample of the rows can tell a solver. It only changes the speed: all rows judge convergence.
import { sharesScore } from "../families/ordinal.js";
import { Cholesky } from "../linalg/cholesky.js";
import type { Objective } from "../objectives/glm.js";
import { quasiNewton } from "./lbfgs.js";
import { StepMemory } from "./lbfgs-history.js";
import type { HeadStart } from "./preconditioner-schedule.js";

/** A start from the optimum of a sample, with the curvature there, if the rows are many enough for that to pay. */
export async function sampledStart(objective: Objective): Promise<HeadStart> {
  const { rows, held } = objective.dataset.matrix;
  const { columns, parameterCount, family } = objective;
  // Least squares has the same curvature everywhere, so its start may be rougher.
  const size = Math.max(
    2000,
    Math.min(500 * columns, objective.isQuadratic ? 10_000 : 25_000, rows / 12, held?.rows ?? rows),
  );
  // With fewer rows for each parameter, a sample's optimum is too far off to save a pass.
  if (rows < 4 * size || size < 25 * parameterCount) return {};
  const { sample, isEven } = await objective.sample(size);
  // The sample's optimum is itself off by a gap of parameters / rows, so there is no use in getting much closer.
  const goal = { tolerance: (0.1 * parameterCount) / size, maxIterations: 40, isSilent: true };

  // Sketches leave out how classes pull on each other. The sample's steps have learnt some of that, so they are kept.
  const memory = family.predictors > 1 ? StepMemory.of(objective) : undefined;
  const { point: start } = await quasiNewton(sample, { isEven, memory }, goal);
  if (!sharesScore(family)) return { start, isEven, memory, guide: (await sample.withCurvature(start)).curvature };
  // A sketch would miss how thresholds and slopes move together. The sample may miss a rare level, so Newton checks.
  const factor = Cholesky.damped((await sample.withHessian(start)).hessian, parameterCount);
  return { start, fixed: { apply: (gradient) => factor.solve(gradient), isReliable: false } };
}
