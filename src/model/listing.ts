// Which of a model's parameters a summary lists, where, and under what name.

import { range } from "../core/vectors.js";
import { columnNamer, roleName } from "../design/names.js";
import { hasPredictorByLevel } from "../families/family.js";
import { interceptName } from "../families/levels.js";
import type { ModelParameters } from "./parameters.js";
import type { FitRecord } from "./record.js";

/** One parameter. */
export interface ListedParameter {
  /** Among the coefficients and then the intercepts. */
  index: number;
  list: "coefficients" | "thresholds" | "scale";
  /** Its column, unless it is an intercept or a threshold. */
  column?: number;
  /** The level or the threshold that it belongs to. */
  outcome?: string | undefined;
  term(): string;
}

/** A parameter's term, as `scale(term)` if it is the scale's. */
export function listedTerm({ list, term }: ListedParameter): string {
  return roleName(term(), list === "scale" ? "scale" : undefined);
}

/** A name that no other parameter has: `outcome:term`, where it belongs to a level or a threshold. */
export function qualifiedName(parameter: ListedParameter): string {
  return parameter.outcome === undefined ? listedTerm(parameter) : `${parameter.outcome}:${listedTerm(parameter)}`;
}

/** Visits the estimated parameters in the summary's order. A model may have millions, so no list of them is made. */
export function forEachListed(
  { family, levels, columns, coefficients, design }: ModelParameters,
  { summary, hasIntercept, aliasedColumns, roles }: FitRecord,
  visit: (parameter: ListedParameter) => void,
): void {
  const nameOf = columnNamer(design);
  const aliased = new Set(aliasedColumns);
  const visitCoefficient = (
    c: number,
    column: number,
    outcome?: string,
    list: ListedParameter["list"] = "coefficients",
  ): void => {
    if (!aliased.has(column)) visit({ index: c * columns + column, list, column, outcome, term: () => nameOf(column) });
  };
  const visitIntercept = (k: number, list: ListedParameter["list"], outcome?: string): void =>
    visit({ index: coefficients.length + k, list, outcome, term: () => interceptName(family, levels, k) });

  const outcomes = hasPredictorByLevel(family) ? levels : [undefined];
  for (const [c, level] of outcomes.entries()) {
    if (level !== undefined && level === summary.base) continue;
    const outcome = level === undefined ? undefined : String(level);
    if (hasIntercept && !family.hasThresholds) visitIntercept(c, "coefficients", outcome);
    for (let j = 0; j < columns; j++) if (!roles || roles[j] === "location") visitCoefficient(c, j, outcome);
  }
  const thresholds = family.hasThresholds ? [...range(family.intercepts)] : [];
  for (const [j, role] of roles?.entries() ?? []) {
    if (role === "nominal") for (const k of thresholds) visitCoefficient(k, j, interceptName(family, levels, k));
  }
  for (const k of thresholds) visitIntercept(k, "thresholds");
  for (const [j, role] of roles?.entries() ?? [])
    if (role === "scale") visitCoefficient(family.intercepts, j, undefined, "scale");
}
