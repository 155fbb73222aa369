import { leftOut } from "../../core/warning.js";
import { quote, useOption } from "../../core/wording.js";
import { testTable } from "../../present/tables/common.js";
import { termsOf } from "../../problem/problem.js";
import type { TermTest } from "../../results/summary.js";
import { nestedTest } from "../tests.js";
import { termTestsSchema } from "./saved-forms.js";
import { AFFORDABLE, type Statistic } from "./statistic.js";

/** The likelihood-ratio or F test of dropping each term, but never one that is inside an interaction. */
export const termTests: Statistic = {
  needs: "full",
  appliesTo: ({ trustsLikelihood, likelihood }) => trustsLikelihood && likelihood.hasLikelihoodRatios,
  async compute({ problem, likelihood, logLikelihood, note }) {
    const { options, objective } = problem;
    const terms = termsOf(problem).filter((term) => term.isDroppable);
    if (!options.inference && terms.length * likelihood.refitCost > AFFORDABLE) {
      note(
        leftOut(
          "The test of each term",
          `it takes ${terms.length} large refits`,
          useOption("inference", "full", "to wait for them"),
        ),
      );
      return undefined;
    }
    const tests: TermTest[] = [];
    for (const [k, term] of terms.entries()) {
      objective.monitor.beginTask("inference", k, terms.length);
      const smaller = await likelihood.refit({ omit: term });
      if (smaller && smaller.parameters < likelihood.parameters) {
        const logLik = options.firth ? undefined : await logLikelihood(smaller.value);
        tests.push({ term: term.name, ...nestedTest(problem, smaller, likelihood), logLik });
      } else {
        const reason = smaller
          ? "the other terms already hold all that it does"
          : "the model without it did not converge";
        note(leftOut(`The test of ${quote(term.name)}`, reason));
      }
    }
    return { termTests: tests };
  },
  saved: { termTests: termTestsSchema },
  placement: "terms",
  tables: (summary) => testTable("Tests of terms, each dropped in turn", summary.termTests),
};
