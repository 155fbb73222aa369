// Preconditioned L-BFGS. With a lasso it keeps to one orthant at a time, as OWL-QN does (Andrew and Gao 2007).

import { dot, moved } from "../core/vectors.js";
import type { PointEvaluation } from "../objectives/evaluation.js";
import type { RowObjective } from "../objectives/objective.js";
import { diagonalSafety, GapEstimator, gramSafety } from "./gap-estimator.js";
import { lassoValue, leastSubgradient } from "./lasso.js";
import { LbfgsHistory } from "./lbfgs-history.js";
import { backtrack, openingLength } from "./line-search.js";
import type { Preconditioner } from "./preconditioner.js";
import { type CurvatureHints, type CurvedEvaluation, PreconditionerSchedule } from "./preconditioner-schedule.js";
import {
  allowedGap,
  evaluateStart,
  hasNoMinimum,
  reportIteration,
  type Solution,
  type SolverOptions,
} from "./solver.js";
import { lbfgsStateOn, resume, type WarmStart } from "./warm-start.js";

/** What L-BFGS may know before its first pass. */
export interface LbfgsStart extends Partial<WarmStart>, CurvatureHints {
  /** Steps to start from, and to add to. */
  history?: LbfgsHistory | undefined;
}

/** The share of a value that may be rounding error, with dense f32 products and otherwise. */
const NOISE = { single: 1e-8, double: 1e-13 };

/** A sketch's steps may keep running into zeros of a lasso. After this many short ones, Newton's method must take over. */
const MOST_SHORT_STEPS = 2;
const SHORT_STEP = 0.05;

/** A step that an orthant's edge cuts below this length shows that the remembered ones mislead. */
const BLOCKED_STEP = 0.01;

/** Minimises an objective with any lasso. */
export async function lbfgs(objective: RowObjective, start: LbfgsStart, options: SolverOptions): Promise<Solution> {
  const earlier = start.point && lbfgsStateOn(objective, start);
  const schedule = new PreconditionerSchedule(objective, { guide: earlier?.curvature, ...start }, options);
  const resumed = earlier && (await resume(objective, start.point as Float64Array, earlier));
  const history = (resumed ? earlier.history : start.history) ?? new LbfgsHistory(objective);
  if (start.lbfgs?.history !== history) start.lbfgs?.history?.release();

  const first =
    resumed ?? (await evaluateStart(objective, start.point, (point) => schedule.evaluateWithCurvature(point)));
  await schedule.update(first, resumed && earlier.curvatureValue);
  const { evaluation, ...solution } = await iterate(objective, first, !start.point, schedule, history, options);

  schedule.release();
  const { curvature, curvatureValue } = schedule;
  if (options.keepsState && curvature) {
    return { ...solution, lbfgs: { objective, evaluation, curvature, curvatureValue, history } };
  }
  history.release();
  return solution;
}

/** The iterations, and the last evaluation that they made. */
async function iterate(
  objective: RowObjective,
  first: PointEvaluation,
  isFromNull: boolean,
  schedule: PreconditionerSchedule,
  history: LbfgsHistory,
  options: SolverOptions,
): Promise<Solution & { evaluation: PointEvaluation }> {
  const { lasso, isChecked } = options;
  const { valueBytes, isSparse } = objective.shape;
  const noise = valueBytes === 4 && !isSparse ? NOISE.single : NOISE.double;
  const gaps = new GapEstimator(noise);
  let current: CurvedEvaluation = first;
  let isExact = false;
  let wasFullStep = false;
  let shortSteps = 0;

  for (let iterations = 0; ; iterations++) {
    if (iterations > 0) await schedule.update(current);
    const { point } = current;
    const { preconditioner, isSketched, isDiagonal } = schedule;
    const value = current.value + lassoValue(lasso, point);
    const gradient = leastSubgradient(lasso, point, current.gradient);
    const free = lasso && freeParameters(lasso, point, gradient);
    const direction = history.direction(gradient, preconditioner, free);
    const slope = dot(gradient, direction);

    const promised = Math.abs(slope) / 2;
    const safety = isDiagonal ? diagonalSafety(objective, gradient, promised, free) : gramSafety(objective, isSketched);
    const gap = gaps.estimate(value, promised, safety);
    const allowed = allowedGap(objective, options.tolerance, value);
    const here = { point, value, iterations, converged: false, evaluation: current };
    reportIteration(objective, options, iterations, here, gap);
    // Before any step, a diagonal's promise has nothing to be checked against.
    if (gap <= (iterations === 0 && isDiagonal ? allowed / 100 : allowed))
      return { ...here, converged: preconditioner.isReliable };
    if (iterations >= options.maxIterations || hasNoMinimum(objective, options, value)) return here;

    // After a step that shrank the gap a hundredfold, a short one like it needs no pass of its own.
    const contraction = wasFullStep && !lasso && (isSketched || isChecked) ? gaps.contraction(value, promised) : 1;
    const shrink = isChecked ? contraction : Math.max(10 * contraction, 0.04);
    if (shrink < 0.1 && promised * shrink * safety <= 2 * allowed) {
      const end = { point: moved(point, 1, direction), value: value - promised, iterations: iterations + 1 };
      return { ...here, ...end, converged: preconditioner.isReliable };
    }

    const ahead = gaps.iterationsFor(gap / allowed, promised);
    // Where a run stalls with next to nothing to gain, f32 products are too coarse for the tolerance.
    if (!isExact && ahead > 50 && promised < noise * value * 1e-3) {
      isExact = true;
      current = await objective.evaluate(point, true);
      continue;
    }
    const upgrades = !isExact && schedule.upgrade(iterations, ahead);
    const rebuilds = !isExact && schedule.isDue(current.value - promised, ahead);
    const firstLength = iterations === 0 && isFromNull && isSketched ? openingLength(objective, slope) : 1;
    const found = await backtrack({ value, slope, noise, lasso, firstLength }, (length): Promise<CurvedEvaluation> => {
      const trial = moved(point, length, direction);
      if (lasso) projectOntoOrthant(trial, { point, gradient }, lasso, preconditioner);
      const takesCurvature = upgrades || (rebuilds && length === firstLength);
      return takesCurvature ? schedule.evaluateWithCurvature(trial) : objective.evaluate(trial, isExact);
    });
    if (!found || found.length <= SHORT_STEP) shortSteps++;
    if ((!found && history.isEmpty) || (lasso && isSketched && shortSteps > MOST_SHORT_STEPS)) return here;
    // Steps that were taken under a worse preconditioner would spoil a better one.
    if (found && !upgrades && !(lasso && found.length < BLOCKED_STEP)) history.remember(current, found.evaluation);
    else history.clear();
    gaps.record(value, promised);
    wasFullStep = found?.length === 1;
    current = found?.evaluation ?? current;
  }
}

/** 1 for each parameter that may move, and 0 for those that the lasso holds at 0. */
function freeParameters(lasso: Float64Array, point: Float64Array, subgradient: Float64Array): Float64Array {
  const free = new Float64Array(point.length);
  for (let j = 0; j < free.length; j++) if (point[j] || subgradient[j] || !lasso[j]) free[j] = 1;
  return free;
}

/** Takes to 0 the parameters that a step would carry out of their orthant. */
function projectOntoOrthant(
  trial: Float64Array,
  { point, gradient }: Pick<PointEvaluation, "point" | "gradient">,
  lasso: Float64Array,
  preconditioner: Preconditioner,
): void {
  const back = new Float64Array(trial.length);
  for (let j = 0; j < back.length; j++) if (lasso[j] && trial[j] * (point[j] || -gradient[j]) <= 0) back[j] = -trial[j];
  preconditioner.addCentred?.(trial, back);
}
