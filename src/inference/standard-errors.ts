// The covariance of the estimates, and the standard errors that follow from it.

import { scale, tabulate } from "../core/vectors.js";
import { leftOut, type Warning } from "../core/warning.js";
import { quoteList } from "../core/wording.js";
import type { LikelihoodFit } from "../estimators/estimator.js";
import { congruent } from "../linalg/symmetric.js";
import { caseCount, type Problem, parameterNamer } from "../problem/problem.js";
import type { Summary } from "../results/summary.js";
import { inverseInformation } from "./information.js";
import { sandwichCovariance } from "./sandwich.js";

/** What is known of the estimates' precision. All but `facts` is left out, with a warning, where there is none. */
export interface Precision {
  facts: Pick<Summary, "confidence" | "information" | "covariance" | "cluster" | "interval" | "dfResidual" | "sigma">;
  /** Of a point on the user's columns. */
  covariance?: Float64Array;
  /** NaN where a parameter has none, and 0 where it is not estimated. */
  errors?: Float64Array;
  /** The covariance that the model itself gives, even where the other is robust. */
  modelCovariance?: Float64Array;
}

/** Residuals below this share of the outcome's size are rounding error. */
const PERFECT_FIT = 1e-28;

/**
 * A robust variance below this share of the model's own comes from rows that are fitted all but perfectly. A family
 * that cannot be separated has no such rows, so there only residuals that are rounding error give a false variance.
 */
const LEAST_ROBUST = { separable: 1e-6, other: 1e-20 };

function factsOf({ options, weighting, clusters, outcome }: Problem): Precision["facts"] {
  const isModelBased = weighting.hasLikelihood && !outcome.needsSandwich;
  return {
    confidence: options.confidence ?? 0.95,
    information: options.information ?? (options.style === "spss" || options.firth ? "expected" : "observed"),
    covariance: options.covariance ?? (clusters ? "hc0" : isModelBased ? "model" : "sandwich"),
    cluster: clusters && {
      name: typeof options.cluster === "string" ? options.cluster : undefined,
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
  const { objective, toUser } = maximum.basis;
  const cases = caseCount(problem);
  const facts = factsOf(problem);

  let dispersion = 1;
  if (objective.family.estimatesDispersion) {
    const dfResidual = cases - maximum.parameters;
    const { loss, means } = objective.totals.nullModel;
    if (dfResidual <= 0 || maximum.value <= PERFECT_FIT * (loss + means[0] * means[0])) {
      warn(leftOut("Every standard error and test", "the model fits the outcome perfectly"));
      return { facts };
    }
    dispersion = (2 * maximum.value * cases) / dfResidual;
    facts.dfResidual = dfResidual;
    facts.sigma = Math.sqrt(dispersion);
  }

  const isRobust = facts.covariance !== "model";
  const bread = await inverseInformation(maximum, facts.information ?? "observed", isRobust);
  const onUserColumns = (matrix: Float64Array): Float64Array =>
    objective === problem.objective ? matrix : congruent(matrix, objective.layout.size, toUser);
  const modelCovariance = onUserColumns(scale(bread.slice(), dispersion / cases));
  const sandwich = isRobust ? await sandwichCovariance(problem, maximum, bread, warn) : undefined;
  if (isRobust && !sandwich) return { facts, modelCovariance };
  const covariance = sandwich ? onUserColumns(sandwich) : modelCovariance;
  if (sandwich) dropVanishingVariances(problem, maximum, covariance, modelCovariance, warn);

  const n = problem.objective.layout.size;
  const errors = tabulate(n, (k) => Math.sqrt(covariance[k * (n + 1)]));
  for (const k of maximum.diverging) errors[k] = NaN;
  return { facts, covariance, errors, modelCovariance };
}

/**
 * Along a nearly flat direction, the sandwich is a ratio of two vanishing numbers. It looks precise, but depends on
 * rounding and on where the solver ended, so it becomes NaN. Light rows raise the model's variance alone, which is allowed for.
 */
function dropVanishingVariances(
  problem: Problem,
  { diverging }: LikelihoodFit,
  robust: Float64Array,
  modelBased: Float64Array,
  warn: (warning: Warning) => void,
): void {
  const { family, totals, layout } = problem.objective;
  const lightest = Math.min(1, (caseCount(problem) * totals.leastWeight) / totals.weight);
  const least = (family.separability ? LEAST_ROBUST.separable : LEAST_ROBUST.other) * lightest;
  const nameOf = parameterNamer(problem);
  const vanishing = new Set<string>();
  for (let k = 0; k < layout.size; k++) {
    const diagonal = k * (layout.size + 1);
    if (diverging.includes(k) || !(robust[diagonal] < least * modelBased[diagonal])) continue;
    robust[diagonal] = NaN;
    vanishing.add(nameOf(k));
  }
  if (vanishing.size === 0) return;
  warn(
    leftOut(
      `The robust error of ${quoteList([...vanishing])}`,
      "it is next to 0, since the likelihood is nearly flat there or the rows' scores cancel",
    ),
  );
}
