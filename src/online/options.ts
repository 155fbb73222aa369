import * as v from "valibot";
import type { Label } from "../core/data.js";
import { refuseOption } from "../core/error.js";
import { checkOptions, type Declarations } from "../core/options.js";
import { finite, isObject, label, nonNegative, positive, recordOf, text } from "../core/schema.js";
import { type Advice, omitOption, option, phrase, quote } from "../core/wording.js";
import { copyOfJson } from "../model/saved-form.js";
import { type FitOptions, fitOptions } from "../problem/options.js";

/** The options of `fit` that a learner has too, with the same meaning. */
const SHARED = [
  "model",
  "link",
  "standardize",
  "intercept",
  "positive",
  "weights",
  "weightKind",
  "factors",
  "missingValues",
  "similarLevels",
  "unseenLevels",
] as const;

/** The options of `createLearner`. Those that `fit` has too mean the same. */
export interface LearnerOptions<L extends Label = Label> extends Pick<FitOptions, (typeof SHARED)[number]> {
  /** With a formula, `update` takes tables. */
  formula?: string | undefined;
  /** All the outcome's levels, in their order. Any other is then refused. An ordinal model needs them, from low to high. */
  levels?: readonly L[] | undefined;
  /** The number of rows after which a row counts half. By default no row is forgotten. */
  halfLife?: number | undefined;
  /** What to do with a missing predictor. Default: drop its row. A learner that starts from a model fills gaps as that does. */
  missing?: "drop" | "zero" | "error" | undefined;
  /** The lasso penalty on the mean loss. Default: 0. */
  l1?: number | undefined;
  /** The ridge penalty on the mean loss. Default: 0. */
  l2?: number | undefined;
  /** A weight for each of the outcome's levels. Default: 1. */
  classWeights?: Readonly<Record<string, number>> | undefined;
}

const penalty = { schema: v.pipe(nonNegative, v.maxValue(1e100)), takes: "a number from 0 up" };

/** @internal */
export const learnerOptions: Declarations<LearnerOptions> = {
  ...(Object.fromEntries(SHARED.map((name) => [name, fitOptions[name]])) as Pick<
    typeof fitOptions,
    (typeof SHARED)[number]
  >),
  formula: { schema: text },
  levels: {
    schema: v.pipe(
      v.array(label),
      v.minLength(2),
      v.check((levels) => new Set(levels.map(String)).size === levels.length),
      v.check((levels) => levels.every((level) => typeof level === typeof levels[0])),
    ),
    takes: "a list of two or more different levels, all of one type",
  },
  halfLife: { schema: v.pipe(finite, v.minValue(1)), takes: "a number of rows, from 1 up" },
  missing: {
    schema: v.picklist(["drop", "zero", "error"]),
    takes: '"drop", "zero" or "error"; for means, create the learner from a model that was fitted with them',
  },
  l1: penalty,
  l2: penalty,
  classWeights: {
    schema: recordOf(v.pipe(positive, v.maxValue(1e50))),
    takes: "{ level: weight } with weights above 0",
  },
};

/** What stands in a learner for an option that only `fit` has. */
const INSTEAD: Partial<Record<keyof FitOptions, Advice>> = {
  order: phrase`list the levels in ${option("levels")}`,
  subset: "give it only the rows that it should learn from",
  rareLevels: "create it from a model that was fitted with that option",
};

/** A checked copy of the options. */
export function checkLearnerOptions(given: unknown): LearnerOptions {
  const entries = Object.entries(isObject(given) ? given : {});
  const isOfFit = (name: string): boolean => Object.hasOwn(fitOptions, name) && !Object.hasOwn(learnerOptions, name);
  const [stray] = entries.find(([name, value]) => isOfFit(name) && value !== undefined) ?? [];
  if (stray)
    refuseOption(
      phrase`Option ${option(stray)} is for fit, not for a learner.`,
      INSTEAD[stray as keyof FitOptions] ?? omitOption(stray),
    );
  return copyOfJson(checkOptions(learnerOptions, given));
}

/** What has shaped the coefficients, so that a learner cannot go on without it. */
const SETTLED = ["formula", "model", "link", "intercept", "positive", "standardize", "missingValues"] as const;

const textOf = (value: unknown): string => (isObject(value) ? JSON.stringify(value) : String(value));

/** The options of a model or a saved learner, with those that follow it. `inForce` is what its defaults came to. */
export function laterOptions(earlier: LearnerOptions, inForce: LearnerOptions, later: LearnerOptions): LearnerOptions {
  for (const name of SETTLED) {
    const value = earlier[name] ?? inForce[name];
    if (later[name] === undefined || textOf(later[name]) === textOf(value)) continue;
    const present = value === undefined ? "" : ` It is ${quote(value)}.`;
    refuseOption(phrase`Option ${option(name)} cannot change once there is a model.${present}`, omitOption(name));
  }
  return { ...earlier, ...later };
}
