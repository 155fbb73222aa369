// What a saved design reads from a table besides its predictors' values.

import type { Label } from "../core/data.js";
import type { TableInput } from "../core/table.js";
import { labelOf, openTable } from "./columns.js";
import type { Design } from "./design.js";
import { cellsOf, columnsOf, evaluateExpression } from "./expression.js";
import { keyOf } from "./level-index.js";

/** The table columns that a design reads, the outcome's included, and how to read them from a file. */
export function columnTypes({ variables, offsets, outcome }: Design): Record<string, "text" | "number"> {
  const types = new Map<string, "text" | "number">();
  for (const name of columnsOf([...variables, ...offsets, outcome])) types.set(name, "number");
  for (const { value, levels, words } of variables) {
    if (words || levels?.some((level) => typeof level === "string")) types.set(value as string, "text");
  }
  if (outcome.type === "string") types.set(outcome.value as string, "text");
  return Object.fromEntries(types);
}

/** Each row's outcome, of the type that it had in the fit, or `null` where missing. */
export function readOutcome({ outcome }: Design, data: TableInput): ArrayLike<Label | null> {
  const table = openTable(data);
  const { type } = outcome;
  return Array.from(type === "number" ? evaluateExpression(outcome, table) : cellsOf(outcome, table), (cell) => {
    const label = labelOf(cell);
    if (type === "string") return keyOf(label);
    return type === "boolean" && (label === 0 || label === 1) ? !!label : label;
  });
}
