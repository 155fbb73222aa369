import type { FileTable } from "fastlogit/io";
import type { Column } from "../protocol.js";

/** The most levels that a form lists. */
const MOST_LEVELS = 100;

const alphabet = new Intl.Collator("en", { numeric: true });

/** What the forms need to know of one column. */
export function describeColumn(table: FileTable, name: string): Column {
  const values = table.columns[name];
  const { order, diagnostic } = table.info[name];
  const isNumeric = values instanceof Float64Array;
  const distinct = new Set<string | number | boolean>();
  let missing = 0;
  let isWhole = true;
  for (const value of values) {
    if (value === null || Number.isNaN(value)) missing++;
    else {
      isWhole &&= Number.isInteger(value);
      if (distinct.size <= MOST_LEVELS) distinct.add(value);
    }
  }
  const compare = (a: string, b: string): number =>
    isNumeric ? Number(a) - Number(b) : order ? order.indexOf(a) - order.indexOf(b) : alphabet.compare(a, b);
  return {
    name,
    kind: isNumeric ? (isWhole ? "whole" : "decimal") : "text",
    levels: distinct.size > MOST_LEVELS ? undefined : Array.from(distinct, String).sort(compare),
    isOrdered: isNumeric || order !== undefined,
    missing,
    diagnostic,
  };
}
