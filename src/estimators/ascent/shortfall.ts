// Proves that a brief run on large data has stopped short of an optimum, without finding that optimum.

import { dot, moved } from "../../core/vectors.js";
import { plainBasis } from "../../objectives/basis.js";
import type { PointEvaluation } from "../../objectives/evaluation.js";
import type { GlmObjective } from "../../objectives/glm.js";
import { evaluateWithLasso, type Landscape } from "../../solvers/gradient-descent.js";
import { leastSubgradient } from "../../solvers/lasso.js";
import { allowedGap, EXACT } from "../../solvers/solver.js";
import { maximize } from "../likelihood/maximize.js";

/** A sample has at least this many rows, and this many for each parameter. It must be a small share of all. */
const SAMPLE = { rows: 2000, perParameter: 20, share: 0.05, tolerance: 1e-6 };

/**
 * Whether one step down the gradient gains more than a tolerance allows. Where the most that this direction can gain is G,
 * a step whose tangent gains 2g gains about 2g - g² / G, and that is above g just where G is.
 */
export async function canGainMore(landscape: Landscape, end: PointEvaluation, tolerance: number): Promise<boolean> {
  const { objective, lasso, stepScales } = landscape;
  const { columns, coefficients } = objective.layout;
  const gradient = leastSubgradient(lasso, end.point, end.gradient);
  const direction = gradient.map((value, k) => (stepScales && k < coefficients ? stepScales[k % columns] : 1) * value);
  const length = (2 * allowedGap(objective, tolerance, end.value)) / dot(gradient, direction);
  if (!(length < Infinity)) return false;
  const trial = moved(end.point, -length, direction);
  // A lasso's coefficient stops at 0.
  if (lasso) for (let k = 0; k < trial.length; k++) if (lasso[k] && trial[k] * end.point[k] < 0) trial[k] = 0;
  const { value } = await evaluateWithLasso(landscape, trial);
  return end.value - value > allowedGap(objective, tolerance, value);
}

/**
 * Whether a sample of the rows has a single finite optimum. All the rows then have one too: a direction that separated
 * them, or left their linear predictors as they are, would do the same in the sample.
 */
export async function sampleHasOptimum(objective: GlmObjective): Promise<boolean> {
  const rows = Math.max(SAMPLE.rows, SAMPLE.perParameter * objective.layout.size);
  if (rows > SAMPLE.share * objective.shape.rows) return false;
  const { sample } = await objective.sample(rows);
  const unpenalized = plainBasis(sample.with({ ridge: undefined, base: objective.settings.base }));
  const { status, aliased } = await maximize(unpenalized, { ...EXACT, tolerance: SAMPLE.tolerance, isSilent: true });
  return status === "converged" && aliased.length === 0;
}
