// From the syntax of a formula's arithmetic to an expression that a model can save.

import { parseIsoDate } from "../../core/dates.js";
import { quote } from "../../core/wording.js";
import { type Expression, isCondition, OPERATIONS } from "../expression.js";
import type { Match } from "../matches.js";
import { constantOf, itemsOf, truthValueOf } from "./arguments.js";
import { refuseFormula, type Syntax } from "./parser.js";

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
  ["!", (a) => ["==", a, 0]],
  ["&", (a, b) => ["<", 1, ["+", asCondition(a), asCondition(b)]]],
  ["|", (a, b) => ["<", 0, ["+", asCondition(a), asCondition(b)]]],
]);

/** As in R, any number but 0 is true. */
function asCondition(value: Expression): Expression {
  return isCondition(value) ? value : ["-", 1, ["==", value, 0]];
}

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
    `The formula cannot compute with the text ${quote(head)}.`,
    "compare a column with it, as in sex == 'F' or grade %in% c('A', 'B')",
  );
}

/** Quoted text that is no date, and was not meant for one. */
function isPlainText({ type, head }: Syntax): boolean {
  return (
    type === "text" &&
    Number.isNaN(parseIsoDate(head)) &&
    !/^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})$/.test(head)
  );
}

/** The column that a test reads. */
function testedColumn({ type, head }: Syntax, test: Syntax): string {
  if (type !== "name")
    refuseFormula(`${quote(test.printed)} must test one column as it stands.`, "write its name alone");
  return head;
}

/** Whether a column is one of some items. As in R, one text among them makes all of them text. */
function matchOf(operand: Syntax, items: Syntax[], test: Syntax): Match {
  const column = testedColumn(operand, test);
  const isText = items.some(isPlainText);
  const isIn = items.map((item) => {
    if (isText && item.type === "text") {
      if (!item.head.trim())
        refuseFormula(`${quote(test.printed)} tests for empty text, which is missing.`, "use is.na()");
      return item.head;
    }
    const value = item.type === "text" ? dateOf(item) : Number(truthValueOf(item) ?? constantOf(item));
    if (!Number.isFinite(value))
      refuseFormula(`${quote(test.printed)} lists ${quote(item.printed)}.`, "list numbers, or texts between quotes");
    return isText ? String(value) : value;
  });
  return { column, isIn };
}

/** A node's expression, if it tests a column's cells and does not compute with them. */
function testOf(node: Syntax): Expression | undefined {
  const { type, head, operands } = node;
  if (type === "call" && head === "is.na") return { column: testedColumn(onlyOperand(node), node), isMissing: true };
  if (type !== "operation") return undefined;
  if (head === "%in%") return matchOf(operands[0], itemsOf(operands[1]), node);
  const text = head === "==" || head === "!=" ? operands.findIndex(isPlainText) : -1;
  if (text < 0) return undefined;
  const match = matchOf(operands[1 - text], [operands[text]], node);
  return head === "==" ? match : ["-", 1, match];
}

/** The expression that a node computes. */
export function expressionOf(node: Syntax, depth = 0): Expression {
  const { type, head, printed } = node;
  if (type === "number") return Number(head);
  if (type === "name") return head;
  if (type === "text") return dateOf(node);
  if (depth > DEEPEST_EXPRESSION) refuseFormula("A term of the formula is too long.", "compute it as a column instead");
  const test = testOf(node);
  if (test) return test;
  if (head === "cbind") refuseFormula("cbind(events, others) can only be the whole outcome.", 'put it before the "~"');
  const rewrite = REWRITES.get(head === "&&" || head === "||" ? head[0] : head);
  if (!rewrite && !Object.hasOwn(OPERATIONS, head)) {
    if (type !== "call") refuseFormula(`${quote(printed)} is not arithmetic.`, "write it outside the function");
    refuseFormula(
      `The formula cannot compute ${quote(printed)} there.`,
      "use I, abs, exp, log, log2, log10, log1p or sqrt",
      "put factor, cut, poly, ns, text, hash, strata or offset around a whole term",
    );
  }
  const operands = (type === "call" ? [onlyOperand(node)] : node.operands).map((operand) => {
    const truth = head === "==" || head === "!=" ? truthValueOf(operand) : undefined;
    return truth === undefined ? expressionOf(operand, depth + 1) : Number(truth);
  });
  if (type === "sign" && !rewrite) return ["*", head === "-" ? -1 : 1, operands[0]];
  return rewrite?.(operands[0], operands[1]) ?? ([head, ...operands] as Expression);
}

/** What a node is called in a table of estimates: a column without its back quotes, and anything else as R prints it. */
export function nameOf({ type, head, printed }: Syntax): string {
  return type === "name" ? head : printed;
}
