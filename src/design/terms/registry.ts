import { type Cases, plainType } from "../cases.js";
import type { Variable } from "../design.js";
import { listKindOf } from "../lists.js";
import type { DesignOptions } from "../options.js";
import { factorTerm } from "./factor.js";
import { hashTerm } from "./hash.js";
import { numericTerm } from "./numeric.js";
import { polynomialTerm } from "./polynomial.js";
import { splineTerm } from "./spline.js";
import { tagsTerm } from "./tags.js";
import type { Term, VariableSpec } from "./term.js";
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

/** Whether SPSS would enter a labelled variable as the number that it is: its codes are 0 and 1, and no option names it. */
function isSpssIndicator({ name }: VariableSpec, { table }: Cases, { style, reference }: DesignOptions): boolean {
  const valueLabels = style === "spss" && table.info?.[name]?.valueLabels;
  if (!valueLabels || (typeof reference === "object" && Object.hasOwn(reference, name))) return false;
  const labels = valueLabels.filter(({ code }) => code === 0 || code === 1).map(({ label }) => label);
  return Array.from(table.cells(name)).every((cell) => cell === null || labels.includes(cell as string));
}

/** The kind of a formula's variable. A bare column is a factor if it holds text or booleans, and tags or a vector if arrays. */
export function termFor(spec: VariableSpec, cases: Cases, options: DesignOptions): Term {
  if (spec.term) return spec.term;
  const type = plainType(spec, cases);
  if (type === "number" || type === "empty") return numericTerm;
  const kind = listKindOf(spec.value as string, cases);
  if (kind || type === "list") return kind === "vector" ? vectorTerm : tagsTerm;
  return isSpssIndicator(spec, cases, options) ? numericTerm : factorTerm;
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
