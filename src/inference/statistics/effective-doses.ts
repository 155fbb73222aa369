import * as v from "valibot";
import { criticalValue } from "../../core/distributions.js";
import { exp } from "../../core/elementary.js";
import { intervalHeadings } from "../../present/tables/common.js";
import { columnLabel, spokenEvent } from "../../present/tables/names.js";
import { percent, significant } from "../../present/tables/numbers.js";
import { tableOf } from "../../present/tables/section.js";
import type { Problem } from "../../problem/problem.js";
import type { EffectiveDose } from "../../results/designs.js";
import { doublingOf } from "../effects/covariates.js";
import { testDf } from "../tests.js";
import type { Statistic } from "./statistic.js";

const PROBABILITIES = [0.1, 0.5, 0.9];

/** The only predictor of a table of trials, if it is a column or its logarithm, and the way back to that column. */
function doseOf({ table, objective }: Problem): { column: string; from(term: number): number } | undefined {
  if (!table?.frame.isTrials || objective.layout.columns !== 1 || objective.layout.intercepts !== 1) return undefined;
  const [{ value, levels, knots, basis }, other] = table.encoding.design.variables;
  if (other || levels || knots || basis || objective.dataset.offsets) return undefined;
  if (typeof value === "string") return { column: value, from: (term) => term };
  const doubling = doublingOf(value);
  return doubling && { column: doubling.column, from: (term) => exp((term * Math.LN2) / doubling.units) };
}

/**
 * The doses x at which a + b x reaches the link of some probabilities. Fieller's (1954) confidence interval holds every x
 * at which a Wald test accepts that; it is bounded only if b differs significantly from 0.
 */
export const effectiveDoses: Statistic = {
  needs: "full",
  appliesTo: ({ fit, problem, covariance }) => fit.status === "converged" && !!covariance && !!doseOf(problem),
  async compute({ fit, problem, covariance, facts }) {
    const { column, from } = doseOf(problem) as NonNullable<ReturnType<typeof doseOf>>;
    const [b, a] = fit.point;
    const [ofB, ofBoth, , ofA] = covariance as Float64Array;
    const z = criticalValue(facts.confidence ?? 0.95, testDf(facts));
    const curvature = b * b - z * z * ofB;
    if (!(curvature > 0)) return undefined;
    const doses = PROBABILITIES.map((probability): EffectiveDose => {
      const gap = problem.objective.family.link.apply(probability) - a;
      const middle = gap * b + z * z * ofBoth;
      const half = Math.sqrt(middle * middle - curvature * (gap * gap - z * z * ofA));
      const [estimate, lower, upper] = [gap / b, (middle - half) / curvature, (middle + half) / curvature].map(from);
      return { probability, estimate, lower, upper };
    });
    const areFinite = doses.every(({ lower, upper }) => Number.isFinite(upper - lower));
    return areFinite ? { effectiveDoses: { column, doses } } : undefined;
  },
  saved: {
    effectiveDoses: v.object({
      column: v.string(),
      doses: v.array(v.object(v.entriesFromList(["probability", "estimate", "lower", "upper"], v.number()))),
    }),
  },
  placement: "tests",
  tables(summary) {
    const { column = "", doses = [] } = summary.effectiveDoses ?? {};
    return tableOf(
      "Effective doses",
      [`Probability of ${spokenEvent(summary)}`, columnLabel(summary, column), ...intervalHeadings(summary)],
      doses.map(({ probability, estimate, lower, upper }) => [
        percent(probability),
        ...[estimate, lower, upper].map(significant),
      ]),
      ["The confidence intervals are Fieller's."],
    );
  },
};
