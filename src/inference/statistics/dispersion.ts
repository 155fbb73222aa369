import * as v from "valibot";
import { warning } from "../../core/warning.js";
import { useOption } from "../../core/wording.js";
import { significant } from "../../present/tables/numbers.js";
import { chiSquareTest } from "../tests.js";
import type { Statistic } from "./statistic.js";

/** A warning needs standard errors that are a tenth too small, and a test at this level, so that chance seldom draws one. */
const OVERDISPERSED = { dispersion: 1.2, p: 0.001 };

/** Pearson's chi-square over its degrees of freedom, for a family whose variance follows from its mean. */
export const dispersion: Statistic = {
  needs: "coefficients",
  appliesTo({ problem, hasLikelihood, likelihood, cases }) {
    const { variance, estimatesDispersion } = problem.objective.family;
    return !!variance && !estimatesDispersion && hasLikelihood && cases > likelihood.parameters;
  },
  async compute({ problem, likelihood, cases, facts, warn }) {
    const { objective } = likelihood.basis;
    const variance = objective.family.variance as (mean: number) => number;
    let pearson = 0;
    for await (const part of objective.parts()) {
      const { outcomes, weights } = part.dataset;
      const { means } = await part.fittedValues(likelihood.point);
      for (let i = 0; i < means.length; i++) {
        const residual = outcomes[i] - means[i];
        if (residual !== 0) pearson += ((weights ? weights[i] : 1) * residual * residual) / variance(means[i]);
      }
    }
    const { statistic, df, p } = chiSquareTest(pearson * problem.weighting.scale, cases - likelihood.parameters);
    const ratio = statistic / df;
    if (facts.covariance === "model" && ratio > OVERDISPERSED.dispersion && p < OVERDISPERSED.p) {
      warn(
        warning(
          "overdispersion",
          `The outcome varies ${ratio.toPrecision(3)} times as much as the model allows, so its standard errors and p-values are too small.`,
          useOption("covariance", "hc1", "for robust standard errors"),
        ),
      );
    }
    return { dispersion: ratio };
  },
  saved: { dispersion: v.number() },
  measures: (summary) => [["Dispersion (Pearson)", significant(summary.dispersion)]],
};
