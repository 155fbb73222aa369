// Standard errors, and the likelihood that goes with them.
import { log } from "../core/elementary.js";
import type { Summary } from "../core/summary.js";
import { scale, tabulate } from "../core/vectors.js";
import { expectedInverse, isCanonical, sandwich } from "../inference/covariance.js";
import { leftOut } from "../inference/goodness.js";
import type { Maximum } from "../inference/likelihood.js";
import { estimatedParameters } from "../inference/refits.js";
import { congruent } from "../linalg/symmetric.js";
import type { Problem } from "./problem.js";

/** The number of cases that the rows stand for. */
export function caseCount({ objective, weightScale, hasLikelihood }: Problem): number {
  return hasLikelihood ? objective.totals.weight * weightScale : objective.dataset.matrix.rows;
}

/** A mean loss as a log-likelihood: Gaussian, with its variance at the maximum, for a linear model. */
export function logLikOf(problem: Problem, value: number): number {
  const cases = caseCount(problem);
  return problem.kind === "linear" ? (-cases / 2) * (log(4 * Math.PI * value) + 1) : -cases * value;
}

/** Residuals below this share of the outcome's size are rounding error. */
const PERFECT_FIT = 1e-28;

/** The covariance is of a point on the user's columns. It is left out, with a warning, where there is none. */
export async function errorsOf(
  problem: Problem,
  { basis, solution, inverse }: Maximum,
): Promise<{ facts: Partial<Summary>; covariance?: Float64Array }> {
  const { options, hasLikelihood, warnings } = problem;
  const { objective } = basis;
  const information = options.information ?? (options.style === "spss" ? "expected" : "observed");
  const cases = caseCount(problem);
  const facts: Partial<Summary> = {
    confidence: options.confidence ?? 0.95,
    information,
    covariance: hasLikelihood ? "model" : "sandwich",
  };
  if (!hasLikelihood) {
    const message =
      "The weights are not frequencies, so standard errors are sandwich errors, and the likelihood and its tests are left out.";
    warnings.push({ code: "sampling-weights", message });
  }

  let dispersion = 1;
  if (objective.isQuadratic) {
    const dfResidual = cases - estimatedParameters(objective);
    const { nullValue, shares } = objective.totals;
    if (dfResidual <= 0 || solution.value <= PERFECT_FIT * (nullValue + shares[0] * shares[0])) {
      warnings.push(
        leftOut(
          "Every standard error and test",
          "the model fits the outcome perfectly, which leaves no residual to judge by",
        ),
      );
      return { facts };
    }
    dispersion = (2 * solution.value * cases) / dfResidual;
    Object.assign(facts, { dfResidual, sigma: Math.sqrt(dispersion) });
  }
  if (hasLikelihood) facts.logLik = logLikOf(problem, solution.value);

  const bread =
    information === "expected" && !isCanonical(objective.family)
      ? await expectedInverse(objective, solution.point)
      : (inverse as Float64Array);
  const own = hasLikelihood
    ? scale(bread.slice(), dispersion / cases)
    : scale(await sandwich(objective, solution.point, bread), 1 / objective.totals.weight);
  return {
    facts,
    covariance: objective === problem.objective ? own : congruent(own, objective.parameterCount, basis.toUser),
  };
}

/** The roots of a covariance's diagonal. */
export function standardErrors(covariance: Float64Array): Float64Array {
  const n = Math.round(Math.sqrt(covariance.length));
  return tabulate(n, (k) => Math.sqrt(covariance[k * (n + 1)]));
}
