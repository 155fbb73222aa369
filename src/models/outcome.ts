// From the outcome's values to a kind of model, its levels, and a number for each row.

import type { Label } from "../core/data.js";
import { FastlogitError, quote, quoteList } from "../core/error.js";
import { refuseData } from "../core/rows.js";
import type { Warning } from "../core/summary.js";
import { sum } from "../core/vectors.js";
import type { Outcomes } from "../families/family.js";
import { codeValues, sortLevels } from "../formula/levels.js";
import { spellingWarnings } from "../formula/suspicions.js";
import type { ModelKind } from "../scoring/probabilities.js";
import type { FitOptions } from "./options.js";

/** The most levels that an outcome may have. */
export const MOST_CLASSES = 2000;

export interface OutcomeSource {
  outcomeName: string;
  y: ArrayLike<Label>;
  order?: readonly Label[] | undefined;
  isFactorOutcome: boolean;
}

export interface Outcome {
  kind: ModelKind;
  levels: Label[];
  /** Binary: the event's place in `levels`. Its rows have outcome 1, wherever it stands. */
  event: number;
  outcomes: Outcomes;
}

/** The distinct values and each row's place among them; or nothing once there are too many. */
function distinctValues(y: ArrayLike<Label>): { values: Label[]; places: Uint8Array | Int32Array } | undefined {
  const bytes = new Uint8Array(y.length);
  const seen = new Uint8Array(256);
  let i = 0;
  // Small whole numbers, the commonest labels of large data, need no look-up.
  for (; i < y.length; i++) {
    const value = y[i];
    if (typeof value !== "number" || (value & 255) !== value) break;
    bytes[i] = value;
    seen[value] = 1;
  }
  if (i === y.length) {
    const values: number[] = [];
    for (let value = 0; value < 256; value++) if (seen[value]) seen[value] = values.push(value) - 1;
    return { values, places: renumber(bytes, seen, values.at(-1) === values.length - 1) };
  }
  const { levels, codes } = codeValues(y, MOST_CLASSES);
  return levels.length > MOST_CLASSES ? undefined : { values: levels as Label[], places: codes };
}

function renumber<T extends Uint8Array | Int32Array>(places: T, numbers: ArrayLike<number>, isSame: boolean): T {
  for (let i = 0; !isSame && i < places.length; i++) places[i] = numbers[places[i]];
  return places;
}

/** The place of the level that an option names. A level may be named by its text, as a command line must. */
export function placeOf(levels: readonly Label[], named: Label, option: string): number {
  const place = levels.findIndex((level) => String(level) === String(named));
  if (place >= 0) return place;
  throw new FastlogitError(
    "invalid-option",
    `Option ${option} names ${quote(named)}, but the outcome's levels are ${quoteList(levels)}.`,
  );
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

function inferKind({ outcomeName, y, isFactorOutcome }: OutcomeSource, count: number): ModelKind {
  if (count <= 2) return "binary";
  if (typeof y[0] !== "number" || isFactorOutcome) return "multinomial";
  for (let i = 0; i < y.length; i++) if (!Number.isInteger(y[i])) return "linear";
  throw new FastlogitError(
    "ambiguous-model",
    `The outcome ${quote(outcomeName)} has three or more whole values. Set model to "multinomial" (unordered classes), "ordinal" (ordered ones) or "linear" (amounts).`,
  );
}

function orderedLevels(
  source: OutcomeSource,
  values: Label[],
  kind: ModelKind,
  given: FitOptions["order"],
  warnings: Warning[],
): Label[] {
  const order = (given ?? source.order)?.map(String);
  if (!order) {
    if (kind === "ordinal" && typeof values[0] === "string") {
      throw new FastlogitError(
        "invalid-option",
        `An ordinal model needs the order of ${quote(source.outcomeName)}. Its levels, by spelling, are ${quoteList(sortLevels(values))}. Set order to them, from low to high.`,
      );
    }
    return sortLevels(values);
  }
  const byText = new Map(values.map((value) => [String(value), value]));
  const unlisted = values.filter((value) => !order.includes(String(value)));
  if (unlisted.length || new Set(order).size < order.length) {
    const fault = unlisted.length ? `leaves out ${quoteList(unlisted)}` : "names a level twice";
    throw new FastlogitError(
      "invalid-option",
      `Option order ${fault}; list each level of ${quote(source.outcomeName)} once.`,
    );
  }
  const unused = order.filter((level) => !byText.has(level));
  if (given && unused.length)
    warnings.push({
      code: "empty-level",
      message: `No row has the outcome ${quoteList(unused)}, so the model does not know it.`,
    });
  return order.filter((level) => byText.has(level)).map((level) => byText.get(level) as Label);
}

export function encodeOutcome(source: OutcomeSource, options: FitOptions, warnings: Warning[]): Outcome {
  const { y } = source;
  const name = quote(source.outcomeName);
  const distinct = options.model === "linear" ? undefined : distinctValues(y);
  const kind = options.model ?? inferKind(source, distinct?.values.length ?? Infinity);
  if (kind === "linear") {
    if (typeof y[0] === "string")
      refuseData(`A linear model needs numbers, but ${name} holds text such as ${quote(y[0])}. Choose another model.`);
    return { kind, levels: [], event: 0, outcomes: y instanceof Float64Array ? y : Float64Array.from(y, Number) };
  }
  if (!distinct || (y.length > 50 && distinct.values.length > 0.8 * y.length)) {
    throw new FastlogitError(
      "limit",
      `The outcome ${name} has over ${MOST_CLASSES} values, or one for nearly every row. Choose a column of classes, or set model to "linear".`,
    );
  }
  const { values, places } = distinct;
  if (values.length < 2)
    refuseData(`Every usable row has ${name} = ${quote(values[0])}. A classifier needs rows of at least two classes.`);
  if (kind === "binary" && values.length > 2) {
    refuseData(
      `A binary model needs two classes, but ${name} has ${quoteList(values)}. Recode it, or set model to "multinomial" or "ordinal".`,
    );
  }
  const levels = orderedLevels(source, values, kind, options.order, warnings);
  warnings.push(...spellingWarnings(`The outcome ${name}`, levels));
  const event =
    kind !== "binary" ? 0 : options.positive === undefined ? 1 : placeOf(levels, options.positive, "positive");
  const numbers = values.map((value) => (kind === "binary" ? Number(value === levels[event]) : levels.indexOf(value)));
  return {
    kind,
    levels,
    event,
    outcomes: renumber(
      places,
      numbers,
      numbers.every((number, k) => number === k),
    ),
  };
}
