// Which coefficients are printed, and what must be said beside them in either style.

import { INTERCEPT } from "../../families/levels.js";
import type { Estimate, Summary } from "../../results/summary.js";
import { isPenalised } from "./facts.js";
import { shortList, termName } from "./names.js";
import { setting } from "./numbers.js";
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
      ? "With sampling weights, standard errors are sandwich errors, and there is no likelihood to test by."
      : covariance === "sandwich" && "Standard errors are sandwich errors.",
    covariance?.startsWith("hc") &&
      `Standard errors are robust (${covariance.toUpperCase()})${cluster ? `, for ${cluster.count} clusters${cluster.name ? ` of ${cluster.name}` : ""}` : ""}.${summary.tests ? " Of the tests of the model and its terms, only Wald tests allow for that." : ""}`,
    summary.interval &&
      `Limits are profile-likelihood limits${summary.separated ? ", and unbounded where a diverging term has none" : ""}; p-values beside them are Wald's.`,
    summary.firth && summary.termTests && "Likelihood-ratio tests and any profile limits include Firth's penalty.",
    summary.information === "expected" &&
      !summary.firth &&
      summary.sigma === undefined &&
      "Standard errors come from the expected information.",
    inference === "coefficients" && `Tests of the model and its terms are left out. To get them, set ${remedy}.`,
  ];
}
