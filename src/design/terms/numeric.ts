import * as v from "valibot";
import { evaluateExpression } from "../expression.js";
import { numberWarnings } from "../suspicions.js";
import type { Term } from "./term.js";

/** A number: a column, or arithmetic on columns. It has one column, which holds its value. */
export const numericTerm: Term = {
  functions: [],
  schema: v.object({}),
  variation: "numeric",
  plainInput: "value",
  open(spec, cases) {
    const { name, value } = spec;
    const input = evaluateExpression(spec, cases.table);
    return {
      warnings: name === value ? numberWarnings(spec, input, cases) : [],
      learn: () => ({ variable: { name, value }, input }),
    };
  },
  start: ({ name, value }) => ({ name, value }),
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
