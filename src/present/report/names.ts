// What the plots need to know of a model or a learner, whose names come from different places.
import type { Label } from "../../core/data.js";
import { refuseOption } from "../../core/error.js";
import { levelName as plainName } from "../../design/levels.js";
import type { Summary } from "../../results/summary.js";
import { levelName } from "../tables/names.js";
import { checkPredictor, type Predictor } from "./observations.js";

/** How a model's columns and levels are printed. */
export interface Names {
  outcome: string;
  /** A column's name, with its unit if it has one. */
  column(name: string): string;
  /** A level under its label. */
  level(column: string, level: Label | null): string;
  /** An outcome and one of its levels, as in `stage = II`. */
  event(level: Label): string;
}

/** The names of a model, or of a learner, which has no labels or units. */
export function namesFor(model: Predictor, summary = model.summary && summaryFor(model)): Names {
  const { outcome = model.parameters.design?.outcome.name ?? "y", units = {} } = summary ?? {};
  const level: Names["level"] = (column, value) => levelName(summary ?? ({} as Summary), column, plainName(value));
  return {
    outcome,
    column: (name) => (Object.hasOwn(units, name) ? `${name} (${units[name]})` : name),
    level,
    event: (value) => `${outcome} = ${level(outcome, value)}`,
  };
}

/** Refuses a model of a numeric outcome, for a plot that needs classes. */
export function checkClassifier(model: Predictor, plot: string): void {
  checkPredictor(model);
  if (model.parameters.family.levels === 0) {
    refuseOption(
      `A ${model.parameters.model} model has no classes, and so no ${plot}.`,
      "plot its effects or residuals",
    );
  }
}

/** A wide model's summary is slow to make, and every plot of a report reads it. */
const summaries = new WeakMap<Predictor, Summary>();

/** The summary of a fitted model. Refuses a learner, which has none. */
export function summaryFor(model: Predictor): Summary {
  checkPredictor(model);
  if (!model.summary) refuseOption('This needs a model from fit, or from loadModel of "fastlogit".');
  if (!summaries.has(model)) summaries.set(model, model.summary());
  return summaries.get(model) as Summary;
}
