// R's expression syntax, as far as formulas need it.

import { refuse } from "../../core/error.js";
import { type Advice, type Phrase, quote } from "../../core/wording.js";

/** A node of the syntax tree. Parentheses are a call without a name. */
export interface Syntax {
  type: "number" | "name" | "dot" | "sign" | "operation" | "call";
  /** The digits, the name without its back quotes, the operator or the function's name. */
  head: string;
  operands: Syntax[];
  /** The node as R prints it. */
  printed: string;
  /** The name that a call gives this operand. */
  label?: string | undefined;
}

interface Token {
  /** Left out for a symbol, and at the end. */
  type?: "number" | "name" | undefined;
  text: string;
  position: number;
}

const LONGEST_FORMULA = 200_000;
const DEEPEST_NESTING = 100;
const PLAIN_NAME = /^[\p{L}._][\p{L}\p{M}\p{N}._]*$/u;
/** A number, a name, a symbol, or a character that begins none of them. */
const TOKEN =
  /((?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?)|([\p{L}._][\p{L}\p{M}\p{N}._]*|`[^`]+`)|%in%|\*\*|[<>=!]=|[-+*/:^~(),<>=]|(\S)/gu;
/** The operators, from those that bind least. */
const PRECEDENCE = [["<", ">", "<=", ">=", "==", "!="], ["+", "-"], ["*", "/"], ["%in%"], [":"], ["^"]];
/** Powers group from the right, and only they bind more tightly than a sign. */
const POWER = 5;
/** What a Chinese or Japanese keyboard, or a word processor, types for an operator, beyond the full-width forms. */
const LOOKALIKES: Record<string, string> = { "〜": "~", "∼": "~", "˜": "~", "−": "-", "–": "-", "×": "*", "。": "." };

/** Refuses a formula. */
export function refuseFormula(problem: string | Phrase, ...remedies: Advice[]): never {
  refuse("invalid-formula", problem, ...remedies);
}

function tokenize(formula: string): Token[] {
  // One character for one, so that positions hold and names can be cut from the original.
  const plain = formula.replace(
    /[\uff01-\uff5e〜∼˜−–×。]/g,
    (character) => LOOKALIKES[character] ?? String.fromCharCode(character.charCodeAt(0) - 0xfee0),
  );
  const tokens = Array.from(
    plain.matchAll(TOKEN),
    ({ 0: text, 1: number, 2: name, 3: stray, index: position }): Token => {
      if (stray) refuseAt(formula, position, "put a name with such characters between back quotes, as in `unit price`");
      if (name && name !== ".")
        return { type: "name", text: formula.slice(position, position + name.length), position };
      return { type: number ? "number" : undefined, text: text === "**" ? "^" : text, position };
    },
  );
  return [...tokens, { text: "", position: formula.length }];
}

function refuseAt(formula: string, position: number, remedy: string): never {
  const where =
    position < formula.length
      ? `cannot be read at character ${position + 1}, ${quote(formula.slice(position, position + 20))}`
      : "ends too early";
  refuseFormula(`The formula ${where}.`, remedy);
}

/** The two sides of `outcome ~ terms`. */
export function parseFormula(formula: string): { left: Syntax; right: Syntax } {
  if (formula.length > LONGEST_FORMULA) {
    refuseFormula(`The formula has over ${LONGEST_FORMULA} characters.`, 'write "." for all other columns');
  }
  const tokens = tokenize(formula);
  let at = 0;
  const fail = (remedy: string): never => refuseAt(formula, tokens[at].position, remedy);
  const accept = (symbol: string): boolean => {
    const isThere = tokens[at].text === symbol;
    if (isThere) at++;
    return isThere;
  };

  const call = (name: string, depth: number): Syntax => {
    const operands: Syntax[] = [];
    do {
      const label = name && tokens[at].type === "name" && tokens[at + 1].text === "=" ? tokens[at].text : undefined;
      if (label) at += 2;
      operands.push({ ...expression(0, depth + 1), label });
    } while (name && accept(","));
    if (!accept(")")) fail('close the bracket with ")"');
    const list = operands.map(({ label, printed }) => (label ? `${label} = ${printed}` : printed));
    return nodeOf("call", name, `${name}(${list.join(", ")})`, operands);
  };

  const operand = (depth: number): Syntax => {
    const { type, text } = tokens[at];
    if (accept("(")) return call("", depth);
    if (accept(".")) return nodeOf("dot", text, text);
    if (accept("-") || accept("+")) {
      const inner = expression(POWER, depth + 1);
      return nodeOf("sign", text, text + inner.printed, [inner]);
    }
    if (!type) fail('write a column\'s name there, as in "y ~ a + b"');
    if (type === "number" && Number(text) === Infinity) fail("use a smaller number");
    at++;
    if (type === "number") return nodeOf(type, text, String(Number(text)));
    if ("`｀".includes(text[0])) return nameNode(text.slice(1, -1));
    return accept("(") ? call(text, depth) : nameNode(text);
  };

  const expression = (weakest: number, depth: number): Syntax => {
    if (depth > DEEPEST_NESTING) fail(`nest at most ${DEEPEST_NESTING} deep`);
    let left = operand(depth);
    for (;;) {
      const { text } = tokens[at];
      const precedence = PRECEDENCE.findIndex((operators) => operators.includes(text));
      if (precedence < weakest) return left;
      at++;
      const right = expression(Math.min(precedence + 1, POWER), depth + 1);
      const joint = "^/:".includes(text) ? text : ` ${text} `;
      left = nodeOf("operation", text, left.printed + joint + right.printed, [left, right]);
    }
  };

  const spaced = "and put a name with spaces or a leading digit between back quotes";
  const left = expression(0, 0);
  if (!accept("~")) fail(`write it as "outcome ~ a + b", ${spaced}`);
  const right = expression(0, 0);
  if (tokens[at].text) fail(`join terms with "+", ${spaced}`);
  return { left, right };
}

function nodeOf(type: Syntax["type"], head: string, printed: string, operands: Syntax[] = []): Syntax {
  return { type, head, printed, operands };
}

/** The node that stands for a column. */
export function nameNode(name: string): Syntax {
  return nodeOf("name", name, PLAIN_NAME.test(name) ? name : `\`${name}\``);
}
