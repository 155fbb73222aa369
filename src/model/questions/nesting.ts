// Whether one model is a special case of another, as far as their formulas show.

import type { Design, TermComponent, Variable } from "../../design/design.js";
import { columnsIn } from "../../design/expression.js";
import { factorTerm } from "../../design/terms/factor.js";
import { numericTerm } from "../../design/terms/numeric.js";
import { sizeOf, termOf } from "../../design/terms/registry.js";
import { DesignRows } from "../../inference/contrasts/design-rows.js";
import type { Role } from "../../results/summary.js";
import type { FittedModel } from "../printed.js";

const isEqual = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Whether two variables have the same columns. */
function isSame(a: Variable, b: Variable): boolean {
  if (termOf(a) !== termOf(b) || !isEqual(a.value, b.value) || sizeOf(a) !== sizeOf(b)) return false;
  return a.name === b.name || !!a.basis;
}

/** Whether every column of one variable is, with a constant, a combination of another's columns. */
function isWithin(inner: Variable, outer: Variable): boolean {
  if (isSame(inner, outer)) return true;
  // Pooled levels share one effect, so such a factor holds only a coarser pooling.
  if (outer.isPooled) {
    const levels = new Set(outer.levels);
    return !!inner.isPooled && isEqual(inner.value, outer.value) && !!inner.levels?.every((level) => levels.has(level));
  }
  // A factor has every function of its column.
  if (termOf(outer) === factorTerm && typeof outer.value === "string")
    return (
      ["numeric", "levels"].includes(termOf(inner).variation) &&
      columnsIn(inner.value).every((name) => name === outer.value)
    );
  if (termOf(outer).variation !== "numeric") return false;
  // A polynomial or a spline has the straight line, and a polynomial those of lower degree and the powers.
  const [base, degree] = powerOf(inner);
  return isEqual(base, outer.value) && degree <= (outer.basis?.length ?? 1);
}

/** A variable as a polynomial of some degree in an expression. */
function powerOf(variable: Variable): [base: Variable["value"], degree: number] {
  const { value, basis } = variable;
  if (basis) return [value, basis.length];
  if (termOf(variable) !== numericTerm) return [value, Infinity];
  const exponent = Array.isArray(value) && value[0] === "^" ? value[2] : undefined;
  const isPower = typeof exponent === "number" && Number.isInteger(exponent) && exponent > 0;
  return isPower ? [(value as Variable["value"][])[1], exponent] : [value, 1];
}

interface ModelTerm {
  variables: Variable[];
  components: TermComponent[];
  role: Role;
}

function termsOf(model: FittedModel): ModelTerm[] {
  const design = model.parameters.design as Design;
  const { roles } = model.fitRecord();
  const rows = new DesignRows(design);
  return design.terms.map((components, term) => ({
    variables: components.map(([index]) => design.variables[index]),
    components,
    role: roles?.[rows.startOf(term)] ?? "location",
  }));
}

/** The variables of `outer` that are left when each of `inner` has found one that holds it. */
function unmatched(inner: ModelTerm, outer: ModelTerm, holds: typeof isWithin): number[] | undefined {
  const left = [...outer.variables.keys()];
  for (const variable of inner.variables) {
    const position = left.findIndex((k) => holds(variable, outer.variables[k]));
    if (position < 0) return undefined;
    left.splice(position, 1);
  }
  return left;
}

function isTermWithin(inner: ModelTerm, outer: ModelTerm): boolean {
  if (inner.role !== outer.role && !(inner.role === "location" && outer.role === "nominal")) return false;
  // A factor that keeps every level sums to 1, so `x` is within `x:group`.
  const keepsEveryLevel = (k: number): boolean => !!outer.variables[k].levels && outer.components[k][1] < 0;
  return unmatched(inner, outer, isWithin)?.every(keepsEveryLevel) ?? false;
}

/** Under these links, turning the outcome's order round only changes the signs of the coefficients. */
const SYMMETRIC_LINKS = ["logit", "probit", "cauchit"];

/** The levels from low to high, with any event last. Empty where their order is no part of the model. */
function rankedLevels({ parameters: { family, levels, event } }: FittedModel): string[] {
  const ranked = family.hasThresholds || event !== undefined ? levels.map(String) : [];
  return event === 0 ? ranked.reverse() : ranked;
}

/** Whether two models of one family, link and offsets rank the outcome alike. An offset has no sign to change. */
function haveSameOrder(a: FittedModel, b: FittedModel): boolean {
  const { family, design, needsOffset } = a.parameters;
  const isReversible = SYMMETRIC_LINKS.includes(family.link.name) && !needsOffset && !design?.offsets.length;
  const [first, second] = [rankedLevels(a), rankedLevels(b)];
  return isEqual(first, second) || (isReversible && isEqual(first, second.reverse()));
}

/** Whether two models have the same family, link, offsets and order of the outcome. */
export function haveSameForm(a: FittedModel, b: FittedModel): boolean {
  const formOf = ({ parameters: { model, family, design, needsOffset } }: FittedModel) => [
    model,
    family.link.name,
    needsOffset,
    design?.offsets.map(({ value }) => JSON.stringify(value)).sort() ?? [],
  ];
  return isEqual(formOf(a), formOf(b)) && haveSameOrder(a, b);
}

/** Whether the terms of one model lie within those of another. Unnamed predictors show nothing. */
export function isNested(smaller: FittedModel, larger: FittedModel): boolean {
  if (!smaller.parameters.design || !larger.parameters.design) return false;
  const outer = termsOf(larger);
  const hasConstant =
    larger.fitRecord().hasIntercept ||
    outer.some(({ variables, components }) => components.every(([, omitted], k) => variables[k].levels && omitted < 0));
  if (smaller.fitRecord().hasIntercept && !hasConstant) return false;
  return termsOf(smaller).every((term) => outer.some((other) => isTermWithin(term, other)));
}

/** The indices of the larger model's terms that the smaller lacks, if it has each of the smaller's just as that has it. */
export function addedTerms(smaller: FittedModel, larger: FittedModel): number[] | undefined {
  if (!smaller.parameters.design || !larger.parameters.design) return undefined;
  const [inner, outer] = [termsOf(smaller), termsOf(larger)];
  const isShared = (term: ModelTerm): boolean =>
    inner.some((other) => other.role === term.role && unmatched(other, term, isSame)?.length === 0);
  const added = [...outer.keys()].filter((term) => !isShared(outer[term]));
  return outer.length - added.length === inner.length ? added : undefined;
}
