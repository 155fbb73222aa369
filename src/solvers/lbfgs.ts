import { dot, moved, sum } from "../core/vectors.js";
import type { Evaluated, Objective } from "../objectives/glm.js";
import { Forecast } from "./gap-estimator.js";
import { lassoValue, leastSubgradient } from "./lasso.js";
import { StepMemory } from "./lbfgs-history.js";
import { backtrack, openingLength } from "./line-search.js";
import type { Preconditioner } from "./preconditioner.js";
import { type HeadStart, Surveyor, type Visited } from "./preconditioner-schedule.js";
import { allowedGap, begin, type Goal, reportIteration, type Solution, splitsCompletely } from "./solver.js";
import { descentOn, resume } from "./warm-start.js";

/**
 * The factor by which a diagonal's promise may fall short of the gap. With about as many columns as rows, some
 * directions have no curvature but the ridge's, which a diagonal overstates by orders of magnitude. Strong convexity
 * then bounds the gap by Σ gradient² / 2 ridge. Under a lasso, with a share s as many free slopes as rows, the least
 * curvature is about (1 - √s)² of the diagonal (Marchenko and Pastur 1967).
 */
function diagonalSafety(
  objective: Objective,
  gradient: Float64Array,
  promised: number,
  free: Float64Array | undefined,
): number {
  const { dataset, settings, columns, slopes, family } = objective;

  const { ridge } = settings;
  let bound = 0;
  for (let k = 0; ridge && 2 * columns > dataset.matrix.rows && k < slopes; k++)
    bound += (gradient[k] * gradient[k]) / ridge[k % columns] / 2;
  const room = 1 - Math.sqrt(Math.min(sum(free ?? []) / family.predictors / dataset.matrix.rows, 0.99));
  return Math.min(Math.max(bound / promised || 0, 4, 1 / (room * room)), 1e5);
}

/** Takes to 0 the parameters that a step would carry out of their orthant. */
function project(
  trial: Float64Array,
  { point, gradient }: Omit<Evaluated, "value">,
  lasso: Float64Array,
  inverse: Preconditioner,
): void {
  const back = new Float64Array(trial.length);
  for (let j = 0; j < back.length; j++) if (lasso[j] && trial[j] * (point[j] || -gradient[j]) <= 0) back[j] = -trial[j];
  inverse.addCentred?.(trial, back);
}

/** A sketch's steps may keep running into zeros of a lasso. After this many, Newton's method must take over. */
const MOST_SHORT_STEPS = 2;

/** L-BFGS with a preconditioner. With a lasso it keeps to one orthant at a time, after Andrew and Gao (2007). */
export async function quasiNewton(objective: Objective, head: HeadStart, goal: Goal): Promise<Solution> {
  const { lasso, trail, isChecked } = goal;
  const { start, fixed } = head;
  const { matrix } = objective.dataset;
  const earlier = start && descentOn(objective, trail);
  const surveyor = new Surveyor(objective, { guide: earlier?.curvature, ...head }, goal);
  const resumed = earlier && (await resume(objective, start, earlier));
  let current = resumed ?? (await begin(objective, start, (point) => surveyor.survey(point)));
  const memory = StepMemory.of(objective, resumed ? earlier.memory : head.memory);
  const noise = matrix.valueBytes === 4 && !matrix.isSparse ? 1e-8 : 1e-13;
  let isExact = false;
  const forecast = new Forecast(noise);
  let wasFullStep = false;
  let shortSteps = 0;

  for (let iterations = 0; ; iterations++) {
    const { point } = current;
    const value = current.value + lassoValue(lasso, point);
    await surveyor.visit(current, current === resumed ? earlier?.builtAt : undefined);
    const { isSketched, inverse, curvature, builtAt } = surveyor;
    if (trail && curvature) trail.descent = { objective, evaluated: current, curvature, builtAt, memory };
    const gradient = leastSubgradient(lasso, point, current.gradient);
    const free = lasso && new Float64Array(point.length);
    for (let j = 0; free && j < free.length; j++) if (point[j] || gradient[j] || !lasso[j]) free[j] = 1;
    const direction = memory.direction(gradient, inverse, free);
    const slope = dot(gradient, direction);

    const promised = Math.abs(slope) / 2;
    const hasGram = isSketched || fixed;
    // A sketch misses how an ordinal model's thresholds and slopes move together.
    const gramSafety = isSketched && objective.family.kind === "ordinal" ? 10 : 2;
    const safety = hasGram ? gramSafety : diagonalSafety(objective, gradient, promised, free);
    const gap = forecast.gap(value, promised, safety);
    const allowed = allowedGap(objective, goal.tolerance, value);

    const here = { point, value, iterations, converged: false };
    reportIteration(objective, goal, iterations, here, gap);
    // Before any step, a diagonal's promise has nothing to be checked against.
    if (gap <= (iterations || hasGram ? allowed : allowed / 100)) return { ...here, converged: inverse.isReliable };
    if (iterations >= goal.maxIterations || splitsCompletely(objective, goal, value)) return here;

    // After a step that shrank the gap a hundredfold, a short one like it needs no pass of its own.
    const contraction = wasFullStep && !lasso && (isSketched || isChecked) ? forecast.contraction(value, promised) : 1;
    const shrink = isChecked ? contraction : Math.max(10 * contraction, 0.04);
    if (shrink < 0.1 && promised * shrink * safety <= 2 * allowed) {
      return {
        point: moved(point, 1, direction),
        value: value - promised,
        iterations: iterations + 1,
        converged: inverse.isReliable,
      };
    }

    const ahead = forecast.iterationsFor(gap / allowed, promised);
    // Where a run stalls with next to nothing to gain, f32 products are too coarse for the tolerance.
    if (!isExact && ahead > 50 && promised < noise * value * 1e-3) {
      isExact = true;
      current = await objective.evaluate(point, true);
      continue;
    }
    const upgrades = !isExact && surveyor.upgrades(iterations, ahead);
    const rebuilds = !isExact && surveyor.isDue(current.value - promised, ahead);
    const first = iterations || start || !isSketched ? 1 : openingLength(objective, slope);
    const found = await backtrack({ value, slope, noise, lasso, first }, (length): Promise<Visited> => {
      const trial = moved(point, length, direction);
      if (lasso) project(trial, { point, gradient }, lasso, inverse);
      return upgrades || (rebuilds && length === first) ? surveyor.survey(trial) : objective.evaluate(trial, isExact);
    });
    if (!(found && found.length > 0.05)) shortSteps++;
    if ((!found && memory.isEmpty) || (lasso && isSketched && shortSteps > MOST_SHORT_STEPS)) return here;
    // Steps that were cut short at an orthant's edge show that the remembered ones mislead. They would also
    // spoil a better preconditioner.
    if (found && !upgrades && !(lasso && found.length < 0.01)) memory.remember(current, found.evaluated);
    else memory.clear();
    forecast.note(value, promised);
    wasFullStep = found?.length === 1;
    current = found?.evaluated ?? current;
  }
}
