import { log } from "../core/elementary.js";
import { dot, moved, tabulate } from "../core/vectors.js";
import type { Curvature, Sketch } from "../objectives/curvature.js";
import type { Evaluated, Objective } from "../objectives/objective.js";
import { allowedGap, begin, type Goal, reportIteration, type Solution, splitsCompletely } from "./goal.js";
import { lassoValue, leastSubgradient } from "./lasso.js";
import { backtrack, openingLength } from "./line-search.js";
import { StepMemory } from "./memory.js";
import { type Preconditioner, preconditioner } from "./preconditioner.js";

/** Where L-BFGS gets its preconditioner. */
export interface Preconditioning {
  /** The rows to sketch the Gram matrices from. Without it the diagonal serves. */
  sketchRows?: number | undefined;
  /** The curvature near the start, to guide the first sketch. */
  guide?: Curvature | undefined;
  isEven?: Sketch["isEven"];
  /** What a new preconditioner costs, in passes. One is built at most that often. */
  cost: number;
  /** One to use throughout, in place of all that. */
  fixed?: Preconditioner | undefined;
  /** Whether Newton's method will check the result, so that a last step needs no margin of safety. */
  isChecked?: boolean;
}

type Visited = Evaluated & { curvature?: Curvature };

/** A preconditioner is stale once the objective has fallen by this share, or after this many iterations. */
const STALE_GAIN = 0.03;
const STALE_ITERATIONS = 12;

/** The iterations over which the gains that were promised are compared with those that came. */
const HINDSIGHT = 10;

/** L-BFGS with a preconditioner. With a lasso it keeps to one orthant at a time, after Andrew and Gao (2007). */
export async function quasiNewton(
  objective: Objective,
  start: Float64Array | undefined,
  goal: Goal,
  plan: Preconditioning,
): Promise<Solution> {
  const { lasso } = goal;
  const { matrix } = objective.dataset;
  let { guide } = plan;
  const survey = async (point: Float64Array): Promise<Visited> => {
    if (plan.fixed) return objective.evaluate(point, true);
    if (!plan.sketchRows) return objective.withCurvature(point);
    guide ??= (await objective.withCurvature(point)).curvature;
    return objective.withCurvature(point, { guide, rows: plan.sketchRows, isEven: plan.isEven });
  };

  let current = await begin(objective, start, survey);
  let inverse = plan.fixed as Preconditioner;
  let built = { iteration: 0, value: 0 };
  const memory = new StepMemory(matrix.stored > 100 * objective.columns && !lasso ? 20 : 10);
  const history: { value: number; promised: number }[] = [];
  const noise = matrix.valueBytes === 4 && !matrix.isSparse ? 1e-8 : 1e-13;
  let wasFullStep = false;

  for (let iterations = 0; ; iterations++) {
    const { point } = current;
    const value = current.value + lassoValue(lasso, point);
    if (current.curvature) {
      guide = current.curvature;
      inverse = preconditioner(objective, guide);
      built = { iteration: iterations, value };
    }
    const gradient = leastSubgradient(lasso, point, current.gradient);
    const free = lasso && new Uint8Array(point.length).map((_, j) => (point[j] || gradient[j] || !lasso[j] ? 1 : 0));
    const direction = memory.direction(gradient, inverse, free);
    const slope = dot(gradient, direction);

    // The model promises to gain -slope / 2. Where earlier promises fell short of the gains, this one will too.
    const promised = Math.abs(slope) / 2;
    const shortfall = history.reduce(
      (most, past) => Math.max(most, (past.value - value - noise * value) / past.promised),
      1,
    );
    const gap = promised * shortfall * (plan.sketchRows || plan.fixed ? 2 : 4);
    const allowed = allowedGap(objective, goal.tolerance, value);
    const here = { point, value, iterations, converged: false };
    reportIteration(objective, goal, iterations, here, gap);
    if (gap <= allowed && (iterations > 0 || plan.sketchRows || plan.fixed || gap <= allowed / 100))
      return { ...here, converged: inverse.isReliable };
    if (iterations >= goal.maxIterations || splitsCompletely(objective, goal, value)) return here;

    // If the last step gained what it promised and shrank the gap a hundredfold, a short one like it needs no pass.
    const last = history.at(-1);
    if (
      last &&
      wasFullStep &&
      (plan.sketchRows || plan.isChecked) &&
      Math.abs((last.value - value) / last.promised - 1) < 0.2
    ) {
      const shrink = plan.isChecked ? promised / last.promised : Math.max((10 * promised) / last.promised, 0.04);
      if (promised * shrink <= allowed && shrink < 0.1) {
        return {
          point: moved(point, 1, direction),
          value: value - promised,
          iterations: iterations + 1,
          converged: inverse.isReliable,
        };
      }
    }

    const age = iterations + 1 - built.iteration;
    const isStale =
      !objective.isQuadratic && (built.value - value + promised > STALE_GAIN * value || age > STALE_ITERATIONS);
    // At the pace of the last iterations, would the rest take longer than a new preconditioner?
    const since = history.at(-Math.min(history.length, 3));
    const pace = since ? log(since.promised / promised) / Math.min(history.length, 3) : 0;
    const rebuilds = isStale && age >= plan.cost && !plan.fixed && log(gap / allowed) > 2 * plan.cost * pace;
    const first = iterations || start || !plan.sketchRows ? 1 : openingLength(objective, slope);
    const found = await backtrack({ value, slope, noise, lasso, first }, (length): Promise<Visited> => {
      const trial = moved(point, length, direction);
      if (lasso)
        inverse.addCentred?.(
          trial,
          tabulate(trial.length, (j) => (lasso[j] && trial[j] * (point[j] || -gradient[j]) <= 0 ? -trial[j] : 0)),
        );
      return rebuilds && length === first ? survey(trial) : objective.evaluate(trial);
    });
    if (!found && memory.isEmpty) return here;
    if (found) memory.remember(current, found.evaluated);
    else memory.clear();
    history.push({ value, promised });
    if (history.length > HINDSIGHT) history.shift();
    wasFullStep = found?.length === 1;
    current = found?.evaluated ?? current;
  }
}
