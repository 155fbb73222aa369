// What a model says of its predictors, as contrasts between rows. The tables, the sentences and the forest plot are all
// made from these.

import type { Estimate } from "./summary.js";

/** A predictor at one value. */
export interface Setting {
  name: string;
  /** A number, or the index of a factor's level. */
  value: number;
  /** A factor's level as text. */
  level?: string;
  /** Whether the number is the median of the fitted rows, rounded. */
  isMedian?: boolean;
  /** Whether rows have just a few values, of which this is one, so that those with it can be counted. */
  isGroup?: boolean;
}

/** One predictor, going from one value to another. */
export interface Change {
  /**
   * `unit`: one more, from any value. `condition`: a comparison such as `I(age >= 65)`, from false to true. `groups`: two
   * levels, or the two values of a number. `curve`: two values of a number whose effect depends on where it starts.
   */
  kind: "unit" | "condition" | "groups" | "curve";
  from: Setting;
  to: Setting;
  /** For the logarithm of a column: how many of its units a doubling of that column is. */
  doubling?: { column: string; units: number } | undefined;
  /** For a column over a constant, as in `I(age / 10)`: by how much that column rises with one unit. */
  step?: { column: string; size: number } | undefined;
}

/** Some rows to compare. With several changes, it is how the first one's effect differs along the others. */
export interface Comparison {
  changes: Change[];
  /** Where the other predictors that it depends on are held. */
  conditions: Setting[];
}

/**
 * `reference` compares a row with itself, and `removed` is 0 by a penalty. The last three have no estimate: the data are
 * separated, cannot tell the change from other terms, or have no row in a cell.
 */
export type ContrastState = "estimated" | "reference" | "removed" | "diverging" | "aliased" | "empty";

/** An estimate on the scale of the linear predictor. Its test and its interval are always of one method. */
export type Numbers = Pick<Estimate, "estimate" | "se" | "statistic" | "p" | "lower" | "upper">;

/** What a fit says of a contrast. A diverging one may still have a test, and a confidence limit on one side. */
export interface ContrastResult {
  state: ContrastState;
  numbers: Numbers;
  /** Whether its interval and test are Wald's, though the fit's coefficients have the profile likelihood's. */
  isWald?: boolean;
  /** Whether it is one coefficient as it stands. */
  isCoefficient?: boolean;
  /** The cell that has no row. */
  emptyCell?: Setting[];
}

/** A comparison, and what a fit says of it. */
export interface Effect extends Comparison, ContrastResult {
  /** A nominal term's effect holds for one cut between the outcome's levels: the index of the level below it. */
  cut?: number | undefined;
}

/** What the effects of a set are effects on. Without either key, it is the model's one linear predictor. */
export interface Response {
  /** Where each level has its own coefficients: the indices of the level, and of the one that it is set against. */
  levels?: [level: number, base: number];
  /** Whether it is the logarithm of an ordinal model's scale. */
  isSpread?: boolean;
}

/** A column whose effect is no single number, and the terms by which it enters. */
export interface Curve {
  name: string;
  through: string[];
  /** Whether some of its values are compared among the effects. */
  isCompared: boolean;
}

/** The effects on one response. */
export interface EffectSet extends Response {
  effects: Effect[];
  /** How many more there are, for which there is no room. */
  omitted: number;
  curves: Curve[];
  /** The predictors that an effect is adjusted for, besides those that it names; each with the columns that it is made of. */
  predictors: { name: string; columns: string[] }[];
  /** How many more predictors there are, of a model with too many to list. */
  unlisted: number;
}

/** The effects of every predictor but `text()`. */
export interface Effects {
  sets: EffectSet[];
  /** How many more levels of the outcome would have a set. */
  omittedSets: number;
}

/**
 * How clear an effect is. One that diverges must never be the one left out. Then come those with a test, by its statistic,
 * and then those without, by their size.
 */
export function clarityOf({ state, numbers: { statistic, estimate } }: ContrastResult): number {
  if (state === "diverging") return Number.MAX_VALUE;
  if (state !== "estimated") return -Number.MAX_VALUE;
  return statistic === undefined ? -1 / Math.max(Math.abs(estimate), 1e-300) : Math.abs(statistic);
}

/** The sets of effects on the location, without any on the spread. */
export function locationSets({ sets }: Effects): EffectSet[] {
  return sets.filter(({ isSpread }) => !isSpread);
}

/** A key that the comparisons of the same predictors under the same conditions share. */
export function groupOf({ changes, conditions }: Comparison): string {
  return JSON.stringify([changes.map(({ to }) => to.name), conditions.map(({ name, value }) => [name, value])]);
}
