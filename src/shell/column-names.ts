// Columns' names as a typed formula spells them.

import { isPlainName } from "../core/column-names.js";

/** Whether a formula can name a column. It has no way to write a back quote within a name. */
export function isNameable(name: string): boolean {
  return /^[^`｀]+$/.test(name);
}

/** A column's name, between back quotes if it needs them. */
export function inFormula(name: string): string {
  return isPlainName(name) ? name : `\`${name}\``;
}
