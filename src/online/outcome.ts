// The outcome of a learner: which model it asks for, and which values it may take.
import type { Label } from "../core/data.js";
import { refuse, refuseData, refuseOption } from "../core/error.js";
import { option, type Phrase, phrase, quote, quoteList, useOption } from "../core/wording.js";
import { codeValues } from "../design/codes.js";
import { MOST_COEFFICIENTS } from "../design/design.js";
import { findLevel, findOutcome, findSimilarLevel } from "../design/level-index.js";
import { SIMILAR_LEVEL_REMEDIES } from "../design/similar-levels.js";
import { FAMILIES, FAMILY_NAMES, type FamilyName } from "../families/registry.js";
import { checkForFamily } from "../problem/option-rules.js";
import { indexOfLevel } from "../problem/outcome.js";
import type { LearnerBatch } from "./batch.js";
import type { LearnerOptions } from "./options.js";
import { type LearnerState, MOST_ORDERED_LEVELS } from "./state.js";

const MOST_LEVELS = { two: 2, unordered: 10_000, ordered: MOST_ORDERED_LEVELS };

/** What a learner knows of its outcome. */
export type OutcomeState = Pick<LearnerState, "model" | "link" | "levels">;

/** A batch's classes in the order that they come, as the learner spells them, each one's first row, and each row's index among them. */
export interface Classes {
  labels: Label[];
  firstRows: number[];
  codes: Int32Array;
}

const isFraction = (label: Label): boolean => typeof label === "number" && !Number.isInteger(label);

/** The model that the options ask for, if they do. */
export function declaredModel({ model, levels }: LearnerOptions): FamilyName | undefined {
  return model ?? (levels && (levels.length > 2 ? "multinomial" : "binary"));
}

/** The model that the first batch starts. */
export function firstModel({ y, isFactorOutcome }: LearnerBatch, options: LearnerOptions): FamilyName {
  const mayBeLinear = !isFactorOutcome && !options.classWeights && !options.link && options.positive === undefined;
  const declared = declaredModel(options);
  for (let row = 0; !declared && mayBeLinear && row < y.length; row++) if (isFraction(y[row])) return "linear";
  return declared ?? "binary";
}

/** A learner has one outcome for each row. */
export function refuseMultiLabel(): never {
  refuseOption(
    "A learner cannot learn a multi-label model.",
    "use fit, with warmStart to retrain",
    "create a binary learner for each label",
  );
}

/** Refuses options that do not suit a model. */
export function checkForModel(options: LearnerOptions, model: FamilyName, hasOffset = false): void {
  const { outcome } = FAMILIES[model];
  const { levels, positive, classWeights = {} } = options;
  if (outcome.kind === "labels") refuseMultiLabel();
  checkForFamily(options, model, { hasOffset, intercept: options.intercept !== false, outcomeName: "" });
  if (!levels) return;
  if (outcome.kind === "numbers")
    refuseOption(phrase`Option ${option("levels")} does not apply to this ${model} model.`, "leave it out");
  if (levels.length > MOST_LEVELS[outcome.levels])
    refuse(
      "limit",
      phrase`Option ${option("levels")} has ${levels.length}, and the most for this ${model} model is ${MOST_LEVELS[outcome.levels]}.`,
      "merge levels",
    );
  if (positive !== undefined) indexOfLevel(levels, positive, "positive");
  for (const level of Object.keys(classWeights)) indexOfLevel(levels, level, "classWeights");
}

/** Whether a model's levels are ordered, so that none can be added. */
export function isOrdered(model: FamilyName): boolean {
  const { outcome } = FAMILIES[model];
  return outcome.kind === "classes" && outcome.levels === "ordered";
}

const foundIn = ({ y, locate }: LearnerBatch, row: number): Phrase =>
  phrase`The outcome is ${quote(y[row])} in ${locate(row)}`;

/** Refuses a batch whose outcomes the learner cannot take, and returns its classes if it has any. Changes nothing. */
export function checkOutcomes(batch: LearnerBatch, known: OutcomeState, options: LearnerOptions): Classes | undefined {
  const { y } = batch;
  const { model } = known;
  const { outcome } = FAMILIES[model];
  if (outcome.kind !== "numbers") return checkClasses(batch, known, options);
  for (let row = 0; row < y.length; row++) {
    if (typeof y[row] === "string")
      refuseData(phrase`${foundIn(batch, row)}.`, `use a number, as the model is ${model}`);
    if (outcome.domain && !outcome.domain.has(Number(y[row])))
      refuseData(
        phrase`${foundIn(batch, row)}, but a ${model} model needs ${outcome.domain.description}.`,
        outcome.domain.remedy,
      );
  }
  return undefined;
}

function checkClasses(batch: LearnerBatch, known: OutcomeState, options: LearnerOptions): Classes {
  const { y, columns } = batch;
  const { levels: labels, codes } = codeValues(y, MOST_LEVELS.unordered) as { levels: Label[]; codes: Int32Array };
  const firstRows: number[] = [];
  for (let row = 0; firstRows.length < labels.length; row++) if (codes[row] === firstRows.length) firstRows.push(row);
  const { similarLevels = batch.design?.outcome.similarLevels } = options;
  let { levels } = known;
  for (const [code, label] of labels.entries()) {
    let index = findLevel(levels, label);
    if (index < 0 && similarLevels !== "keep") {
      index = findSimilarLevel(levels, label);
      if (index >= 0 && !similarLevels) {
        refuseData(
          phrase`${foundIn(batch, firstRows[code])}, which differs from the level ${quote(levels[index])} only in letter case or a last full stop.`,
          ...SIMILAR_LEVEL_REMEDIES,
        );
      }
    }
    if (index >= 0) labels[code] = levels[index];
    else {
      checkNewClass(batch, firstRows[code], { ...known, levels }, options);
      levels = [...levels, label];
    }
  }
  if (levels.length > MOST_LEVELS.unordered || (levels.length > 2 ? levels.length : 1) * columns >= MOST_COEFFICIENTS)
    refuse(
      "limit",
      `${levels.length} classes and ${columns} columns are too many for a learner.`,
      "merge classes",
      "drop columns",
    );
  return { labels, firstRows, codes };
}

function checkNewClass(
  batch: LearnerBatch,
  row: number,
  { model, link, levels }: OutcomeState,
  options: LearnerOptions,
): void {
  const { positive } = options;
  const label = batch.y[row];
  const found = foundIn(batch, row);
  const type = typeof (levels[0] ?? label);
  if (typeof label !== type) refuseData(phrase`${found}.`, `use a ${type}, as the ${model} model has so far`);
  if (options.levels || isOrdered(model))
    refuse(
      "unseen-level",
      phrase`${found}, which is not among the learner's levels.`,
      `use one of ${quoteList(levels)}`,
    );
  if (model !== "binary") return;
  const isOpen = options.model === undefined && positive === undefined;
  if (isOpen && type === "number" && !batch.isFactorOutcome && (levels.length === 2 || isFraction(label))) {
    const remedies = FAMILY_NAMES.flatMap((name) => {
      const { suits } = FAMILIES[name];
      return suits ? [useOption("model", name, `for ${suits}`)] : [];
    });
    refuse("ambiguous-model", phrase`${found}, so it may be a class or a quantity.`, ...remedies);
  }
  if (levels.length === 2 && (!isOpen || link !== "logit" || batch.offsets))
    refuseData(phrase`${found}, a third class.`, `use ${quoteList(levels)}`, useOption("model", "multinomial"));
  if (levels.length === 1 && positive !== undefined && findOutcome([...levels, label], positive) < 0)
    refuseData(
      phrase`${found}, so neither class is the positive one, ${quote(positive)}.`,
      phrase`correct ${option("positive")}`,
    );
}
