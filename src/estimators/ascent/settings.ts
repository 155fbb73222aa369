// The start and the schedule of gd or sgd, from the options.

import { refuseOption } from "../../core/error.js";
import { option, phrase } from "../../core/wording.js";
import type { Problem } from "../../problem/problem.js";
import type { Schedule } from "../../solvers/gradient-descent.js";

/** The solvers that step along the gradient. */
export type Method = "gd" | "sgd";

/** Without `epochs`, a run ends after about this many values have been read, but within these many epochs. */
const MOST_VALUES = 2e9;
const EPOCH_CAPS = { least: 20, gd: 20_000, sgd: 2000 };

/** The steps and epochs that the options ask for. */
export function scheduleOf({ options, weighting, objective: { shape, family } }: Problem, rowStep: number): Schedule {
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

/** The option `init`, as a point on the user's columns. */
export function startOf({ objective, options: { init = 0 } }: Problem): Float64Array {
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
