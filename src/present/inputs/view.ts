// What the plots and the report read of a model, made once for all of them, since a wide model's summary is slow.

import type { Label } from "../../core/data.js";
import { refuseOption } from "../../core/error.js";
import { once } from "../../core/once.js";
import { levelName as plainName } from "../../design/level-spelling.js";
import { quartilesOf, twoValuesOf } from "../../inference/effects/coverage.js";
import { type EffectSource, effectsOf } from "../../inference/effects/effects.js";
import { estimatesOf } from "../../model/estimates.js";
import type { ModelParameters } from "../../model/parameters.js";
import type { FittedModel } from "../../model/printed.js";
import type { FitRecord } from "../../model/record.js";
import type { Effects } from "../../results/effects.js";
import type { Summary } from "../../results/summary.js";
import { columnLabel, columnName, levelName, spokenEvent } from "../tables/names.js";
import { type Observations, valuesOf } from "./observations.js";
import { checkPredictor, designOf, type Predictor } from "./predictor.js";

/** Past this many effects on one response, only the clearest are shown. */
const MOST_EFFECTS = 60;

/** Among more columns than this, the data are not searched for those of two values. */
const MOST_SEARCHED_COLUMNS = 200;

/** How a model's columns and levels are printed. */
export interface Names {
  outcome: string;
  /** A column's label, or else its name. */
  label(name: string): string;
  /** A column's label, or else its name with any unit. */
  column(name: string): string;
  /** A level under its label. */
  level(column: string, level: Label | null): string;
  /** A level of the outcome, as in `Dead` or `stage = II`. */
  event(level: Label): string;
}

/** A model or a learner. */
export interface ModelView {
  model: Predictor;
  parameters: ModelParameters;
  /** What a fitted model keeps of its fit. A learner has none. */
  record: FitRecord | undefined;
  names: Names;
  /** Whether a row's weight is known to be a number of cases. */
  hasFrequencies: boolean;
  /** Refuses a learner. */
  summary(): Summary;
}

/** Checks a model, and opens it for plots and reports. */
export function viewOf(model: Predictor): ModelView {
  const view = penaltyViewOf(model);
  if (!view.parameters.family.isMultiLabel) return view;
  refuseOption(
    "A multi-label model has no report, and no plots but those of its penalties.",
    "use evaluate",
    "fit a binary model to the label that you want to show",
  );
}

/** `viewOf`, for the plots of penalties, which suit a multi-label model too. */
export function penaltyViewOf(model: Predictor): ModelView {
  checkPredictor(model);
  const { parameters } = model;
  const record = (model as Partial<FittedModel>).fitRecord?.();
  const facts = record?.summary ?? { outcome: parameters.design?.outcome.name ?? "y" };
  const { outcome } = facts;
  const level: Names["level"] = (column, value) => levelName(facts, column, plainName(value));
  return {
    model,
    parameters,
    record,
    names: {
      outcome,
      label: (name) => columnLabel(facts, name),
      column: (name) => columnName(facts, name),
      level,
      event: (value) => (record ? spokenEvent(record.summary, value) : `${outcome} = ${level(outcome, value)}`),
    },
    hasFrequencies: record?.summary.weights?.kind === "frequency",
    summary: once(
      () =>
        (record && model.summary?.()) ?? refuseOption('This needs a model from fit, or from loadModel of "fastlogit".'),
    ),
  };
}

/** `viewOf`, for a plot that needs classes. */
export function classifierViewOf(model: Predictor, plot: string): ModelView {
  const view = viewOf(model);
  const { family, model: name } = view.parameters;
  if (family.levels > 0) return view;
  refuseOption(`A ${name} model has no classes, and so no ${plot}.`, "plot its effects or residuals");
}

/** A fitted model's effects. A model of arrays keeps no quartiles of its columns, so those come from `observations`. */
export function effectsIn(view: ModelView, observations?: Observations, most = MOST_EFFECTS): Effects {
  const summary = view.summary();
  const record = view.record as FitRecord;
  const source: EffectSource = { summary, estimates: estimatesOf(view.parameters, record), coverage: record.coverage };
  if (observations && view.parameters.columns <= MOST_SEARCHED_COLUMNS) {
    const { variables } = designOf(view.model);
    source.findLandmarks = ({ name, kind, variables: [first] }) => {
      const values = kind === "curve" ? observations.numbers(name) : valuesOf(variables[first], observations);
      return twoValuesOf(values) ?? quartilesOf(values, observations.weights);
    };
  }
  return effectsOf(source, most);
}

/** Refuses a table or a plot of effects that would be empty. */
export function refuseWithoutEffects(): never {
  refuseOption("The model has no effect that one number can give.", "add a predictor", "plot its predictions");
}
