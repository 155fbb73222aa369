// Which coefficients are printed, and what must be said beside them in either style.

import { INTERCEPT } from "../../families/levels.js";
import type { Estimate, Summary } from "../../results/summary.js";
import { eventName, outcomeName, shortList, termName } from "./names.js";
import { setting, significant } from "./numbers.js";
import { isPenalised } from "./overview.js";
import { type Note, SEE_SUMMARY } from "./section.js";

const MOST_SLOPES = 100;
const MOST_PENALISED_SLOPES = 40;

/** How to read the slopes of an ordinal model's scale. */
export const SCALE_NOTE = "A positive scale slope spreads the outcome toward its lowest and highest levels.";

/** The coefficients to print, in the model's order: no words of `text()`, no penalised zeros, and a bounded number. */
export function shownCoefficients(summary: Summary): { shown: Estimate[]; notes: Note[] } {
  const { textTerms = [], slopes, aliased = [], separated = [] } = summary;
  const penalised = isPenalised(summary);
  const candidates = summary.coefficients.filter(
    ({ term, estimate }) =>
      !textTerms.some((text) => term.startsWith(`${text}[`)) && (!penalised || estimate !== 0 || term === INTERCEPT),
  );
  const most = penalised ? MOST_PENALISED_SLOPES : MOST_SLOPES;
  const ranked = candidates.filter((row) => row.term !== INTERCEPT);
  const hasStatistics = ranked.some((row) => row.statistic !== undefined);
  // A diverging term has no statistic, and must not be the one that is left out.
  const size = (row: Estimate): number => Math.abs(hasStatistics ? (row.statistic ?? Number.MAX_VALUE) : row.estimate);
  const kept = new Set(ranked.sort((a, b) => size(b) - size(a)).slice(0, most));
  const names = (terms: string[]): string => shortList(terms.map((term) => termName(summary, term)));
  return {
    shown: candidates.filter((row) => row.term === INTERCEPT || kept.has(row)),
    notes: [
      penalised &&
        `Slopes that are not zero: ${slopes.nonzero} of ${slopes.total}.${slopes.nonzero < slopes.total ? " The zeros are not listed." : ""}`,
      ranked.length > most &&
        `Listed: the ${most} of ${ranked.length} slopes that are largest${hasStatistics ? " for their errors" : ""}; ${SEE_SUMMARY}`,
      aliased.length > 0 && `Aliased with earlier terms, and so left out: ${names(aliased)}.`,
      separated.length > 0 && `Diverging, and so of arbitrary size and without standard errors: ${names(separated)}.`,
    ],
  };
}

/** The level of the confidence limits, as in `95%`. */
export function confidenceLevel({ confidence = 0.95 }: Summary): string {
  return `${setting(100 * confidence)}%`;
}

/** Says which way the slopes point, with the clearest odds ratio as an example. */
export function direction(summary: Summary, shown: readonly Estimate[]): Note {
  const { model, outcome, factors = [] } = summary;
  if (model === "linear" || shown.every(({ term }) => term === INTERCEPT)) return false;
  if (model === "multinomial" && summary.base === undefined) {
    return "A slope that is higher for one outcome than for another moves the odds toward the first.";
  }
  const target = (row?: Estimate): string => {
    if (model === "ordinal") return `a higher level of ${outcome}`;
    if (model === "binary") return eventName(summary);
    const level = row ? outcomeName(summary, row.outcome) : "the row's outcome";
    return `${level} rather than ${outcomeName(summary, summary.base)}`;
  };
  const rule = `A positive slope makes ${target()} more likely.`;
  // Within an interaction, a main effect holds at one value of the other variables only.
  const hasInteraction = shown.some((row) => row.term.includes(":"));
  const [example] = shown
    .filter(({ term, oddsRatio }) => term !== INTERCEPT && significant(oddsRatio) && !summary.separated?.includes(term))
    .filter((row) => model !== "ordinal" || row.outcome === undefined)
    .sort((a, b) => Math.abs(b.statistic ?? 0) - Math.abs(a.statistic ?? 0));
  if (!example) return rule;
  const odds = `exp(${significant(example.estimate)}) = ${significant(example.oddsRatio)} times the odds of ${target(example)}`;
  const name = termName(summary, example.term);
  const factor = factors.find(({ name }) => example.term.startsWith(`${name}[`));
  if (hasInteraction || (factor && factor.reference === undefined)) {
    return `${rule} An odds ratio above 1 means higher odds of ${target()}.`;
  }
  if (!factor) return `${rule} One more unit of ${name} gives ${odds}.`;
  return `${rule} ${name} has ${odds}, compared with ${termName(summary, `${factor.name}[${factor.reference}]`)}.`;
}

/** Says where the errors come from, what was not computed, and how to get it. */
export function inferenceNotes(summary: Summary): Note[] {
  const { inference, weights, covariance, cluster } = summary;
  const remedy = 'inference: "full" (--inference full)';
  if (inference === "none") {
    return [
      isPenalised(summary)
        ? "Standard errors and tests are left out, since a penalty biases the estimates. Fit without one to get them."
        : `Standard errors and tests are left out. To get them, set ${remedy}.`,
    ];
  }
  return [
    weights?.kind === "sampling"
      ? "The weights are not frequencies, so they are sampling weights: errors are sandwich errors, and likelihood tests are left out."
      : covariance === "sandwich" && "Standard errors are sandwich errors.",
    covariance?.startsWith("hc") &&
      `Standard errors are robust (${covariance.toUpperCase()})${cluster ? `, for ${cluster.count} clusters${cluster.name ? ` of ${cluster.name}` : ""}` : ""}.${summary.tests ? " Of the tests of the model and its terms, only Wald tests allow for that." : ""}`,
    summary.interval &&
      `Limits are profile-likelihood limits${summary.separated ? ", and unbounded where a diverging term has none" : ""}; p-values beside them are Wald's.`,
    summary.firth && summary.termTests && "Likelihood-ratio tests and any profile limits include Firth's penalty.",
    summary.information === "expected" &&
      !summary.firth &&
      summary.model !== "linear" &&
      "Standard errors come from the expected information.",
    inference === "coefficients" && `Tests of the model and its terms are left out. To get them, set ${remedy}.`,
  ];
}
