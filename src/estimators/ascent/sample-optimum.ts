// Shows that large data have an optimum, without finding it.

import { plainBasis } from "../../objectives/basis.js";
import type { GlmObjective } from "../../objectives/glm.js";
import { EXACT } from "../../solvers/solver.js";
import { maximize } from "../likelihood/maximize.js";

/** A sample has at least this many rows, and this many for each parameter. It must be a small share of all. */
const SAMPLE = { rows: 2000, perParameter: 20, share: 0.05, tolerance: 1e-6 };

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
