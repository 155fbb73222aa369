// One huge cell gives its column so much curvature that every step looks small, long before the optimum. Its row is then
// fitted all but perfectly, and a coefficient that is a little larger takes it out of the way.

import { log } from "../core/elementary.js";
import { indicesWhere } from "../core/vectors.js";
import type { PointEvaluation } from "../objectives/evaluation.js";
import type { Objective } from "../objectives/objective.js";
import { lassoValue, leastSubgradient } from "./lasso.js";
import type { Solution, SolverOptions } from "./solver.js";

/** A coefficient is suspect if its curvature is this many times what its column's usual values would give. */
const DOMINANT = 1e4;

/** A Newton step moves such a row's linear predictor by 1 or more, and this many leave it no curvature. */
const STEPS_PAST = 100;

/** A coefficient whose gradient is under this share of what the other rows give it has reached its optimum. */
const LEAST_PULLS = 0.1;

/** Each round deals with the cells of one order of magnitude, in every column. */
const MOST_ROUNDS = 5;

/** An objective that knows each coefficient's curvature: at a point, and as the usual values of its column would give it. */
export interface CurvedObjective extends Objective {
  usualCurvatures(): Float64Array;
  withCurvature(point: Float64Array): Promise<PointEvaluation & { curvature: { blocks: { squares: Float64Array }[] } }>;
}

/** A point past the huge cells that hold a solution back, if the objective still falls there. */
async function pointPast(
  objective: CurvedObjective,
  { point, value, diagonal }: Solution,
  { lasso }: SolverOptions,
): Promise<Float64Array | undefined> {
  if (!diagonal) return undefined;
  const { columns, coefficients } = objective.layout;
  const usual = objective.usualCurvatures();
  const suspects = indicesWhere(coefficients, (k) => diagonal[k] > DOMINANT * usual[k % columns]);
  if (suspects.length === 0) return undefined;

  const isWorse = (there: PointEvaluation, share: number): boolean =>
    !(there.value + lassoValue(lasso, there.point) <= value * (1 + share));
  // A row that the others pull against is like a wall. Steps from beyond it jump over it, and those from 0 do not.
  const fromZero = point.slice();
  for (const k of suspects) fromZero[k] = 0;
  const here = await objective.withCurvature(point);
  if (isWorse(here, 1e-6)) return fromZero;
  const { curvature, gradient } = here;
  const descent = leastSubgradient(lasso, point, gradient);
  const stepOf = (k: number): number => {
    const square = curvature.blocks[Math.floor(k / columns)].squares[k % columns];
    return -descent[k] / Math.max(square, DOMINANT * usual[k % columns]);
  };
  const moving = suspects.filter((k) => descent[k] !== 0 && !objective.heldParameters.includes(k));
  const evaluateAfter = (steps: (k: number) => number): Promise<PointEvaluation> => {
    const trial = point.slice();
    for (const k of moving) trial[k] += steps(k) * stepOf(k);
    return objective.evaluate(trial, true);
  };
  if (moving.length === 0) return undefined;
  const past = await evaluateAfter(() => STEPS_PAST);
  if (isWorse(past, 1)) return fromZero;
  const further = leastSubgradient(lasso, past.point, past.gradient);
  // Where the other rows pull back, the huge cell's pull meets theirs after it has fallen by a factor of e for each step.
  const stepsOf = (k: number): number => {
    const pulls = descent[k] / further[k];
    return pulls > 0 ? STEPS_PAST : pulls < -LEAST_PULLS ? Math.min(log(1 - pulls), STEPS_PAST) : 0;
  };
  if (moving.every((k) => stepsOf(k) === 0)) return undefined;
  const there = moving.every((k) => stepsOf(k) === STEPS_PAST) ? past : await evaluateAfter(stepsOf);
  return isWorse(there, 1e-8) ? undefined : there.point;
}

/** Goes on from a solution, for as long as huge cells have held it back. */
export async function solvePastOutliers<T extends Solution>(
  objective: CurvedObjective,
  first: T,
  options: SolverOptions,
  solveFrom: (point: Float64Array, options: SolverOptions) => Promise<T>,
): Promise<T> {
  let best = first;
  for (let round = 0; round < MOST_ROUNDS && best.iterations < options.maxIterations; round++) {
    const start = objective.family.isQuadratic ? undefined : await pointPast(objective, best, options);
    if (!start) break;
    const next = await solveFrom(start, {
      ...options,
      isWary: true,
      maxIterations: options.maxIterations - best.iterations,
    });
    best = { ...next, iterations: best.iterations + next.iterations };
  }
  return best;
}
