import * as v from "valibot";
import { evaluateExpression } from "../expression.js";
import type { Term } from "./term.js";

/** A number: a column, or arithmetic on columns. It has one column, which holds its value. */
export const numericTerm: Term = {
  schema: v.object({}),
  variation: "numeric",
  plainInput: "value",
  read: (variable, table) => evaluateExpression(variable, table),
  encoder: (_, input, out) => (row) => {
    const value = (input as ArrayLike<number>)[row];
    out.indices[0] = 0;
    out.values[0] = value;
    return Number.isNaN(value) ? -1 : 1;
  },
  size: () => 1,
  storedValues: () => 1,
};
