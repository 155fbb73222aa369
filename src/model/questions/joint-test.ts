// The joint Wald test of terms that a user names.

import { refuse, refuseData, refuseOption } from "../../core/error.js";
import { nearest } from "../../core/spelling.js";
import { range, tabulate } from "../../core/vectors.js";
import { quote } from "../../core/wording.js";
import { roleName, termName } from "../../design/names.js";
import { DesignRows } from "../../inference/contrasts/design-rows.js";
import { asReported, waldTest } from "../../inference/tests.js";
import type { Test } from "../../results/summary.js";
import { refuseWithoutCovariance } from "../covariance.js";
import { estimatesOf } from "../estimates.js";
import { forEachListed, listedTerm, qualifiedName } from "../listing.js";
import { predictorsOf } from "../parameters.js";
import type { FittedModel } from "../printed.js";

/** A term's name without what does not matter: spaces, backticks, `factor()`, and the order of an interaction. */
function keyOf(name: string): string {
  const parts = name.replace(/[\s`]/g, "").split(/:(?![^([]*[)\]])/);
  return parts
    .map((part) => part.replace(/^(?:as\.)?factor\((.*)\)$/, "$1"))
    .sort()
    .join(":");
}

/** A term, and the indices of its estimated coefficients. */
interface TermCoefficients {
  name: string;
  indices: number[];
}

/** The estimated coefficients of each of a model's terms, in the design's order. */
export function coefficientsByTerm(model: FittedModel): TermCoefficients[] {
  const { parameters } = model;
  const record = model.fitRecord();
  const design = predictorsOf(parameters);
  const rows = new DesignRows(design);
  const termOfColumn = new Int32Array(parameters.columns);
  const terms = design.terms.map((components, term) => {
    for (const column of rows.columnsOf(term)) termOfColumn[column] = term;
    const name = termName(design.variables, components);
    return { name: roleName(name, record.roles?.[rows.startOf(term)]), indices: [] as number[] };
  });
  forEachListed(parameters, record, ({ index, column }) => {
    if (column !== undefined) terms[termOfColumn[column]].indices.push(index);
  });
  return terms;
}

/** The indices of the coefficients of a term, or of those that have a name. */
function indicesOf(model: FittedModel, terms: TermCoefficients[], name: string): number[] {
  const term = terms.find((one) => one.name === name) ?? terms.find((one) => keyOf(one.name) === keyOf(name));
  if (term) return term.indices;
  const indices: number[] = [];
  forEachListed(model.parameters, model.fitRecord(), (parameter) => {
    if (listedTerm(parameter) === name || qualifiedName(parameter) === name) indices.push(parameter.index);
  });
  if (indices.length > 0) return indices;
  const termNames = terms.map((one) => one.name);
  const hint = terms.length > 0 ? ` Did you mean ${quote(nearest(name, termNames))}?` : "";
  refuse("unknown-column", `The model has no term or estimated coefficient ${quote(name)}.${hint}`);
}

/** The Wald test that some coefficients are 0, or why there is none. */
export function waldTestOf(model: FittedModel, indices: number[]): Test | string {
  const record = model.fitRecord();
  const { errors, summary } = record;
  if (!errors || (!record.covariance && indices.length > 1)) refuseWithoutCovariance(record);
  if (indices.length === 0) return "all their coefficients are aliased";
  if (indices.some((index) => !errors[index])) return "a coefficient has no standard error";
  if (indices.length >= (summary.cluster?.count ?? Infinity)) return "it needs more clusters than coefficients";
  const { valueAt, covariance } = estimatesOf(model.parameters, record);
  const n = indices.length;
  const block = tabulate(n * n, (k) => covariance(indices[Math.floor(k / n)], indices[k % n]) ?? NaN);
  if (block.some(Number.isNaN)) return "the model does not keep their covariance";
  const test = waldTest(Float64Array.from(indices, valueAt), block, range(n));
  return test ? asReported(test, summary) : "their covariance is singular";
}

/** See `Model.test`. */
export function jointTest(model: FittedModel, terms: string | readonly string[]): Test {
  const names = typeof terms === "string" ? [terms] : terms;
  if (!Array.isArray(names) || names.length === 0 || names.some((name) => typeof name !== "string"))
    refuseOption(`The terms to test are ${quote(terms)}.`, "give a term's name, or a list of them");
  const byTerm = coefficientsByTerm(model);
  const test = waldTestOf(model, [...new Set(names.flatMap((name) => indicesOf(model, byTerm, name)))]);
  if (typeof test === "string") refuseData(`These terms have no Wald test: ${test}.`);
  return test;
}
