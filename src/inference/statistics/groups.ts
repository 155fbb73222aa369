// The statistics of matched sets and of a random intercept.

import * as v from "valibot";
import { nonNegative, wholeFrom } from "../../core/schema.js";
import { groupTables } from "../../present/tables/designs.js";
import type { Summary } from "../../results/summary.js";
import { informationCriteria, nestedTest } from "../tests.js";
import { optionalNumbers, testSchema } from "./saved-forms.js";
import type { Statistic } from "./statistic.js";

/** The sets or the groups themselves. */
export const groups: Statistic = {
  needs: "estimates",
  appliesTo: ({ fit }) => !!fit.groups,
  compute: async ({ fit, facts }) => fit.groups?.describe(facts.inference ?? "none") as Partial<Summary>,
  saved: {
    matched: v.object({
      name: v.string(),
      ...v.entriesFromList(["count", "events", "others", "withoutEvents", "withOnlyEvents"], wholeFrom(0)),
    }),
    random: v.object({
      name: v.string(),
      count: wholeFrom(1),
      sd: nonNegative,
      points: wholeFrom(1),
      test: v.optional(testSchema()),
      ...optionalNumbers("lower", "upper", "icc", "medianRatio"),
    }),
  },
  placement: "terms",
  tables: groupTables,
};

/**
 * The information criteria, and the test against the model that has the sets or the random intercept alone. `modelLikelihood`
 * saves and prints them. The BIC of matched sets counts their events (Volinsky and Raftery 2000).
 */
export const groupedLikelihood: Statistic = {
  needs: "full",
  appliesTo: ({ fit }) => !!fit.groups,
  async compute({ problem, likelihood, cases, facts, logLikelihood, trustsLikelihood }) {
    const { parameters } = likelihood;
    const logLik = await logLikelihood(likelihood.value);
    const smaller = await likelihood.refit({ omit: { start: 0, end: problem.objective.layout.columns } });
    const isTested = smaller && trustsLikelihood && smaller.parameters < parameters;
    return {
      ...informationCriteria(logLik, parameters, facts.matched?.events ?? cases),
      ...(smaller && { nullLogLik: await logLikelihood(smaller.value) }),
      ...(isTested && { tests: { likelihoodRatio: nestedTest(problem, smaller, likelihood) } }),
    };
  },
};
