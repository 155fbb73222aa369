// R's expression syntax, as far as formulas need it.

import { isPlainName } from "../../core/column-names.js";
import { refuse } from "../../core/error.js";
import { type Advice, type Phrase, quote } from "../../core/wording.js";
import { unsupportedFunction, unsupportedNotation } from "./unsupported.js";

/** A node of the syntax tree. Parentheses are a call without a name. */
export interface Syntax {
  type: "number" | "name" | "text" | "dot" | "sign" | "operation" | "call";
  /** The digits, the name or the text without its quotes, the operator or the function's name. */
  head: string;
  operands: Syntax[];
  /** The node as R prints it. */
  printed: string;
  /** The name that a call gives this operand. */
  label?: string | undefined;
}

interface Token {
  /** Left out for a symbol, and at the end. */
  type?: "number" | "name" | "text" | undefined;
  text: string;
  position: number;
}

const LONGEST_FORMULA = 200_000;
const DEEPEST_NESTING = 100;
/** A number, a name, a quoted text, a symbol, or a character that begins none of them. */
const TOKEN =
  /((?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?)|([\p{L}._][\p{L}\p{M}\p{N}._]*|`[^`]+`)|('[^']*'|"[^"]*"|‘[^’]*’|“[^”]*”)|%in%|\*\*|\|\||&&|[=!]==?|[<>]=|[-+*/:^~(),<>=|&!]|(\S)/gu;
/** A date without quotes, which would be worked out as arithmetic. */
const BARE_DATE = /(?:(?:19|20)\d\d([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:19|20)\d\d)(?![\d.])/y;
const COMPARISONS = ["<", ">", "<=", ">=", "==", "!="];
/** Other spellings of operators. */
const SYNONYMS: Record<string, string> = { "**": "^", "===": "==", "!==": "!=" };
/** The operators, from those that bind least. */
const PRECEDENCE = [["|", "||"], ["&", "&&"], COMPARISONS, ["+", "-"], ["*", "/"], ["%in%"], [":"], ["^"]];
/** Powers group from the right, and only they bind more tightly than a sign. */
const POWER = PRECEDENCE.length - 1;
/** What a Chinese or Japanese keyboard, or a word processor, types for an operator, beyond the full-width forms. */
const LOOKALIKES: Record<string, string> = { "〜": "~", "∼": "~", "˜": "~", "−": "-", "–": "-", "×": "*", "。": "." };

/** Refuses a formula. */
export function refuseFormula(problem: string | Phrase, ...remedies: Advice[]): never {
  refuse("invalid-formula", problem, ...remedies);
}

function tokenize(formula: string): Token[] {
  if (formula.length > LONGEST_FORMULA) {
    refuseFormula(`The formula has over ${LONGEST_FORMULA} characters.`, 'write "." for all other columns');
  }
  // One character for one, so that positions hold and names can be cut from the original.
  const plain = formula.replace(
    /[\uff01-\uff5e〜∼˜−–×。]/g,
    (character) => LOOKALIKES[character] ?? String.fromCharCode(character.charCodeAt(0) - 0xfee0),
  );
  const tokens = Array.from(
    plain.matchAll(TOKEN),
    ({ 0: text, 1: number, 2: name, 3: quoted, 4: stray, index: position }): Token => {
      if (stray) refuseStray(formula, plain, position);
      BARE_DATE.lastIndex = position;
      const date = number && BARE_DATE.exec(plain)?.[0];
      if (date) {
        refuseFormula(
          `The formula would work out ${quote(date)} as arithmetic.`,
          "write a date between quotes with its year first, as in I(day >= '2024-01-15')",
          "put spaces around the signs if it is arithmetic",
        );
      }
      if (quoted) return { type: "text", text: formula.slice(position, position + quoted.length), position };
      if (name && name !== ".")
        return { type: "name", text: formula.slice(position, position + name.length), position };
      return { type: number ? "number" : undefined, text: SYNONYMS[text] ?? text, position };
    },
  );
  return [...tokens, { text: "", position: formula.length }];
}

/** Refuses a character that begins no token. Most often it belongs to a notation that fastlogit does not have. */
function refuseStray(formula: string, plain: string, position: number): never {
  const unsupported = unsupportedNotation(plain, position);
  if (unsupported) refuseFormula(unsupported.problem, ...unsupported.remedies);
  refuseAt(formula, position, "put a name with such characters between back quotes, as in `unit price`");
}

function refuseAt(formula: string, position: number, remedy: string): never {
  const where =
    position < formula.length
      ? `cannot be read at character ${position + 1}, ${quote(formula.slice(position, position + 20))}`
      : "ends too early";
  refuseFormula(`The formula ${where}.`, remedy);
}

/** Gives the one spelling by which a column is known in a formula, whatever the case that it is written in. */
export type Speller = (name: string) => string;

/** Reads the expressions of a text, one after another. */
interface Reader {
  expression(): Syntax;
  /** Moves past a symbol if it comes next. The end of the text is the empty symbol. */
  accept(symbol: string): boolean;
  fail(remedy: string): never;
}

const SPACED = "and put a name with spaces or a leading digit between back quotes";

/** The two sides of `outcome ~ terms`. */
export function parseFormula(formula: string, spell?: Speller): { left: Syntax; right: Syntax } {
  const { expression, accept, fail } = readerOf(formula, spell);
  const left = expression();
  if (!accept("~")) fail(`write it as "outcome ~ a + b", ${SPACED}`);
  const right = expression();
  if (!accept("")) fail(`join terms with "+", ${SPACED}`);
  return { left, right };
}

/** Whether a formula has the `.` that stands for all other columns. A point within a name or a number is not that. */
export function hasDot(formula: string): boolean {
  return tokenize(formula).some(({ text }) => text === ".");
}

/** One condition, such as the option `subset`. */
export function parseCondition(condition: string): Syntax {
  const { expression, accept, fail } = readerOf(condition);
  const node = expression();
  if (!accept("")) fail(`compare with "==", join conditions with "&" or "|", ${SPACED}`);
  return node;
}

function readerOf(formula: string, spell: Speller = (name) => name): Reader {
  const tokens = tokenize(formula);
  let at = 0;
  const fail = (remedy: string): never => refuseAt(formula, tokens[at].position, remedy);
  const accept = (symbol: string): boolean => {
    const isThere = tokens[at].text === symbol;
    if (isThere) at++;
    return isThere;
  };

  const call = (name: string, depth: number): Syntax => {
    const unsupported = unsupportedFunction(name);
    if (unsupported) refuseFormula(unsupported.problem, ...unsupported.remedies);
    const operands: Syntax[] = [];
    do {
      const label = name && tokens[at].type === "name" && tokens[at + 1].text === "=" ? tokens[at].text : undefined;
      if (label) at += 2;
      operands.push({ ...expression(0, depth + 1), label });
    } while (name && accept(","));
    if (!accept(")")) fail(tokens[at].text === "=" ? 'write "==" to compare' : 'close the bracket with ")"');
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
    if (accept("!")) {
      const inner = expression(PRECEDENCE.indexOf(COMPARISONS), depth + 1);
      return nodeOf("sign", text, text + inner.printed, [inner]);
    }
    if (!type) fail('write a column\'s name there, as in "y ~ a + b"');
    if (type === "number" && Number(text) === Infinity) fail("use a smaller number");
    at++;
    if (type === "number") return nodeOf(type, text, String(Number(text)));
    if (type === "text") return nodeOf(type, text.slice(1, -1), `"${text.slice(1, -1)}"`);
    if ("`｀".includes(text[0])) return nameNode(spell(text.slice(1, -1)));
    if (accept("(")) return call(text, depth);
    // The value of a setting, as in raw = T, is no column.
    return nameNode(tokens[at - 2]?.text === "=" ? text : spell(text));
  };

  const expression = (weakest: number, depth: number): Syntax => {
    if (depth > DEEPEST_NESTING) fail(`nest at most ${DEEPEST_NESTING} deep`);
    let left = operand(depth);
    for (;;) {
      const { text } = tokens[at];
      const precedence = PRECEDENCE.findIndex((operators) => operators.includes(text));
      if (precedence < weakest) return left;
      if (COMPARISONS.includes(text) && left.type === "operation" && COMPARISONS.includes(left.head))
        fail('join two comparisons with "&", as in 20 < age & age < 40');
      at++;
      const right = expression(Math.min(precedence + 1, POWER), depth + 1);
      const joint = "^/:".includes(text) ? text : ` ${text} `;
      left = nodeOf("operation", text, left.printed + joint + right.printed, [left, right]);
    }
  };

  return { expression: () => expression(0, 0), accept, fail };
}

function nodeOf(type: Syntax["type"], head: string, printed: string, operands: Syntax[] = []): Syntax {
  return { type, head, printed, operands };
}

/** The node that stands for a column. */
export function nameNode(name: string): Syntax {
  return nodeOf("name", name, isPlainName(name) ? name : `\`${name}\``);
}
