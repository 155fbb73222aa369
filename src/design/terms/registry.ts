import { type Cases, plainType } from "../cases.js";
import type { Variable } from "../design.js";
import { factorTerm, isDeclaredFactor } from "./factor.js";
import { numericTerm } from "./numeric.js";
import { polynomialTerm } from "./polynomial.js";
import type { Term, VariableSpec } from "./term.js";
import { textTerm } from "./text.js";

/** Every kind of term but plain numbers. */
export const TERMS: readonly Term[] = [factorTerm, polynomialTerm, textTerm];

/** The kind of a learnt variable. */
export function termOf(variable: Variable): Term {
  return TERMS.find(({ key }) => key && variable[key] !== undefined) ?? numericTerm;
}

/** The kind of a formula's variable. A bare column is a factor if it is declared one, or holds text or booleans. */
export function termFor(spec: VariableSpec, cases: Cases, factors?: readonly string[]): Term {
  if (spec.term) return spec.term;
  if (isDeclaredFactor(spec, factors)) return factorTerm;
  return ["string", "boolean"].includes(plainType(spec, cases)) ? factorTerm : numericTerm;
}

/** How many levels, degrees or words a variable has. */
export function sizeOf(variable: Variable): number {
  return termOf(variable).size(variable);
}
