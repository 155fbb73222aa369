// Preconditioned L-BFGS. With a lasso it keeps to one orthant at a time.

import { dot, moved } from "../core/vectors.js";
import type { Curvature } from "../objectives/curvature.js";
import type { PointEvaluation } from "../objectives/evaluation.js";
import type { RowObjective } from "../objectives/objective.js";
import { unsettledCoefficients, weakColumns } from "./flat-directions.js";
import { diagonalSafety, GapEstimator, gramSafety, wideSafety } from "./gap-estimator.js";
import { lassoValue, leastSubgradient } from "./lasso.js";
import { LbfgsHistory } from "./lbfgs-history.js";
import { backtrack, openingLength } from "./line-search.js";
import { freeParameters, holdsBlocked, lengthToZero, projectOntoOrthant } from "./orthant.js";
import { type CurvatureHints, type CurvedEvaluation, PreconditionerSchedule } from "./preconditioner-schedule.js";
import {
  allowedGap,
  evaluateStart,
  hasNoMinimum,
  reportIteration,
  type Solution,
  type SolverOptions,
  TIGHTEST,
} from "./solver.js";
import { lbfgsStateOn, resume, type WarmStart } from "./warm-start.js";

/** What L-BFGS may know before its first pass. */
export interface LbfgsStart extends Partial<WarmStart>, CurvatureHints {
  /** Steps to start from, and to add to. */
  history?: LbfgsHistory | undefined;
  /** Whether the point is the optimum of a sample. */
  isSampled?: boolean;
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
  if (start.isSampled && first.value > 2 * objective.nullLoss) {
    // The sample lacked a row with a huge cell.
    history.release();
    return lbfgs(objective, { isEven: false }, options);
  }
  await schedule.update(first, resumed && earlier.curvatureValue);
  const { evaluation, ...solution } = await iterate(objective, first, !start.point, schedule, history, options);

  schedule.release();
  const { curvature, curvatureValue } = schedule;
  solution.diagonal = curvature && diagonalOf(curvature);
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
  const isSingle = valueBytes === 4 && !isSparse;
  const leastNoise = isSingle ? NOISE.single : NOISE.double;
  const gaps = new GapEstimator(leastNoise);
  const partIndices = schedule.exactPart && objective.layout.indicesOfSubset(schedule.exactPart.columns);
  const coupled = partIndices?.filter((k) => k < objective.layout.coefficients) ?? new Int32Array(0);
  let current: CurvedEvaluation = first;
  let isExact = !!schedule.exactPart;
  let wasFullStep = false;
  let shortSteps = 0;

  for (let iterations = 0; ; iterations++) {
    if (iterations > 0) await schedule.update(current);
    const { point } = current;
    const { preconditioner, isSketched, isDiagonal } = schedule;
    const value = current.value + lassoValue(lasso, point);
    const gradient = leastSubgradient(lasso, point, current.gradient);
    const free = lasso && freeParameters(lasso, point, gradient);
    let direction = history.direction(gradient, preconditioner, free);
    const promised = Math.abs(dot(gradient, direction)) / 2;
    // Collinear coefficients must move together, so none of them can be cut off at 0 afterwards.
    while (free && holdsBlocked(coupled, { point, gradient }, direction, free)) {
      const freeGradient = gradient.map((value, k) => value * free[k]);
      direction = history.direction(freeGradient, preconditioner, free);
    }
    const slope = dot(gradient, direction);

    const safety = Math.max(
      isDiagonal ? diagonalSafety(objective, free) : gramSafety(objective, isSketched),
      wideSafety(objective, preconditioner, gradient, promised),
    );
    const gap = gaps.estimate(value, promised, safety);
    const cancelled = cancellationError(coupled, point, schedule);
    const noise = leastNoise + cancelled / (value || 1);
    const allowed = allowedGap(objective, options.tolerance, value) + 100 * cancelled * cancelled;
    const here = { point, value, iterations, converged: false, evaluation: current };
    reportIteration(objective, options, iterations, here, gap);
    // Before any step, a diagonal's promise has nothing to be checked against.
    if (gap <= (iterations === 0 && isDiagonal ? allowed / 100 : allowed)) {
      const doubt = isDiagonal && !isChecked ? doubtAt(objective, options, schedule, { value, gradient }) : undefined;
      if (doubt === "weak") return here;
      if (!doubt || promised <= allowedGap(objective, TIGHTEST, value))
        return { ...here, converged: preconditioner.isReliable };
    }
    const isStuck = !Number.isFinite(slope) || hasNoMinimum(objective, options, value) || gaps.isStalled(value);
    if (iterations >= options.maxIterations || isStuck) return here;

    // After a step that shrank the gap a hundredfold, a short one like it needs no pass of its own.
    const contraction = wasFullStep && !lasso && (isSketched || isChecked) ? gaps.contraction(value, promised) : 1;
    const shrink = isChecked ? contraction : Math.max(10 * contraction, 0.04);
    if (shrink < 0.1 && !options.isWary && promised * shrink * safety <= 2 * allowed) {
      const end = { point: moved(point, 1, direction), value: value - promised, iterations: iterations + 1 };
      return { ...here, ...end, converged: preconditioner.isReliable };
    }

    const ahead = gaps.iterationsFor(gap / allowed, promised);
    // Where a run stalls with next to nothing to gain, f32 products are too coarse for the tolerance.
    const isSlow = ahead > 50 && promised < noise * value * 1e-3;
    // Large coefficients make them coarser still. The line search then cuts steps short for their rounding error alone.
    const isCutByNoise = isSingle && !lasso && iterations > 0 && !wasFullStep && promised < 100 * noise * value;
    if (!isExact && (isSlow || isCutByNoise)) {
      isExact = true;
      current = await objective.evaluate(point, true);
      continue;
    }
    const upgrades = !isExact && schedule.upgrade(iterations, ahead);
    const rebuilds = (!isExact || !!schedule.exactPart) && schedule.isDue(current.value - promised, ahead);
    const isOpening = iterations === 0 && isFromNull && isSketched;
    const firstLength = isOpening
      ? openingLength(objective, slope)
      : lasso
        ? lengthToZero(coupled, point, direction)
        : 1;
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

/** The diagonal of a curvature, for all coefficients. */
function diagonalOf({ blocks }: Curvature): Float64Array {
  const { length } = blocks[0].squares;
  if (blocks.length === 1) return blocks[0].squares;
  const diagonal = new Float64Array(blocks.length * length);
  for (const [c, { squares }] of blocks.entries()) diagonal.set(squares, c * length);
  return diagonal;
}

/**
 * Whether a flat direction may hide a gain from a diagonal preconditioner. More iterations will settle that, unless a
 * `weak` column is among those in doubt, which needs an exact part.
 */
function doubtAt(
  objective: RowObjective,
  options: SolverOptions,
  { exactPart, curvature }: PreconditionerSchedule,
  here: Pick<PointEvaluation, "value" | "gradient">,
): "weak" | "unsettled" | undefined {
  if (options.isSilent) return undefined;
  const inDoubt = Array.from(unsettledCoefficients(objective, options, here), (k) => k % objective.layout.columns);
  if (inDoubt.length === 0) return undefined;
  if (exactPart) {
    const isExact = new Set(exactPart.columns);
    return inDoubt.every((column) => isExact.has(column)) ? undefined : "unsettled";
  }
  const weak = new Set(weakColumns(objective, options, { ...here, diagonal: diagonalOf(curvature as Curvature) }));
  return inDoubt.some((column) => weak.has(column)) ? "weak" : "unsettled";
}

/** The rounding error of a linear predictor in which the terms of some coefficients may all but cancel. */
function cancellationError(indices: Int32Array, point: Float64Array, { curvature }: PreconditionerSchedule): number {
  const blocks = curvature?.blocks ?? [];
  let size = 0;
  for (const k of indices) {
    const { length } = blocks[0].squares;
    size += Math.abs(point[k]) * Math.sqrt(blocks[Math.floor(k / length)].squares[k % length]);
  }
  return Number.EPSILON * size;
}
