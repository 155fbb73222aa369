// What one name or call in a formula asks for.

import { quote } from "../../core/wording.js";
import { TRAINERS } from "../trainers/registry.js";
import type { VariableSpec } from "../trainers/trainer.js";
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
  const trainer = isCall ? TRAINERS.find(({ functions }) => functions.includes(node.head)) : undefined;
  return trainer?.parse?.(node) ?? { name: nameOf(node), value: expressionOf(node) };
}
