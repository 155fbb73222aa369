import { inspectColumn } from "fastlogit";
import type { FileTable } from "fastlogit/io";
import { cellText } from "../column-text.js";
import type { Cleaning, Column } from "../protocol.js";

/** The rows that the view of the data shows. */
const FIRST_ROWS = 8;

/** In fewer rows than this, 1, 2, 3 may as well be doses or years. */
const FEWEST_NUMBERED_ROWS = 10;

const IDENTIFIER_NAME = /(^|[\s_.-])(id|nr|no|row|index|case)\.?$/i;

/** What the forms need to know of one column. */
export function describeColumn(table: FileTable, name: string, cleaning: Cleaning): Column {
  const { cells, info, levels, event } = inspectColumn(table, name, cleaning);
  const { label, unit, order, isUnordered, valueLabels, diagnostic, hasStrayText } = info;
  const values = cells.filter((cell) => cell !== null);
  const isNumeric = values.every((value) => typeof value === "number");
  const isWhole = isNumeric && values.every(Number.isInteger);
  const codes = levels?.map((level) => valueLabels?.find(({ label }) => label === level)?.code);
  return {
    name,
    label,
    // A stray word does not make a column of numbers a factor.
    kind: isWhole ? "whole" : isNumeric || hasStrayText ? "decimal" : "text",
    unit,
    levels: levels?.map(String),
    event: event?.toString(),
    codes: !isNumeric && codes?.every((code) => typeof code === "number") ? codes : undefined,
    isOrdered: isNumeric || (order !== undefined && !isUnordered),
    isIdentifier: isWhole && !unit && values.length === cells.length && identifiesRows(name, values),
    missing: cells.length - values.length,
    firstCells: cells.slice(0, FIRST_ROWS).map((cell) => (cell === null ? null : cellText(cell, unit))),
    diagnostic,
  };
}

/** Whether whole numbers are all different, and either count the rows or are named as an ID. */
function identifiesRows(name: string, values: number[]): boolean {
  const { length } = values;
  const countsRows = length >= FEWEST_NUMBERED_ROWS && values.every((value) => value >= 0 && value <= length);
  const isNamed = IDENTIFIER_NAME.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, " "));
  return (countsRows || isNamed) && new Set(values).size === length;
}
