import * as v from "valibot";
import { expm1 } from "../../core/elementary.js";
import { hasIntercept } from "../../present/tables/facts.js";
import { precise, significant } from "../../present/tables/numbers.js";
import type { Test } from "../../results/summary.js";
import { informationCriteria, nestedTest } from "../tests.js";
import { optionalNumbers, testSchema } from "./saved-forms.js";
import type { LikelihoodContext, Statistic } from "./statistic.js";

/** The log-likelihood at the estimates. */
export const logLikelihood: Statistic = {
  needs: "coefficients",
  appliesTo: ({ hasLikelihood }) => hasLikelihood,
  compute: async (context) => ({ logLik: await context.logLikelihood(context.likelihood.value) }),
  saved: { logLik: v.number() },
  measures: ({ logLik }) => [["Log-likelihood", precise(logLik)]],
};

/** The information criteria, the pseudo R², and the test against the model without predictors. */
export const modelLikelihood: Statistic = {
  needs: "full",
  appliesTo: ({ hasLikelihood }) => hasLikelihood,
  async compute(context) {
    const { problem, likelihood, cases } = context;
    const { family } = problem.objective;
    const logLik = await context.logLikelihood(likelihood.value);
    const nullLogLik = await context.logLikelihood((await context.nullFit()).value);
    const parameters = likelihood.parameters + (family.estimatesDispersion ? 1 : 0);
    const criteria = { nullLogLik, ...informationCriteria(logLik, parameters, cases) };
    const test = await testAgainstNull(context);
    if (family.estimatesDispersion) return { ...criteria, tests: { f: test } };
    const coxSnell = -expm1((2 * (nullLogLik - logLik)) / cases);
    const pseudoR2 = {
      coxSnell,
      nagelkerke: coxSnell / -expm1((2 * nullLogLik) / cases),
      mcFadden: 1 - logLik / nullLogLik,
    };
    return { ...criteria, pseudoR2, tests: { likelihoodRatio: test } };
  },
  saved: {
    ...optionalNumbers("nullLogLik", "aic", "bic"),
    pseudoR2: v.object(optionalNumbers("coxSnell", "nagelkerke", "mcFadden")),
  },
  savedTests: { likelihoodRatio: testSchema(), f: testSchema() },
  modelTests: ({ tests }) => [["Against the null model", tests?.likelihoodRatio ?? tests?.f]],
  measuresNote: (summary) =>
    summary.nullLogLik !== undefined &&
    !hasIntercept(summary) &&
    !summary.matched &&
    "Without an intercept the null model has no parameters, so any test or R² against it credits the model with the outcome's mean.",
  measures: ({ nullLogLik, aic, bic, pseudoR2 }) => [
    ["Null log-likelihood", precise(nullLogLik)],
    ["AIC", precise(aic)],
    ["BIC", precise(bic)],
    ["Cox and Snell R²", significant(pseudoR2?.coxSnell)],
    ["Nagelkerke R²", significant(pseudoR2?.nagelkerke)],
    ["McFadden R²", significant(pseudoR2?.mcFadden)],
  ],
};

async function testAgainstNull(context: LikelihoodContext): Promise<Test | undefined> {
  const { problem, likelihood, nullFit } = context;
  if (!context.trustsLikelihood || !likelihood.hasLikelihoodRatios) return undefined;
  // Firth's penalty belongs to the test, so there the null model is a refit.
  const allColumns = { start: 0, end: problem.objective.layout.columns };
  const smaller = await (problem.options.firth ? likelihood.refit({ omit: allColumns }) : nullFit());
  return smaller && likelihood.parameters > smaller.parameters ? nestedTest(problem, smaller, likelihood) : undefined;
}
