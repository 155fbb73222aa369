import { FastlogitError } from "../core/error.js";
import { quote } from "../core/wording.js";
import { type Design, sizeOf, type Variable, widthOf } from "../design/design.js";
import { type Named, OPERATIONS } from "../design/expression.js";
import { LINKS } from "../scoring/links.js";
import { MODEL_KINDS } from "../scoring/probabilities.js";
import type { Parameters } from "./parameters.js";

/** A model as JSON. A fitted model adds the key `summary`, and a learner the key `learner`. */
export interface SavedModel extends Omit<Parameters, "intercepts" | "coefficients" | "isFlexible"> {
  /** 2 for a model with nominal or scale terms, which a reader of format 1 would score wrongly. */
  format: 1 | 2;
  intercepts: number[];
  coefficients: number[];
  /** Where most slopes are 0, only the others are saved, and these are their places. */
  places?: number[];
}

/** A gigabyte of slopes. A few bytes of a damaged file must not ask for more. */
export const MOST_SLOPES = 1 << 27;

/** A model shares no object with its saved form, which the caller may edit. `structuredClone` would refuse a proxy. */
const copyOfDesign = (design: Design): Design => JSON.parse(JSON.stringify(design));

/** JSON keeps every digit of a number, and loses only the sign of a zero. */
export function saveParameters(parameters: Parameters): SavedModel {
  const { kind, link, levels, event, columns, intercepts, coefficients, design, needsOffset, fillsZeros } = parameters;
  const places: number[] = [];
  for (let k = 0; k < coefficients.length; k++) if (coefficients[k] !== 0) places.push(k);
  return {
    format: parameters.isFlexible ? 2 : 1,
    kind,
    link,
    levels: [...levels],
    event,
    columns,
    needsOffset,
    fillsZeros,
    intercepts: Array.from(intercepts, (value) => value + 0),
    ...(2 * places.length < coefficients.length
      ? { places, coefficients: places.map((k) => coefficients[k]) }
      : { coefficients: Array.from(coefficients, (value) => value + 0) }),
    ...(design && { design: copyOfDesign(design) }),
  };
}

/** Refuses a saved model whose `part` is not as it was written. */
export function refuseSaved(part: string): never {
  throw new FastlogitError("invalid-model", `The saved model has a bad ${part}; use what toJSON() gave, unchanged.`);
}

/** Reads a saved model from its text or its object, and checks the format number. */
export function parseSaved(source: unknown): SavedModel {
  let saved: SavedModel | undefined;
  try {
    saved = typeof source === "string" ? JSON.parse(source) : ((source as { toJSON?(): unknown }).toJSON?.() ?? source);
  } catch {
    refuseSaved("JSON text");
  }
  const format: unknown = saved?.format;
  if (typeof format === "number" && format > 2) {
    throw new FastlogitError(
      "invalid-model",
      `The saved model has the newer format ${quote(format)}; update fastlogit.`,
    );
  }
  return format === 1 || format === 2 ? (saved as SavedModel) : refuseSaved("format");
}

/** Whether a value is an array, of a given length if any, whose items all pass a test. */
export function isArrayOf<T>(list: readonly T[] | undefined, test: (item: T, k: number) => unknown, length?: number) {
  return Array.isArray(list) && list.length === (length ?? list.length) && list.every(test);
}

const isFiniteNumber = Number.isFinite;
const isText = (value: unknown): boolean => typeof value === "string";
const isFlag = (value: unknown): boolean => typeof value === "boolean";
const isLabel = (value: unknown): boolean => isText(value) || isFlag(value) || isFiniteNumber(value);
const isBelow = (value: number, limit: number): boolean => Number.isInteger(value) && value >= 0 && value < limit;

function isExpression(value: unknown, depth: number): boolean {
  if (!Array.isArray(value)) return isText(value) || isFiniteNumber(value);
  const length =
    1 + (isText(value[0]) && Object.hasOwn(OPERATIONS, value[0]) ? OPERATIONS[value[0] as "+"].length : -2);
  return depth < 999 && isArrayOf(value, (operand) => isExpression(operand, depth + 1), length);
}

const isNamed = (named: Named): boolean => isText(named?.name) && isExpression(named.value, 0);

function isVariable(variable: Variable): boolean {
  if (!isNamed(variable)) return false;
  const { levels, basis, words, counts, documents = -1 } = variable;
  if (levels !== undefined) return !basis && !words && isArrayOf(levels, (level) => level === null || isLabel(level));
  if (basis !== undefined) return !words && isArrayOf(basis, (step) => isArrayOf(step, isFiniteNumber, 3) && step[2]);
  return (
    words === undefined ||
    (isArrayOf(words, isText) &&
      isBelow(documents, Infinity) &&
      isArrayOf(counts, (count) => isBelow(count, documents + 1), words.length))
  );
}

function isDesign({ variables, terms, offsets, outcome }: Design, columns: number): boolean {
  const isPart = (part: number[]): boolean =>
    isArrayOf(part, Number.isInteger, 2) &&
    variables[part[0]] &&
    isBelow(part[1] + 1, 1 + (variables[part[0]].levels?.length ?? 0));
  return (
    isArrayOf(variables, isVariable) &&
    isArrayOf(terms, (term) => isArrayOf(term, isPart) && term.length) &&
    isArrayOf(offsets, isNamed) &&
    isNamed(outcome) &&
    widthOf(terms, variables.map(sizeOf)) === columns
  );
}

/** Checks every part of a saved model. */
export function restoreParameters(saved: SavedModel): Parameters {
  const { kind, link, levels, event, columns, intercepts, coefficients, places, design, needsOffset, fillsZeros } =
    saved;
  const count = levels?.length;
  const isSoftmax = kind === "multinomial";
  const isOrdinal = kind === "ordinal";
  const isFlexible = saved.format === 2;
  if (isFlexible && !(isOrdinal && design)) refuseSaved("format");
  if (!MODEL_KINDS.includes(kind) || !LINKS.includes(link) || !isFlag(needsOffset) || !isFlag(fillsZeros)) {
    refuseSaved("setting");
  }
  if (
    !isArrayOf(levels, isLabel, kind === "binary" ? 2 : kind === "linear" ? 0 : count || 1) ||
    new Set(levels).size < count ||
    (isOrdinal && count < 2) ||
    (kind === "binary" && !isBelow(event, 2))
  ) {
    refuseSaved("level");
  }
  const isIntercept = (value: number, k: number) =>
    isFiniteNumber(value) && !(isOrdinal && !isFlexible && value < intercepts[k - 1]);
  if (!isArrayOf(intercepts, isIntercept, isSoftmax ? count : isOrdinal ? count - 1 : 1)) refuseSaved("intercept");
  const size = isBelow(columns, MOST_SLOPES) ? columns * (isSoftmax || isFlexible ? count : 1) : -1;
  if (
    !isBelow(size, MOST_SLOPES) ||
    (places && !isArrayOf(places, (place, k) => isBelow(place, size) && !(place <= places[k - 1]))) ||
    !isArrayOf(coefficients, isFiniteNumber, places ? places.length : size)
  ) {
    refuseSaved("coefficient");
  }
  if (design !== undefined && !(design && isDesign(design, columns))) refuseSaved("formula");
  const slopes = new Float64Array(size);
  coefficients.forEach((value, k) => {
    slopes[places ? places[k] : k] = value;
  });
  return {
    kind,
    link,
    levels: [...levels],
    event,
    columns,
    needsOffset,
    fillsZeros,
    intercepts: new Float64Array(intercepts),
    coefficients: slopes,
    design: design && copyOfDesign(design),
    isFlexible,
  };
}
