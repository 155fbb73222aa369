// What an explanation explains: one linear predictor, or the difference of two.

import type { Label } from "../../core/data.js";
import { refuseOption } from "../../core/error.js";
import { likeliest } from "../../core/metrics.js";
import { omitOption, option, phrase, quote, quoteList } from "../../core/wording.js";
import { findLevel } from "../../design/level-index.js";
import { hasPredictorByLevel } from "../../families/family.js";
import type { ModelParameters } from "../parameters.js";
import type { Contribution, ExplainOptions, Explanation } from "./explanation.js";

/** A sum of linear predictors, each with its sign, and the levels that it speaks for and against. */
export interface Target extends Pick<Explanation, "level" | "against"> {
  signs: [predictor: number, sign: number][];
}

/** The rows of some data, taken apart for any target. */
export interface Decomposition {
  /** What the baseline row's terms add up to. */
  baselineOf(target: Target): number;
  contributionsOf(row: number, target: Target): Contribution[];
}

/** The target's combination of the values at `index` in an array that has `stride` for each linear predictor. */
export function combined({ signs }: Target, values: Float64Array | undefined, stride: number, index: number): number {
  let total = 0;
  if (values) for (let k = 0; k < signs.length; k++) total += signs[k][1] * values[signs[k][0] * stride + index];
  return total;
}

/** The contribution of a value that is added to every linear predictor. */
export function offsetContribution(term: string, value: number, { signs }: Target): Contribution {
  const multiplier = signs.reduce((total, [, sign]) => total + sign, 0);
  return { term, value: Number.isNaN(value) ? null : value, contribution: value * multiplier };
}

function levelIndex(levels: readonly Label[], name: "level" | "against", given: Label | undefined): number | undefined {
  if (given === undefined) return undefined;
  const index = findLevel(levels as Label[], given);
  if (index >= 0) return index;
  refuseOption(
    phrase`Option ${option(name)} is ${quote(given)}, which is no level of the outcome.`,
    `use one of ${quoteList(levels)}`,
  );
}

/** The target of all rows, unless each level has its own linear predictor. */
function commonTarget({ family, levels, event }: ModelParameters, level: number | undefined): Target | undefined {
  if (event !== undefined) return { level: levels[level ?? event], signs: [[0, (level ?? event) === event ? 1 : -1]] };
  // With nominal terms there is a linear predictor for the threshold above each level but the last.
  if (family.hasScale) return { signs: [[Math.min(level ?? 0, family.predictors - 2), 1]] };
  return hasPredictorByLevel(family) ? undefined : { signs: [[0, 1]] };
}

/** Makes a function that gives each row's target. Rows with equal targets get one object. `eta` has all linear predictors. */
export function targetChooser(
  parameters: ModelParameters,
  eta: Float64Array,
  options: ExplainOptions,
): (row: number) => Target {
  const { model, family, levels } = parameters;
  for (const name of ["level", "against"] as const) {
    if (options[name] !== undefined && (name === "level" ? levels.length === 0 : !family.isShiftInvariant))
      refuseOption(phrase`Option ${option(name)} does not apply to this ${model} model.`, omitOption(name));
  }
  const level = levelIndex(levels, "level", options.level);
  const against = levelIndex(levels, "against", options.against);
  const common = commonTarget(parameters, level);
  if (common) return () => common;
  const targetFor = (chosen: number): Target => {
    const target: Target = { level: levels[chosen], signs: [[chosen, 1]] };
    return against === undefined
      ? target
      : { ...target, against: levels[against], signs: [...target.signs, [against, -1]] };
  };
  const byLevel: Target[] = [];
  return (row) => {
    const chosen = level ?? likeliest(eta, family.predictors, row);
    byLevel[chosen] ??= targetFor(chosen);
    return byLevel[chosen];
  };
}
