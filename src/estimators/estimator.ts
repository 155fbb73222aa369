// An estimator turns a problem into a fit.

import { type Warning, warning } from "../core/warning.js";
import { option, phrase } from "../core/wording.js";
import type { GlmObjective } from "../objectives/glm.js";
import type { ColumnRange } from "../objectives/layout.js";
import type { Problem } from "../problem/problem.js";
import type { RandomIntercept } from "../results/designs.js";
import type { Status, Summary } from "../results/summary.js";
import type { TraceRecorder } from "../solvers/trace.js";
import type { Maximum } from "./likelihood/maximize.js";
import type { PenalizedLoss } from "./penalized-loss.js";
import { ADD_RIDGE, type Penalty } from "./penalty.js";

/** Where an estimator ended. */
export interface Fit {
  problem: Problem;
  /** The parameters on the user's columns. */
  point: Float64Array;
  /** The mean loss, plus any penalty. */
  value: number;
  iterations: number;
  /** The weight updates made, where that is not one an iteration. */
  updates?: number;
  status: Status;
  penalty?: Summary["penalty"];
  warnings: Warning[];
  /** Without a penalty: the maximum of the likelihood, which inference starts from. */
  likelihood?: LikelihoodFit | undefined;
  groups?: GroupedFit | undefined;
}

/** What a fit of matched sets or of a random intercept has besides. */
export interface GroupedFit {
  /** For a random intercept: the mode of each of the problem's groups. */
  modes?: number[];
  /** For matched sets: the loss on the differences within them, which decide what can be estimated. */
  withinSets?: GlmObjective;
  /** The aliased columns that the fit's own warnings explain. */
  explained?: string[];
  /** Its part of the summary, at a level of inference. */
  describe(
    inference: Summary["inference"],
  ): Promise<Pick<Summary, "matched"> & { random?: Omit<RandomIntercept, "modes"> }>;
}

/** A restriction of a model, in terms of the user's columns and parameters. */
export type Restriction =
  /** Leave these columns out. */
  | { omit: ColumnRange }
  /** Hold one parameter at a value. `start` is the `point` of a nearby refit. */
  | { fixed: { index: number; value: number }; start?: Float64Array | undefined };

/** The best fit under a restriction. */
export interface Refit {
  /** Its mean loss, to be compared with the full model's. */
  value: number;
  /** The number of parameters that it estimates. */
  parameters: number;
  /** With a `fixed` parameter: the solver's own point, and the derivative of `value` by that parameter. */
  point?: Float64Array;
  derivative?: number;
}

/** A maximum of the likelihood, or of Firth's penalised one, while its data are at hand. */
export interface LikelihoodFit extends Maximum, Refit {
  point: Float64Array;
  /** The indices, in a point on the user's columns, of the parameters that can diverge. */
  diverging: number[];
  /** Whether `refit` gives values from which likelihood-ratio tests follow. */
  hasLikelihoodRatios: boolean;
  /** About the cost of one refit, in the units of `costsOf`. */
  refitCost: number;
  /** The same estimator under a restriction, or nothing if that fit stops short. */
  refit(restriction: Restriction): Promise<Refit | undefined>;
  /** About the variance of a user's parameter for one case, even where the likelihood is flat; 0 if it is not estimated. */
  roughVariance(index: number): Promise<number>;
}

/** What a fit is asked for besides its problem. */
export interface Estimation {
  problem: Problem;
  penalty: Penalty;
  /** The loss, ready for that penalty. */
  penalizedLoss(): Promise<PenalizedLoss>;
  /** A point on the user's columns that may be near the optimum. It must change nothing but the speed. */
  start?: Float64Array | undefined;
  /** Hears the iterates, on the user's columns. */
  recorder?: TraceRecorder | undefined;
}

/** A way from a problem to estimates. */
export interface Estimator {
  appliesTo(estimation: Estimation): boolean;
  fit(estimation: Estimation): Promise<Fit>;
}

/** The warning of a solver that ran out of iterations. */
export function stoppedWarning(iterations: number): Warning {
  return warning(
    "not-converged",
    `The solver stopped after ${iterations} iterations, short of the optimum.`,
    phrase`raise ${option("maxIterations")} or ${option("tolerance")}`,
    ADD_RIDGE,
  );
}
