// What one name or call in a formula asks for.

import { quote } from "../../core/wording.js";
import { TERMS } from "../terms/registry.js";
import type { VariableSpec } from "../terms/term.js";
import { expressionOf, nameOf, onlyOperand } from "./arithmetic.js";
import { refuseFormula, type Syntax } from "./parser.js";

/** The variable that a name or a call stands for. */
export function variableOf(node: Syntax): VariableSpec {
  if (node.type === "text")
    refuseFormula(
      `${quote(node.head)} is text, not a column.`,
      "put a column's name between back quotes, as in `unit price`",
    );
  const isCall = node.type === "call";
  if (isCall && node.head === "offset")
    return { isOffset: true, name: node.printed, value: expressionOf(onlyOperand(node)) };
  const term = isCall ? TERMS.find(({ functions }) => functions.includes(node.head)) : undefined;
  return term?.parse?.(node) ?? { name: nameOf(node), value: expressionOf(node) };
}
