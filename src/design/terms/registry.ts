import type { Variable } from "../design.js";
import { factorTerm } from "./factor.js";
import { hashTerm } from "./hash.js";
import { numericTerm } from "./numeric.js";
import { polynomialTerm } from "./polynomial.js";
import { splineTerm } from "./spline.js";
import { tagsTerm } from "./tags.js";
import type { Term } from "./term.js";
import { textTerm } from "./text.js";
import { vectorTerm } from "./vector.js";

/** Every kind of term but plain numbers. */
export const TERMS: readonly Term[] = [
  factorTerm,
  polynomialTerm,
  splineTerm,
  textTerm,
  hashTerm,
  tagsTerm,
  vectorTerm,
];

/** Scoring one row asks for each variable's kind several times, and a variable never changes it. */
const knownTerms = new WeakMap<Variable, Term>();

/** The kind of a learnt variable. */
export function termOf(variable: Variable): Term {
  let term = knownTerms.get(variable);
  if (!term) {
    term = TERMS.find(({ key }) => key && variable[key] !== undefined) ?? numericTerm;
    knownTerms.set(variable, term);
  }
  return term;
}

/** How many levels, degrees or words a variable has. */
export function sizeOf(variable: Variable): number {
  return termOf(variable).size(variable);
}

/** What a variable's columns hold, as it bears on their scale. A vector's are numbers like any others. */
export function scalingOf(variable: Variable): Exclude<Term["variation"], "vector"> {
  const { variation } = termOf(variable);
  return variation === "vector" ? "numeric" : variation;
}
