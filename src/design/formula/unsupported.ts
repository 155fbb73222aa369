// Notation of R and its packages that formulas do not have, each with what to do instead.

import { type Diagnostic, diagnostic, option, phrase } from "../../core/wording.js";

const SPLINE = diagnostic("The only spline is ns(), the natural or restricted cubic one.", [
  "write ns(x, 3), which has four knots like rcs(x, 4)",
]);
const AS_FACTOR = ["write factor(x) for categories", phrase`choose their reference level with ${option("reference")}`];

const FUNCTIONS = new Map<string, Diagnostic>([
  ["cluster", diagnostic("cluster() is an option, not a term.", [phrase`name the column in ${option("cluster")}`])],
  ["Surv", diagnostic("Survival models, Surv(), are not supported.", ["use an outcome of classes, counts or amounts"])],
  ...["bs", "rcs", "s"].map((name): [string, Diagnostic] => [name, SPLINE]),
  ["ifelse", diagnostic("ifelse() is not supported.", ["write I(x > 0), which is 1 or 0, and multiply by it"])],
  [
    "scale",
    diagnostic("scale() is not supported.", [
      "write I((x - 50) / 10) with the mean and the standard deviation",
      phrase`give a penalised fit ${option("standardize", true)}`,
    ]),
  ],
  ["interaction", diagnostic("interaction() is not supported.", ["write a:b"])],
  ...["C", "relevel", "ordered", "as.character"].map((name): [string, Diagnostic] => [
    name,
    diagnostic(`${name}() is not supported.`, AS_FACTOR),
  ]),
]);

/** Why a function cannot be used, if it is one that users of R will try. */
export function unsupportedFunction(name: string): Diagnostic | undefined {
  return FUNCTIONS.get(name);
}

/** Why the character at a position cannot be read, if it is part of a notation that users of R will try. */
export function unsupportedNotation(formula: string, position: number): Diagnostic | undefined {
  const [before, character, after] = [formula.slice(0, position), formula[position], formula.slice(position + 1)];
  if (character === "$" && /[\p{L}\p{N}]$/u.test(before) && /^\p{L}/u.test(after))
    return diagnostic('A formula names columns without their table and "$".', ["write age for data$age"]);
  return undefined;
}
