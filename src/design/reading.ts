// What a saved design reads from a table besides its predictors' values.

import { nameFinder } from "../core/column-names.js";
import type { Label } from "../core/data.js";
import { refuseOption } from "../core/error.js";
import type { ColumnFormat, TableInput } from "../core/table.js";
import { pick } from "../core/vectors.js";
import { weightsIn } from "./case-weights.js";
import { codeCells, labelOf } from "./cells.js";
import { openTable } from "./columns.js";
import type { Design, Predictors } from "./design.js";
import { cellsOf, columnsOf, evaluateExpression, textMatchesIn, valueColumnsIn } from "./expression.js";
import { findLevel, keyOf } from "./level-index.js";
import type { CellOptions } from "./options.js";
import { OTHER_LEVEL } from "./rare-levels.js";
import { subsetColumns, subsetExpression } from "./subset.js";
import { namesOf } from "./table-names.js";

/** How to read one of a model's columns from a file. */
export interface ColumnReading extends ColumnFormat {
  /** Left out where the file may have either. */
  type?: "text" | "number";
  /** A column of text in which `NA` was no value. */
  naIsMissing?: true;
}

/** Each design's list is made once, so that scoring one row stays cheap. */
const knownColumns = new WeakMap<object, string[]>();

/** The table columns that a design's predictors and offsets read. */
export function predictorColumns(design: Predictors): string[] {
  const names = knownColumns.get(design) ?? [...new Set(columnsOf([...design.variables, ...design.offsets]))];
  knownColumns.set(design, names);
  return names;
}

/** Whether a table has a column, in any case. */
export function hasColumn(data: TableInput, name: string): boolean {
  return nameFinder(namesOf(data))(name) !== undefined;
}

/** The subset that a design was fitted to, if a table has the columns that say which of its rows are in it. */
export function subsetFor({ subset }: Design, data: TableInput): string | undefined {
  return subset !== undefined && subsetColumns(subset).every(nameFinder(namesOf(data))) ? subset : undefined;
}

/** The table columns that a design reads, the outcome's included, and how to read each as it was read in training. */
export function columnReadings(design: Design, outcomeLevels: readonly Label[]): Map<string, ColumnReading> {
  const { outcome, columns = [], random } = design;
  const variables = random ? [...design.variables, random] : design.variables;
  const conditions = design.subset === undefined ? [] : [{ name: "", value: subsetExpression(design.subset) }];
  const names = [...predictorColumns(design), ...columnsOf([outcome, ...conditions, ...(random ? [random] : [])])];
  const readings = new Map(names.map((name): [string, ColumnReading] => [name, { type: "number" }]));
  for (const { name, decimal, dateOrder, valueLabels } of columns) {
    // A labelled column may come as its codes or as their labels.
    if (readings.has(name)) readings.set(name, { decimal, dateOrder, type: valueLabels ? undefined : "number" });
  }
  const asText = (name: string, hasNa: boolean): void =>
    void readings.set(name, { type: "text", ...(!hasNa && { naIsMissing: true }) });
  const named = [outcome, ...variables, ...design.offsets, ...conditions];
  const computed = new Set(named.flatMap(({ value }) => valueColumnsIn(value)));
  // A column that is only tested for gaps may hold anything.
  for (const name of names) if (!computed.has(name)) readings.set(name, {});
  for (const { column, isIn } of named.flatMap(({ value }) => textMatchesIn(value)))
    asText(column, isIn.includes("NA"));
  for (const name of columnsOf(variables.filter(({ bits }) => bits)))
    readings.set(name, { ...readings.get(name), type: undefined });
  for (const { value, levels, words, tags, dimensions, isDate, isPooled } of variables) {
    if (typeof value !== "string") continue;
    const isText = levels?.some((level) => typeof level === "string" && !(isPooled && level === OTHER_LEVEL));
    if (words || tags || dimensions) asText(value, false);
    else if (levels && isText && !isDate) asText(value, findLevel(levels, "NA") >= 0);
    // A pooled level or a new group need not be a number.
    else if ((isPooled || value === random?.value) && !isDate)
      readings.set(value, { ...readings.get(value), type: undefined });
  }
  if (outcome.type === "string" && typeof outcome.value === "string")
    asText(outcome.value, outcomeLevels.includes("NA"));
  return readings;
}

/** Each row's outcome, of the type that it had in the fit, with NaN for a missing number and `null` for another. */
export function readOutcome(
  design: Design,
  data: TableInput,
  { missingValues }: CellOptions = {},
): ArrayLike<Label | null> {
  const { outcome } = design;
  const { type, value } = outcome;
  if (outcome.isTrials) refuseOption("This needs one outcome for each row, and the model's is cbind(events, others).");
  const table = openTable(data, {
    names: [...columnsOf([outcome]), ...predictorColumns(design)],
    wanted: columnsOf([outcome]),
    design,
    missingValues,
  });
  if (type === "number") return evaluateExpression(outcome, table);
  const labels = new Map(
    table.recordOf?.(value as string)?.valueLabels?.map(({ code, label }) => [String(code), label]),
  );
  const isLabel = new Set(labels.values());
  const { levels, codes } = codeCells(cellsOf(outcome, table));
  const outcomes = levels.map((cell) => {
    const label = labelOf(cell);
    if (type === "boolean") return label === 0 || label === 1 ? !!label : label;
    const text = keyOf(label);
    // An SPSS code stands for its value label.
    return text === null || isLabel.has(text) ? text : (labels.get(text) ?? text);
  });
  return pick(outcomes, codes);
}

/** Each row's weight, if the table has that column. As in a fit, a list of `missingValues` for all columns spares it. */
export function readWeights(
  design: Design | undefined,
  data: TableInput,
  name: string | undefined,
  { missingValues }: CellOptions,
): Float64Array | undefined {
  if (name === undefined || !hasColumn(data, name)) return undefined;
  return weightsIn(openTable(data, { names: [name], exempt: [name], design, missingValues }), name);
}
