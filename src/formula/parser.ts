// R's expression syntax, as far as formulas need it.
import { FastlogitError, quote } from "../core/error.js";

/** A node of the syntax tree. Parentheses are a call without a name. */
export type Syntax =
  | { type: "number"; value: number }
  | { type: "name"; name: string }
  | { type: "dot" }
  | { type: "sign"; operator: string; operand: Syntax }
  | { type: "operation"; operator: string; left: Syntax; right: Syntax }
  | { type: "call"; name: string; operands: { label?: string; value: Syntax }[] };

interface Token {
  kind: "number" | "name" | "quoted" | "symbol" | "end";
  text: string;
  position: number;
}

const LONGEST_FORMULA = 200_000;
const DEEPEST_NESTING = 100;
const NAME = /[\p{L}._][\p{L}\p{M}\p{N}._]*/uy;
const PATTERNS = [
  ["number", /(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?/iy],
  ["name", NAME],
  ["quoted", /`[^`]+`/y],
  ["symbol", /%in%|\*\*|[<>=!]=|[-+*/:^~(),<>=]/y],
] as const;
const PRECEDENCE: Record<string, number | undefined> = {
  ...Object.fromEntries(["<", ">", "<=", ">=", "==", "!="].map((operator) => [operator, 1])),
  ...{ "+": 2, "-": 2, "*": 3, "/": 3, "%in%": 4, ":": 5, "^": 7 },
};
const SIGN_PRECEDENCE = 6;
/** What a Chinese or Japanese keyboard, or a word processor, types for an operator, beyond the full-width forms. */
const LOOKALIKES: Record<string, string> = { "〜": "~", "∼": "~", "˜": "~", "−": "-", "–": "-", "×": "*", "。": "." };

/** Refuses a formula. */
export function refuseFormula(message: string): never {
  throw new FastlogitError("invalid-formula", message);
}

function tokenize(formula: string): Token[] {
  // One character for one, so that positions hold and names can be cut from the original.
  const plain = formula.replace(
    /[\uff01-\uff5e〜∼˜−–×。]/g,
    (character) => LOOKALIKES[character] ?? String.fromCharCode(character.charCodeAt(0) - 0xfee0),
  );
  const tokens: Token[] = [];
  for (let position = 0; position < plain.length; ) {
    if (/\s/.test(plain[position])) {
      position++;
      continue;
    }
    const found = PATTERNS.find(([, pattern]) => {
      pattern.lastIndex = position;
      return pattern.test(plain);
    });
    if (!found) refuseAt(formula, position, "Put a name with such characters between back quotes, as in `unit price`");
    const [kind, { lastIndex }] = found;
    const text = plain.slice(position, lastIndex);
    const isName = kind === "quoted" || (kind === "name" && text !== ".");
    tokens.push({ kind, position, text: isName ? formula.slice(position, lastIndex) : text === "**" ? "^" : text });
    position = lastIndex;
  }
  return [...tokens, { kind: "end", text: "", position: formula.length }];
}

function refuseAt(formula: string, position: number, remedy: string): never {
  const place =
    position < formula.length
      ? `cannot be read at character ${position + 1}, ${quote(formula.slice(position, position + 20))}`
      : "ends too early";
  refuseFormula(`The formula ${place}. ${remedy}.`);
}

/** The two sides of `outcome ~ terms`. */
export function parseFormula(formula: string): { left: Syntax; right: Syntax } {
  if (typeof formula !== "string") refuseFormula(`The formula is ${quote(formula)}; give text such as "y ~ a + b".`);
  if (formula.length > LONGEST_FORMULA) {
    refuseFormula(`The formula has over ${LONGEST_FORMULA} characters. Write "." for all other columns.`);
  }
  const tokens = tokenize(formula);
  let at = 0;
  const fail = (remedy: string): never => refuseAt(formula, tokens[at].position, remedy);
  const accept = (symbol: string): boolean => {
    const isThere = tokens[at].kind === "symbol" && tokens[at].text === symbol;
    if (isThere) at++;
    return isThere;
  };

  const call = (name: string, depth: number): Syntax => {
    const operands = [];
    do {
      const isLabelled = name && tokens[at].kind === "name" && tokens[at + 1].text === "=";
      const label = isLabelled ? { label: tokens[at].text } : {};
      if (isLabelled) at += 2;
      operands.push({ ...label, value: expression(0, depth + 1) });
    } while (name && accept(","));
    return accept(")") ? { type: "call", name, operands } : fail('Close the bracket with ")"');
  };

  const operand = (depth: number): Syntax => {
    const { kind, text } = tokens[at];
    if (accept("(")) return call("", depth);
    if (accept("-") || accept("+")) {
      return { type: "sign", operator: text, operand: expression(SIGN_PRECEDENCE, depth + 1) };
    }
    if (kind === "symbol" || kind === "end") fail('A column\'s name belongs there, as in "y ~ a + b"');
    if (kind === "number" && !Number.isFinite(Number(text))) fail("Use a smaller number");
    at++;
    if (kind === "number") return { type: "number", value: Number(text) };
    if (kind === "quoted") return { type: "name", name: text.slice(1, -1) };
    if (text === ".") return { type: "dot" };
    return accept("(") ? call(text, depth) : { type: "name", name: text };
  };

  const expression = (weakest: number, depth: number): Syntax => {
    if (depth > DEEPEST_NESTING) fail(`Nest at most ${DEEPEST_NESTING} deep`);
    let left = operand(depth);
    for (;;) {
      const { kind, text: operator } = tokens[at];
      const precedence = kind === "symbol" ? PRECEDENCE[operator] : undefined;
      if (!precedence || precedence < weakest) return left;
      at++;
      const right = expression(operator === "^" ? precedence : precedence + 1, depth + 1);
      left = { type: "operation", operator, left, right };
    }
  };

  const spaced = "and put a name with spaces or a leading digit between back quotes";
  const left = expression(0, 0);
  if (!accept("~")) fail(`Write it as "outcome ~ a + b", ${spaced}`);
  const right = expression(0, 0);
  if (tokens[at].kind !== "end") fail(`Join terms with "+", ${spaced}`);
  return { left, right };
}

/** A node as R prints it. */
export function print(node: Syntax, depth = 0): string {
  // A long chain such as a + b + c nests to the left without nesting in the parser.
  if (depth > 2 * DEEPEST_NESTING) refuseFormula("A term of the formula is too long. Compute it as a column instead.");
  const inner = (child: Syntax): string => print(child, depth + 1);
  switch (node.type) {
    case "number":
      return String(node.value);
    case "dot":
      return ".";
    case "name":
      NAME.lastIndex = 0;
      return NAME.exec(node.name)?.[0] === node.name ? node.name : `\`${node.name}\``;
    case "sign":
      return node.operator + inner(node.operand);
    case "operation":
      return [inner(node.left), node.operator, inner(node.right)].join("^/:".includes(node.operator) ? "" : " ");
    case "call":
      return `${node.name}(${node.operands.map(({ label, value }) => (label ? `${label} = ` : "") + inner(value)).join(", ")})`;
  }
}
