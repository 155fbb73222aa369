import { leftOut } from "../../core/warning.js";
import { quote } from "../../core/wording.js";
import { isUntied } from "../../objectives/likelihood.js";
import { testTable } from "../../present/tables/common.js";
import { termsOf } from "../../problem/problem.js";
import type { TermTest } from "../../results/summary.js";
import type { Precision } from "../standard-errors.js";
import { fTest, waldTest } from "../tests.js";
import { termTestsSchema } from "./saved-forms.js";
import type { LikelihoodContext, Statistic } from "./statistic.js";

/** Whether the terms' tests must be Wald's, since likelihood ratios are lacking or do not answer to the standard errors. */
function replacesLikelihoodRatios({ hasLikelihood, likelihood, facts }: LikelihoodContext): boolean {
  return !hasLikelihood || !likelihood.hasLikelihoodRatios || facts.covariance !== "model";
}

/** Joint Wald tests of terms: in place of likelihood ratios, and for a binary model's terms of several columns, as in SPSS. */
export const waldTests: Statistic = {
  needs: "full",
  appliesTo: (context) =>
    !!context.covariance && (replacesLikelihoodRatios(context) || context.problem.outcome.event !== undefined),
  async compute(context) {
    const { fit, problem, likelihood, facts, warn } = context;
    const { covariance, errors } = context.precision as Required<Precision>;
    const isForAll = replacesLikelihoodRatios(context);
    const tests: TermTest[] = [];
    for (const term of termsOf(problem)) {
      const indices = problem.objective.layout
        .indicesIn(term)
        .filter((k) => isUntied(likelihood.basis.objective, k) && errors[k] !== 0);
      const isWanted =
        (isForAll && term.isDroppable && indices.length > 0) ||
        (problem.outcome.event !== undefined && indices.length > 1);
      if (!isWanted || indices.some((k) => Number.isNaN(errors[k]))) continue;
      const test = waldTest(fit.point, covariance, indices);
      if (!test) warn(leftOut(`The Wald test of ${quote(term.name)}`, "its covariance is singular"));
      else
        tests.push({
          term: term.name,
          ...(facts.dfResidual ? fTest(test.statistic / test.df, test.df, facts.dfResidual) : test),
        });
    }
    return { waldTests: tests };
  },
  saved: { waldTests: termTestsSchema },
  placement: "extra",
  tables(summary) {
    const isNeeded = summary.covariance !== "model" || (summary.firth && !summary.termTests);
    return testTable("Wald tests of terms", isNeeded ? summary.waldTests : []);
  },
};
