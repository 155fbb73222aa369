// The tests that statistics are made of.

import { chiSquareTail, criticalValue, fTail, twoSidedP } from "../core/distributions.js";
import { log } from "../core/elementary.js";
import { extended } from "../core/extended.js";
import { once } from "../core/once.js";
import { dot, pick } from "../core/vectors.js";
import type { Refit } from "../estimators/estimator.js";
import { Cholesky } from "../linalg/cholesky.js";
import { submatrix } from "../linalg/symmetric.js";
import { caseCount, type Problem } from "../problem/problem.js";
import type { Numbers } from "../results/effects.js";
import type { Summary, Test } from "../results/summary.js";

/** A statistic that rounding has pushed below 0 counts as 0. */
export function chiSquareTest(statistic: number, df: number): Test {
  const clean = Math.max(statistic, 0);
  return { statistic: clean, df, p: chiSquareTail(clean, df) };
}

/** An F statistic with its p-value. */
export function fTest(statistic: number, df: number, dfResidual: number): Test {
  return { statistic, df, dfResidual, p: fTail(statistic, df, dfResidual) };
}

/** Compares a smaller model with a larger one: by likelihood ratio, or by F where the dispersion is estimated. */
export function nestedTest(problem: Problem, smaller: Refit, larger: Refit): Test {
  const cases = caseCount(problem);
  const df = larger.parameters - smaller.parameters;
  const gain = smaller.value - larger.value;
  if (!problem.objective.family.estimatesDispersion) return chiSquareTest(2 * cases * gain, df);
  const dfResidual = cases - larger.parameters;
  return fTest((Math.max(gain, 0) / df / larger.value) * dfResidual, df, dfResidual);
}

/** Akaike's and the Bayesian information criterion. */
export function informationCriteria(logLik: number, parameters: number, cases: number): { aic: number; bic: number } {
  return { aic: 2 * parameters - 2 * logLik, bic: parameters * log(cases) - 2 * logLik };
}

/** A row of estimates without its test. */
export function withoutTest<Row extends Numbers>({ statistic: _, p: __, ...row }: Row): Omit<Row, "statistic" | "p"> {
  return row;
}

/** The Cholesky factor of a covariance's block, or nothing if a squared pivot is within a `share` of its variance. */
export function blockFactor(covariance: Float64Array, indices: Int32Array, share: number): Cholesky | undefined {
  const block = submatrix(covariance, Math.sqrt(covariance.length), indices);
  const factor = Cholesky.of(block, indices.length, (j) => share * block[j * (indices.length + 1)]);
  return factor.dropped || !indices.length ? undefined : factor;
}

/** A pivot below this share of its variance leaves a test fewer than five digits. */
const SINGULAR = 1e-11;

/** bᵀ V⁻¹ b for the estimates b at some indices, or nothing if their covariance V is singular. */
export function waldTest(estimates: Float64Array, covariance: Float64Array, indices: Int32Array): Test | undefined {
  const tested = pick(estimates, indices);
  const factor = blockFactor(covariance, indices, SINGULAR);
  return factor && chiSquareTest(dot(tested, factor.solve(tested)), tested.length);
}

/** A Wald test as a model reports it: as F, where its estimates have t. */
export function asReported(test: Test, facts: Parameters<typeof testDf>[0]): Test {
  const df = testDf(facts);
  return df ? fTest(test.statistic / test.df, test.df, df) : test;
}

/** The degrees of freedom of t and F, for a survey or where the dispersion is estimated. G clusters leave G - 1 (Bester, Conley and Hansen 2011). */
export function testDf({
  dfResidual,
  cluster,
  survey,
}: Pick<Summary, "dfResidual" | "cluster" | "survey">): number | undefined {
  if (survey) return survey.df;
  return dfResidual !== undefined && cluster ? cluster.count - 1 : dfResidual;
}

/** Makes a function that gives an estimate its Wald test and confidence interval, if it has a standard error. */
export function waldEstimates(
  facts: Pick<Summary, "confidence" | "dfResidual" | "cluster" | "survey">,
): <Row extends Numbers>(row: Row) => Row {
  const df = testDf(facts);
  const critical = once(() => criticalValue(facts.confidence ?? 0.95, df));
  return (row) => {
    const { estimate, se } = row;
    if (!se) return row;
    const statistic = estimate / se;
    const p = twoSidedP(statistic, df);
    return extended(row, {
      statistic,
      p,
      lower: estimate - critical() * se,
      upper: estimate + critical() * se,
    }) as typeof row;
  };
}
