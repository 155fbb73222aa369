import { FastlogitError } from "../core/error.js";
import { inFormula } from "../shell/column-names.js";
import { UsageError } from "./messages.js";

const QUOTED_NAME = /`[^`]*`/g;
const SINGLE_QUOTES = "In bash, zsh and PowerShell, a formula with back quotes goes between single quotes.";

/** The last column against all the others. */
export function defaultFormula(names: readonly string[]): string {
  return `${inFormula(names[names.length - 1])} ~ .`;
}

/**
 * Refuses a formula with a gap where a term should be. Between double quotes a shell runs a back-quoted name as a
 * command and leaves nothing in its place, and R's notation would read the rest as a smaller model.
 */
export function checkGaps(formula: string): void {
  if (!/\+ *\+|~ {2}\+/.test(formula.replace(QUOTED_NAME, "name"))) return;
  throw new UsageError(`The formula "${formula}" lacks a term before a "+". ${SINGLE_QUOTES}`);
}

/** A refusal of a formula, with advice if the cause may be a column's name that lacks its back quotes. */
export function withQuotingAdvice(error: unknown, formula: string, names: readonly string[]): unknown {
  if (!(error instanceof FastlogitError) || !["invalid-formula", "unknown-column"].includes(error.code)) return error;
  const bare = formula.replace(QUOTED_NAME, "");
  const name = names.find((name) => /\p{L}/u.test(name) && inFormula(name) !== name && bare.includes(name));
  if (name === undefined) return error;
  return new FastlogitError(error.code, error.problem, {
    remedies: [`write the column as \`${name}\`, and in bash, zsh or PowerShell put the formula between single quotes`],
  });
}
