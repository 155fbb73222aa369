// A family says how an outcome depends on a row's linear predictors η. It never sees the columns.
import type { Advice } from "../core/wording.js";
import type { Link, ProbabilityLink } from "./links/link.js";

/** Level numbers from 0, the values of a numeric outcome, or indices into `labelSets`. */
export type Outcomes = Uint8Array | Int32Array | Float64Array;

/** What belongs to each row besides its predictors. */
export interface Responses {
  readonly outcomes: Outcomes;
  /** All above 0. */
  readonly weights?: Float64Array | undefined;
  readonly offsets?: Float64Array | undefined;
  /** Of a multi-label outcome: the different sets that rows have, each as the numbers of its labels. */
  readonly labelSets?: readonly Int32Array[] | undefined;
}

/** 1 for each row of a multi-label outcome that has a label, and 0 for the others. */
export function hasLabel({ outcomes, labelSets = [] }: Responses, label: number): Uint8Array {
  const ofSets = Uint8Array.from(labelSets, (set) => Number(set.includes(label)));
  const indicators = new Uint8Array(outcomes.length);
  for (let i = 0; i < indicators.length; i++) indicators[i] = ofSets[outcomes[i]];
  return indicators;
}

/** About the best fit without predictors. It gives the solvers their start and their scale. */
export interface NullModel {
  /** Each level's share of the weight, or the one mean of a numeric outcome. */
  means: Float64Array;
  /** What the offsets add to a typical row's linear predictor, where `means` has not allowed for them. */
  offset: number;
  /** Its mean loss. */
  loss: number;
}

/** One row at some parameters. */
export interface RowFit {
  /** What the link is applied to: the linear predictors, or with thresholds (threshold - η) / scale for each. */
  readonly linkArguments: Float64Array;
  /** The probability of each level, or the mean. */
  readonly fitted: Float64Array;
}

/** What exp(coefficient) is. A row of a summary has it under this key, with `Lower` and `Upper` for its interval. */
export const RATIOS = ["oddsRatio", "rateRatio", "riskRatio"] as const;

/** One of `RATIOS`. */
export type Ratio = (typeof RATIOS)[number];

/** For a family whose likelihood may have no finite maximum. */
export interface Separability {
  /**
   * What a change of the parameters does to each quantity that a row's likelihood rises with for ever, such as its own
   * level's η against another's. `products` holds that change of η for all rows of one predictor, then of the next.
   */
  margins(outcomes: Outcomes, products: Float64Array, intercepts: Float64Array): Float64Array;
  /** 1 if a row's likelihood rises for ever as one of its η grows, -1 if it does as that falls, and otherwise 0. */
  sideOf(outcome: number, predictor: number): number;
  /** A row whose loss is below this is on its own side of every boundary. 0 if no loss shows that. */
  readonly ownSideLoss: number;
  /** A Newton step that moves no margin this far proves that the maximum is finite. See `provesOverlap`. */
  readonly safeStep: number;
}

/** A family with its link and its number of levels. */
export interface Family {
  readonly link: Link;
  /** 0 for a numeric outcome. */
  readonly levels: number;
  /** The linear predictors of a row, each with a coefficient for every column. */
  readonly predictors: number;
  /** One for each linear predictor, or the thresholds. */
  readonly intercepts: number;
  /** Whether the intercepts are rising thresholds, from which η is subtracted. */
  readonly hasThresholds: boolean;
  /** Whether adding the same to all of a row's linear predictors changes nothing, as in a softmax. */
  readonly isShiftInvariant: boolean;
  /** Whether each level is a label that a row may have or lack, with a linear predictor and a loss of its own. */
  readonly isMultiLabel: boolean;
  /** Whether the last linear predictor is the log of a scale. It has no intercept, and takes no offset. */
  readonly hasScale: boolean;
  /** Whether the loss is quadratic in η, so that one Newton step reaches the optimum. */
  readonly isQuadratic: boolean;
  /** Whether the loss is convex in η. */
  readonly isConvex: boolean;
  /** Whether the Hessian does not depend on the outcomes, so that observed and expected information are one. */
  readonly isCanonical: boolean;
  /** Whether the outcome's variance has a factor that is estimated, which calls for t and F tests. */
  readonly estimatesDispersion: boolean;
  readonly ratio?: Ratio | undefined;
  readonly separability?: Separability;
  /** A block's loss: its number in assembly/losses/family.ts, the arrays that it needs, and its cost for a row. */
  readonly kernel: { id: number; scratchArrays: number; cost: number };

  /** `weight` is that of all rows. */
  nullModel(responses: Responses, weight: number): NullModel;
  /** The intercepts that give these means when all else is 0. */
  interceptsFor(means: Float64Array): Float64Array;
  /** The loss's second derivative by one η: about its mean at these means, and about the most that a row has. */
  curvatureAt(means: Float64Array): { typical: number; greatest: number };
  /** Writes a row's fitted values from `start` on. `eta` includes any intercepts, but not the thresholds. */
  writeFitted(eta: Float64Array, thresholds: Float64Array, out: Float64Array, start: number): void;
  /** The derivative of fitted value c by link argument j. */
  derivative(row: RowFit, c: number, j: number): number;
  /** A numeric outcome's variance at a mean, without any dispersion. */
  variance?(mean: number): number;
  /** A numeric outcome's loss in one row: half its unit deviance. */
  loss?(outcome: number, mean: number): number;
  /** The log-likelihood of `cases` cases with this mean loss, without `saturatedLogLikelihood`. */
  logLikelihood(meanLoss: number, cases: number): number;
  /** A row's log-likelihood where its loss is 0, unless that is 0. */
  saturatedLogLikelihood?(outcome: number): number;
  /** The same family under another link, if it has a choice. */
  withLink?(link: ProbabilityLink): Family;
}

/** The options that only some families take. */
export type FamilyOption =
  "link" | "positive" | "order" | "classWeights" | "reference" | "scale" | "nominal" | "firth" | "offset";

/** What cross-validation may judge by. */
export const METRICS = ["logLoss", "errorRate", "auc", "averagePrecision", "rmse", "deviance"] as const;

/** One of `METRICS`. */
export type Metric = (typeof METRICS)[number];

/** An outcome that is a class. */
export interface ClassOutcome {
  kind: "classes";
  /** `two` has an event and one other level. `ordered` levels need their order. */
  levels: "two" | "unordered" | "ordered";
}

/** An outcome that is a number. */
export interface NumericOutcome {
  kind: "numbers";
  /** The values that it may take, where not all: a test, its words, and what else a user may do. */
  domain?: { has(value: number): boolean; description: string; remedy: Advice };
  /** What the values in use change about the inference. */
  inspect?(responses: Responses): { ratio?: Ratio; needsSandwich?: boolean };
}

/** An outcome that is a set of labels. */
export interface LabelsOutcome {
  kind: "labels";
}

/** What the option `model` names. */
export interface FamilyDefinition {
  readonly outcome: ClassOutcome | NumericOutcome | LabelsOutcome;
  /** The outcomes of three or more whole values that it is for, if any. The user is offered these. */
  readonly suits?: string;
  readonly options: readonly FamilyOption[];
  /** The first is the default. */
  readonly metrics: readonly Metric[];
  /** The first saved format whose readers know it. */
  readonly format: number;
  /** `hasScale` is for the options `scale` and `nominal`. */
  create(settings: { levels: number; link: ProbabilityLink; hasScale?: boolean | undefined }): Family;
}

/** What most families are: one linear predictor with its intercept, and a convex loss that is minus the log-likelihood. */
const FAMILY_DEFAULTS = {
  predictors: 1,
  intercepts: 1,
  hasThresholds: false,
  isShiftInvariant: false,
  isMultiLabel: false,
  hasScale: false,
  isQuadratic: false,
  isConvex: true,
  estimatesDispersion: false,
  logLikelihood: (meanLoss, cases) => -cases * meanLoss,
} satisfies Partial<Family>;

/** A family from the traits in which it differs from most. */
export function withDefaults(traits: Omit<Family, keyof typeof FAMILY_DEFAULTS> & Partial<Family>): Family {
  return Object.assign({}, FAMILY_DEFAULTS, traits);
}

/** Whether the intercepts are thresholds that share one linear predictor. Otherwise each predictor has its own. */
export function sharesPredictor(family: Family): boolean {
  return family.intercepts > family.predictors;
}

/** η is subtracted from a threshold, and added to an intercept. */
export function interceptSign(family: Family): number {
  return family.hasThresholds ? -1 : 1;
}

/** The classes of which each row has exactly one, and by which rows can be stratified. 0 for numbers and for labels. */
export function classCount({ levels, isMultiLabel }: Family): number {
  return isMultiLabel ? 0 : levels;
}

/** Whether one linear predictor without thresholds gives the probability of an event. */
export function modelsOneEvent({ levels, predictors, hasThresholds }: Family): boolean {
  return levels === 2 && predictors === 1 && !hasThresholds;
}

/** Whether each level has its own linear predictor and coefficients. */
export function hasPredictorByLevel({ isShiftInvariant, isMultiLabel }: Family): boolean {
  return isShiftInvariant || isMultiLabel;
}

/** The Gram matrices in a Hessian: one for each pair of coupled linear predictors. Between thresholds only neighbours are. */
export function gramCount({ predictors, hasThresholds, isMultiLabel }: Family): number {
  if (isMultiLabel) return predictors;
  return hasThresholds ? 2 * predictors - 1 : (predictors * (predictors + 1)) / 2;
}
