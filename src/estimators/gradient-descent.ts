// The solvers gd and sgd: where they start, on which columns they step, and how far from the optimum they end.

import { refuseOption } from "../core/error.js";
import { userOrder } from "../models/layout.js";

import { plainBasis } from "../objectives/basis.js";
import type { Problem } from "../problem/problem.js";
import { descend } from "../solvers/gradient-descent.js";
import { centreAcross } from "../solvers/preconditioner.js";
import { allowedGap, begin } from "../solvers/solver.js";
import { standardized } from "../solvers/step-size.js";
import type { Recorder } from "../solvers/trace.js";
import { againstBase } from "./likelihood/maximize.js";
import { type Estimation, estimateUnpenalized, penalizedEstimation } from "./maximum-likelihood.js";
import { goalOf, type Penalizer, type Penalty } from "./penalized.js";

/** Without a tolerance, a run goes on to the first gap, and counts as converged within the second. */
const AIMED_GAP = { gd: 1e-10, sgd: 1e-5 };
const NEAR_GAP = 1e-3;

/** Without `epochs`, a run ends after about this many values have been read, but within these many epochs. */
const MOST_VALUES = 2e9;
const EPOCH_CAPS = { least: 20, gd: 20_000, sgd: 2000 };

function startOf({ objective, options: { init = 0 }, kind }: Problem): Float64Array {
  const { parameterCount, slopes } = objective;
  if (typeof init === "number") {
    // Thresholds cannot all be one number, so they start from the outcome's shares.
    return kind === "ordinal"
      ? objective.nullPoint().fill(init, 0, slopes)
      : new Float64Array(parameterCount).fill(init);
  }
  if (init.length !== parameterCount || !init.every(Number.isFinite)) {
    refuseOption(
      `Option init has ${init.length} values, but the model needs ${parameterCount} finite ones, intercept first.`,
    );
  }
  const start = new Float64Array(parameterCount);
  for (const [k, place] of userOrder(objective).entries()) start[place] = init[k];
  if (kind === "ordinal" && start.some((value, k) => k > slopes && value <= start[k - 1]))
    refuseOption("The thresholds in init must rise.");
  return start;
}

/** Known weights, on data that have no single optimum to compare them with. */
async function givenWeights({ objective, warnings }: Problem, start: Float64Array): Promise<Estimation> {
  warnings.push({
    code: "far-from-optimum",
    message: "The weights are those of init. The data have no single optimum.",
  });
  await begin(objective, undefined, (point) => objective.evaluate(point));
  const point = againstBase(objective, start);
  return { point, value: (await objective.evaluate(point, true)).value, iterations: 0, status: "stopped" };
}

export async function estimateByAscent(
  problem: Problem,
  penalizer: Penalizer,
  penalty: Penalty,
  recorder: Recorder | undefined,
): Promise<Estimation> {
  const { options, weightScale, warnings } = problem;
  const solver = options.solver as "gd" | "sgd";
  const {
    dataset: { matrix },
    monitor,
    family,
  } = problem.objective;
  const userStart = startOf(problem);

  const isPenalized = penalty.l1 > 0 || penalty.l2 > 0;
  if (options.epochs === 0 && !isPenalized && matrix.columns > matrix.rows) return givenWeights(problem, userStart);

  // The optimum is cheap beside many epochs, and only it can tell truthfully how far a run has got.
  const aimedGap = options.tolerance ?? AIMED_GAP[solver];
  const goal = goalOf(problem.objective, {
    tolerance: options.inference
      ? undefined
      : (options.epochs === undefined ? aimedGap : (options.tolerance ?? NEAR_GAP)) / 100,
  });
  monitor.beginTask("optimum", 0, 1);
  const best = isPenalized
    ? penalizedEstimation(problem, penalizer, penalty, await penalizer.solve(penalty, goal))
    : await estimateUnpenalized(problem, goal);

  if (options.epochs === 0 && best.status === "separated") return givenWeights(problem, userStart);

  const isRaw = options.rate !== undefined || !!options.decay || options.epochs === 0;
  const { basis, rowStep } = isRaw
    ? { basis: plainBasis(problem.objective), rowStep: 0 }
    : await standardized(penalizer.basis, penalizer.apply(penalty).objective.settings.ridge);
  const { objective, lasso } = penalizer.apply(penalty, basis);
  const affordable = Math.max(
    EPOCH_CAPS.least,
    Math.round(MOST_VALUES / (matrix.stored + 20 * matrix.rows) / family.predictors),
  );
  const toUser = (point: Float64Array): Float64Array => {
    const user = basis.toUser(againstBase(objective, point));
    if (best.penalty && family.kind === "multinomial") centreAcross(user.subarray(objective.slopes), family.predictors);
    return user;
  };
  monitor.beginTask("fit", 0, 1);
  const run = await descend(objective, basis.fromUser(userStart), {
    batchSize: solver === "gd" ? matrix.rows : (options.batchSize ?? 1),
    rowStep,
    rate: (options.rate ?? 0) * weightScale,
    decay: (options.decay ?? 0) * weightScale,
    epochs: options.epochs ?? Math.min(affordable, EPOCH_CAPS[solver]),
    shuffle: options.shuffle ?? true,
    seed: options.seed ?? 0,
    lasso,
    enough: options.epochs === undefined ? best.value + allowedGap(objective, aimedGap, best.value) : undefined,
    recorder,
    toUser,
  });

  const isNear = run.value - best.value <= allowedGap(objective, options.tolerance ?? NEAR_GAP, best.value);
  if (!isNear && best.status === "converged") {
    const reached = Number.isFinite(run.value) ? `of ${run.value.toPrecision(6)}` : "too large to compute";
    const message = `The run ended with an objective ${reached}, but the optimum is ${best.value.toPrecision(6)}. Change rate, give more epochs, or use the default solver.`;
    warnings.push({ code: "far-from-optimum", message });
  }
  const status = best.status === "converged" && !isNear ? "stopped" : best.status;
  return { ...best, point: toUser(run.point), value: run.value, iterations: run.epochs, updates: run.updates, status };
}
