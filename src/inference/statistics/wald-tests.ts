import { leftOut } from "../../core/warning.js";
import { quote } from "../../core/wording.js";
import type { ColumnRange } from "../../objectives/layout.js";
import { isUntied } from "../../objectives/likelihood.js";
import { testTable } from "../../present/tables/common.js";
import { termsOf } from "../../problem/problem.js";
import type { TermTest, Test } from "../../results/summary.js";
import type { Precision } from "../standard-errors.js";
import { asReported, waldTest } from "../tests.js";
import { termTestsSchema, testSchema } from "./saved-forms.js";
import type { LikelihoodContext, Statistic } from "./statistic.js";

/** Whether the tests must be Wald's, since likelihood ratios are lacking or do not answer to the standard errors. */
function replacesLikelihoodRatios({ trustsLikelihood, likelihood }: LikelihoodContext): boolean {
  return !trustsLikelihood || !likelihood.hasLikelihoodRatios;
}

/**
 * Joint Wald tests: of all coefficients and of each term, in place of likelihood ratios; and of a binary model's terms of
 * several columns, as in SPSS.
 */
export const waldTests: Statistic = {
  needs: "full",
  appliesTo: (context) =>
    !!context.covariance && (replacesLikelihoodRatios(context) || context.problem.outcome.event !== undefined),
  async compute(context) {
    const { problem } = context;
    const isForAll = replacesLikelihoodRatios(context);
    const tests = termsOf(problem).flatMap((term): TermTest[] => {
      const indices = estimatedIn(context, term);
      const isWanted = (isForAll && term.isDroppable) || (problem.outcome.event !== undefined && indices.length > 1);
      const test = isWanted ? testOf(context, indices, quote(term.name)) : undefined;
      return test ? [{ term: term.name, ...test }] : [];
    });
    if (!isForAll) return { waldTests: tests };
    const all = estimatedIn(context, { start: 0, end: problem.objective.layout.columns });
    const wald = testOf(context, all, "all terms");
    return { waldTests: tests, ...(wald && { tests: { wald } }) };
  },
  saved: { waldTests: termTestsSchema },
  savedTests: { wald: testSchema() },
  placement: "tests",
  tables({ covariance, firth, termTests, tests, waldTests = [] }) {
    const isNeeded = covariance !== "model" || (firth && !termTests);
    const isRepeated = waldTests.length === 1 && waldTests[0].df === tests?.wald?.df;
    const all = tests?.wald && !isRepeated ? [{ ...tests.wald, term: "(All)" }] : [];
    return testTable("Wald tests of terms", isNeeded ? [...all, ...waldTests] : []);
  },
};

/** The indices of the coefficients of some columns that have a value of their own. */
function estimatedIn({ problem, likelihood, precision }: LikelihoodContext, columns: ColumnRange): Int32Array {
  return problem.objective.layout
    .indicesIn(columns)
    .filter((k) => isUntied(likelihood.basis.objective, k) && precision.errors?.[k] !== 0);
}

/** The test that some coefficients are 0, if each has a standard error. */
function testOf(
  { fit, facts, precision, note }: LikelihoodContext,
  indices: Int32Array,
  name: string,
): Test | undefined {
  const { covariance, errors } = precision as Required<Precision>;
  if (indices.length === 0 || indices.some((k) => Number.isNaN(errors[k]))) return undefined;
  const hasFewClusters = indices.length >= (facts.cluster?.count ?? Infinity);
  const test = hasFewClusters ? undefined : waldTest(fit.point, covariance, indices);
  const reason = hasFewClusters ? "it needs more clusters than coefficients" : "its covariance is singular";
  if (!test) note(leftOut(`The Wald test of ${name}`, reason));
  return test && asReported(test, facts);
}
