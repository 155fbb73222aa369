// From the outcome's values to a family, its levels, and a number for each row.

import type { Label } from "../core/data.js";
import { refuse, refuseData, refuseOption } from "../core/error.js";
import { isList } from "../core/rows.js";
import { sum } from "../core/vectors.js";
import { type Warning, warning } from "../core/warning.js";
import type { WeightKind } from "../core/weight-kind.js";
import { column, option, phrase, quote, quoteList, useOption } from "../core/wording.js";
import { type Coded, codeValues } from "../design/codes.js";
import { findOutcome } from "../design/level-index.js";
import { inOrder, outcomeOrder } from "../design/level-order.js";
import { sortCoded } from "../design/levels.js";
import { mergeSpellings } from "../design/similar-levels.js";
import { defaultEvent } from "../families/default-event.js";
import type { ClassOutcome, NumericOutcome, Outcomes, Ratio } from "../families/family.js";
import { levelCode, type OutcomeLevels } from "../families/levels.js";
import { FAMILIES, FAMILY_NAMES, type FamilyName } from "../families/registry.js";
import { codeLabelSets } from "./label-sets.js";
import type { FitOptions } from "./options.js";

/** The most levels that an outcome may have. */
export const MOST_CLASSES = 2000;

/** An outcome without missing values, and what its table says of it. */
export interface OutcomeColumn {
  outcomeName: string;
  y: ArrayLike<Label>;
  /** The levels as the file lists them, and whether it says that they are not ranked. */
  order?: readonly Label[] | undefined;
  isUnordered?: boolean | undefined;
  isFactorOutcome: boolean;
  offsets?: Float64Array | undefined;
  weights?: Float64Array | undefined;
  weightKind?: WeightKind | "unstated" | undefined;
  /** Where some rows were left out: the index of each of the others in the data. */
  rowIndices?: Int32Array | undefined;
  /** Refuses codes for a lack of an answer, which are no numbers and no ranks. */
  checkAnswers?: (() => void) | undefined;
}

/** What is modelled. */
export interface Outcome extends OutcomeLevels {
  name: string;
  model: FamilyName;
  /** What exp(coefficient) is, where the values decide that. */
  ratio?: Ratio | undefined;
  /** Whether the values rule out the family's own variance, so that standard errors are robust (sandwich) ones by default. */
  needsSandwich?: boolean | undefined;
}

/** An outcome, and each row's number for it. */
export interface CodedOutcome {
  outcome: Outcome;
  outcomes: Outcomes;
  labelSets?: Int32Array[];
  warnings: Warning[];
}

/** Settles the family and its levels, and numbers the rows' outcomes. */
export function codeOutcome(source: OutcomeColumn, options: FitOptions): CodedOutcome {
  if (options.model === "multilabel" || isList(source.y[0])) return readLabelSets(source, options);
  const mayHaveClasses = !options.model || FAMILIES[options.model].outcome.kind === "classes";
  let coded = codeClasses(mayHaveClasses ? source.y : []);
  if (typeof source.y[0] === "string" && coded.levels.length <= MOST_CLASSES) {
    const owner = phrase`The outcome ${column(source.outcomeName)}`;
    coded = mergeSpellings(coded as Coded, owner, options.similarLevels, source.weights);
  }
  const model = options.model ?? inferFamily(source, coded.levels.filter((value) => value !== null).length);
  const outcome = FAMILIES[model].outcome as ClassOutcome | NumericOutcome;
  if (outcome.kind === "numbers" || outcome.levels === "ordered") source.checkAnswers?.();
  return outcome.kind === "numbers"
    ? readNumbers(source, model, outcome)
    : readClasses(source, model, outcome, coded, options);
}

function readLabelSets(
  { y, outcomeName: name, rowIndices }: OutcomeColumn,
  { model = "multilabel", similarLevels }: FitOptions,
): CodedOutcome {
  if (model !== "multilabel")
    refuseData(
      phrase`A ${model} model needs one value in each row, but ${column(name)} holds arrays.`,
      useOption("model", "multilabel"),
    );
  const { labels, ...coded } = codeLabelSets(y, name, { rowIndices, similarLevels });
  return { outcome: { name, model, levels: labels }, ...coded, warnings: [] };
}

/** Each row's code, and the value of each code in use. */
interface ClassCodes {
  levels: (Label | null)[];
  codes: Uint8Array | Int32Array;
}

/** Codes the values of an outcome. It stops once there are too many to be classes. */
function codeClasses(y: ArrayLike<Label>): ClassCodes {
  const codes = new Uint8Array(y.length);
  const levels: number[] = [];
  // Small whole numbers, the commonest labels of large data, are their own codes.
  for (let i = 0; i < y.length; i++) {
    const value = y[i];
    if (typeof value !== "number" || (value & 255) !== value) return codeValues(y, MOST_CLASSES);
    const code = value & 255;
    codes[i] = code;
    levels[code] ??= code;
  }
  return { levels, codes };
}

/** The default of the option `model`. */
function inferFamily({ y, outcomeName, isFactorOutcome }: OutcomeColumn, distinct: number): FamilyName {
  if (distinct <= 2) return "binary";
  if (typeof y[0] !== "number" || isFactorOutcome) return "multinomial";
  for (let i = 0; i < y.length; i++) if (!Number.isInteger(y[i])) return "linear";
  refuse(
    "ambiguous-model",
    phrase`The outcome ${column(outcomeName)} has three or more whole values.`,
    ...FAMILY_NAMES.flatMap((name) => {
      const { suits } = FAMILIES[name];
      return suits ? [useOption("model", name, `for ${suits}`)] : [];
    }),
  );
}

function readNumbers(
  { y, offsets, outcomeName: name }: OutcomeColumn,
  model: FamilyName,
  { domain, inspect }: NumericOutcome,
): CodedOutcome {
  if (typeof y[0] === "string") {
    refuseData(
      phrase`A ${model} model needs numbers, but ${column(name)} holds text such as ${quote(y[0])}.`,
      phrase`choose another ${option("model")}`,
    );
  }
  const outcomes = y instanceof Float64Array ? y : new Float64Array(y as ArrayLike<number>);
  checkDomain(outcomes, name, model, domain);
  return { outcome: { name, model, levels: [], ...inspect?.({ outcomes, offsets }) }, outcomes, warnings: [] };
}

/** Refuses a numeric outcome with a value that its family cannot have. */
export function checkDomain(
  values: Float64Array,
  name: string,
  model: FamilyName,
  domain: NumericOutcome["domain"],
): void {
  const stray = domain && values.find((value) => !domain.has(value));
  if (!domain || stray === undefined) return;
  refuseData(phrase`A ${model} model needs ${domain.description}, but ${column(name)} holds ${stray}.`, domain.remedy);
}

function readClasses(
  source: OutcomeColumn,
  model: FamilyName,
  classes: ClassOutcome,
  { levels: valueOfCode, codes }: ClassCodes,
  options: FitOptions,
): CodedOutcome {
  const { outcomeName: name, y } = source;
  const values = valueOfCode.filter((value) => value !== null);
  checkClassCount(
    values,
    source.weights && source.weightKind === "frequency" ? sum(source.weights) : y.length,
    name,
    classes,
  );
  const order = outcomeOrder(options.order, name);
  const levels = order ? inOrder(values, order, name) : inFileOrder(values, source.order);
  const isRanked = order || (source.order && !source.isUnordered);
  if (!isRanked && classes.levels === "ordered" && typeof y[0] === "string") {
    refuseOption(
      phrase`An ordinal model needs the order of ${column(name)}. Its levels, unranked, are ${quoteList(levels)}.`,
      phrase`list them from low to high in ${option("order")}`,
    );
  }
  const warnings: Warning[] = [];
  const unused = order?.filter((level) => findOutcome(levels, level) < 0).map(String) ?? [];
  if (unused.length > 0) {
    warnings.push(
      warning("empty-level", `No row has the outcome ${quoteList(unused)}, so the model does not know it.`),
    );
  }

  const outcome: Outcome = { name, model, levels };
  if (classes.levels === "two") outcome.event = eventOf(levels, options);
  const numbers = valueOfCode.map((value) => levelCode(outcome, levels.indexOf(value as Label)));
  if (numbers.some((number, code) => number !== code))
    for (let i = 0; i < codes.length; i++) codes[i] = numbers[codes[i]];
  return { outcome, outcomes: codes, warnings };
}

/** The index of a binary model's event. By default SPSS takes the last level. */
function eventOf(levels: Label[], { positive, style }: FitOptions): number {
  if (positive !== undefined) return indexOfLevel(levels, positive, "positive");
  return style === "spss" ? 1 : defaultEvent(levels);
}

/** With more rows than this, an outcome with a level for nearly each is an ID or an amount. */
const FEW_ROWS = 50;

function checkClassCount(values: Label[], rows: number, name: string, classes: ClassOutcome): void {
  if (values.length > MOST_CLASSES || (rows > FEW_ROWS && values.length > 0.8 * rows)) {
    refuse(
      "limit",
      phrase`The outcome ${column(name)} has over ${MOST_CLASSES} values, or one for nearly every row.`,
      "choose a column of classes",
      useOption("model", "linear"),
    );
  }
  if (values.length < 2) {
    refuseData(
      phrase`Every usable row has ${column(name)} = ${quote(values[0])}. A classifier needs rows of at least two classes.`,
    );
  }
  if (classes.levels === "two" && values.length > 2) {
    refuseData(
      phrase`A binary model needs two classes, but ${column(name)} has ${quoteList(values)}.`,
      "recode it",
      useOption("model", "multinomial"),
      useOption("model", "ordinal"),
    );
  }
}

/** The values in the order of a file's levels, or else sorted. */
function inFileOrder(values: Label[], order: readonly Label[] | undefined): Label[] {
  return sortCoded({ levels: values, codes: new Int32Array(0) }, order?.map(String)).levels as Label[];
}

/** The index of the level that an option names. A level may be named by its text, as a command line must. */
export function indexOfLevel(levels: readonly Label[], named: Label, optionName: string): number {
  const index = findOutcome(levels, named);
  if (index >= 0) return index;
  refuseOption(
    phrase`Option ${option(optionName)} names ${quote(named)}, but the outcome's levels are ${quoteList(levels)}.`,
  );
}
