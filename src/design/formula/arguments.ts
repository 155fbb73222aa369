// The arguments of a call in a formula, which are constants but for the first.

import { parseIsoDate } from "../../core/dates.js";
import { quote } from "../../core/wording.js";
import { refuseFormula, type Syntax } from "./parser.js";

const wordOf = ({ type, head }: Syntax): string => (type === "name" ? head : "");

/** `TRUE` or `FALSE`, as R or JavaScript spells them. */
export function truthValueOf(node: Syntax): boolean | undefined {
  const word = wordOf(node);
  return /^(TRUE|true|FALSE|false)$/.test(word) ? /^t/i.test(word) : undefined;
}

/** The value of a setting, where R's `T` and `F` cannot be taken for columns. */
export function flagOf(node: Syntax): boolean | undefined {
  return /^[TF]$/.test(wordOf(node)) ? node.head === "T" : truthValueOf(node);
}

/** A number with any sign, `Inf`, or the days of a quoted date. NaN for anything else. */
export function constantOf(node: Syntax): number {
  const { type, head, operands } = node;
  if (type === "number") return Number(head);
  if (type === "text") return parseIsoDate(head);
  if (type === "sign" && head !== "!") return head === "-" ? 0 - constantOf(operands[0]) : constantOf(operands[0]);
  return /^Inf(inity)?$/.test(wordOf(node)) ? Infinity : NaN;
}

/** The items of `c(...)`, or one item alone. */
export function itemsOf(node: Syntax): Syntax[] {
  return node.type === "call" && node.head === "c" ? node.operands : [node];
}

/** Refuses a call. `usage` says how to write it. */
export function refuseCall({ printed }: Syntax, usage: string): never {
  refuseFormula(`${quote(printed)} cannot be read.`, usage);
}

/** A call's arguments after the first, by their `names`. The first `positional` of those need not be named. */
export function argumentsOf<Name extends string>(
  call: Syntax,
  names: readonly Name[],
  positional: number,
  usage: string,
): Partial<Record<Name, Syntax>> {
  const [first, ...rest] = call.operands;
  if (first.label && first.label !== "x") refuseCall(call, usage);
  const found: Partial<Record<Name, Syntax>> = {};
  for (const [position, node] of rest.entries()) {
    const name = (node.label ?? (position < positional ? names[position] : undefined)) as Name;
    if (!names.includes(name) || found[name]) refuseCall(call, usage);
    found[name] = node;
  }
  return found;
}

/** A whole number within limits, or nothing if the argument is left out. */
export function wholeArgument(node: Syntax | undefined, least: number, most: number, fail: () => never) {
  const value = node && (node.type === "text" ? NaN : constantOf(node));
  return value === undefined || (Number.isInteger(value) && value >= least && value <= most) ? value : fail();
}
