// Which coefficients are printed, and what must be said beside them in either style.

import { diagnosticOf } from "../../core/warning.js";
import { diagnostic, useOption, type Vocabulary, wordDiagnostic } from "../../core/wording.js";
import { INTERCEPT } from "../../families/levels.js";
import type { Estimate, Summary } from "../../results/summary.js";
import { isMultiLabel, isPenalised } from "./facts.js";
import { shortList, termName } from "./names.js";
import { counted, setting } from "./numbers.js";
import { type Note, SEE_SUMMARY } from "./section.js";

const MOST_COEFFICIENTS = 100;
const MOST_PENALISED = 40;

/** How to read the coefficients of an ordinal model's scale. */
export const SCALE_NOTE = "A positive scale coefficient spreads the outcome toward its lowest and highest levels.";

/** The most coefficients, or effects, that a printed table lists. */
export function mostListed(summary: Summary): number {
  return isPenalised(summary) ? MOST_PENALISED : MOST_COEFFICIENTS;
}

/** The coefficients to print, in the model's order: no words of `text()`, no penalised zeros, and a bounded number. */
export function shownCoefficients(summary: Summary): { shown: Estimate[]; notes: Note[] } {
  const { textTerms = [], slopes, aliased = [], separated = [] } = summary;
  const penalised = isPenalised(summary);
  const candidates = summary.coefficients.filter(
    ({ term, estimate }) =>
      !textTerms.some((text) => term.startsWith(`${text}[`)) && (!penalised || estimate !== 0 || term === INTERCEPT),
  );
  const most = mostListed(summary);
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
        `Coefficients that are not zero: ${slopes.nonzero} of ${slopes.total}.${slopes.nonzero < slopes.total ? " The zeros are not listed." : ""}`,
      ranked.length > most &&
        `Listed: the ${most} of ${ranked.length} coefficients that are largest${hasStatistics ? " for their standard errors" : ""}; ${SEE_SUMMARY}`,
      aliased.length > 0 && `Aliased with earlier terms, and so left out: ${names(aliased)}.`,
      separated.length > 0 && `Diverging, and so of arbitrary size and without standard errors: ${names(separated)}.`,
    ],
  };
}

/** The level of the confidence intervals, as in `95%`. */
export function confidenceLevel({ confidence = 0.95 }: Pick<Summary, "confidence">): string {
  return `${setting(100 * confidence)}%`;
}

/** Where the confidence intervals and tests come from, unless they are Wald's from the model's own standard errors. */
export function standardErrorsNote(summary: Summary): Note {
  const { interval, cluster, covariance = "model", weights, dfResidual, survey } = summary;
  if (survey) {
    const sample = `${counted(survey.units, "sampling unit")} in ${survey.strata} strata of ${survey.name}`;
    return `Standard errors are design-based (Taylor linearisation), for ${sample}${weights ? ", with sampling weights" : ""}. t and F have ${survey.df} degrees of freedom.`;
  }
  // The profile intervals of least squares are its t intervals.
  if (interval && dfResidual === undefined) {
    return "Confidence intervals, and any p-values beside them, are from the profile likelihood.";
  }
  if (covariance === "model") return false;
  const kind = covariance === "sandwich" ? "sandwich" : covariance.toUpperCase();
  const clusters =
    cluster && `, for ${cluster.count} clusters${cluster.name === undefined ? "" : ` of ${cluster.name}`}`;
  const sampling = weights?.kind === "sampling" ? ", with sampling weights" : "";
  const df = cluster && dfResidual !== undefined ? ` t and F have ${cluster.count - 1} degrees of freedom.` : "";
  return `Standard errors are robust (${kind})${clusters ?? ""}${sampling}, and every test uses them.${df}`;
}

/** Says where the standard errors come from, what was not computed, and how to get it. */
export function inferenceNotes(summary: Summary, vocabulary: Vocabulary | undefined): Note[] {
  const { inference, status, weights, notes = [] } = summary;
  const lacking = (what: string): string =>
    wordDiagnostic(diagnostic(`${what} are left out.`, [useOption("inference", "full", "to get them")]), vocabulary);
  if (summary.status === "given") return [];
  if (isMultiLabel(summary)) return ["For standard errors and tests, fit a binary model to one label."];
  if (isPenalised(summary)) {
    return [
      "Standard errors and tests are left out, since a penalty biases the estimates. Fit without one to get them.",
    ];
  }
  // A warning says why a fit that stopped, or whose weights are of no stated kind, has none.
  const isChoice = status !== "stopped" && (!weights || weights.kind !== undefined);
  if (inference === "none") return [isChoice && lacking("Standard errors and tests")];
  const isProfiled = !!summary.interval && summary.dfResidual === undefined;
  return [
    standardErrorsNote(summary),
    isProfiled && summary.separated && "Where a diverging term lacks a confidence limit, its interval is unbounded.",
    summary.firth && summary.termTests && "Likelihood-ratio tests and any profile intervals include Firth's penalty.",
    summary.information === "expected" &&
      !summary.firth &&
      summary.sigma === undefined &&
      `Standard errors ${summary.covariance === "model" ? "come from" : "are built on"} the expected information.`,
    inference === "coefficients" && lacking("Tests of the model and its terms"),
    ...notes.map((note) => wordDiagnostic(diagnosticOf(note), vocabulary)),
  ];
}
