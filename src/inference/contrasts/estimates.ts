// The estimate, standard error, test and confidence interval of any linear combination of a model's parameters. It needs
// no data, so it serves a saved model too.

import { twoSidedP } from "../../core/distributions.js";
import type { Predictors } from "../../design/design.js";
import type { Family } from "../../families/family.js";
import type { ContrastResult, Numbers } from "../../results/effects.js";
import type { Role, Summary } from "../../results/summary.js";
import { waldEstimates } from "../tests.js";
import { orthogonalTo, type SparseVector } from "./directions.js";
import type { Estimability } from "./estimability.js";

/** A parameter's profile-likelihood limits, and the signed root of its likelihood-ratio test of 0. */
export type ProfileResult = Partial<Record<"lower" | "upper" | "root", number | undefined>>;

/** All that a model knows of its parameters. An index counts the coefficients and then the intercepts. */
export interface Estimates {
  family: Family;
  /** Left out for unnamed predictors. */
  design: Predictors | undefined;
  columns: number;
  /** With nominal or scale terms: each column's role. */
  roles?: Role[] | undefined;
  facts: Pick<Summary, "status" | "confidence" | "dfResidual" | "cluster" | "survey" | "penalty">;
  valueAt(index: number): number;
  /** Where columns were left out as aliased: whether one was. */
  isAliased?: ((column: number) => boolean) | undefined;
  /** Whether a parameter is held at 0: that of an aliased column, or of a softmax's base level. */
  isFixed(index: number): boolean;
  /** The covariance of two parameters that are not fixed, if it is known. */
  covariance(a: number, b: number): number | undefined;
  /** Where the fit has profile-likelihood intervals. */
  profile?: ((index: number) => ProfileResult) | undefined;
  estimability: Estimability;
}

/**
 * How nearly a contrast must be orthogonal to each kind of direction. Aliasing is exact but for rounding. The others are
 * found by the solver, to about six digits.
 */
export const TOLERANCE = { aliased: 1e-7, diverging: 1e-5, withoutError: 1e-5 };

/** A variance that is this share of the terms that it sums has lost all but about three digits. */
const CANCELLED = 1e-13;

/** Makes a function that gives what a model says of c·b, for a vector c of multipliers of its parameters. */
export function contrastEstimator(estimates: Estimates): (contrast: SparseVector) => ContrastResult {
  const { facts, profile } = estimates;
  const { isIdentified, isBounded, hasError } = estimabilityTests(estimates);
  const withWald = waldEstimates(facts);
  return (contrast) => {
    if (!isIdentified(contrast)) return { state: "aliased", numbers: { estimate: NaN } };
    const free = withoutFixed(contrast, estimates);
    const { indices, values } = free;
    const estimate = indices.reduce((total, index, k) => total + values[k] * estimates.valueAt(index), 0);
    const isCoefficient = indices.length === 1 && values[0] === 1;
    const profiled = indices.length === 1 && profile ? profileNumbers(profile(indices[0]), values[0]) : undefined;
    if (!isBounded(contrast)) return { state: "diverging", numbers: { estimate, ...profiled }, isCoefficient };
    if (estimate === 0 && facts.penalty) return { state: "removed", numbers: { estimate }, isCoefficient };
    const se = hasError(contrast) ? standardError(free, estimates) : undefined;
    if (profiled) return { state: "estimated", numbers: { estimate, se, ...profiled }, isCoefficient };
    return { state: "estimated", numbers: withWald({ estimate, se }), isCoefficient, isWald: !!profile && !!se };
  };
}

/**
 * Makes a function that gives the standard error of a function of the parameters from its gradient, by the delta method;
 * or why it has none. See `ContrastState`.
 */
export function deltaMethod(
  estimates: Estimates,
): (gradient: SparseVector) => number | "aliased" | "diverging" | undefined {
  const { isIdentified, isBounded, hasError } = estimabilityTests(estimates);
  return (gradient) => {
    if (!isIdentified(gradient)) return "aliased";
    if (!isBounded(gradient)) return "diverging";
    return hasError(gradient) ? standardError(withoutFixed(gradient, estimates), estimates) : undefined;
  };
}

function estimabilityTests({ estimability }: Estimates) {
  const [isIdentified, isBounded, hasError] = (["aliased", "diverging", "withoutError"] as const).map((kind) =>
    orthogonalTo(estimability[kind] ?? [], TOLERANCE[kind]),
  );
  return { isIdentified, isBounded, hasError };
}

/** The index of the coefficient that a column has in one linear predictor, or -1 if it has no part in that. */
export function freeCoefficient(
  { family, columns, roles }: Pick<Estimates, "family" | "columns" | "roles">,
  predictor: number,
  column: number,
): number {
  if (!roles) return predictor * columns + column;
  if ((roles[column] === "scale") !== (predictor === family.predictors - 1)) return -1;
  return roles[column] === "location" ? column : predictor * columns + column;
}

function withoutFixed(vector: SparseVector, { isFixed }: Estimates): SparseVector {
  const { indices, values } = vector;
  if (!indices.some(isFixed)) return vector;
  const kept = [...indices.keys()].filter((k) => !isFixed(indices[k]));
  return { indices: kept.map((k) => indices[k]), values: kept.map((k) => values[k]) };
}

/** √(cᵀ V c), if the model has those entries of V. */
function standardError({ indices, values }: SparseVector, { covariance }: Estimates): number | undefined {
  let variance = 0;
  let size = 0;
  for (let a = 0; a < indices.length; a++) {
    for (let b = 0; b <= a; b++) {
      const term = (a === b ? 1 : 2) * values[a] * values[b] * (covariance(indices[a], indices[b]) ?? NaN);
      if (Number.isNaN(term)) return undefined;
      variance += term;
      size += Math.abs(term);
    }
  }
  return variance > CANCELLED * size ? Math.sqrt(variance) : undefined;
}

/** A parameter's profile interval and likelihood-ratio test, as those of a multiple of it. */
function profileNumbers({ lower, upper, root }: ProfileResult, multiplier: number): Omit<Numbers, "estimate"> {
  const limits = [lower, upper].map((limit) => limit && limit * multiplier);
  const [from, to] = multiplier < 0 ? limits.reverse() : limits;
  const test = root !== undefined && { statistic: Math.sign(multiplier) * root, p: twoSidedP(root) };
  return { lower: from, upper: to, ...test };
}
