// What is printed of a fitted model.

import type { Vocabulary } from "../core/wording.js";
import { effectsOf } from "../inference/effects/effects.js";
import { STATISTICS } from "../inference/statistics/registry.js";
import { withoutTest } from "../inference/tests.js";
import { mostListed } from "../present/tables/estimates.js";
import { prose, SEE_SUMMARY, type Section, warningNotes } from "../present/tables/section.js";
import { summarySections } from "../present/tables/summary.js";
import { formatSections } from "../present/tables/text.js";
import type { Summary } from "../results/summary.js";
import { estimatesOf } from "./estimates.js";
import type { ModelParameters } from "./parameters.js";
import type { FitRecord } from "./record.js";

/** A model from `fit` or `loadModel`. */
export interface FittedModel {
  parameters: ModelParameters;
  summary(): Summary;
  fitRecord(): FitRecord;
}

/** A summary that is already made, since a wide model's is slow; and how the notes name an option. */
export interface PrintOptions {
  summary?: Summary;
  vocabulary?: Vocabulary | undefined;
}

/** All tables of a fit, in order, without its warnings. */
export function sectionsOf(
  model: FittedModel,
  { summary = model.summary(), vocabulary }: PrintOptions = {},
): Section[] {
  const { parameters } = model;
  const record = model.fitRecord();
  const source = { summary, estimates: estimatesOf(parameters, record), coverage: record.coverage };
  const responses = parameters.family.isShiftInvariant ? parameters.family.levels - 1 : 1;
  const effects = effectsOf(source, Math.ceil(mostListed(summary) / responses));
  const shown = withoutLargeFactor(withoutStaleTests(summary, record));
  return [...summarySections(shown, { effects, statistics: STATISTICS, vocabulary }), ...largeFactorNote(summary)];
}

/** The tables and the warnings, for a fixed-width font. */
export function printedText(model: FittedModel): string {
  const summary = model.summary();
  return formatSections([...sectionsOf(model, { summary }), ...warningNotes(summary.warnings)]);
}

/** A large factor is there to be adjusted for, and its levels would crowd the other terms out of the table. */
function withoutLargeFactor(summary: Summary): Summary {
  const levels = new Set(summary.terms?.find(({ name }) => name === summary.largeFactor?.term)?.columns);
  return levels.size > 0
    ? { ...summary, coefficients: summary.coefficients.filter(({ term }) => !levels.has(term)) }
    : summary;
}

function largeFactorNote({ largeFactor, covariance }: Summary): Section[] {
  if (largeFactor?.term === undefined) return [];
  const lack = covariance === "model" ? "" : ", and have no robust standard errors";
  return prose([`The coefficients of ${largeFactor.term} are adjusted for but not listed${lack}; ${SEE_SUMMARY}`]);
}

/** A model that version 0.3.0 saved may hold tests that ignore its robust standard errors, or Wald's beside profile intervals. */
function withoutStaleTests(summary: Summary, { limits, roots }: FitRecord): Summary {
  const { covariance = "model", tests, coefficients, thresholds, scale } = summary;
  if (covariance !== "model") return { ...summary, termTests: undefined, tests: { wald: tests?.wald } };
  if (!limits || roots) return summary;
  return {
    ...summary,
    coefficients: coefficients.map(withoutTest),
    thresholds: thresholds?.map(withoutTest),
    scale: scale?.map(withoutTest),
  };
}
