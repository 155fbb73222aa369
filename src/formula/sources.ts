// What one name or call in a formula asks for.
import { quote } from "../core/error.js";
import type { Expression, Named } from "../scoring/expression.js";
import { print, refuseFormula, type Syntax } from "./parser.js";

/** A variable before anything is learnt from data. A `plain` one is a number or a factor, as its column decides. */
export interface Source extends Named {
  kind: "plain" | "factor" | "text" | "offset" | "poly";
  degree?: number;
  isRaw?: boolean;
}

type Call = Extract<Syntax, { type: "call" }>;

const HIGHEST_DEGREE = 30;
const FUNCTIONS = new Map<string, (x: Expression) => Expression>([
  ["", (x) => x],
  ["I", (x) => x],
  ["abs", (x) => ["abs", x]],
  ["exp", (x) => ["exp", x]],
  ["log", (x) => ["log", x]],
  ["log2", (x) => ["/", ["log", x], Math.LN2]],
  ["log10", (x) => ["/", ["log", x], Math.LN10]],
  ["log1p", (x) => ["log", ["+", 1, x]]],
  ["sqrt", (x) => ["^", x, 0.5]],
]);
const not = (x: Expression): Expression => ["-", 1, x];
const OPERATORS: Record<string, ((a: Expression, b: Expression) => Expression) | undefined> = {
  ...Object.fromEntries(
    (["+", "-", "*", "/", "^", "<", "=="] as const).map((name) => [
      name,
      (a: Expression, b: Expression) => [name, a, b],
    ]),
  ),
  ">": (a, b) => ["<", b, a],
  "<=": (a, b) => not(["<", b, a]),
  ">=": (a, b) => not(["<", a, b]),
  "!=": (a, b) => not(["==", a, b]),
};

function onlyOperand(call: Call): Syntax {
  if (call.operands.length > 1 || call.operands[0].label) {
    refuseFormula(`${quote(print(call))} takes one operand, without a name; leave out the rest.`);
  }
  return call.operands[0].value;
}

function expressionOf(node: Syntax): Expression {
  if (node.type === "number") return node.value;
  if (node.type === "name") return node.name;
  if (node.type === "sign") return ["*", node.operator === "-" ? -1 : 1, expressionOf(node.operand)];
  if (node.type === "call") {
    const apply = FUNCTIONS.get(node.name);
    if (apply) return apply(expressionOf(onlyOperand(node)));
    refuseFormula(
      `The formula cannot compute ${quote(print(node))} there. Use ${[...FUNCTIONS.keys()].slice(1).join(", ")}; or, around a whole term, factor, poly, text or offset.`,
    );
  }
  const apply = node.type === "operation" && OPERATORS[node.operator];
  if (!apply) refuseFormula(`${quote(print(node))} is not arithmetic; write it outside the function.`);
  return apply(expressionOf(node.left), expressionOf(node.right));
}

function polynomialOf(call: Call, name: string): Source {
  const [x, ...rest] = call.operands;
  const source: Source = { kind: "poly", name, value: expressionOf(x.value), degree: 1, isRaw: false };
  rest.forEach(({ label, value }, k) => {
    const isDegree = label ? label === "degree" : k === 0;
    if (isDegree && value.type === "number") source.degree = value.value;
    else if (label === "raw" && value.type === "name" && /^(T|TRUE|true|F|FALSE|false)$/.test(value.name)) {
      source.isRaw = /^t/i.test(value.name);
    } else source.degree = 0;
  });
  const { degree = 0 } = source;
  if (!Number.isInteger(degree) || degree < 1 || degree > HIGHEST_DEGREE) {
    refuseFormula(
      `${quote(name)} cannot be read. Write poly(x, 2) or poly(x, 2, raw = TRUE), with a degree from 1 to ${HIGHEST_DEGREE}.`,
    );
  }
  return source;
}

/** The variable that a name or a call stands for. `factor(race)` is named `race`. */
export function sourceOf(node: Syntax): Source {
  const name = node.type === "name" ? node.name : print(node);
  if (node.type === "call") {
    if (node.name === "poly") return polynomialOf(node, name);
    if (node.name === "offset") return { kind: "offset", name, value: expressionOf(onlyOperand(node)) };
    if (node.name === "factor" || node.name === "as.factor") {
      const operand = onlyOperand(node);
      return {
        kind: "factor",
        name: operand.type === "name" ? operand.name : print(operand),
        value: expressionOf(operand),
      };
    }
    if (node.name === "text") {
      const operand = onlyOperand(node);
      if (operand.type !== "name") refuseFormula(`${quote(name)} must name one column, as in text(body).`);
      return { kind: "text", name, value: operand.name };
    }
  }
  return { kind: "plain", name, value: expressionOf(node) };
}

/** The columns that an expression reads. */
export function columnsIn(value: Expression): string[] {
  if (typeof value === "number") return [];
  return typeof value === "string" ? [value] : (value.slice(1) as Expression[]).flatMap(columnsIn);
}
