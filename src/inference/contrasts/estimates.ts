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
  facts: Pick<Summary, "status" | "confidence" | "dfResidual" | "cluster" | "penalty">;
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
  const { estimability, facts, profile } = estimates;
  const [isIdentified, isBounded, hasError] = (["aliased", "diverging", "withoutError"] as const).map((kind) =>
    orthogonalTo(estimability[kind] ?? [], TOLERANCE[kind]),
  );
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

function withoutFixed({ indices, values }: SparseVector, { isFixed }: Estimates): SparseVector {
  const kept = [...indices.keys()].filter((k) => !isFixed(indices[k]));
  return { indices: kept.map((k) => indices[k]), values: kept.map((k) => values[k]) };
}

/** √(cᵀ V c), if the model has those entries of V. */
function standardError({ indices, values }: SparseVector, { covariance }: Estimates): number | undefined {
  let variance = 0;
  let size = 0;
  for (const [a, first] of indices.entries()) {
    for (const [b, second] of indices.entries()) {
      const term = values[a] * values[b] * (covariance(first, second) ?? NaN);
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
