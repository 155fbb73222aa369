import type { Label } from "../core/data.js";
import type { Warning } from "../core/warning.js";

/** `separated`: no finite maximum exists. `stopped`: a limit came first. */
export type Status = "converged" | "separated" | "stopped";

/** One parameter. A number that cannot be computed is left out. */
export interface Estimate {
  term: string;
  /** The level, as text, that a multinomial parameter or a marginal effect belongs to; or a nominal slope's threshold. */
  outcome?: string;
  estimate: number;
  se?: number;
  /** estimate / se: z, or t for a linear model. */
  statistic?: number;
  p?: number;
  lower?: number;
  upper?: number;
  /** exp(estimate) and its limits, under the logit link. Thresholds have none. */
  oddsRatio?: number;
  oddsRatioLower?: number;
  oddsRatioUpper?: number;
  /** Linear, with full inference: the slope in standard deviations of the outcome for one of the predictor. */
  standardized?: number;
}

/** A chi-square test, or an F test if it has `dfResidual`. */
export interface Test {
  statistic: number;
  df: number;
  dfResidual?: number;
  p: number;
}

/** The test that dropping one term gives. */
export interface TermTest extends Test {
  term: string;
  /** The log-likelihood without the term. */
  logLik?: number;
}

/** How much the other terms inflate the variance of one term's slopes. */
export interface Inflation {
  term: string;
  /** For several slopes, the generalised factor. */
  vif: number;
  df: number;
  /** vif^(1 / (2 df)): the factor on a standard error, which compares across terms. */
  adjusted: number;
}

/** One of the Hosmer-Lemeshow groups, by rising probability. Counts are weighted: the other level, then the event. */
export interface RiskGroup {
  observed: [number, number];
  expected: [number, number];
}

/** Whether a term has one slope, one for each threshold of an ordinal model, or is part of that model's scale. */
export type Role = "location" | "nominal" | "scale";

/** A formula's term and the coefficients that belong to it. */
export interface TermInfo {
  name: string;
  /** The names of its columns. Left out for `text()`. */
  columns?: string[];
  /** The names that its reference rows would have, such as `race[white]`, in level order. */
  references?: string[];
}

/** A factor among the predictors. */
export interface FactorInfo {
  name: string;
  levels: string[];
  /** Left out if every level has a coefficient. */
  reference?: string;
  /** The weight of the rows at each level. */
  counts: number[];
}

/** How well a model predicts some data. The first group is for classifiers, the second for linear models. */
export interface Evaluation {
  /** The rows that were scored, and those left out for a missing value. */
  cases: { used: number; dropped: number };
  errorRate?: number;
  /** The error rate of always guessing this data's commonest level. */
  baselineErrorRate?: number;
  logLoss?: number;
  /** With more than two levels, the mean over levels of each against the rest. */
  auc?: number;
  levels?: Label[];
  /** confusion[actual][predicted], in the order of `levels`. */
  confusion?: number[][];
  classes?: { level: Label; support: number; precision?: number; recall?: number; f1?: number }[];

  rmse?: number;
  rSquared?: number;
  warnings: Warning[];
}

/** What cross-validation found for one penalty. */
export interface Candidate {
  l1: number;
  l2: number;
  /** The metric's mean over the folds, and that mean's standard error. */
  mean: number;
  se: number;
}

/** The result of `crossValidate`. */
export interface CrossValidation {
  metric: "logLoss" | "errorRate" | "auc" | "rmse";
  /** 1 for a single holdout. */
  folds: number;
  /** Largest penalty first. */
  candidates: Candidate[];
  best: Candidate;
  /** The largest penalty whose mean is within one standard error of the best. */
  oneStandardError: Candidate;
  warnings: Warning[];
}

/** All that is known of a fit, as plain data. What was not computed is left out. */
export interface Summary {
  model: "binary" | "multinomial" | "ordinal" | "linear";
  /** Binary and ordinal. */
  link?: "logit" | "probit" | "cloglog" | "loglog" | "cauchit";
  formula?: string;
  /** The outcome's name. */
  outcome: string;
  status: Status;
  iterations: number;
  solver: "auto" | "gd" | "sgd";
  style: "plain" | "spss";
  inference: "full" | "coefficients" | "none";
  /** Rows, not weights. `filled` counts the cells that `missing: "zero"` filled. */
  cases: { used: number; dropped: number; filled?: number };
  weights?: { kind: "frequency" | "sampling"; name?: string; total: number };
  classWeights?: number[];
  hasOffset?: boolean;
  levels?: Label[];
  /** The weight of the rows at each of the outcome's levels. */
  counts?: number[];
  /** Binary: the event. */
  positive?: Label;
  /** Unpenalised multinomial: the level that the others are compared with. */
  base?: Label;
  terms?: TermInfo[];
  /** Ordinal: the terms of the option `scale`. */
  scaleTerms?: TermInfo[];
  factors?: FactorInfo[];
  /** The `labels` option: for printing only. */
  labels?: Record<string, Record<string, string>>;
  /** The unit of each used column that was read from dates, percentages or money. */
  units?: Record<string, string>;

  /**
   * The intercept first, named `(Intercept)`, and outcome by outcome. Aliased terms are left out. So are the zeros of a
   * model with more than 10,000 slopes.
   */
  coefficients: Estimate[];
  /** Ordinal: named `Low|Medium`. */
  thresholds?: Estimate[];
  /** Ordinal: the slopes of the scale's log. */
  scale?: Estimate[];
  /** The mean change in the outcome, in the event's probability or in each level's, for a change in one predictor. */
  marginalEffects?: Estimate[];
  /** The slopes of the model, and how many are not 0. */
  slopes: { total: number; nonzero: number };
  aliased?: string[];
  separated?: string[];
  /** For each class, the words and pairs of `text()` terms that speak most for it. These terms are not printed one by one. */
  tellingWords?: { outcome: string; words: { word: string; term: string; estimate: number }[] }[];
  /** The names of the `text()` terms. Their coefficients are named `text(body)[word]`. */
  textTerms?: string[];

  penalty?: { l1: number; l2: number; standardize: boolean };
  /** Whether the estimates have Firth's correction. */
  firth?: boolean;
  /** Present when a penalty was `"auto"`. */
  crossValidation?: Omit<CrossValidation, "warnings">;
  /** The weighted mean loss, plus any penalty. Only a stopped run of `gd` or `sgd` whose loss overflows lacks it. */
  objective: number;

  confidence?: number;
  information?: "observed" | "expected";
  /** `sandwich` is `hc0` that the weights called for. */
  covariance?: "model" | "sandwich" | "hc0" | "hc1" | "hc3";
  /** The column that the scores were summed by, and the number of clusters. */
  cluster?: { name?: string; count: number };
  /** Left out for Wald limits. */
  interval?: "profile";
  logLik?: number;
  nullLogLik?: number;
  aic?: number;
  bic?: number;
  pseudoR2?: { coxSnell: number; nagelkerke: number; mcFadden: number };
  /** The constant c of the multinomial likelihood over covariate patterns. PLUM and NOMREG print -2(logLik + c). */
  likelihoodConstant?: number;
  /** The distinct patterns of the predictors, their cells, and how many of those are empty. */
  patterns?: { count: number; cells: number; empty: number };
  auc?: number;
  /** table[actual][predicted], weighted, in the order of `levels`. */
  classification?: number[][];

  sigma?: number;
  dfResidual?: number;
  rSquared?: number;
  adjustedRSquared?: number;
  sumsOfSquares?: { regression: number; residual: number; total: number };

  tests?: {
    likelihoodRatio?: Test;
    pearson?: Test;
    deviance?: Test;
    hosmerLemeshow?: Test & { groups: RiskGroup[] };
    /** `logLik` is the general model's. */
    parallelLines?: Test & { logLik: number };
    /** `terms` has the same test for each term alone. */
    brant?: Test & { terms: TermTest[] };
    f?: Test;
  };
  termTests?: TermTest[];
  /**
   * With full inference: the joint Wald test of each term, where likelihood ratios do not answer to the errors; otherwise,
   * as SPSS prints it, of each term of a binary model that has several columns.
   */
  waldTests?: TermTest[];
  vif?: Inflation[];
  warnings: Warning[];
}
