// The option `order`, which lists the levels of the outcome or of a factor.

import { valueForColumn } from "../core/column-names.js";
import type { Label } from "../core/data.js";
import { refuseOption } from "../core/error.js";
import { column, option, phrase, quoteList } from "../core/wording.js";
import { findLevel, findOutcome } from "./level-index.js";
import type { LevelOrder } from "./options.js";

/** The option by column. A plain list is the outcome's, and is left out. */
export function ordersByColumn(order: LevelOrder | undefined): Readonly<Record<string, readonly Label[]>> {
  return Array.isArray(order) ? {} : ((order as Record<string, readonly Label[]> | undefined) ?? {});
}

/** The outcome's levels, if the option lists them. */
export function outcomeOrder(order: LevelOrder | undefined, name: string): readonly Label[] | undefined {
  return Array.isArray(order) ? order : valueForColumn(ordersByColumn(order), name);
}

/** The values in the order that the option lists them. */
export function inOrder(values: Label[], order: readonly Label[], name: string): Label[] {
  // A level that is listed exactly is not also the one that another entry resembles.
  const exact = order.map((level) => findLevel(values, level));
  const isExact = new Set(exact);
  const indices = exact.map((index, k) => {
    if (index >= 0) return index;
    const similar = findOutcome(values, order[k]);
    return isExact.has(similar) ? -1 : similar;
  });
  const found = indices.filter((index) => index >= 0);
  const isFound = new Set(found);
  const unlisted = values.filter((_, index) => !isFound.has(index));
  if (unlisted.length > 0 || found.length > values.length || new Set(order.map(String)).size < order.length) {
    const fault = unlisted.length > 0 ? `leaves out ${quoteList(unlisted)}` : "names a level twice";
    refuseOption(phrase`Option ${option("order")} ${fault}.`, phrase`list each level of ${column(name)} once`);
  }
  return found.map((index) => values[index]);
}
