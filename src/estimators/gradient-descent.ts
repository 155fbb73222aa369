// The solvers gd and sgd: where they start, on which columns they step, and how far from the optimum they end.

import { refuseOption } from "../core/error.js";
import { once } from "../core/once.js";
import { warning } from "../core/warning.js";
import { option, phrase } from "../core/wording.js";
import { plainBasis } from "../objectives/basis.js";
import { asksForErrors } from "../problem/option-rules.js";
import { type Problem, solverOptionsOf } from "../problem/problem.js";
import { costsOf } from "../solvers/costs.js";
import { gradientDescent, type Reached, type Schedule } from "../solvers/gradient-descent.js";
import { allowedGap, evaluateStart } from "../solvers/solver.js";
import { type Standardized, standardized } from "../solvers/step-size.js";
import { GRADIENT_DESCENT, SMALL_PASS } from "../solvers/tuning.js";
import { hasDoneHarm, shortfallWarning } from "./ascent/diagnosis.js";
import { sampleHasOptimum } from "./ascent/sample-optimum.js";
import type { Estimation, Estimator, Fit } from "./estimator.js";
import { checkIdentifiable } from "./likelihood/fit.js";
import { fitMaximumLikelihood } from "./maximum-likelihood.js";
import { fitPenalized } from "./penalized.js";
import { isPenalized } from "./penalty.js";
import { standardizationOf } from "./standardization.js";

type Method = "gd" | "sgd";

/** Without a tolerance, a run goes on to the first gap, and counts as converged within the second. */
const AIMED_GAP = { gd: 1e-10, sgd: 1e-5 };
const NEAR_GAP = 1e-3;

/** Without `epochs`, a run ends after about this many values have been read, but within these many epochs. */
const MOST_VALUES = 2e9;
const EPOCH_CAPS = { least: 20, gd: 20_000, sgd: 2000 };

/** Gradient ascent on the log-likelihood, as textbooks teach it. */
export const gradientDescentEstimator: Estimator = {
  appliesTo: ({ problem }) => (problem.options.solver ?? "auto") !== "auto",
  fit,
};

async function fit(estimation: Estimation): Promise<Fit> {
  const { problem, penalty, recorder } = estimation;
  const { options, objective } = problem;
  const { shape, monitor } = objective;
  const userStart = startOf(problem);
  if (!isPenalized(penalty)) {
    if (options.epochs === 0 && shape.columns > shape.rows) return withGivenWeights(problem, userStart);
    checkIdentifiable(problem);
  }

  const loss = await estimation.penalizedLoss();
  const isBrief = (options.epochs ?? Infinity) < GRADIENT_DESCENT.briefEpochs && costsOf(objective).pass > SMALL_PASS;
  const standardize = once(() => standardized(loss.basis, loss.apply(penalty).objective.ridge, isBrief));
  const isRaw = options.rate !== undefined || !!options.decay || options.epochs === 0;
  const { basis, stepScales, rowStep }: Standardized = isRaw
    ? { basis: plainBasis(objective), rowStep: 0 }
    : await standardize();
  const landscape = { ...loss.apply(penalty, basis), stepScales };
  const toUser = (point: Float64Array): Float64Array =>
    isPenalized(penalty) ? loss.toUser(point, basis) : basis.toUser(landscape.objective.identified(point));

  const nearGap = options.tolerance ?? NEAR_GAP;
  const aimedGap = options.epochs === undefined ? (options.tolerance ?? AIMED_GAP[options.solver as Method]) : nearGap;
  let optimum: Fit | undefined;
  const optimumFrom = async ({ point, value }: Reached): Promise<Fit> => {
    optimum ??= await findOptimum(estimation, aimedGap, value < objective.nullLoss ? toUser(point) : undefined);
    return optimum;
  };
  const isWithin = (gap: number, value: number, best: number): boolean =>
    value - best <= allowedGap(objective, gap, best);
  // While an epoch gains much, the run had not converged before it.
  const isFinished = async (before: number, after: Reached): Promise<boolean> =>
    (!!optimum || isWithin(nearGap, before, after.value)) &&
    isWithin(aimedGap, after.value, (await optimumFrom(after)).value);

  const [start, schedule] = [basis.fromUser(userStart), scheduleOf(problem, rowStep)];
  const wantsInference = options.inference ? options.inference !== "none" : asksForErrors(options);
  monitor.beginTask("fit", 0, 1);
  const run = await gradientDescent(landscape, start, schedule, {
    isFinished: options.epochs === undefined ? isFinished : undefined,
    trace: recorder && { recorder, toUser },
    seeksRival: isBrief && !wantsInference,
  });
  const ascent = { problem, landscape, schedule, start, run };
  const ended = { point: toUser(run.point), value: run.value, iterations: run.epochs, updates: run.updates };

  // A rival that is better by more than the tolerance proves that, at no cost of finding the optimum.
  const isShortOfOptimum =
    run.rivalValue < Infinity &&
    !isWithin(nearGap, run.value, run.rivalValue) &&
    (isPenalized(penalty) || (await sampleHasOptimum(loss.basis.objective)));
  if (isShortOfOptimum) {
    const warnings = [await shortfallWarning(ascent, undefined)];
    const stated = isPenalized(penalty)
      ? { l1: penalty.l1, l2: penalty.l2, standardize: standardizationOf(problem) }
      : undefined;
    return { problem, ...ended, status: "stopped", penalty: stated, warnings };
  }

  const best = await optimumFrom(run);
  if (best.status === "separated" && options.epochs === 0) return withGivenWeights(problem, userStart);
  const isFar =
    best.status === "converged" ? !isWithin(nearGap, run.value, best.value) : isRaw && (await hasDoneHarm(ascent));
  if (!isFar) return { ...best, ...ended };
  const warnings = [...best.warnings, await shortfallWarning(ascent, best.value)];
  return { ...best, ...ended, status: best.status === "converged" ? "stopped" : best.status, warnings };
}

/** The default solver's fit, close enough to judge a gap by. `start` is on the user's columns. */
async function findOptimum(estimation: Estimation, gap: number, start: Float64Array | undefined): Promise<Fit> {
  const { problem, penalty } = estimation;
  const { options, objective } = problem;
  const tolerance = options.inference || asksForErrors(options) ? undefined : gap / 100;
  const solve = isPenalized(penalty) ? fitPenalized : fitMaximumLikelihood;
  objective.monitor.beginTask("optimum", 0, 1);
  const best = await solve({ ...estimation, recorder: undefined, start }, solverOptionsOf(problem, { tolerance }));
  objective.monitor.beginTask("fit", 0, 1);
  return best;
}

function scheduleOf({ options, weighting, objective: { shape, family } }: Problem, rowStep: number): Schedule {
  const solver = options.solver as Method;
  const affordable = Math.round(MOST_VALUES / (shape.stored + 20 * shape.rows) / family.predictors);
  return {
    batchSize: solver === "gd" ? shape.rows : (options.batchSize ?? 1),
    rowStep,
    rate: (options.rate ?? 0) * weighting.scale,
    decay: (options.decay ?? 0) * weighting.scale,
    epochs: options.epochs ?? Math.min(Math.max(affordable, EPOCH_CAPS.least), EPOCH_CAPS[solver]),
    shuffle: options.shuffle ?? true,
    seed: options.seed ?? 0,
  };
}

function startOf({ objective, options: { init = 0 } }: Problem): Float64Array {
  const { layout, family } = objective;
  if (typeof init === "number") {
    // Thresholds cannot all be one number, so they start from the outcome's shares.
    return objective.nullPoint().fill(init, 0, family.hasThresholds ? layout.coefficients : layout.size);
  }
  if (init.length !== layout.size || !init.every(Number.isFinite)) {
    refuseOption(
      phrase`Option ${option("init")} has ${init.length} values, but the model needs ${layout.size} finite ones, intercept first.`,
    );
  }
  const start = new Float64Array(layout.size);
  for (const [k, index] of layout.userOrder().entries()) start[index] = init[k];
  if (family.hasThresholds && start.some((value, k) => k > layout.coefficients && value <= start[k - 1])) {
    refuseOption(phrase`The thresholds in ${option("init")} must rise.`);
  }
  return start;
}

/** Known weights, on data that have no single optimum to compare them with. */
async function withGivenWeights(problem: Problem, start: Float64Array): Promise<Fit> {
  const { objective } = problem;
  await evaluateStart(objective, undefined, (point) => objective.evaluate(point));
  const { point, value } = await objective.evaluate(objective.identified(start), true);
  const far = warning(
    "far-from-optimum",
    phrase`The weights are those of ${option("init")}. The data have no single optimum.`,
  );
  return { problem, point, value, iterations: 0, status: "stopped", warnings: [far] };
}
