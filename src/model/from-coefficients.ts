// A model from the numbers of another tool.

import * as v from "valibot";
import type { Label } from "../core/data.js";
import { refuseOption } from "../core/error.js";
import { checkOptions, type Declarations } from "../core/options.js";
import { isList } from "../core/rows.js";
import { finite, label, text } from "../core/schema.js";
import { omitOption, option, phrase, quote, useOption } from "../core/wording.js";
import { type Design, MOST_COEFFICIENTS } from "../design/design.js";
import type { Family } from "../families/family.js";
import { LINK_NAMES, LINKS, type LinkName } from "../families/links/registry.js";
import { FAMILIES, FAMILY_NAMES, type FamilyName } from "../families/registry.js";
import { indexOfLevel, MOST_CLASSES } from "../problem/outcome.js";
import { Model } from "./model.js";
import type { ModelParameters } from "./parameters.js";
import type { Facts } from "./record.js";
import type { SingleLabelFamily } from "./result-types.js";

/** A model's numbers, as another tool gives them. */
export interface GivenCoefficients<L extends Label = Label, F extends FamilyName = FamilyName> {
  /** The family. Default: binary for two `levels`, and multinomial for more. */
  model?: F | undefined;
  /** The link of a binary or ordinal model. Default: logit. */
  link?: LinkName | undefined;
  /** The outcome's values, in the order of the coefficients, or from low to high. Default: 0 and 1 for a binary model. */
  levels?: readonly L[] | undefined;
  /** The level whose log odds a binary model's coefficients give. Default: the last, as in scikit-learn and R. */
  positive?: L | undefined;
  /** One; one for each level if multinomial or multi-label; or an ordinal model's rising thresholds, from which η is subtracted. */
  intercepts: number | ArrayLike<number>;
  /** One for each column. Multinomial and multi-label: a row of them for each level, or those rows one after another. */
  coefficients: ArrayLike<number> | readonly ArrayLike<number>[];
  /** The names of the numeric columns. With them the model takes tables as well as rows of numbers. */
  names?: readonly string[] | undefined;
}

const list = v.custom<never>(isList);
const distinct = <T>(item: v.GenericSchema<T>): v.GenericSchema<T[]> =>
  v.pipe(
    v.array(item),
    v.check((values) => new Set(values.map(String)).size === values.length),
  );

const declarations: Declarations<GivenCoefficients> = {
  model: { schema: v.picklist(FAMILY_NAMES) },
  link: { schema: v.picklist(LINK_NAMES) },
  levels: {
    schema: v.pipe(distinct(label), v.maxLength(MOST_CLASSES)),
    takes: `a list of up to ${MOST_CLASSES} levels that differ`,
  },
  positive: { schema: label },
  intercepts: { schema: v.union([finite, list]), takes: "a number, or a list of them" },
  coefficients: { schema: list, takes: "a list of numbers, or of rows of them" },
  names: { schema: distinct(text), takes: "a list of names that differ" },
};

function numbersOf(values: ArrayLike<unknown>, name: string): Float64Array {
  return Float64Array.from(values, (value, k) => {
    if (Number.isFinite(value)) return (value as number) + 0;
    refuseOption(phrase`Option ${option(name)} has ${quote(value)} at index ${k}.`, "use finite numbers");
  });
}

function familyNameOf({ model, levels }: GivenCoefficients): FamilyName {
  if (model || levels) return model ?? (levels?.length === 2 ? "binary" : "multinomial");
  refuseOption(phrase`Give ${option("model")}, or the ${option("levels")} of a classifier.`);
}

function levelsOf(given: GivenCoefficients, model: FamilyName): Label[] {
  const { outcome, options } = FAMILIES[model];
  for (const name of ["link", "positive"] as const)
    if (given[name] !== undefined && !options.includes(name))
      refuseOption(phrase`Option ${option(name)} does not apply to this ${model} model.`, omitOption(name));
  if (outcome.kind === "numbers") {
    if (given.levels?.length) refuseOption(phrase`A ${model} model has no ${option("levels")}.`, omitOption("levels"));
    return [];
  }
  const isBinary = outcome.kind === "classes" && outcome.levels === "two";
  if (outcome.kind === "labels" && given.levels?.length) return given.levels.map(String);
  const { levels = isBinary ? [0, 1] : [] } = given;
  if (levels.length >= 2 && (!isBinary || levels.length === 2)) return [...levels];
  refuseOption(
    phrase`A ${model} model needs two${isBinary ? "" : " or more"} ${option("levels")}, and has ${levels.length}.`,
  );
}

const WITH_BASE = "give a level that has no coefficients, such as the base, a row of zeros and an intercept of 0";

/** The rows of coefficients, one after another. */
function coefficientsOf(
  { coefficients, names }: GivenCoefficients,
  { predictors, isShiftInvariant }: Family,
): Float64Array {
  const rows = (isList(coefficients[0]) ? coefficients : [coefficients]) as ArrayLike<unknown>[];
  const size = rows.length * rows[0].length;
  const remedies = isShiftInvariant ? [WITH_BASE, useOption("model", "binary", "for one row and two levels")] : [];
  if (rows === coefficients ? rows.length !== predictors : size % predictors !== 0)
    refuseOption(
      phrase`Option ${option("coefficients")} does not have the ${predictors} row${predictors > 1 ? "s" : ""} that the model and its levels need.`,
      ...remedies,
    );
  const ragged = rows.findIndex((row) => !isList(row) || row.length !== rows[0].length);
  if (ragged >= 0)
    refuseOption(
      phrase`Row ${ragged + 1} of ${option("coefficients")} must have ${rows[0].length} numbers, like the first.`,
    );
  if (size >= MOST_COEFFICIENTS)
    refuseOption(phrase`Option ${option("coefficients")} must have fewer than ${MOST_COEFFICIENTS} numbers.`);
  if (names && names.length * predictors !== size)
    refuseOption(
      phrase`Option ${option("names")} has ${names.length}, but the coefficients are for ${size / predictors} columns.`,
    );
  const values = new Float64Array(size);
  for (const [c, row] of rows.entries()) values.set(numbersOf(row, "coefficients"), c * row.length);
  return values;
}

function interceptsOf({ intercepts = [] }: Partial<GivenCoefficients>, family: Family): Float64Array {
  const values = numbersOf(typeof intercepts === "number" ? [intercepts] : intercepts, "intercepts");
  if (values.length !== family.intercepts)
    refuseOption(
      phrase`Option ${option("intercepts")} has ${values.length} numbers, but the model and its levels need ${family.intercepts}.`,
    );
  if (family.hasThresholds && values.some((value, k) => value < values[k - 1]))
    refuseOption(
      phrase`The ${option("intercepts")} of an ordinal model are its thresholds, and must rise.`,
      "change their signs if the other tool models P(outcome > level)",
    );
  return values;
}

function designOf(names: readonly string[], levels: Label[]): Design {
  let outcome = "y";
  while (names.includes(outcome)) outcome += "_";
  return {
    variables: names.map((name) => ({ name, value: name })),
    terms: names.map((_, j) => [[j, -1]]),
    offsets: [],
    outcome: { name: outcome, value: outcome, type: typeof (levels[0] ?? 0) as Design["outcome"]["type"] },
    columns: [],
  };
}

/** Nothing is known of a fit. */
function factsOf({ model, family, levels, event, design }: ModelParameters): Facts {
  return {
    model,
    ...(family.withLink && { link: family.link.name as LinkName }),
    outcome: design?.outcome.name ?? "y",
    status: "given",
    iterations: 0,
    solver: "auto",
    style: "plain",
    inference: "none",
    cases: { used: 0, dropped: 0 },
    ...(levels.length > 0 && { levels: [...levels] }),
    ...(event !== undefined && { positive: levels[event] }),
    ...(design && { terms: design.variables.map(({ name }) => ({ name, columns: [name] })) }),
    warnings: [],
  } satisfies Omit<Facts, "objective"> as Omit<Facts, "objective"> as Facts;
}

/** A model from another tool's coefficients. It predicts, saves and exports like any other, and has no standard errors. */
export function fromCoefficients<L extends Label = number, F extends FamilyName = SingleLabelFamily>(
  numbers: GivenCoefficients<L, F>,
): Model<L, F> {
  const given = checkOptions(declarations, numbers);
  if (!given.coefficients) refuseOption(phrase`Give the ${option("coefficients")}.`);
  const model = familyNameOf(given);
  const levels = levelsOf(given, model);
  const family = FAMILIES[model].create({ levels: levels.length, link: LINKS[given.link ?? "logit"] });
  const coefficients = coefficientsOf(given, family);
  const hasEvent = FAMILIES[model].options.includes("positive");
  const parameters: ModelParameters = {
    model,
    family,
    levels,
    event: hasEvent ? indexOfLevel(levels, given.positive ?? levels[1], "positive") : undefined,
    columns: coefficients.length / family.predictors,
    coefficients,
    intercepts: interceptsOf(given, family),
    design: given.names && designOf(given.names, levels),
    isPositional: given.names && true,
    needsOffset: false,
    fillsZeros: false,
  };
  return new Model(parameters, { summary: factsOf(parameters), hasIntercept: true, aliasedColumns: [] });
}
