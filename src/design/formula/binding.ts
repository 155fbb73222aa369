// Joins a formula to the columns of a table: the first step of a fit and of a learner.

import { nameFinder } from "../../core/column-names.js";
import { refuseData, refuseOption } from "../../core/error.js";
import type { TableInput } from "../../core/table.js";
import { omitOption, option, phrase, quote } from "../../core/wording.js";
import { ordersByColumn } from "../level-order.js";
import { identifiersOf } from "../membership.js";
import type { DesignOptions } from "../options.js";
import { checkFilled } from "../row-objects.js";
import { subsetColumns } from "../subset.js";
import { checkColumns, namesOf } from "../table-names.js";
import { factorTerm } from "../terms/factor.js";
import { isDeclaredFactor } from "../trainers/factor.js";
import { type ExpandedFormula, expandFormula } from "./expansion.js";
import type { Speller } from "./parser.js";

/** A table's column names, and the spelling that each goes by: the first that a formula or an option gives it. */
export interface TableNames {
  names: readonly string[];
  spell: Speller;
  /** The table is a batch of row objects, so a later one may bring the columns that it lacks. */
  isPartial?: boolean;
}

/** A formula that fits a table. */
export interface BoundFormula extends ExpandedFormula {
  intercept: boolean;
  /** The options, with each column spelt as the formula has it. */
  options: DesignOptions;
  /** All of the table's columns. */
  names: readonly string[];
}

/** The names of a table's columns, before any has been asked for. */
export function tableNamesOf(data: TableInput): TableNames {
  const names = namesOf(data);
  const find = nameFinder(names);
  const spellings = new Map<string, string>();
  const spell = (name: string): string => {
    const found = find(name) ?? name;
    if (!spellings.has(found)) spellings.set(found, name);
    return spellings.get(found) as string;
  };
  return { names, spell };
}

function respelt(options: DesignOptions, spell: Speller, outcome: string): DesignOptions {
  const { weights, group, time, cluster, surveyStrata, factors, reference, order } = options;
  const ordered = Object.entries(ordersByColumn(order)).map(([name, levels]) => [spell(name), levels] as const);
  // The outcome's reference is looked up by the name that the formula gives it.
  const spellKey = (name: string): string => (spell(name) === outcome ? name : spell(name));
  return {
    ...options,
    weights: weights && spell(weights),
    group: group && spell(group),
    time: time && spell(time),
    cluster: cluster && spell(cluster),
    surveyStrata: surveyStrata && spell(surveyStrata),
    // A predictor whose levels are listed is a factor.
    factors: [...(factors ?? []).map(spell), ...ordered.flatMap(([name]) => (name === outcome ? [] : name))],
    order: ordered.length > 0 ? Object.fromEntries(ordered) : order,
    reference:
      typeof reference === "object"
        ? Object.fromEntries(Object.entries(reference).map(([name, level]) => [spellKey(name), level]))
        : reference,
  };
}

function checkOptionColumns(
  {
    weights,
    group,
    time,
    cluster,
    surveyStrata,
    factors = [],
    missingValues,
    order,
    subset,
    variableLabels = {},
  }: DesignOptions,
  names: readonly string[],
): void {
  checkColumns([cluster], names, phrase`Option ${option("cluster")}`);
  checkColumns([surveyStrata], names, phrase`Option ${option("surveyStrata")}`);
  checkColumns([weights], names, phrase`Option ${option("weights")}`);
  checkColumns([group], names, phrase`Option ${option("cv.group")}`);
  checkColumns([time], names, phrase`Option ${option("cv.time")}`);
  checkColumns(factors, names, phrase`Option ${option("factors")}`);
  checkColumns(Object.keys(ordersByColumn(order)), names, phrase`Option ${option("order")}`);
  checkColumns(Object.keys(variableLabels), names, phrase`Option ${option("variableLabels")}`);
  if (subset !== undefined) checkColumns(subsetColumns(subset), names, phrase`Option ${option("subset")}`);
  if (missingValues && !Array.isArray(missingValues))
    checkColumns(Object.keys(missingValues), names, phrase`Option ${option("missingValues")}`);
}

/** Works out the terms of a formula, or of another right side, and checks every column that it or an option names. */
export function bindFormula(
  formula: string,
  data: TableInput,
  options: DesignOptions,
  { names, spell, isPartial } = tableNamesOf(data),
  rightSide?: string,
): BoundFormula {
  if (Array.isArray(data) && !data.length) refuseData("The table has no rows.", "add some");
  const others = (): string[] => {
    const taken = [options.weights, options.group, options.time, options.cluster, options.surveyStrata].map(
      (name) => name && spell(name),
    );
    return names.map(spell).filter((name) => !taken.includes(name));
  };
  const expanded = expandFormula(formula, others, rightSide, spell);
  if (!isPartial) {
    checkColumns(expanded.mentioned, names, rightSide ? `The right side ${quote(rightSide)}` : "The formula");
    checkOptionColumns(options, names);
  }
  if (Array.isArray(data)) checkFilled(data, expanded.variables.length);
  const intercept = expanded.intercept ?? options.intercept ?? true;
  if (intercept !== (options.intercept ?? intercept)) {
    refuseOption(
      phrase`The formula ${intercept ? "asks for" : "removes"} the intercept, which contradicts ${option("intercept", !intercept)}.`,
      omitOption("intercept"),
      "change the formula",
    );
  }
  const spelt = respelt(options, spell, expanded.outcome.name);
  spelt.identifiers = identifiersOf(expanded.grouping, spelt.surveyStrata);
  for (const spec of [expanded.outcome, ...expanded.variables])
    if (isDeclaredFactor(spec, spelt.factors)) spec.term = factorTerm;
  return { ...expanded, intercept, options: spelt, names };
}
