import { dot, moved, tabulate } from "../core/vectors.js";
import type { Curvature, Sketch } from "../objectives/curvature.js";
import type { Evaluated, Objective } from "../objectives/objective.js";
import { costsOf } from "./costs.js";
import { Forecast } from "./forecast.js";
import { allowedGap, begin, type Goal, reportIteration, type Solution, splitsCompletely } from "./goal.js";
import { lassoValue, leastSubgradient } from "./lasso.js";
import { backtrack, openingLength } from "./line-search.js";
import { StepMemory } from "./memory.js";
import { type Preconditioner, preconditioner } from "./preconditioner.js";
import { type Trail, trailOf } from "./trail.js";

/** Where L-BFGS gets its preconditioner. */
export interface Preconditioning {
  /** The rows to sketch the Gram matrices from. Without it the diagonal serves. */
  sketchRows?: number | undefined;
  /** The curvature near the start, to guide the first sketch. */
  guide?: Curvature | undefined;
  isEven?: Sketch["isEven"];
  isPooled?: Sketch["isPooled"];
  /** What a new preconditioner costs, in passes. One is built at most that often. */
  cost: number;
  /** A better plan, for a run that turns out long enough to repay it. */
  upgrade?: Preconditioning | undefined;
  /** One to use throughout, in place of all that. */
  fixed?: Preconditioner | undefined;
  /** Steps to start from, and to add to. */
  memory?: StepMemory | undefined;
  /** Whether Newton's method will check the result, so that a last step needs no margin of safety. */
  isChecked?: boolean;
}

type Visited = Evaluated & { curvature?: Curvature };

/** A preconditioner is stale once the objective has fallen by this share, or after this many iterations. */
const STALE_GAIN = 0.03;
const STALE_ITERATIONS = 12;

/**
 * The factor by which the model's promise may fall short of the gap. A sketch misses how an ordinal model's
 * thresholds and slopes move together. With about as many columns as rows, some
 * directions have no curvature but the ridge's, which a diagonal overstates by orders of magnitude. Strong convexity
 * then bounds the gap by Σ gradient² / 2 ridge.
 */
function safetyFactor(objective: Objective, plan: Preconditioning, gradient: Float64Array, promised: number): number {
  const { dataset, settings, columns, slopes, family } = objective;
  if (plan.fixed || plan.sketchRows) return plan.fixed || family.kind !== "ordinal" ? 2 : 10;
  const { ridge } = settings;
  let bound = 0;
  for (let k = 0; ridge && 2 * columns > dataset.matrix.rows && k < slopes; k++)
    bound += (gradient[k] * gradient[k]) / ridge[k % columns] / 2;
  return Math.min(Math.max(bound / promised || 0, 4), 1e5);
}

/** Along a path, the curvature is taken anew once the objective has changed by this share. */
const PATH_CHANGE = 0.15;

/** The start of a path's next fit, with the curvature that the last one had, if that will still do. */
async function resume(
  objective: Objective,
  start: Float64Array,
  { objective: last, evaluated, curvature, builtAt, memory }: NonNullable<Trail["descent"]>,
): Promise<Visited | undefined> {
  if (Math.abs(evaluated.value - builtAt) > PATH_CHANGE * builtAt) return undefined;
  const changeRidge = (point: Float64Array, gradient: Float64Array): number =>
    last.addRidge(point, gradient, -1) + objective.addRidge(point, gradient);
  memory.amend(changeRidge);
  if (start.some((value, k) => value !== evaluated.point[k]))
    return { ...(await objective.evaluate(start)), curvature };
  const gradient = evaluated.gradient.slice();
  return { point: start, value: evaluated.value + changeRidge(start, gradient), gradient, curvature };
}

/** L-BFGS with a preconditioner. With a lasso it keeps to one orthant at a time, after Andrew and Gao (2007). */
export async function quasiNewton(
  objective: Objective,
  start: Float64Array | undefined,
  goal: Goal,
  firstPlan: Preconditioning,
): Promise<Solution> {
  let plan = firstPlan;
  const { lasso } = goal;
  const { matrix } = objective.dataset;
  const trail = trailOf(objective, goal.trails);
  const earlier = start && trail.descent;
  let guide = earlier?.curvature ?? plan.guide;
  const survey = async (point: Float64Array): Promise<Visited> => {
    if (plan.fixed) return objective.evaluate(point, true);
    if (!plan.sketchRows) return objective.withCurvature(point);
    guide ??= (await objective.withCurvature(point)).curvature;
    return objective.withCurvature(point, { ...plan, guide, rows: plan.sketchRows });
  };

  const resumed = earlier && (await resume(objective, start, earlier));
  let current: Visited = resumed ?? (await begin(objective, start, survey));
  let inverse = plan.fixed as Preconditioner;
  let built = { iteration: 0, value: 0 };
  const memory =
    (resumed ? earlier.memory : plan.memory) ??
    new StepMemory(costsOf(objective).pass / objective.parameterCount / (lasso ? 2 : 1));
  const noise = matrix.valueBytes === 4 && !matrix.isSparse ? 1e-8 : 1e-13;
  let isExact = false;
  const forecast = new Forecast(noise);
  let wasFullStep = false;

  for (let iterations = 0; ; iterations++) {
    const { point } = current;
    const value = current.value + lassoValue(lasso, point);
    if (current.curvature) {
      guide = current.curvature;
      inverse = preconditioner(objective, guide);
      built = { iteration: iterations, value: current === resumed ? (earlier?.builtAt as number) : current.value };
    }
    if (guide) trail.descent = { objective, evaluated: current, curvature: guide, builtAt: built.value, memory };
    const gradient = leastSubgradient(lasso, point, current.gradient);
    const free = lasso && new Uint8Array(point.length).map((_, j) => (point[j] || gradient[j] || !lasso[j] ? 1 : 0));
    const direction = memory.direction(gradient, inverse, free);
    const slope = dot(gradient, direction);

    const promised = Math.abs(slope) / 2;
    const safety = safetyFactor(objective, plan, gradient, promised);
    const gap = forecast.gap(value, promised, safety);
    const allowed = allowedGap(objective, goal.tolerance, value);
    const hasGram = plan.sketchRows || plan.fixed;
    const here = { point, value, iterations, converged: false };
    reportIteration(objective, goal, iterations, here, gap);
    // Before any step, a diagonal's promise has nothing to be checked against.
    if (gap <= (iterations || hasGram ? allowed : allowed / 100)) return { ...here, converged: inverse.isReliable };
    if (iterations >= goal.maxIterations || splitsCompletely(objective, goal, value)) return here;

    // After a step that shrank the gap a hundredfold, a short one like it needs no pass of its own.
    const contraction = wasFullStep && (plan.sketchRows || plan.isChecked) ? forecast.contraction(value, promised) : 1;
    const shrink = plan.isChecked ? contraction : Math.max(10 * contraction, 0.04);
    if (shrink < 0.1 && promised * shrink * safety <= 2 * allowed) {
      return {
        point: moved(point, 1, direction),
        value: value - promised,
        iterations: iterations + 1,
        converged: inverse.isReliable,
      };
    }

    const age = iterations + 1 - built.iteration;
    const isStale =
      !objective.isQuadratic && (built.value - current.value + promised > STALE_GAIN * value || age > STALE_ITERATIONS);
    const ahead = forecast.iterationsFor(gap / allowed, promised);
    // A costly plan is bought once the cheap one has cost a third as much, and is not about to finish.
    const upgrades = plan.upgrade && iterations >= plan.upgrade.cost / 3 && ahead > plan.upgrade.cost / 2;
    if (upgrades) plan = { ...plan, ...plan.upgrade, upgrade: undefined };
    const rebuilds =
      upgrades || (isStale && age >= plan.cost && ahead > 2 * plan.cost && !(plan.isPooled && plan.upgrade));
    // Where a run stalls with next to nothing to gain, f32 products are too coarse for the tolerance.
    isExact ||= ahead > 50 && promised < noise * value * 1e-3;
    const first = iterations || start || !plan.sketchRows ? 1 : openingLength(objective, slope);
    const found = await backtrack({ value, slope, noise, lasso, first }, (length): Promise<Visited> => {
      const trial = moved(point, length, direction);
      const leavesOrthant = (j: number): boolean => !!lasso?.[j] && trial[j] * (point[j] || -gradient[j]) <= 0;
      if (lasso)
        inverse.addCentred?.(
          trial,
          tabulate(trial.length, (j) => (leavesOrthant(j) ? -trial[j] : 0)),
        );
      return upgrades || (rebuilds && length === first) ? survey(trial) : objective.evaluate(trial, isExact);
    });
    if (!found && memory.isEmpty) return here;
    // Steps that were cut short at an orthant's edge show that the remembered ones mislead. They would also
    // spoil a better preconditioner.
    if (found && !upgrades && !(lasso && found.length < 0.01)) memory.remember(current, found.evaluated);
    else memory.clear();
    forecast.note(value, promised);
    wasFullStep = found?.length === 1;
    current = found?.evaluated ?? current;
  }
}
