// SPSS value labels, under which a code and its label stand for each other.

import type { Label } from "../core/data.js";
import { parseIsoDate } from "../core/dates.js";
import type { ColumnInfo } from "../core/table.js";
import type { Columns } from "./column-types.js";
import { findLevel } from "./level-index.js";

/** A column's SPSS value labels: those of its file, or else those that a model has saved. */
export function valueLabelsOf(table: Columns, name: string): ColumnInfo["valueLabels"] {
  return table.info?.[name]?.valueLabels ?? table.recordOf?.(name)?.valueLabels;
}

/** The codes with all that stands for them: an SPSS code's label, and a label's code. */
export function withEquivalents(values: readonly Label[], valueLabels: ColumnInfo["valueLabels"] = []): Label[] {
  const isListed = (label: Label): boolean => findLevel(values, label) >= 0;
  const labelled = valueLabels.flatMap(({ code, label }) => (isListed(code) || isListed(label) ? [code, label] : []));
  return [...values, ...labelled];
}

/** The days of those codes that are ISO dates. */
export function daysAmong(values: readonly Label[]): number[] {
  return values.flatMap((value) => (typeof value === "string" ? parseIsoDate(value) : [])).filter(Number.isFinite);
}
