import { log } from "../core/elementary.js";
import { largest } from "../core/vectors.js";
import type { Evaluated, Objective } from "../objectives/glm.js";
import type { Trail } from "./warm-start.js";

/** What a solver is asked for. */
export interface Goal {
  /** The most that (value - optimum) / optimum may be. */
  tolerance: number;
  maxIterations: number;
  /** The lasso penalty of each parameter, if any. */
  lasso?: Float64Array | undefined;
  /** Along a path: what the earlier fits found. */
  trail?: Trail | undefined;
  /** Whether Newton's method will check the result, so that a last step needs no margin of safety. */
  isChecked?: boolean;
  /** For a fit to a sample, whose objective is not the one that the host follows. */
  isSilent?: boolean;
  /** Hears each iterate. */
  observe?: ((point: Float64Array) => void) | undefined;
}

/** Where a solver ended. The value includes the lasso. */
export interface Solution {
  point: Float64Array;
  value: number;
  iterations: number;
  converged: boolean;
}

/** Thrown where the objective is not finite even without slopes, which only the data can be to blame for. */
export class NonFiniteData extends Error {}

/** The tolerance at which f64 runs out of digits. */
export const TIGHTEST = 1e-15;

/** The share of the null objective that stands in for an optimum near 0. */
const LEAST_SHARE = 1e-8;

/** The largest value - optimum that a tolerance allows. */
export function allowedGap(objective: Objective, tolerance: number, value: number): number {
  return Math.max(tolerance, TIGHTEST) * Math.max(value, LEAST_SHARE * objective.totals.nullValue);
}

/** Tells the host of an iteration. Progress is the share of the gap's digits that are gone. */
export function reportIteration(
  objective: Objective,
  goal: Goal,
  iteration: number,
  at: Omit<Evaluated, "gradient">,
  gap: number,
): void {
  const digits = log(gap / at.value) / log(Math.min(goal.tolerance, 0.1));
  goal.observe?.(at.point);
  if (!goal.isSilent) objective.monitor.report(iteration, at.value, Math.min(Math.max(digits || 0, 0), 1));
}

/** Evaluates the start, or the null point where there is none or it lies outside the domain. */
export async function begin<T extends Evaluated>(
  objective: Objective,
  start: Float64Array | undefined,
  evaluate: (point: Float64Array) => Promise<T>,
): Promise<T> {
  const evaluated = await evaluate(start ?? objective.nullPoint());
  if (Number.isFinite(evaluated.value + largest(evaluated.gradient))) return evaluated;
  if (start) return begin(objective, undefined, evaluate);
  throw new NonFiniteData();
}

/**
 * Whether an unpenalised fit puts every row on its own side, which proves complete separation. Under any link, a row
 * that is not has a loss above 0.45.
 */
export function splitsCompletely(objective: Objective, goal: Pick<Goal, "lasso">, value: number): boolean {
  const { totals, settings, dataset } = objective;
  if (objective.isQuadratic || settings.ridge || goal.lasso || dataset.offsets) return false;
  return value * totals.weight < 0.45 * totals.leastWeight;
}
