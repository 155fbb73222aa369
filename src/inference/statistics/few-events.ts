// With few events for each coefficient, maximum likelihood overstates effects, and its tests and intervals do not hold.

import { sum } from "../../core/vectors.js";
import { warning } from "../../core/warning.js";
import { type Advice, columnList, phrase, useColumn, useOption } from "../../core/wording.js";
import { columnsIn } from "../../design/expression.js";
import { ADD_RIDGE } from "../../estimators/penalty.js";
import { FAMILIES } from "../../families/registry.js";
import { partsOf } from "../../matrix/streamed.js";
import { type Problem, termsOf } from "../../problem/problem.js";
import type { LikelihoodContext, Statistic } from "./statistic.js";

/** Vittinghoff and McCulloch (2007) found bias and poor coverage frequent below this, and uncommon from here to 9. */
const FEWEST_EVENTS_EACH = 5;

/** A factor whose levels have fewer cases than this on average looks like matched sets. */
const SMALL_LEVEL = 10;

/** A warning, and no number in the summary. Firth's correction is its remedy, and separation has a warning of its own. */
export const fewEvents: Statistic = {
  needs: "coefficients",
  appliesTo: ({ problem, fit }) =>
    !!problem.objective.family.separability && !problem.options.firth && fit.status === "converged",
  async compute(context) {
    const { problem, likelihood, warn } = context;
    const coefficients = problem.objective.layout.columns - likelihood.aliased.length;
    const { events, noun } = await eventsOf(problem);
    if (events >= FEWEST_EVENTS_EACH * coefficients) return undefined;
    const each = problem.objective.family.isShiftInvariant ? " of each outcome" : "";
    const counts = `Only ${Number(events.toPrecision(6))} ${noun} support ${coefficients} coefficient${coefficients === 1 ? "" : "s"}${each}`;
    const problemText = phrase`${counts} (of ${columnList(columnsByWidth(problem))}), so effects tend to be overstated, and their confidence intervals and p-values are unreliable.`;
    warn(warning("few-events", problemText, ...remediesFor(context)));
    return undefined;
  },
};

/** What limits a fit's precision. Sampling weights add no information, so there each row counts once. */
async function eventsOf({ objective, weighting, counts }: Problem): Promise<{ events: number; noun: string }> {
  const { levels, hasThresholds } = objective.family;
  const isCounted = weighting.kind === "frequency";
  let totals = counts;
  if (levels === 0 || !isCounted) {
    totals = new Array<number>(levels || 1).fill(0);
    for await (const { outcomes, weights } of partsOf(objective.dataset)) {
      for (let i = 0; i < outcomes.length; i++) {
        if (levels > 0) totals[outcomes[i]]++;
        else totals[0] += outcomes[i] * (isCounted && weights ? weights[i] * weighting.scale : 1);
      }
    }
  }
  if (levels === 0) return { events: totals[0], noun: "events" };
  // An ordinal model's levels share their coefficients, so a rare one does no harm.
  if (hasThresholds) return { events: sum(totals) - Math.max(...totals), noun: "cases outside the commonest outcome" };
  return { events: Math.min(...totals), noun: `cases of the ${levels === 2 ? "rarer" : "rarest"} outcome` };
}

/** The table's columns, first those of the terms with the most coefficients. */
function columnsByWidth(problem: Problem): string[] {
  const design = problem.encoding?.design;
  const terms = termsOf(problem).map(({ name, start, end }, term) => ({
    width: end - start,
    columns: design?.terms[term].flatMap(([index]) => columnsIn(design.variables[index].value)) ?? [name],
  }));
  return [...new Set(terms.sort((a, b) => b.width - a.width).flatMap(({ columns }) => columns))];
}

function remediesFor({ problem, cases }: LikelihoodContext): Advice[] {
  const { outcome, weighting, roles, encoding } = problem;
  const isPlain = !roles && !problem.grouping && !problem.survey;
  const takesFirth = FAMILIES[outcome.model].options.includes("firth") && weighting.hasLikelihood && isPlain;
  const sets = encoding?.factors.find(({ levels }) => levels.length >= 10 && cases < SMALL_LEVEL * levels.length);
  return [
    ...(sets && isPlain && outcome.event !== undefined
      ? [useColumn(sets.name, "sets", `write strata(${sets.name}) if its levels are matched sets`)]
      : []),
    ...(takesFirth ? [useOption("firth", true, "to reduce the bias")] : []),
    "use fewer terms or levels",
    ...(takesFirth || !isPlain ? [] : [ADD_RIDGE]),
  ];
}
