// Brant's (1990) test: a binary logit is fitted at each threshold, and their coefficients are compared.

import { indicesWhere, moved, scale, tabulate } from "../../core/vectors.js";
import { leftOut } from "../../core/warning.js";
import { maximize } from "../../estimators/likelihood/maximize.js";
import { binaryFamily } from "../../families/binary.js";
import { logit } from "../../families/links/logit.js";
import { congruent, times } from "../../linalg/symmetric.js";
import { gram } from "../../matrix/passes.js";
import { type Basis, plainBasis } from "../../objectives/basis.js";
import { GlmObjective } from "../../objectives/glm.js";
import type { ColumnRange } from "../../objectives/layout.js";
import type { Likelihood } from "../../objectives/likelihood.js";
import { testTable } from "../../present/tables/common.js";
import { termsOf } from "../../problem/problem.js";
import type { Test } from "../../results/summary.js";
import { costsOf } from "../../solvers/costs.js";
import { EXACT } from "../../solvers/solver.js";
import { NEWTON } from "../../solvers/tuning.js";
import { waldTest } from "../tests.js";
import { assumesParallelLines } from "./parallel-lines.js";
import { termTestsSchema, testSchema } from "./saved-forms.js";
import { AFFORDABLE, type Statistic } from "./statistic.js";

/** The test of all terms, and of each. */
export const brant: Statistic = {
  needs: "full",
  appliesTo: (context) => assumesParallelLines(context) && context.problem.objective.family.link === logit,
  async compute({ problem, likelihood, cases, note }) {
    const { columns, intercepts } = problem.objective.layout;
    const skip = (reason: string): undefined => void note(leftOut("The Brant test", reason));
    const cost = intercepts * (intercepts / 2 + 8) * costsOf(problem.objective).hessian;
    if (intercepts * (columns + 1) > NEWTON.mostParameters || (cost > AFFORDABLE && !problem.options.inference)) {
      return skip("the model is too large");
    }
    const found = likelihood.status === "converged" && (await coefficientDifferences(likelihood.basis, cases));
    if (!found) return skip("a binary split of the outcome has no finite maximum");
    const { differences, covariance } = found;
    const n = differences.length;
    const testOf = ({ start, end }: ColumnRange): Test | undefined => {
      const isTested = (k: number): boolean =>
        k % columns >= start && k % columns < end && covariance[k * (n + 1)] !== 0;
      return waldTest(differences, covariance, indicesWhere(n, isTested));
    };
    const overall = testOf({ start: 0, end: columns });
    if (!overall) return skip("its covariance is not positive definite");
    const terms = termsOf(problem).flatMap((term) => {
      const test = testOf(term);
      return test ? { term: term.name, ...test } : [];
    });
    return { tests: { brant: { ...overall, terms } } };
  },
  savedTests: { brant: testSchema({ terms: termTestsSchema }) },
  placement: "extra",
  tables({ tests }) {
    const rows = tests?.brant && [{ ...tests.brant, term: "(All)" }, ...tests.brant.terms];
    return testTable("Brant test of parallel lines", rows, [
      "A small p says that the coefficients differ between thresholds.",
    ]);
  },
};

/**
 * Where a group has no case at some level, two splits share a coefficient, and its difference has no variance but rounding.
 * Taking this share off each split's own covariance makes that negative, so that no test counts it.
 */
const ROUNDING = 1e-8;

/**
 * The user's coefficients at each later threshold less those at the first, and the covariance of these differences. Nothing
 * if a binary fit has no single finite maximum.
 */
async function coefficientDifferences(
  { objective, toUser }: Basis<Likelihood>,
  cases: number,
): Promise<{ differences: Float64Array; covariance: Float64Array } | undefined> {
  const { dataset, layout, totals, monitor } = objective;
  const { columns, intercepts: splits } = layout;
  const { matrix, outcomes, weights } = dataset;
  const side = columns + 1;
  const n = splits * side;
  const point = new Float64Array(n);
  const inverses: Float64Array[] = [];
  const above: Float64Array[] = [];
  const joint = new Float64Array(n * n);
  for (let l = 0; l < splits; l++) {
    const split = new GlmObjective(
      { ...dataset, outcomes: outcomes.map((level) => Number(level > l)) },
      { family: binaryFamily(logit), intercept: true, monitor },
    );
    const maximum = await maximize(plainBasis(split), EXACT);
    if (maximum.status !== "converged" || maximum.aliased.length) return undefined;
    const { basis } = maximum;
    point.set(basis.toUser(maximum.point), l * side);
    inverses.push(congruent(maximum.inverse as Float64Array, side, basis.toUser));
    const { means: probabilities } = await basis.objective.fittedValues(maximum.point);
    above.push(tabulate(matrix.rows, (i) => probabilities[2 * i + 1]));
    // For j <= l, the covariance of a row's two outcomes is P(y > l) (1 - P(y > j)).
    for (let j = 0; j <= l; j++) {
      const shared = tabulate(matrix.rows, (i) => (weights?.[i] ?? 1) * above[l][i] * (1 - above[j][i]));
      if (j === l) scale(shared, 1 - ROUNDING);
      const block = await gram(matrix, shared, monitor);
      for (let a = 0; a < side; a++) {
        const row = times(inverses[l], times(block, inverses[j].subarray(a * side, (a + 1) * side)));
        for (let b = 0; b < side; b++)
          joint[(j * side + a) * n + l * side + b] = joint[(l * side + b) * n + j * side + a] = row[b];
      }
    }
  }
  const padded = new Float64Array(layout.size);
  const width = toUser(padded).length - splits;
  const differencesOf = (all: Float64Array): Float64Array => {
    const differences = new Float64Array((splits - 1) * width);
    for (let l = 1; l < splits; l++) {
      padded.set(moved(all.subarray(l * side, l * side + columns), -1, all.subarray(0, columns)));
      differences.set(toUser(padded).subarray(0, width), (l - 1) * width);
    }
    return differences;
  };
  return {
    differences: differencesOf(point),
    covariance: scale(congruent(joint, n, differencesOf), 1 / (cases * totals.weight)),
  };
}
