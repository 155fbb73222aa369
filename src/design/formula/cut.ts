// Reads cut(x, breaks), with R's arguments.

import type { Bands } from "../expression.js";
import { argumentsOf, constantOf, flagOf, itemsOf, refuseCall } from "./arguments.js";
import { expressionOf } from "./arithmetic.js";
import type { Syntax } from "./parser.js";

const USAGE =
  "write cut(x, c(0, 20, Inf)) with two or more rising limits, and any of right = FALSE, include.lowest = TRUE and labels = c('low', 'high')";

/** The bands that a call asks for. */
export function bandsOfCall(call: Syntax): Bands {
  const given = argumentsOf(call, ["breaks", "labels", "include.lowest", "right"], 2, USAGE);
  const fail = (): never => refuseCall(call, USAGE);
  const flag = (node: Syntax | undefined, usual: boolean): boolean => (node ? (flagOf(node) ?? fail()) : usual);
  const items = itemsOf(given.breaks ?? fail());
  const limits = items.map(constantOf);
  if (limits.length < 2 || limits.some((limit, k) => k > 0 && !(limit > limits[k - 1]))) fail();
  const isLeftClosed = !flag(given.right, true);
  const holdsEnd = flag(given["include.lowest"], false);

  const printed = items.map(({ type, head, printed }) => (type === "text" ? head : printed));
  const labels = given.labels
    ? itemsOf(given.labels).map(({ type, head }) => ((type === "text" || type === "number") && head.trim()) || fail())
    : printed.slice(1).map((upper, k, { length }) => {
        const opening = isLeftClosed || (holdsEnd && k === 0) ? "[" : "(";
        const closing = !isLeftClosed || (holdsEnd && k === length - 1) ? "]" : ")";
        return `${opening}${printed[k]},${upper}${closing}`;
      });
  if (labels.length !== limits.length - 1 || new Set(labels).size < labels.length)
    refuseCall(call, `give each of its ${limits.length - 1} bands a label of its own`);
  return {
    of: expressionOf(call.operands[0]),
    breaks: limits.map((limit) => (Number.isFinite(limit) ? limit : null)),
    labels,
    ...(isLeftClosed && { isLeftClosed }),
    ...(holdsEnd && { holdsEnd }),
  };
}
