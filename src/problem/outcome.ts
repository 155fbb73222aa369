// From the outcome's values to a kind of model, its levels, and a number for each row.

import type { Label } from "../core/data.js";
import { FastlogitError, refuseData, refuseOption } from "../core/error.js";
import { sum } from "../core/vectors.js";
import type { Warning } from "../core/warning.js";
import { quote, quoteList } from "../core/wording.js";
import { codeValues, sortLevels } from "../design/levels.js";
import { spellingWarnings } from "../design/suspicions.js";
import type { Outcomes } from "../families/family.js";
import type { ModelKind } from "../scoring/probabilities.js";
import type { FitOptions } from "./options.js";

/** The most levels that an outcome may have. */
export const MOST_CLASSES = 2000;

/** An outcome without missing values, and what its table says of it. */
export interface OutcomeSource {
  outcomeName: string;
  y: ArrayLike<Label>;
  order?: readonly Label[] | undefined;
  isFactorOutcome: boolean;
}

/** An outcome as the families take it. */
export interface Outcome {
  kind: ModelKind;
  levels: Label[];
  /** Binary: the event's place in `levels`. Its rows have outcome 1, wherever it stands. */
  event: number;
  outcomes: Outcomes;
}

/** Each row's code, and the value of each code in use. It stops once there are too many values. */
function codeOutcome(y: ArrayLike<Label>): { levels: (Label | null)[]; codes: Uint8Array | Int32Array } {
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

/** The place of the level that an option names. A level may be named by its text, as a command line must. */
export function placeOf(levels: readonly Label[], named: Label, option: string): number {
  const place = levels.findIndex((level) => String(level) === String(named));
  if (place < 0)
    refuseOption(`Option ${option} names ${quote(named)}, but the outcome's levels are ${quoteList(levels)}.`);
  return place;
}

/** A level's number among the outcomes from its place in `levels`, or the reverse. */
export function levelCode({ kind, event }: Pick<Outcome, "kind" | "event">, place: number): number {
  return kind === "binary" && event === 0 ? 1 - place : place;
}

/** Each level's class weight, given the weight of its rows. */
export function classWeightsOf(
  { levels }: Pick<Outcome, "levels">,
  counts: number[],
  given: FitOptions["classWeights"],
): number[] | undefined {
  if (given === "balanced") return counts.map((count) => sum(counts) / (counts.length * count));
  if (!given) return undefined;
  const weights = levels.map(() => 1);
  for (const [level, weight] of Object.entries(given)) weights[placeOf(levels, level, "classWeights")] = weight;
  return weights;
}

function inferKind({ y, isFactorOutcome }: OutcomeSource, name: string, count: number): ModelKind {
  if (count <= 2) return "binary";
  if (typeof y[0] !== "number" || isFactorOutcome) return "multinomial";
  for (let i = 0; i < y.length; i++) if (!Number.isInteger(y[i])) return "linear";
  throw new FastlogitError(
    "ambiguous-model",
    `The outcome ${name} has three or more whole values. Set model to "multinomial" (unordered classes), "ordinal" (ordered ones) or "linear" (amounts).`,
  );
}

/** The values in the order that lists their texts, and the listed texts that no value has. */
function arrange(values: Label[], order: string[], name: string): [levels: Label[], unused: string[]] {
  const texts = values.map(String);
  const unlisted = values.filter((_, k) => !order.includes(texts[k]));
  if (unlisted.length || new Set(order).size < order.length) {
    const fault = unlisted.length ? `leaves out ${quoteList(unlisted)}` : "names a level twice";
    refuseOption(`Option order ${fault}; list each level of ${name} once.`);
  }
  return [order.flatMap((text) => values[texts.indexOf(text)] ?? []), order.filter((text) => !texts.includes(text))];
}

/** Settles the kind of model and its levels, and numbers the rows' outcomes. It may add to `warnings`. */
export function encodeOutcome(source: OutcomeSource, options: FitOptions, warnings: Warning[]): Outcome {
  const { y } = source;
  const { model, positive, order = source.order } = options;
  const name = quote(source.outcomeName);
  const { levels: valueOfCode, codes } = codeOutcome(model === "linear" ? [] : y);
  const values = valueOfCode.filter((value) => value !== null);
  const kind = model ?? inferKind(source, name, values.length);
  if (kind === "linear") {
    if (typeof y[0] === "string")
      refuseData(`A linear model needs numbers, but ${name} holds text such as ${quote(y[0])}. Choose another model.`);
    const outcomes = y instanceof Float64Array ? y : new Float64Array(y as ArrayLike<number>);
    return { kind, levels: [], event: 0, outcomes };
  }
  if (values.length > MOST_CLASSES || (y.length > 50 && values.length > 0.8 * y.length)) {
    throw new FastlogitError(
      "limit",
      `The outcome ${name} has over ${MOST_CLASSES} values, or one for nearly every row. Choose a column of classes, or set model to "linear".`,
    );
  }
  const isBinary = kind === "binary";
  if (values.length < 2)
    refuseData(`Every usable row has ${name} = ${quote(values[0])}. A classifier needs rows of at least two classes.`);
  if (isBinary && values.length > 2) {
    refuseData(
      `A binary model needs two classes, but ${name} has ${quoteList(values)}. Recode it, or set model to "multinomial" or "ordinal".`,
    );
  }
  const [levels, unused] = order ? arrange(values, order.map(String), name) : [sortLevels(values)];
  if (!order && kind === "ordinal" && typeof y[0] === "string") {
    refuseOption(
      `An ordinal model needs the order of ${name}. Its levels, by spelling, are ${quoteList(levels)}. Set order to them, from low to high.`,
    );
  }
  if (options.order && unused?.length) {
    const message = `No row has the outcome ${quoteList(unused)}, so the model does not know it.`;
    warnings.push({ code: "empty-level", message });
  }
  warnings.push(...spellingWarnings(`The outcome ${name}`, levels));
  const event = isBinary && positive !== undefined ? placeOf(levels, positive, "positive") : +isBinary;
  const numbers = valueOfCode.map((value) => levelCode({ kind, event }, levels.indexOf(value as Label)));
  if (numbers.some((number, code) => number !== code))
    for (let i = 0; i < codes.length; i++) codes[i] = numbers[codes[i]];
  return { kind, levels, event, outcomes: codes };
}
