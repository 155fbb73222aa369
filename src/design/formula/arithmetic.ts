// From the syntax of a formula's arithmetic to an expression that a model can save.

import { parseIsoDate } from "../../core/dates.js";
import { option, phrase, quote } from "../../core/wording.js";
import { type Expression, OPERATIONS } from "../expression.js";
import { refuseFormula, type Syntax } from "./parser.js";
import { unsupportedLogic } from "./unsupported.js";

/** A long chain such as a + b + c nests to the left without nesting in the parser. */
const DEEPEST_EXPRESSION = 200;

/** The functions and operators that are not among `OPERATIONS`, in terms of those. */
const REWRITES = new Map<string, (a: Expression, b: Expression) => Expression>([
  ["", (x) => x],
  ["I", (x) => x],
  ["as.Date", (x) => x],
  ["log2", (x) => ["/", ["log", x], Math.LN2]],
  ["log10", (x) => ["/", ["log", x], Math.LN10]],
  ["log1p", (x) => ["log", ["+", 1, x]]],
  ["sqrt", (x) => ["^", x, 0.5]],
  [">", (a, b) => ["<", b, a]],
  ["<=", (a, b) => ["-", 1, ["<", b, a]]],
  [">=", (a, b) => ["-", 1, ["<", a, b]]],
  ["!=", (a, b) => ["-", 1, ["==", a, b]]],
]);

/** The one operand of a call. */
export function onlyOperand({ head, operands, printed }: Syntax): Syntax {
  if (head === "I" && operands[0].label) refuseFormula(`${quote(printed)} has a single "=".`, 'write "==" to compare');
  if (operands.length > 1 || operands[0].label)
    refuseFormula(`${quote(printed)} takes one operand, without a name.`, "leave out the rest");
  return operands[0];
}

/** Quoted text is a date, which is a number of days like any other. */
function dateOf({ head }: Syntax): number {
  const days = parseIsoDate(head);
  if (!Number.isNaN(days)) return days;
  if (/^\d+[-/.]\d+[-/.]\d/.test(head))
    refuseFormula(
      `The formula cannot read ${quote(head)} as a date.`,
      "write a real day with its year first, as in '2024-01-15'",
    );
  refuseFormula(
    `The formula cannot compare or compute with the text ${quote(head)}.`,
    phrase`write the column alone, as a factor, and choose the level to compare with in ${option("reference")}`,
    "add a column of 1 and 0 for the condition",
  );
}

/** The expression that a node computes. */
export function expressionOf(node: Syntax, depth = 0): Expression {
  const { type, head, printed } = node;
  if (type === "number") return Number(head);
  if (type === "name") return head;
  if (type === "text") return dateOf(node);
  if (depth > DEEPEST_EXPRESSION) refuseFormula("A term of the formula is too long.", "compute it as a column instead");
  if (type === "operation" && head.startsWith("|")) {
    const { problem, remedies } = unsupportedLogic(head);
    refuseFormula(problem, ...remedies);
  }
  if (head === "cbind") refuseFormula("cbind(events, others) can only be the whole outcome.", 'put it before the "~"');
  const rewrite = REWRITES.get(head);
  if (!rewrite && !Object.hasOwn(OPERATIONS, head)) {
    if (type !== "call") refuseFormula(`${quote(printed)} is not arithmetic.`, "write it outside the function");
    refuseFormula(
      `The formula cannot compute ${quote(printed)} there.`,
      "use I, abs, exp, log, log2, log10, log1p or sqrt",
      "put factor, poly, text, strata or offset around a whole term",
    );
  }
  const operands = (type === "call" ? [onlyOperand(node)] : node.operands).map((operand) =>
    expressionOf(operand, depth + 1),
  );
  if (type === "sign") return ["*", head === "-" ? -1 : 1, operands[0]];
  return rewrite?.(operands[0], operands[1]) ?? ([head, ...operands] as Expression);
}

/** What a node is called in a table of estimates: a column without its back quotes, and anything else as R prints it. */
export function nameOf({ type, head, printed }: Syntax): string {
  return type === "name" ? head : printed;
}
