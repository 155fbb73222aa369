// What one name or call in a formula asks for.

import { numericTerm } from "../terms/numeric.js";
import { TERMS } from "../terms/registry.js";
import type { VariableSpec } from "../terms/term.js";
import { expressionOf, onlyOperand } from "./arithmetic.js";
import type { Syntax } from "./parser.js";

/** The variable that a name or a call stands for. */
export function variableOf(node: Syntax): VariableSpec {
  if (node.type !== "call") return numericTerm.parse(node);
  if (node.head === "offset") return { isOffset: true, name: node.printed, value: expressionOf(onlyOperand(node)) };
  return (TERMS.find(({ functions }) => functions.includes(node.head)) ?? numericTerm).parse(node);
}
