import * as v from "valibot";
import { indicesWhere, range } from "../../core/vectors.js";
import { conditionedBasis } from "../../objectives/basis.js";
import { parameterNamer, termsOf } from "../../problem/problem.js";
import type { TermTest, Test } from "../../results/summary.js";
import { chiSquareTest, waldTest } from "../tests.js";
import { termTestsSchema, testSchema } from "./saved-forms.js";
import type { Statistic } from "./statistic.js";

/** Of a term with more columns than this, only the joint test is given. */
const MOST_TESTED_COLUMNS = 25;

/**
 * Rao's score tests of adding each column, each term and all of them to the intercept alone, as in Block 0 of SPSS's
 * LOGISTIC REGRESSION. With the gradient g and Hessian H of the mean loss at the null model, a test is n gᵀ V⁻¹ g, where
 * V = H - h hᵀ / h₀ allows for the estimated intercept, whose column of H is (h, h₀).
 */
export const scoreTests: Statistic = {
  needs: "full",
  appliesTo: ({ problem: { options, outcome, objective }, trustsLikelihood, covariance }) =>
    options.style === "spss" &&
    !options.firth &&
    outcome.event !== undefined &&
    objective.family.isCanonical &&
    objective.layout.intercepts > 0 &&
    !objective.dataset.offsets &&
    trustsLikelihood &&
    !!covariance,
  async compute({ problem, likelihood, cases }) {
    // Shifting and scaling a column changes none of the tests.
    const { objective } = conditionedBasis(problem.objective);
    const { columns, size } = objective.layout;
    const { gradient, hessian } = await objective.withHessian(objective.nullPoint());
    const ofIntercept = hessian.subarray(columns * size);
    const variances = hessian.map(
      (value, k) => value - (ofIntercept[k % size] * ofIntercept[Math.floor(k / size)]) / ofIntercept[columns],
    );
    const aliased = new Set(likelihood.aliased);
    const testOf = (start: number, end: number): Test | undefined => {
      const tested = indicesWhere(end - start, (j) => !aliased.has(start + j)).map((j) => start + j);
      const form = waldTest(gradient, variances, tested);
      return form && chiSquareTest(cases * form.statistic, form.df);
    };
    const named = (term: string, start: number, end: number): TermTest[] => {
      const test = testOf(start, end);
      return test ? [{ term, ...test }] : [];
    };
    const nameOf = parameterNamer(problem);
    const terms = termsOf(problem).flatMap(({ name, start, end }) => [
      ...(end - start > 1 ? named(name, start, end) : []),
      ...[...range(end - start > MOST_TESTED_COLUMNS ? 0 : end - start)].flatMap((j) =>
        named(nameOf(start + j), start + j, start + j + 1),
      ),
    ]);
    const overall = testOf(0, columns);
    return overall && { scoreTests: { terms, overall } };
  },
  saved: { scoreTests: v.object({ terms: termTestsSchema, overall: testSchema() }) },
};
