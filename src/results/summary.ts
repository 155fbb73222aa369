import type { Label } from "../core/data.js";
import type { Warning } from "../core/warning.js";
import type { Metric, Ratio } from "../families/family.js";
import type { LinkName } from "../families/links/registry.js";
import type { FamilyName } from "../families/registry.js";
import type { EffectiveDose, MatchedSets, RandomIntercept, SurveySummary } from "./designs.js";

/** `separated`: no finite maximum exists. `stopped`: a limit came first. `given`: the coefficients were not fitted. */
export type Status = "converged" | "separated" | "stopped" | "given";

/** exp(estimate) and its confidence interval, as in `oddsRatio`, `oddsRatioLower` and `oddsRatioUpper`. */
export type Ratios = Partial<Record<`${Ratio}${"" | "Lower" | "Upper"}`, number>>;

/** One parameter. A number that cannot be computed is left out. Thresholds have no ratios. */
export interface Estimate extends Ratios {
  term: string;
  /** The level, as text, that a multinomial parameter or a marginal effect belongs to; or a nominal coefficient's threshold. */
  outcome?: string;
  estimate: number;
  se?: number;
  /** estimate / se: z, or t for a linear model. Beside a profile interval, the signed root of the likelihood-ratio statistic. */
  statistic?: number;
  p?: number;
  lower?: number;
  upper?: number;
  /** Linear, with full inference: the coefficient in standard deviations of the outcome for one of the predictor. */
  standardized?: number;
}

/** Rows, not weights. */
export interface CaseCounts {
  used: number;
  /** For a missing value, or for lying in no band of `cut()`. */
  dropped: number;
  /** The rows that `subset` leaves out. They are neither used nor dropped. */
  outsideSubset?: number;
  /** The cells that the option `missing` filled. */
  filled?: number;
}

/** Why a row is left out: the subset's condition is false, or unknown for a missing value; a gap; or no band of `cut()`. */
export const DROP_REASONS = ["subset", "subset-unknown", "missing", "no-band"] as const;

/** The rows that one cause leaves out. A row with several gaps counts for each of their columns. */
export interface DroppedCount {
  reason: (typeof DROP_REASONS)[number];
  /** Left out for the subset. */
  column?: string;
  rows: number;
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

/** How much the other terms inflate the variance of one term's coefficients. */
export interface Inflation {
  term: string;
  /** For several coefficients, the generalised factor. */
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

/** Whether a term has one coefficient, one for each threshold of an ordinal model, or is part of that model's scale. */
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

/** How well a model predicts some data. The first group is for classifiers, the second for numeric outcomes. */
export interface Evaluation {
  /** The rows that were scored, and those left out for a missing value. */
  cases: Omit<CaseCounts, "filled">;
  errorRate?: number;
  /** The error rate of always guessing this data's commonest level. */
  baselineErrorRate?: number;
  logLoss?: number;
  /** With more than two levels, the mean over levels of each against the rest. */
  auc?: number;
  /** With two levels: DeLong's confidence interval for the AUC. */
  aucLower?: number;
  aucUpper?: number;
  /** The mean squared error of the event's probability, or its sum over more than two levels. */
  brier?: number;
  /** With more than two levels, the mean over levels of each against the rest. */
  averagePrecision?: number;
  /** Binary: the shares of the events and of the other rows that are predicted rightly. */
  sensitivity?: number;
  specificity?: number;
  /** Binary: they are 0 and 1 for probabilities that can be taken at face value. */
  calibration?: { intercept: number; slope?: number };
  /** With the option `curves`. */
  thresholds?: ThresholdMeasures[];
  /** Multi-label: the share of all pairs of a row and a label that are wrong. `errorRate` counts rows with any wrong. */
  hammingLoss?: number;
  /** Multi-label: the F1 of all such pairs together. */
  microF1?: number;
  /** Multi-label: the mean of the labels' F1. */
  macroF1?: number;
  levels?: Label[];
  /** confusion[actual][predicted], in the order of `levels`. */
  confusion?: number[][];
  classes?: { level: Label; support: number; precision?: number; recall?: number; f1?: number }[];

  rmse?: number;
  rSquared?: number;
  /** The mean deviance, where that is not the squared error. */
  deviance?: number;
  warnings: Warning[];
}

/** What follows from predicting the event where its probability is above a threshold. A share of no rows is left out. */
export interface ThresholdMeasures {
  threshold: number;
  sensitivity?: number;
  specificity?: number;
  precision?: number;
  /** True positives, less false ones times the threshold's odds, over all cases. */
  netBenefit: number;
  /** The same for predicting the event in every row. */
  netBenefitAll: number;
}

/** One point of a trace. */
export interface TracePoint {
  /** The epochs done, or the default solver's iterations. */
  epoch: number;
  /** The weight updates done. */
  update: number;
  /** Intercept first; for a multinomial model, level by level. */
  weights: number[];
  /** The objective on all rows. */
  loss: number;
}

/** What cross-validation found for one penalty. */
export interface Candidate {
  l1: number;
  l2: number;
  /** The metric's mean over the folds, and that mean's standard error. */
  mean: number;
  se: number;
}

/** Whether a penalty applies to standardised columns: to all, or to those of a table's numeric terms. */
export type Standardization = boolean | "numeric";

/** How some penalties did on held-out rows. */
export interface PenaltySearch {
  metric: Metric;
  /** 1 for a single holdout. */
  folds: number;
  /** Largest penalty first. */
  candidates: Candidate[];
  best: Candidate;
  /** The largest penalty whose mean is within one standard error of the best. */
  oneStandardError: Candidate;
  /** What the penalties apply to. */
  standardize?: Standardization;
  warnings: Warning[];
}

/** The result of `crossValidate`. `Prediction` is `number` for a numeric outcome. */
export interface CrossValidation<Prediction extends number | number[] = number | number[]> extends PenaltySearch {
  /** The outcome's values, in order. Empty for a numeric outcome. */
  levels: Label[];
  /**
   * For each row of the data, from the fold that held it out, at the best penalty: the probability of each of `levels`,
   * or the mean. NaN for a row that was dropped or never held out.
   */
  predictions: Prediction[];
}

/** All that is known of a fit, as plain data. What was not computed is left out. */
export interface Summary {
  model: FamilyName;
  /** Binary and ordinal. */
  link?: LinkName;
  /** What exp(estimate) is, where the coefficients have such a ratio. */
  ratio?: Ratio;
  formula?: string;
  /** The outcome's name. */
  outcome: string;
  status: Status;
  iterations: number;
  solver: "auto" | "gd" | "sgd";
  style: "plain" | "spss";
  inference: "full" | "coefficients" | "none";
  cases: CaseCounts;
  /** The `kind` is left out where it was not stated, and the values leave it open. */
  weights?: { kind?: "frequency" | "sampling"; name?: string; total: number };
  classWeights?: number[];
  hasOffset?: boolean;
  /** For cbind(events, others): the number of trials. */
  trials?: number;
  matched?: MatchedSets;
  random?: RandomIntercept;
  survey?: SurveySummary | undefined;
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
  /** Names to print for columns: from the option, or from an SPSS file. */
  variableLabels?: Record<string, string>;

  /**
   * The intercept first, named `(Intercept)`, and outcome by outcome. Aliased terms are left out. So are the zeros of a
   * model with more than 10,000 coefficients.
   */
  coefficients: Estimate[];
  /** Ordinal: named `Low|Medium`. */
  thresholds?: Estimate[];
  /** Ordinal: the coefficients of the scale's log. */
  scale?: Estimate[];
  /** The mean change in the outcome, in the event's probability or in each level's, for a change in one predictor. */
  marginalEffects?: Estimate[];
  /** The coefficients of the columns, and how many are not 0. */
  slopes: { total: number; nonzero: number };
  aliased?: string[];
  separated?: string[];
  /** For each class, the words and pairs of `text()` terms that speak most for it. These terms are not printed one by one. */
  tellingWords?: { outcome: string; words: { word: string; term: string; estimate: number }[] }[];
  /** The names of the `text()` terms. Their coefficients are named `text(body)[word]`. */
  textTerms?: string[];
  /** The model came from `compact()`. It has no statistics, and the coefficients of its wide terms are rounded. */
  isCompact?: boolean;
  /** The condition that the used rows meet. */
  subset?: string;
  /** For a table of which some rows were left out: how many, by reason and by column. */
  droppedRows?: DroppedCount[];
  /** Given where gaps are filled with the training means, and not with 0. */
  fillsMeans?: boolean;
  /** For each spline, the Wald test that it is a straight line. */
  nonlinearity?: TermTest[];
  /** Binary, in SPSS's style: the score tests of adding each column, each term and all of them to the intercept alone. */
  scoreTests?: { terms: TermTest[]; overall: Test };
  /** Multinomial, in SPSS's style: the test of leaving out the intercepts. Beside a factor its `df` is 0. */
  interceptTest?: TermTest;
  /** For `cbind()` on one column or its logarithm, whose effect is significant: where 10%, 50% and 90% have the event. */
  effectiveDoses?: { column: string; doses: EffectiveDose[] };

  penalty?: { l1: number; l2: number; standardize: Standardization };
  /** Whether the estimates have Firth's correction. */
  firth?: boolean;
  /** Present when a penalty was `"auto"`. */
  crossValidation?: Omit<PenaltySearch, "warnings">;
  /** The weighted mean loss, plus any penalty. Only a stopped run of `gd` or `sgd` whose loss overflows lacks it. */
  objective: number;

  confidence?: number;
  information?: "observed" | "expected";
  /** `sandwich` is `hc0` that the weights called for. */
  covariance?: "model" | "sandwich" | "hc0" | "hc1" | "hc3";
  /** The column that the scores were summed by, and the number of clusters. */
  cluster?: { name?: string; count: number };
  /** Where a large factor was eliminated: its term, and its columns. Those have no covariances, and no robust errors. */
  largeFactor?: { term?: string; columns: number };
  /** Left out for Wald intervals. */
  interval?: "profile";
  logLik?: number;
  nullLogLik?: number;
  aic?: number;
  bic?: number;
  pseudoR2?: { coxSnell: number; nagelkerke: number; mcFadden: number };
  /** The constant c of the multinomial likelihood over covariate patterns. PLUM and NOMREG print -2(logLik + c). */
  likelihoodConstant?: number;
  /** The distinct patterns of the predictors, their cells, how many of those are empty, and how many expect under 5 cases. */
  patterns?: { count: number; cells: number; empty: number; sparse?: number };
  auc?: number;
  /** table[actual][predicted], weighted, in the order of `levels`. */
  classification?: number[][];

  sigma?: number;
  dfResidual?: number;
  /** Pearson's chi-square over its degrees of freedom, where the family takes that to be 1. */
  dispersion?: number;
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
    /** That all coefficients are 0, where likelihood ratios are lacking or do not answer to the standard errors. */
    wald?: Test;
  };
  termTests?: TermTest[];
  /**
   * With full inference: the joint Wald test of each term, where likelihood ratios do not answer to the errors; otherwise,
   * as SPSS prints it, of each term of a binary model that has several columns.
   */
  waldTests?: TermTest[];
  vif?: Inflation[];
  /** Why a statistic that suits the model, but was not asked for by name, could not be computed. */
  notes?: Warning[];
  warnings: Warning[];
}
