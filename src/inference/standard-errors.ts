// The covariance of the estimates, and the standard errors that follow from it.

import { indicesWhere, largest, scale, tabulate } from "../core/vectors.js";
import { leftOut, type Warning } from "../core/warning.js";
import { quoteList } from "../core/wording.js";
import type { LikelihoodFit } from "../estimators/estimator.js";
import { inverseInformation } from "../estimators/likelihood/information.js";
import { congruent } from "../linalg/symmetric.js";
import { caseCount, type Problem, parameterNamer } from "../problem/problem.js";
import type { Summary } from "../results/summary.js";
import { type SparseVector, sparseOf } from "./contrasts/directions.js";
import { besideLargeFactor } from "./elimination.js";
import { loneDirections } from "./leverage.js";
import type { ParameterSpace } from "./parameter-space.js";
import { sandwichCovariance } from "./sandwich.js";
import { surveySummary } from "./survey.js";

/** What is known of the estimates' precision. All but `facts` is left out, with a warning, where there is none. */
export interface Precision {
  facts: Pick<
    Summary,
    "confidence" | "information" | "covariance" | "cluster" | "survey" | "interval" | "dfResidual" | "sigma"
  >;
  /** Of a point on the user's columns. */
  covariance?: Float64Array;
  /** NaN where a parameter has none, and 0 where it is not estimated. */
  errors?: Float64Array;
  /** The covariance that the model itself gives, even where the other is robust. */
  modelCovariance?: Float64Array;
  /** Beside a large factor, in place of `covariance`: that of the parameters at some indices. */
  partial?: { indices: Int32Array; covariance: Float64Array };
  /** Whether the model fits the outcome perfectly, which leaves it no likelihood. */
  isPerfect?: boolean;
  /** The directions whose robust variance would rest on one row or one cluster. */
  withoutError?: SparseVector[] | undefined;
}

/** Residuals below this share of the outcome's size are rounding error. */
const PERFECT_FIT = 1e-28;

/**
 * A robust variance below this share of the model's own comes from rows that are fitted all but perfectly. A family
 * that cannot be separated has no such rows, so there only residuals that are rounding error give a false variance.
 */
const LEAST_ROBUST = { separable: 1e-6, other: 1e-20 };

/** An entry of a direction is the solver's error below this share of the largest. */
const NEGLIGIBLE_PART = 1e-6;

function factsOf({ options, weighting, clusters, outcome, grouping, survey }: Problem): Precision["facts"] {
  const isModelBased = weighting.hasLikelihood && !outcome.needsSandwich;
  const isExpected = (options.style === "spss" && !grouping) || options.firth;
  return {
    confidence: options.confidence ?? 0.95,
    information: options.information ?? (isExpected ? "expected" : "observed"),
    covariance: options.covariance ?? (clusters && !survey ? "hc0" : isModelBased ? "model" : "sandwich"),
    cluster: clusters && {
      name: typeof options.cluster === "string" ? options.cluster : grouping?.name,
      count: clusters.levels.length,
    },
    interval: options.interval === "profile" ? "profile" : undefined,
  };
}

/** The covariance and the standard errors that the options ask for. The parameters that diverge get none. */
export async function precisionOf(
  problem: Problem,
  maximum: LikelihoodFit,
  warn: (warning: Warning) => void,
): Promise<Precision> {
  const { objective } = maximum.basis;
  const cases = caseCount(problem);
  const facts = factsOf(problem);
  if (problem.survey) facts.survey = surveySummary(problem.survey, maximum.parameters, warn);

  let dispersion = 1;
  if (objective.family.estimatesDispersion) {
    const dfResidual = cases - maximum.parameters;
    const { loss, means } = objective.totals.nullModel;
    if (dfResidual <= 0 || maximum.value <= PERFECT_FIT * (loss + means[0] * means[0])) {
      warn(leftOut("Every standard error and test", "the model fits the outcome perfectly"));
      return { facts, isPerfect: true };
    }
    dispersion = (2 * maximum.value * cases) / dfResidual;
    facts.dfResidual = dfResidual;
    facts.sigma = Math.sqrt(dispersion);
  }

  const isRobust = facts.covariance !== "model";
  const space = await spaceOf(problem, maximum, facts.information ?? "observed", isRobust);
  const { bread, indices, toUser } = space;
  const onUserColumns = (matrix: Float64Array): Float64Array =>
    toUser ? congruent(matrix, Math.sqrt(bread.length), toUser) : matrix;
  const modelCovariance = onUserColumns(scale(bread.slice(), dispersion / cases));
  const sandwich = isRobust ? await sandwichCovariance(problem, maximum, space, warn) : undefined;
  if (isRobust && !sandwich) return { facts, ...(!indices && { modelCovariance }) };
  const covariance = sandwich ? onUserColumns(sandwich.covariance) : modelCovariance;
  const n = Math.sqrt(covariance.length);
  const { size, coefficients } = problem.objective.layout;
  const indexAt = (position: number): number => indices?.[position] ?? position;
  const errorsIn = (matrix: Float64Array): Float64Array => {
    const errors = new Float64Array(size);
    for (let k = 0; k < n; k++) errors[indexAt(k)] = Math.sqrt(matrix[k * (n + 1)]);
    return errors;
  };
  const errors = errorsIn(covariance);
  const others = isRobust ? undefined : space.otherVariances?.();
  others?.indices.forEach((index, k) => {
    errors[index] = Math.sqrt((others.variances[k] * dispersion) / cases);
  });
  for (const k of maximum.diverging) errors[k] = NaN;
  const precision = {
    facts,
    errors,
    ...(indices ? { partial: { indices, covariance } } : { covariance, modelCovariance }),
  };
  if (!sandwich || maximum.divergence === "complete") return precision;

  const modelErrors = errorsIn(modelCovariance);
  const lone = await loneDirections(problem, maximum, { meat: sandwich.meat, bread, dispersion });
  const withoutError = lone.map((direction) => {
    const parts = mainParts(
      toUser?.(direction) ?? direction,
      tabulate(n, (k) => modelErrors[indexAt(k)]),
    );
    return { ...parts, indices: parts.indices.map(indexAt) };
  });
  const diverging = new Set(maximum.diverging);
  const resting = new Set(withoutError.flatMap(({ indices }) => indices.filter((k) => !diverging.has(k))));
  const vanishing = new Set(
    vanishingErrors(problem, errors, modelErrors).filter((k) => !diverging.has(k) && !resting.has(k)),
  );
  for (const k of [...resting, ...vanishing]) errors[k] = NaN;
  for (let k = 0; k < n; k++) if (vanishing.has(indexAt(k))) covariance[k * (n + 1)] = NaN;
  // Beside a large factor an intercept is its reference level's, and the other levels have no robust error either.
  const worthNaming = (all: Set<number>): number[] => [...all].filter((k) => !indices || k < coefficients);
  warnOfLackingErrors(problem, worthNaming(resting), worthNaming(vanishing), warn);
  return { ...precision, withoutError };
}

async function spaceOf(
  problem: Problem,
  maximum: LikelihoodFit,
  information: "observed" | "expected",
  isExact: boolean,
): Promise<ParameterSpace> {
  if (!maximum.inverse) return besideLargeFactor(problem, maximum, isExact);
  const { objective, toUser } = maximum.basis;
  return {
    bread: await inverseInformation(maximum, information, isExact),
    toUser: objective === problem.objective ? undefined : toUser,
    scoreProducts: (part, groups) => part.scoreProducts(maximum.point, groups),
  };
}

function warnOfLackingErrors(
  problem: Problem,
  resting: number[],
  vanishing: number[],
  warn: (warning: Warning) => void,
): void {
  const subject = (indices: number[]): string =>
    `The robust standard error of ${quoteList([...new Set(indices.sort((a, b) => a - b).map(parameterNamer(problem)))])}`;
  if (resting.length > 0) {
    const unit = problem.clusters ? "cluster" : "row";
    const reason = `it rests on one ${unit}, whose own variance the residuals cannot show`;
    warn(leftOut(subject(resting), reason, ...(problem.clusters ? [] : ["merge small levels"])));
  }
  if (vanishing.length > 0)
    warn(
      leftOut(
        subject(vanishing),
        "it is next to 0, since the likelihood is nearly flat there or the rows' scores cancel",
      ),
    );
}

/** A direction without the entries that are the solver's error, as judged by the parameters' standard errors. */
function mainParts(direction: Float64Array, errors: Float64Array): SparseVector {
  const sizes = direction.map((value, k) => (errors[k] > 0 ? Math.abs(value) / errors[k] : 0));
  const least = NEGLIGIBLE_PART * largest(sizes);
  return sparseOf(direction, (k) => sizes[k] > least);
}

/**
 * Along a nearly flat direction, the sandwich is a ratio of two vanishing numbers. It looks precise, but depends on
 * rounding and on where the solver ended, so it is left out. Light rows raise the model's variance alone, which is allowed for.
 */
function vanishingErrors(problem: Problem, robust: Float64Array, modelBased: Float64Array): number[] {
  const { family, totals } = problem.objective;
  const lightest = Math.min(1, (caseCount(problem) * totals.leastWeight) / totals.weight);
  const least = Math.sqrt((family.separability ? LEAST_ROBUST.separable : LEAST_ROBUST.other) * lightest);
  return [...indicesWhere(robust.length, (k) => modelBased[k] > 0 && !(robust[k] >= least * modelBased[k]))];
}
