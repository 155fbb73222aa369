// Columns' names as a typed formula spells them.

/** Whether a formula can name a column. It has no way to write a back quote within a name. */
export function isNameable(name: string): boolean {
  return /^[^`｀]+$/.test(name);
}

/** A column's name, between back quotes if it needs them. */
export function inFormula(name: string): string {
  // The first pattern only spares a short run the millisecond that the second takes to compile.
  return /^[A-Za-z][\w.]*$/.test(name) || /^\p{L}[\p{L}\p{M}\p{Nd}_.]*$/u.test(name) ? name : `\`${name}\``;
}
