// From a table to the numbers of a paper's first table.

import { nameFinder } from "../../core/column-names.js";
import { DATE_UNIT } from "../../core/dates.js";
import { FastlogitError, refuse, refuseOption } from "../../core/error.js";
import type { Table, TableInput } from "../../core/table.js";
import { indicesWhere, pick, range, sum } from "../../core/vectors.js";
import { column, option, phrase } from "../../core/wording.js";
import { isTable } from "../../design/columns.js";
import { ordersByColumn } from "../../design/level-order.js";
import { checkColumns, namesOf } from "../../design/table-names.js";
import type { FitOptions } from "../../problem/options.js";
import { withFileWeights } from "../../problem/rows.js";
import { refuseUnstatedWeights } from "../../problem/weights.js";
import { levelName } from "../tables/names.js";
import { type DescribedColumn, frameOf, readColumn, withPlaceholder } from "./columns.js";
import type { DescribeOptions } from "./options.js";
import type { Count, DescribedFactor, DescribedNumber, Descriptives } from "./results.js";
import {
  differenceOfMeans,
  differenceOfShares,
  meanDifference,
  type Sample,
  skewnessOf,
  summarizeLevels,
  summarizeNumbers,
} from "./statistics.js";

/** A column with more levels than this is described only if it is asked for, and is refused as the groups. */
const MOST_LEVELS = 20;

/** Beyond this skewness, a mean misleads. */
const MOST_SKEWNESS = 1;

/** The rows of all groups together, and then of each. */
interface Grouped {
  rows: Int32Array[];
  /** For each row of the table. */
  weights: Float64Array | undefined;
  isSampled: boolean;
}

/** Describes a table's columns in all rows and in each group. The options are already checked. */
export function descriptivesOf(table: TableInput, given: DescribeOptions): Descriptives {
  const names = namesOf(table);
  const data = withPlaceholder(table);
  const file: Partial<Table> = isTable(data) ? data : {};
  const { by, columns, means, medians, labels, variableLabels, order, ...reading } = respelt(given, names);
  const options = withFileWeights(reading, data);
  const frame = frameOf("1", data, options);
  const { weightKind: kind, weightsName } = frame;
  if (kind === "unstated") refuseUnstatedWeights();
  const usable = frame.rowIndices ?? range(frame.y.length);
  const length = usable[usable.length - 1] + 1;
  const weights = frame.weights && scatter({ rowIndices: usable, values: frame.weights }, length);
  const labelOf = (name: string): string =>
    (variableLabels && Object.hasOwn(variableLabels, name) ? variableLabels[name] : file.info?.[name]?.label) || name;
  const levelsOf = (name: string, levels: string[] = []): string[] =>
    levels.map((level) => levelName({ labels }, name, level));

  const orders = ordersByColumn(order);
  const optionsFor = (name: string): FitOptions =>
    Object.hasOwn(orders, name) ? { ...options, factors: [name], order: { [name]: orders[name] } } : options;

  const groups = by === undefined ? undefined : readColumn(by, data, { ...optionsFor(by), factors: [by] });
  const groupNames = levelsOf(by ?? "", groups?.levels);
  if (by !== undefined && groupNames.length > MOST_LEVELS) {
    const problem = phrase`Column ${column(by)} has ${groupNames.length} values, and a table takes up to ${MOST_LEVELS} groups.`;
    refuse("limit", problem, phrase`give ${option("by")} a column of a few categories`);
  }
  const codes = groups && scatter(groups, length);
  const rowsWhere = (test: (code: number) => boolean): Int32Array => usable.filter((row) => test(codes?.[row] ?? 0));
  const grouped: Grouped = {
    rows: [rowsWhere((code) => code >= 0), ...groupNames.map((_, level) => rowsWhere((code) => code === level))],
    weights,
    isSampled: kind === "sampling",
  };

  const variables: Descriptives["variables"] = [];
  const skipped: string[] = [];
  for (const name of columns ?? names.filter((other) => other !== by && other !== weightsName)) {
    const shown = medians?.includes(name) ? "median" : means?.includes(name) ? "mean" : undefined;
    const read = (): DescribedColumn => readColumn(name, data, optionsFor(name), !!shown);
    const found = columns || shown || optionsFor(name).factors?.includes(name) ? read() : ifDescribable(read);
    if (found?.levels && shown) {
      refuseOption(
        phrase`Option ${option(`${shown}s`)} names ${column(name)}, which holds categories.`,
        "leave it out",
      );
    }
    if (!found) skipped.push(name);
    else {
      const samples = samplesOf(scatter(found, length), grouped);
      const summaries = found.levels
        ? describeFactor(samples, levelsOf(name, found.levels))
        : describeNumber(samples, found.unit, shown);
      variables.push({ name, label: labelOf(name), ...summaries });
    }
  }
  const [overall, ...counts] = grouped.rows.map((rows) => countOf(rows, grouped));
  const withoutGroup = countOf(rowsWhere(Number.isNaN), grouped).count;
  return {
    by: by === undefined ? undefined : { name: by, label: labelOf(by), missing: withoutGroup },
    weights: kind && { name: weightsName as string, kind },
    overall,
    groups: counts.map((count, k) => ({ level: groupNames[k], ...count })),
    variables,
    skipped,
  };
}

/** The options with each column spelt as the table has it. Refuses a name that is no column. */
function respelt(options: DescribeOptions, names: readonly string[]): DescribeOptions {
  const find = nameFinder(names);
  const spelt = (key: keyof DescribeOptions, wanted: readonly string[]): string[] => {
    checkColumns(wanted, names, phrase`Option ${option(key)}`);
    return wanted.map((name) => find(name) as string);
  };
  const result = { ...options };
  for (const key of ["columns", "means", "medians", "factors"] as const) result[key] &&= spelt(key, result[key]);
  for (const key of ["by", "weights"] as const) if (result[key]) [result[key]] = spelt(key, [result[key]]);
  const byColumn = <T>(key: keyof DescribeOptions, record: Record<string, T> = {}): Record<string, T> =>
    Object.fromEntries(Object.entries(record).map(([name, value]) => [spelt(key, [name]), value]));
  result.variableLabels = byColumn("variableLabels", options.variableLabels);
  const { by, order } = result;
  if (Array.isArray(order) && by === undefined) {
    refuseOption(
      phrase`A list as ${option("order")} is of the groups, but there are none.`,
      "name the column that it orders",
    );
  }
  result.order = Array.isArray(order) ? { [by as string]: order } : byColumn("order", ordersByColumn(order));
  return result;
}

/** A column that a fit would refuse, such as an ID, or that has very many levels, is of no use in the table. */
function ifDescribable(read: () => DescribedColumn): DescribedColumn | undefined {
  try {
    const found = read();
    const isRowNumber = Array.from(found.values).every((value, k) => value === found.values[0] + k);
    const isUseless = found.levels
      ? found.levels.length > MOST_LEVELS
      : isRowNumber && found.values.length > MOST_LEVELS;
    return isUseless ? undefined : found;
  } catch (error) {
    if (error instanceof FastlogitError) return undefined;
    throw error;
  }
}

/** Some rows' values in the places of those rows, with NaN elsewhere. */
function scatter({ rowIndices, values }: Pick<DescribedColumn, "rowIndices" | "values">, length: number): Float64Array {
  const all = new Float64Array(length).fill(NaN);
  for (let i = 0; i < values.length; i++) all[rowIndices?.[i] ?? i] = values[i];
  return all;
}

function countOf(rows: Int32Array, { weights, isSampled }: Grouped): Count {
  if (!weights) return { count: rows.length };
  const weight = sum(pick(weights, rows));
  return isSampled ? { count: rows.length, weight } : { count: weight };
}

function samplesOf(values: Float64Array, grouped: Grouped): Sample[] {
  const { weights, isSampled } = grouped;
  return grouped.rows.map((rows) => {
    const [filled, blank] = [false, true].map((isBlank) =>
      pick(
        rows,
        indicesWhere(rows.length, (k) => Number.isNaN(values[rows[k]]) === isBlank),
      ),
    );
    const missing = countOf(blank, grouped).count;
    return { values: pick(values, filled), weights: weights && pick(weights, filled), isSampled, missing };
  });
}

function describeFactor(samples: Sample[], levels: string[]): Omit<DescribedFactor, "name" | "label"> {
  const [overall, ...groups] = samples.map((sample) => summarizeLevels(sample, levels.length));
  return {
    kind: "factor",
    levels,
    overall,
    groups,
    standardizedDifference: meanDifference(groups, differenceOfShares),
  };
}

function describeNumber(
  samples: Sample[],
  unit: string | undefined,
  shown: DescribedNumber["kind"] | undefined,
): Omit<DescribedNumber, "name" | "label"> {
  const [overall, ...groups] = samples.map(summarizeNumbers);
  const isSkewed = Math.abs(skewnessOf(samples[0], overall)) > MOST_SKEWNESS;
  const kind = shown ?? (isSkewed || unit === DATE_UNIT ? "median" : "mean");
  return { kind, unit, overall, groups, standardizedDifference: meanDifference(groups, differenceOfMeans) };
}
