// What solvers are asked, what they answer, and the rules that they all stop by.
import { log } from "../core/elementary.js";
import { largest } from "../core/vectors.js";
import type { PointEvaluation } from "../objectives/evaluation.js";
import type { Objective, RowObjective } from "../objectives/objective.js";
import type { WarmStart } from "./warm-start.js";

/** What a solver is asked for. */
export interface SolverOptions {
  /** The most that (value - optimum) / optimum may be. */
  tolerance: number;
  maxIterations: number;
  /** The lasso penalty of each parameter, if any. */
  lasso?: Float64Array | undefined;
  /** Whether another fit will go on from the solution. Its holder must then call `releaseWarmStart` at the end. */
  keepsState?: boolean | undefined;
  /** Whether Newton's method will check the result, so that a last step needs no margin of safety. */
  isChecked?: boolean;
  /** Whether another method can take over, so that one which makes no progress should stop soon. */
  hasFallback?: boolean;
  /** Whether Newton's method ends at once if its first Hessian is singular. */
  endsIfSingular?: boolean;
  /** Whether to end only at a point that has been evaluated, because even a short step may do harm. */
  isWary?: boolean;
  /** For a fit to a sample, whose objective is not the one that the host follows. */
  isSilent?: boolean;
  /** Moves a start that the solver has chosen by itself. */
  adjustStart?: ((start: Float64Array) => Float64Array) | undefined;
  /** Hears each iterate. */
  observe?: ((point: Float64Array) => void) | undefined;
}

/** Where a solver ended. The value includes the lasso. It can start the fit of a nearby penalty. */
export interface Solution extends WarmStart {
  value: number;
  iterations: number;
  converged: boolean;
  /** The diagonal of the last Hessian that the solver knew, for the coefficients at least. */
  diagonal?: Float64Array | undefined;
}

/** An algorithm that minimises an objective, with any lasso, over all its columns. */
export interface Solver {
  /** About what it would cost, in the units of `costsOf`; or Infinity, if it cannot take the problem. */
  cost(objective: RowObjective, options: SolverOptions): number;
  solve(objective: RowObjective, start: WarmStart | undefined, options: SolverOptions): Promise<Solution>;
}

/** Thrown where the objective is not finite even without coefficients, which only the data can be to blame for. */
export class NonFiniteData extends Error {}

/** The tolerance at which f64 runs out of digits. */
export const TIGHTEST = 1e-15;

/** The options of a fit that others are compared with. Newton's method gives up sooner by itself. */
export const EXACT: SolverOptions = { tolerance: TIGHTEST, maxIterations: 500 };

/** The share of the null objective that stands in for an optimum near 0. */
const LEAST_SHARE = 1e-8;

/** The largest value - optimum that a tolerance allows. */
export function allowedGap(objective: Objective, tolerance: number, value: number): number {
  return Math.max(tolerance, TIGHTEST) * Math.max(value, LEAST_SHARE * objective.nullLoss);
}

/** Tells the host of an iteration. Progress is the share of the gap's digits that are gone. */
export function reportIteration(
  objective: Objective,
  options: SolverOptions,
  iteration: number,
  { point, value }: { point?: Float64Array; value: number },
  gap: number,
): void {
  const digits = log(gap / value) / log(Math.min(options.tolerance, 0.1));
  if (point) options.observe?.(point);
  if (!options.isSilent) objective.monitor.report(iteration, value, Math.min(Math.max(digits || 0, 0), 1));
}

/** Evaluates the start, or the null point where there is none or it lies outside the domain. */
export async function evaluateStart<T extends PointEvaluation>(
  objective: Objective,
  start: Float64Array | undefined,
  evaluate: (point: Float64Array) => Promise<T>,
): Promise<T> {
  const evaluation = await evaluate(start ?? objective.nullPoint());
  if (Number.isFinite(evaluation.value + largest(evaluation.gradient))) return evaluation;
  if (start) return evaluateStart(objective, undefined, evaluate);
  throw new NonFiniteData();
}

/** Throws `NonFiniteData` if the objective is not finite at its null point. */
export async function checkFiniteData(objective: Objective): Promise<void> {
  await evaluateStart(objective, undefined, (point) => objective.evaluate(point));
}

/** Whether a value proves that there is no minimum to go on to. With a lasso there always is one. */
export function hasNoMinimum(objective: Objective, { lasso }: SolverOptions, value: number): boolean {
  return !lasso && objective.provesSeparation(value);
}
