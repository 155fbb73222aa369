// A formula applied to a table: the usable rows, and the way to their matrix.

import { valueForColumn } from "../core/column-names.js";
import type { Label } from "../core/data.js";
import { refuse, refuseData, refuseOption } from "../core/error.js";
import type { TableInput } from "../core/table.js";
import { pick } from "../core/vectors.js";
import type { Warning } from "../core/warning.js";
import { column, dropColumn, option, phrase, quoteList, useColumn } from "../core/wording.js";
import type { CaseCounts } from "../results/summary.js";
import { labelsOf, outcomeValues } from "./case-labels.js";
import { type Cases, selectCases } from "./cases.js";
import { labelOf } from "./cells.js";
import { recordColumns } from "./column-records.js";
import type { ColumnRecord, Columns } from "./column-types.js";
import type { Design } from "./design.js";
import type { DroppedRows } from "./dropped-rows.js";
import { sumOffsets } from "./encoder.js";
import { type Encoding, encodingOf, type TermStructure } from "./encoding.js";
import { columnsOf, evaluateExpression, type Named, usesIn } from "./expression.js";
import { contrastsOf } from "./formula/margins.js";
import { bindWithRoles } from "./formula/roles.js";
import { ordersByColumn } from "./level-order.js";
import { labelSetsOf } from "./lists.js";
import { withFills } from "./means.js";
import { type Grouping, groupingIn, type Survey, surveyIn } from "./membership.js";
import { checkAnswers } from "./non-answers.js";
import { openVariables } from "./open-variables.js";
import { type DesignOptions, keepsEveryLevel, referencesByColumn } from "./options.js";
import { spelledAlike } from "./similar-levels.js";
import { refuseEmptySubset } from "./subset.js";
import { mergedWarnings } from "./suspicions.js";
import { isDeclaredFactor, naturalOrder } from "./trainers/factor.js";
import { withTrialsSplit } from "./trials.js";

/** The usable rows of a table under a formula. Rows are numbered from 0 among those. */
export interface ModelFrame {
  /** The formula as the user wrote it. */
  formula: string;
  outcomeName: string;
  /** No value is missing. */
  y: ArrayLike<Label>;
  /** The outcome's levels in the order that the file lists them, if it does, and whether it says that this is no ranking. */
  order?: readonly Label[] | undefined;
  isUnordered?: boolean | undefined;
  /** Refuses an outcome, about to serve as numbers or ranks, that has codes for a lack of an answer. */
  checkAnswers(): void;
  /** Whether the outcome is wrapped in `factor()` or named in `factors`. */
  isFactorOutcome: boolean;
  /** For cbind(events, others), whose rows stand here as two each, under frequency weights. */
  isTrials?: boolean | undefined;
  intercept: boolean;
  /** All above 0: rows of weight 0 are left out. */
  weights?: Float64Array | undefined;
  /** The column of the weights. */
  weightsName?: string | undefined;
  /** As stated, or as the whole column implies. Left out without weights. */
  weightKind?: Cases["weightKind"];
  /** The table's rows that are usable, those of trials up to twice. Left out if all are. */
  rowIndices?: Int32Array | undefined;
  offsets?: Float64Array | undefined;
  groups?: ArrayLike<unknown> | undefined;
  clusters?: ArrayLike<Label | null> | undefined;
  grouping?: Grouping | undefined;
  /** It has any clusters, as its units. */
  survey?: Survey | undefined;
  /** `used` includes the rows of weight 0. */
  cases: CaseCounts;
  dropped: DroppedRows;
  unmatched: Cases["unmatched"];
  units?: Record<string, string> | undefined;
  /** What to print for the formula's columns, where the options or the file say. */
  variableLabels?: Record<string, string> | undefined;
  warnings: Warning[];
  /** A numeric column of the formula, in the usable rows, as its terms read it. */
  numbers(name: string): Float64Array;
  /** Learns levels, polynomial bases and vocabularies from the given rows, or from all. `weights[k]` replaces the weight of `rows[k]`. */
  learn(rows?: Int32Array, weights?: Float64Array): Encoding;
  /** The predictors' raw values, with a factor's as level numbers. Rows that agree in all share a covariate pattern. */
  patternValues(): ArrayLike<number>[];
}

/** Checks a formula and a table, and keeps the usable rows. The table's arrays may be borrowed. */
export function modelFrame(formula: string, data: TableInput, given: DesignOptions): ModelFrame {
  const bound = bindWithRoles(formula, data, given);
  const { outcome, offsets, intercept, grouping, options, names } = bound;
  const { surveyStrata } = options;
  const cases = withTrialsSplit(selectCases(data, outcome, [...bound.variables, ...offsets], options), outcome);
  if (cases.table.rows === 0) refuseEmpty(cases);
  const { specs, trainers, terms, roles, opened: variables, table, learn } = openVariables(bound, cases);
  const isFactorOutcome = isDeclaredFactor(outcome, options.factors);
  const labelSets = isFactorOutcome ? undefined : labelSetsOf(outcome.value as string, cases);
  const y = cases.trialOutcomes ?? (labelSets as Label[] | undefined) ?? outcomeValues(outcome, cases, isFactorOutcome);
  const { order, isUnordered } = outcome.isTrials ? {} : naturalOrder(outcome, table);
  const isFactor = trainers.map(({ term }) => term.variation === "levels");
  checkFactorOptions(options, [...specs.filter((_, k) => isFactor[k]), outcome]);
  // Each matched set has an intercept of its own, so factors need their reference levels.
  const hasSets = grouping?.kind === "sets";
  const modelled = columnsOf([outcome, ...specs, ...offsets]);
  const termsOf = (isScale: boolean): number[][] => terms.filter((_, t) => (roles[t] === "scale") === isScale);
  const structure: TermStructure = {
    table,
    terms,
    roles,
    isReadByRows: !!options.isReadByRows || !!grouping,
    contrasts: [false, true]
      .flatMap((isScale) => contrastsOf(termsOf(isScale), isFactor, intercept || hasSets))
      .map((flags, t) =>
        flags.map((hasContrast, k) => hasContrast && !keepsEveryLevel(specs[terms[t][k]].name, options)),
      ),
    columns: recordColumns(cases, names),
    subset: options.subset,
    offsets: offsets.map(({ name, value }) => ({ name, value })),
    outcome: {
      name: outcome.name,
      value: outcome.value,
      type: (labelSets ? "string" : typeof y[0]) as Design["outcome"]["type"],
      ...(options.similarLevels && { similarLevels: options.similarLevels }),
      ...(outcome.isTrials && { isTrials: true }),
    },
  };
  return {
    formula,
    outcomeName: outcome.name,
    y,
    order,
    isUnordered,
    checkAnswers: () => checkAnswers(table, outcome.name),
    isFactorOutcome,
    isTrials: outcome.isTrials,
    intercept: intercept && !hasSets,
    weights: cases.weights,
    weightsName: options.weights || undefined,
    weightKind: cases.weightKind,
    rowIndices: cases.rowIndices,
    offsets: sumOffsets(offsets, table),
    groups: options.group === undefined ? undefined : spelledAlike(groupsOf(options.group, table), options),
    clusters:
      options.cluster === undefined || surveyStrata !== undefined
        ? undefined
        : spelledAlike(labelsOf({ name: "", value: options.cluster }, cases), options),
    grouping: grouping && groupingIn(grouping, cases, options),
    survey: surveyStrata === undefined ? undefined : surveyIn(surveyStrata, cases, options),
    cases: cases.counts,
    units: unitsOf(modelled, structure.columns),
    variableLabels: variableLabelsOf(modelled, table, options),
    warnings: mergedWarnings(variables.flatMap(({ warnings }) => warnings)),
    dropped: cases.dropped,
    unmatched: cases.unmatched,
    numbers: table.numbers,
    learn(rows, weights = rows && cases.weights ? pick(cases.weights, rows) : cases.weights) {
      const training = { rows, weights, frequencies: cases.weightKind === "frequency" ? weights : undefined };
      const { learnt, fills } = learn(training);
      return encodingOf({ ...structure, columns: withFills(structure.columns ?? [], fills) }, learnt, rows);
    },
    patternValues() {
      const uses = [...offsets, ...specs.filter((_, k) => !variables[k].codes)].flatMap(({ value }) => usesIn(value));
      const numbers = [...new Set(uses)].map((value) => evaluateExpression({ name: "", value }, table));
      return [...variables.flatMap(({ codes }) => (codes ? [codes()] : [])), ...numbers];
    },
  };
}

function refuseEmpty({ counts, dropped, unmatched }: Cases): never {
  if (counts.outsideSubset && counts.used + counts.dropped === 0) refuseEmptySubset(unmatched());
  const outside = dropped.counts.find(({ reason }) => reason === "no-band");
  if (outside)
    refuseData(phrase`No usable row lies in the bands of ${column(outside.column as string)}.`, "widen them");
  const emptiest = dropped.columns.at(0)?.[0];
  if (counts.used) refuseData("Every usable row has weight 0.", "give some rows a weight above 0");
  if (emptiest === undefined) refuseData("The table has no rows.", "add some");
  refuseData(
    phrase`No row is usable: all ${counts.dropped} have a missing value, most often in ${column(emptiest)}.`,
    "fill that column in",
    dropColumn(emptiest),
  );
}

/** `factors` are the variables that may have a reference level or an order. */
function checkFactorOptions(options: DesignOptions, factors: Named[]): void {
  const known = factors.map(({ name }) => name);
  const byOption = { reference: referencesByColumn(options), order: ordersByColumn(options.order) };
  for (const [optionName, byColumn] of Object.entries(byOption)) {
    const unknown = Object.keys(byColumn).find((name) => !known.includes(name));
    if (unknown === undefined) continue;
    refuseOption(
      phrase`Option ${option(optionName)} names ${column(unknown)}, which is not a factor of the formula.`,
      `use ${quoteList(known)}`,
      useColumn(unknown, "factor", "write factor() around it if it is a column of codes"),
    );
  }
}

function groupsOf(name: string, table: Columns): (Label | null)[] {
  const groups = Array.from(table.cells(name), labelOf);
  const gap = groups.indexOf(null);
  if (gap >= 0)
    refuse("missing-value", phrase`The group ${column(name)} is missing in ${table.locate(gap)}.`, "fill it in");
  return groups;
}

function unitsOf(names: string[], records: ColumnRecord[] = []): Record<string, string> | undefined {
  const isModelled = new Set(names);
  const units = records.flatMap(({ name, unit }) => (unit && isModelled.has(name) ? [[name, unit]] : []));
  return units.length ? Object.fromEntries(units) : undefined;
}

function variableLabelsOf(
  names: string[],
  { info }: Columns,
  { variableLabels = {} }: DesignOptions,
): Record<string, string> | undefined {
  const labels = names.flatMap((name) => {
    const label = valueForColumn(variableLabels, name) ?? info?.[name]?.label;
    return label ? [[name, label]] : [];
  });
  return labels.length ? Object.fromEntries(labels) : undefined;
}
