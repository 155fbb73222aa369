// The solvers gd and sgd: where they start, on which columns they step, and how far from the optimum they end.

import { refuseOption } from "../core/error.js";
import { warning } from "../core/warning.js";
import { option, phrase } from "../core/wording.js";
import { plainBasis } from "../objectives/basis.js";
import { type Problem, solverOptionsOf } from "../problem/problem.js";
import { gradientDescent } from "../solvers/gradient-descent.js";
import { allowedGap, evaluateStart } from "../solvers/solver.js";
import { standardized } from "../solvers/step-size.js";
import type { Estimation, Estimator, Fit } from "./estimator.js";
import { fitMaximumLikelihood } from "./maximum-likelihood.js";
import { fitPenalized } from "./penalized.js";
import { isPenalized } from "./penalty.js";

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
  const { options, weighting } = problem;
  const { shape, monitor, family } = problem.objective;
  const solver = options.solver as "gd" | "sgd";
  const userStart = startOf(problem);
  if (options.epochs === 0 && !isPenalized(penalty) && shape.columns > shape.rows)
    return withGivenWeights(problem, userStart);

  // The optimum is cheap beside many epochs, and only it can tell truthfully how far a run has got.
  const aimedGap = options.tolerance ?? AIMED_GAP[solver];
  const nearGap = options.tolerance ?? NEAR_GAP;
  const tolerance = options.inference ? undefined : (options.epochs === undefined ? aimedGap : nearGap) / 100;
  monitor.beginTask("optimum", 0, 1);
  const findOptimum = isPenalized(penalty) ? fitPenalized : fitMaximumLikelihood;
  const best = await findOptimum({ ...estimation, recorder: undefined }, solverOptionsOf(problem, { tolerance }));
  if (options.epochs === 0 && best.status === "separated") return withGivenWeights(problem, userStart);

  const loss = await estimation.penalizedLoss();
  const isRaw = options.rate !== undefined || !!options.decay || options.epochs === 0;
  const { basis, rowStep } = isRaw
    ? { basis: plainBasis(problem.objective), rowStep: 0 }
    : await standardized(loss.basis, loss.apply(penalty).objective.ridge);
  const { objective, lasso } = loss.apply(penalty, basis);
  const toUser = (point: Float64Array): Float64Array =>
    best.penalty ? loss.toUser(point, basis) : basis.toUser(objective.identified(point));
  const affordable = Math.round(MOST_VALUES / (shape.stored + 20 * shape.rows) / family.predictors);
  monitor.beginTask("fit", 0, 1);
  const run = await gradientDescent(objective, basis.fromUser(userStart), {
    batchSize: solver === "gd" ? shape.rows : (options.batchSize ?? 1),
    rowStep,
    rate: (options.rate ?? 0) * weighting.scale,
    decay: (options.decay ?? 0) * weighting.scale,
    epochs: options.epochs ?? Math.min(Math.max(affordable, EPOCH_CAPS.least), EPOCH_CAPS[solver]),
    shuffle: options.shuffle ?? true,
    seed: options.seed ?? 0,
    lasso,
    target: options.epochs === undefined ? best.value + allowedGap(objective, aimedGap, best.value) : undefined,
    recorder,
    toUser,
  });

  const ended = { ...best, point: toUser(run.point), value: run.value, iterations: run.epochs, updates: run.updates };
  if (best.status !== "converged" || run.value - best.value <= allowedGap(objective, nearGap, best.value)) return ended;
  const reached = Number.isFinite(run.value) ? `of ${run.value.toPrecision(6)}` : "too large to compute";
  const far = warning(
    "far-from-optimum",
    `The run ended with an objective ${reached}, but the optimum is ${best.value.toPrecision(6)}.`,
    phrase`change ${option("rate")}`,
    phrase`give more ${option("epochs")}`,
    {
      advice: ["use the default solver"],
      fix: { omit: ["solver", "rate", "decay", "epochs", "batchSize", "init", "shuffle"] },
    },
  );
  return { ...ended, status: "stopped", warnings: [...best.warnings, far] };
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
