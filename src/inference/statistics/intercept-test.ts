import { maximize } from "../../estimators/likelihood/maximize.js";
import { INTERCEPT } from "../../families/levels.js";
import { conditionedBasis } from "../../objectives/basis.js";
import { estimatedParameters } from "../../objectives/likelihood.js";
import { EXACT } from "../../solvers/solver.js";
import { nestedTest } from "../tests.js";
import { termTestSchema } from "./saved-forms.js";
import type { Statistic } from "./statistic.js";

/**
 * The likelihood-ratio test of leaving out the intercepts, as in SPSS's NOMREG. That gives a factor an indicator for every
 * level, which then takes the intercepts' place: the model stays the same, and the test has no degrees of freedom.
 */
export const interceptTest: Statistic = {
  needs: "full",
  appliesTo: ({ problem: { options, objective }, facts }) =>
    options.style === "spss" &&
    !options.firth &&
    objective.family.predictors > 1 &&
    objective.layout.intercepts > 0 &&
    !!facts.termTests?.length,
  async compute({ problem, likelihood, logLikelihood }) {
    const { terms = [], variables = [] } = problem.encoding?.design ?? {};
    const hasFactor = terms.some((term) => term.every(([index]) => variables[index].levels));
    const smaller = hasFactor
      ? likelihood
      : await maximize(conditionedBasis(problem.objective.with({ intercept: false })), EXACT);
    if (smaller.status === "stopped") return undefined;
    const parameters = estimatedParameters(smaller.basis.objective);
    const test =
      parameters < likelihood.parameters
        ? nestedTest(problem, { value: smaller.value, parameters }, likelihood)
        : { statistic: 0, df: 0, p: 1 };
    return { interceptTest: { term: INTERCEPT, ...test, logLik: await logLikelihood(smaller.value) } };
  },
  saved: { interceptTest: termTestSchema },
};
