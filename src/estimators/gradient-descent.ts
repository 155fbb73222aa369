// The solvers gd and sgd: on which columns they step, and how far from the optimum they end.

import { warning } from "../core/warning.js";
import { option, phrase } from "../core/wording.js";
import { plainBasis } from "../objectives/basis.js";
import { asksForGradientDescent, asksForInference, asksForStandardErrors } from "../problem/option-rules.js";
import { type Problem, solverOptionsOf } from "../problem/problem.js";
import { costsOf } from "../solvers/costs.js";
import { gradientDescent, type Reached } from "../solvers/gradient-descent.js";
import { allowedGap, checkFiniteData } from "../solvers/solver.js";
import { type Standardized, standardized } from "../solvers/step-size.js";
import { GRADIENT_DESCENT, SMALL_PASS } from "../solvers/tuning.js";
import { hasDoneHarm, shortfallWarning } from "./ascent/diagnosis.js";
import { sampleHasOptimum } from "./ascent/sample-optimum.js";
import { type Method, scheduleOf, startOf } from "./ascent/settings.js";
import type { Estimation, Estimator, Fit } from "./estimator.js";
import { checkIdentifiable } from "./likelihood/fit.js";
import { fitMaximumLikelihood } from "./maximum-likelihood.js";
import { fitPenalized } from "./penalized.js";
import { isPenalized } from "./penalty.js";
import { standardizationOf } from "./standardization.js";

/** Without a tolerance, a run goes on to the first gap, and counts as converged within the second. */
const AIMED_GAP = { gd: 1e-10, sgd: 1e-5 };
const NEAR_GAP = 1e-3;

/** Gradient ascent on the log-likelihood, as textbooks teach it. */
export const gradientDescentEstimator: Estimator = {
  appliesTo: ({ problem }) => asksForGradientDescent(problem.options),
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
  const isRaw = options.rate !== undefined || !!options.decay || options.epochs === 0;
  const { basis, stepScales, rowStep }: Standardized = isRaw
    ? { basis: plainBasis(objective), rowStep: 0 }
    : await standardized(loss.basis, loss.apply(penalty).objective.ridge, isBrief);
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
  monitor.beginTask("fit", 0, 1);
  const run = await gradientDescent(landscape, start, schedule, {
    isFinished: options.epochs === undefined ? isFinished : undefined,
    trace: recorder && { recorder, toUser },
    seeksRival: isBrief && !asksForInference(options),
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
  const tolerance = options.inference || asksForStandardErrors(options) ? undefined : gap / 100;
  const solve = isPenalized(penalty) ? fitPenalized : fitMaximumLikelihood;
  objective.monitor.beginTask("optimum", 0, 1);
  const best = await solve({ ...estimation, recorder: undefined, start }, solverOptionsOf(problem, { tolerance }));
  objective.monitor.beginTask("fit", 0, 1);
  return best;
}

/** Known weights, on data that have no single optimum to compare them with. */
async function withGivenWeights(problem: Problem, start: Float64Array): Promise<Fit> {
  const { objective } = problem;
  await checkFiniteData(objective);
  const { point, value } = await objective.evaluate(objective.identified(start), true);
  const far = warning(
    "far-from-optimum",
    phrase`The weights are those of ${option("init")}. The data have no single optimum.`,
  );
  return { problem, point, value, iterations: 0, status: "stopped", warnings: [far] };
}
