// What is printed of a fitted model.

import type { Vocabulary } from "../core/wording.js";
import { STATISTICS } from "../inference/statistics/registry.js";
import { type Section, warningNotes } from "../present/tables/section.js";
import { summarySections } from "../present/tables/summary.js";
import { formatSections } from "../present/tables/text.js";
import type { Summary } from "../results/summary.js";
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
export function sectionsOf(model: FittedModel, { summary = model.summary() }: PrintOptions = {}): Section[] {
  return summarySections({ ...summary, warnings: [] }, STATISTICS);
}

/** The tables and the warnings, for a fixed-width font. */
export function printedText(model: FittedModel): string {
  const summary = model.summary();
  return formatSections([...sectionsOf(model, { summary }), ...warningNotes(summary.warnings)]);
}
