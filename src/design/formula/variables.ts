// What one name or call in a formula asks for.
import { quote } from "../../core/wording.js";
import { type Expression, type Named, OPERATIONS } from "../expression.js";
import { refuseFormula, type Syntax } from "./parser.js";

/** A variable before anything is learnt from data. A `plain` one is a number or a factor, as its column decides. */
export interface Source extends Named {
  kind: "plain" | "factor" | "text" | "offset" | "poly";
  degree?: number;
  isRaw?: boolean;
}

const HIGHEST_DEGREE = 30;
/** A long chain such as a + b + c nests to the left without nesting in the parser. */
const DEEPEST_EXPRESSION = 200;

/** The functions and operators that are not among `OPERATIONS`, in terms of those. */
const REWRITES = new Map<string, (a: Expression, b: Expression) => Expression>([
  ["", (x) => x],
  ["I", (x) => x],
  ["log2", (x) => ["/", ["log", x], Math.LN2]],
  ["log10", (x) => ["/", ["log", x], Math.LN10]],
  ["log1p", (x) => ["log", ["+", 1, x]]],
  ["sqrt", (x) => ["^", x, 0.5]],
  [">", (a, b) => ["<", b, a]],
  ["<=", (a, b) => ["-", 1, ["<", b, a]]],
  [">=", (a, b) => ["-", 1, ["<", a, b]]],
  ["!=", (a, b) => ["-", 1, ["==", a, b]]],
]);

function onlyOperand({ operands, printed }: Syntax): Syntax {
  if (operands.length > 1 || operands[0].label)
    refuseFormula(`${quote(printed)} takes one operand, without a name; leave out the rest.`);
  return operands[0];
}

function expressionOf(node: Syntax, depth = 0): Expression {
  const { type, head, printed } = node;
  if (type === "number") return +head;
  if (type === "name") return head;
  if (depth > DEEPEST_EXPRESSION) refuseFormula("A term of the formula is too long. Compute it as a column instead.");
  const rewrite = REWRITES.get(head);
  if (!rewrite && !Object.hasOwn(OPERATIONS, head)) {
    refuseFormula(
      type === "call"
        ? `The formula cannot compute ${quote(printed)} there. Use I, abs, exp, log, log2, log10, log1p, sqrt; or, around a whole term, factor, poly, text or offset.`
        : `${quote(printed)} is not arithmetic; write it outside the function.`,
    );
  }
  const operands = (type === "call" ? [onlyOperand(node)] : node.operands).map((own) => expressionOf(own, depth + 1));
  if (type === "sign") return ["*", head === "-" ? -1 : 1, operands[0]];
  return rewrite?.(operands[0], operands[1]) ?? ([head, ...operands] as Expression);
}

function polynomialOf({ operands: [x, ...rest], printed: name }: Syntax): Source {
  let degree = 1;
  let isRaw = false;
  rest.forEach(({ label, type, head }, k) => {
    if (label === "raw" && /^(T|TRUE|true|F|FALSE|false)$/.test(head) && type === "name") isRaw = /^t/i.test(head);
    else degree = degree && type === "number" && (label ? label === "degree" : !k) ? +head : 0;
  });
  if (degree % 1 || degree < 1 || degree > HIGHEST_DEGREE) {
    refuseFormula(
      `${quote(name)} cannot be read. Write poly(x, 2) or poly(x, 2, raw = TRUE), with a degree from 1 to ${HIGHEST_DEGREE}.`,
    );
  }
  return { kind: "poly", name, value: expressionOf(x), degree, isRaw };
}

/** The variable that a name or a call stands for. `factor(race)` is named `race`. */
export function sourceOf(node: Syntax): Source {
  const { type, head, printed } = node;
  const kind = type === "call" && (head === "as.factor" ? "factor" : head);
  if (kind === "poly") return polynomialOf(node);
  if (kind !== "factor" && kind !== "text" && kind !== "offset")
    return { kind: "plain", name: nameOf(node), value: expressionOf(node) };
  const operand = onlyOperand(node);
  if (kind === "text" && operand.type !== "name")
    refuseFormula(`${quote(printed)} must name one column, as in text(body).`);
  return { kind, name: kind === "factor" ? nameOf(operand) : printed, value: expressionOf(operand) };
}

const nameOf = ({ type, head, printed }: Syntax): string => (type === "name" ? head : printed);

/** The columns that some variables read, with repeats. */
export function columnsOf(variables: Named[]): string[] {
  return variables.flatMap(({ value }) => columnsIn(value));
}

/** The columns that an expression reads. */
export function columnsIn(value: Expression): string[] {
  if (typeof value === "number") return [];
  return typeof value === "string" ? [value] : (value.slice(1) as Expression[]).flatMap(columnsIn);
}
