// A statistic says when it applies, and has its value, its saved form and its part in the printed tables.

import type { ObjectEntries } from "valibot";
import type { Observed } from "../../core/metrics.js";
import type { Warning } from "../../core/warning.js";
import type { Fit, LikelihoodFit, Refit } from "../../estimators/estimator.js";
import type { FittedValues } from "../../objectives/likelihood.js";
import type { StatisticTables } from "../../present/tables/statistic.js";
import type { Problem } from "../../problem/problem.js";
import type { Summary } from "../../results/summary.js";
import type { Estimability } from "../contrasts/estimability.js";
import type { Coverage } from "../effects/coverage.js";
import type { Precision } from "../standard-errors.js";

/** What any fit has. */
export interface EstimateContext {
  fit: Fit;
  problem: Problem;
  /** The parts of the summary that inference has found so far. */
  facts: Readonly<Partial<Summary>>;
  /** Of the fit's point, if it has one. */
  covariance: Float64Array | undefined;
  estimability: Estimability;
  coverage: Coverage | undefined;
  /** For what should change the user's mind, or was asked for and cannot be given. */
  warn(warning: Warning): void;
  /** For why a statistic that suits the model could not be computed. It is printed beneath the tables. */
  note(note: Warning): void;
}

/** The rows with their fitted values. `byRisk` lists them by their rising linear predictor, where there is one. */
export type FittedRows = Observed & FittedValues & { byRisk(): Int32Array };

/** What a maximum of the likelihood has too. What is costly is computed once, when a statistic first asks for it. */
export interface LikelihoodContext extends EstimateContext {
  likelihood: LikelihoodFit;
  precision: Precision;
  /** The number of cases that the rows stand for. */
  cases: number;
  /** False where there is no likelihood to test by: under sampling weights, or for a perfect fit. */
  hasLikelihood: boolean;
  /** Whether tests may assume the model's own variance and independent rows: it has a likelihood, and no robust errors. */
  trustsLikelihood: boolean;
  /** A mean loss of these rows as a log-likelihood. */
  logLikelihood(meanLoss: number): Promise<number>;
  /** The model of the intercepts and the offset alone. */
  nullFit(): Promise<Refit>;
  /** For rows in memory: their outcomes with the user's weights, and the fit's values for them. */
  fittedRows(): Promise<FittedRows>;
}

interface StatisticOf<Context> extends StatisticTables {
  appliesTo(context: Context): boolean;
  /** Its keys of the summary. Where it cannot be computed, it leaves them out. */
  compute(context: Context): Promise<Partial<Summary> | undefined>;
  /** The schemas of those keys in a saved model, and of those under `tests`. */
  saved?: ObjectEntries;
  savedTests?: ObjectEntries;
}

/** `needs` is the least `inference` that it is computed under, or `estimates` if any fit will do. */
export type Statistic =
  | (StatisticOf<EstimateContext> & { needs: "estimates" })
  | (StatisticOf<LikelihoodContext> & { needs: "coefficients" | "full" });

/** Refits are made unasked only while they cost less than this: some tens of seconds. */
export const AFFORDABLE = 2e11;
