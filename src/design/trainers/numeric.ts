import { evaluateExpression } from "../expression.js";
import { numberWarnings } from "../suspicions.js";
import { numericTerm } from "../terms/numeric.js";
import type { TermTrainer } from "./trainer.js";

/** A number learns nothing from the rows. */
export const numericTrainer: TermTrainer = {
  term: numericTerm,
  functions: [],
  open(spec, cases) {
    const { name, value } = spec;
    const input = evaluateExpression(spec, cases.table);
    return {
      warnings: name === value ? numberWarnings(spec, input, cases) : [],
      learn: () => ({ variable: { name, value }, input }),
    };
  },
  start: ({ name, value }) => ({ name, value }),
};
