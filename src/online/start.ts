// Where a learner begins: with options alone, with a saved learner, or with a fitted model.
import { refuseOption } from "../core/error.js";
import { isObject } from "../core/schema.js";
import { option, phrase, quote, quoteList } from "../core/wording.js";
import type { Design } from "../design/design.js";
import { FAMILIES } from "../families/registry.js";
import type { ModelParameters } from "../model/parameters.js";
import type { SavedModel } from "../model/saved-form.js";
import { parseSaved, refuseSaved, restoreParameters } from "../model/saved-parameters.js";
import { restoreRecord } from "../model/saved-record.js";
import { checkForShape } from "../problem/option-rules.js";
import { addClass, orderClasses } from "./classes.js";
import { optionsOfFit, stateFrom, stateOfFit } from "./fitted.js";
import { checkLearnerOptions, type LearnerOptions, laterOptions } from "./options.js";
import { checkForModel, declaredModel, isOrdered, refuseMultiLabel } from "./outcome.js";
import { earlierEvidence, isEarlierState, savedOutcome, unpackState } from "./saved-state.js";
import { familyOf, type LearnerState } from "./state.js";
import { applyHalfLife } from "./weights.js";

/** A saved model that `createLearner` can also resume. Before the first row it holds only `format` and `learner`. */
export interface SavedLearner extends Partial<SavedModel> {
  format: number;
  learner: { options: LearnerOptions; state?: unknown };
}

/** Where a learner begins. It shares nothing with what it was made from. */
export interface LearnerStart {
  options: LearnerOptions;
  state?: LearnerState | undefined;
  design?: Design | undefined;
  /** What `withThreshold` saved with the model. */
  threshold?: number | undefined;
}

/** Reads the arguments of `createLearner`. */
export function startFrom(from: unknown, more: unknown): LearnerStart {
  const later = checkLearnerOptions(more);
  const isSaved = typeof from === "string" || (isObject(from) && ("format" in from || "toJSON" in from));
  if (!isSaved) return freshStart({ ...checkLearnerOptions(from), ...later });
  const saved: SavedModel & Partial<SavedLearner> = parseSaved(from);
  const { learner } = saved;
  if (learner && !learner.state && saved.kind === undefined)
    return freshStart({ ...checkLearnerOptions(learner.options), ...later });
  const parameters = restoreParameters(saved);
  const { grouping, outcome } = parameters.design ?? {};
  if (grouping || outcome?.isTrials)
    refuseOption(`A learner cannot go on from a model with ${quote(grouping?.printed ?? "cbind()")}.`, "fit it again");
  const { options, state } = learner ? resume(learner, parameters) : goOnFromFit(saved, parameters);
  if ((options.formula === undefined) !== (parameters.design === undefined))
    refuseSaved("design", "one exactly if there is a formula");
  if (state.standardizes !== Boolean(options.standardize)) refuseSaved("learner.options", "those of its state");
  if (options.levels && String(options.levels) !== String(state.levels))
    refuseSaved("levels", "those of the learner's options");
  for (const variable of parameters.design?.variables ?? []) {
    for (const name of ["unseenLevels", "similarLevels"] as const)
      if (variable.levels && later[name]) Object.assign(variable, { [name]: later[name] });
  }
  return {
    options: changeOptions(state, options, later),
    state,
    design: parameters.design,
    threshold: parameters.threshold,
  };
}

function freshStart(options: LearnerOptions): LearnerStart {
  const model = declaredModel(options) ?? "binary";
  checkForShape(options, options.formula !== undefined);
  checkForModel(options, model);
  if (isOrdered(model) && !options.levels)
    refuseOption(
      `A learner of an ${model} model needs the outcome's levels in advance.`,
      phrase`list them from low to high in ${option("levels")}`,
    );
  return { options };
}

function goOnFromFit(saved: object, parameters: ModelParameters): { options: LearnerOptions; state: LearnerState } {
  if (parameters.family.isMultiLabel) refuseMultiLabel();
  const record = restoreRecord(saved, parameters);
  if (record.summary.status === "given")
    refuseOption(
      "A learner cannot start from given coefficients, since nothing says how many rows they stand for.",
      "start from a fitted model",
    );
  const options = optionsOfFit(parameters, record);
  return { options, state: stateOfFit(parameters, record, options) };
}

function resume(
  learner: SavedLearner["learner"],
  parameters: ModelParameters,
): { options: LearnerOptions; state: LearnerState } {
  const options = checkLearnerOptions(learner.options);
  if (!isEarlierState(learner.state)) return { options, state: unpackState(learner.state, parameters) };
  const outcome = savedOutcome(learner.state, parameters);
  const family = familyOf({ ...outcome, levels: [...parameters.levels] });
  return { options, state: stateFrom({ ...parameters, ...outcome, family }, earlierEvidence(learner.state), options) };
}

/** Applies the options that follow a model or a saved learner, and returns all that are then in force. */
function changeOptions(state: LearnerState, earlier: LearnerOptions, later: LearnerOptions): LearnerOptions {
  const { model, link, levels, event } = state;
  const positive = FAMILIES[model].options.includes("positive") ? levels[event] : undefined;
  const options = laterOptions(earlier, { model, link, positive, intercept: true, standardize: false }, later);
  checkForShape(options, options.formula !== undefined);
  if (later.levels) declareLevels(state, options);
  checkForModel(options, state.model, state.needsOffset);
  if (later.halfLife && later.halfLife !== earlier.halfLife) applyHalfLife(state, later.halfLife);
  return options;
}

/** The levels of the options must keep those of the state. A softmax, or a logit that may become one, takes more. */
function declareLevels(state: LearnerState, options: LearnerOptions): void {
  const { levels = [] } = options;
  const added = levels.filter((level) => !state.levels.includes(level));
  const mayGrow =
    state.model === "multinomial" ||
    (state.model === "binary" && (levels.length === 2 || (state.link === "logit" && !options.model)));
  const keepsAll = isOrdered(state.model)
    ? String(levels) === String(state.levels)
    : levels.length === state.levels.length + added.length;
  if (!keepsAll || (added.length > 0 && !mayGrow))
    refuseOption(
      phrase`Option ${option("levels")} does not agree with the ${state.model} model's own.`,
      state.levels.length ? `list ${quoteList(state.levels)}` : "leave it out",
    );
  for (const level of added) addClass(state, level, options);
  orderClasses(state, levels);
}
