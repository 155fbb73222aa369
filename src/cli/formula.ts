import { specify } from "../formula/terms.js";
import type { Data } from "./input.js";

/** The last column against all the others. */
export function defaultFormula(names: readonly string[]): string {
  const last = names[names.length - 1];
  return `${/^[a-z]\w*$/i.test(last) ? last : `\`${last}\``} ~ .`;
}

/** The outcome's values, if the formula's left side is a column or a factor of one. */
export function outcomeOf(data: Data, formula: string): ArrayLike<unknown> | undefined {
  if ("x" in data) return data.y;
  const { value } = specify(formula, () => []).outcome;
  return typeof value === "string" ? data.columns[value] : undefined;
}
