// The one test of a factor, a curve or an interaction.

import type { Variable } from "../../design/design.js";
import { isGapTest } from "../../design/expression.js";
import { DesignRows } from "../../inference/contrasts/design-rows.js";
import type { FittedModel } from "../../model/printed.js";
import { coefficientsByTerm, waldTestOf } from "../../model/questions/joint-test.js";
import type { Effect } from "../../results/effects.js";
import type { Summary, TermTest, Test } from "../../results/summary.js";
import { designOf } from "../inputs/predictor.js";

/** A test of all coefficients of some terms. */
export interface OverallTest extends Test {
  method: "likelihood-ratio" | "F" | "Wald";
}

/** Whether the comparisons of one variable or interaction, on all responses, are too many for one of their own tests to serve. */
export function needsOverallTest(effects: Effect[], responses: number): boolean {
  const [{ changes, conditions }] = effects;
  const contrasts = effects.filter(({ state }) => state !== "reference");
  return conditions.length === 0 && (contrasts.length * responses > 1 || changes.some(({ kind }) => kind === "curve"));
}

/**
 * The terms whose coefficients are 0 if an effect's variable, or interaction, has none. There are no such terms where a
 * factor keeps a column for every level, since those columns also hold an intercept or a main effect.
 */
export function testedTerms(model: FittedModel, { changes }: Effect): { name: string; indices: number[] }[] {
  const design = designOf(model);
  const rows = new DesignRows(design);
  const { roles } = model.fitRecord();
  const isOtherGapTest = ({ name, value }: Variable): boolean =>
    isGapTest(value) && changes.every(({ to }) => to.name !== name);
  const terms = rows
    .termsOf(changes[0].to.name)
    .filter((term) => roles?.[rows.startOf(term)] !== "scale")
    // The indicator of a column's gaps has a row and a test of its own.
    .filter((term) => !design.terms[term].some(([index]) => isOtherGapTest(design.variables[index])))
    .filter((term) => changes.every(({ to }) => rows.termsOf(to.name).includes(term)));
  const components = terms.flatMap((term) => design.terms[term]);
  if (components.some(([index, omitted]) => design.variables[index].levels && omitted < 0)) return [];
  const all = coefficientsByTerm(model);
  return terms.map((term) => all[term]);
}

/** The test of dropping the terms, if it is among the `termTests`; or else Wald's, if the model has their covariance. */
export function overallTest(model: FittedModel, effect: Effect, termTests: TermTest[] = []): OverallTest | undefined {
  const terms = testedTerms(model, effect);
  const dropped = terms.length === 1 && termTests.find(({ term }) => term === terms[0].name);
  if (dropped) return { ...dropped, method: dropped.dfResidual === undefined ? "likelihood-ratio" : "F" };
  const indices = terms.flatMap((term) => term.indices);
  const test = indices.length > 0 && model.fitRecord().covariance && waldTestOf(model, indices);
  return test && typeof test === "object" ? { ...test, method: "Wald" } : undefined;
}

/** A fit's tests of dropping each term. Version 0.3.0 saved them beside robust standard errors too, where they do not hold. */
export function termTestsOf({ covariance, termTests = [] }: Summary): TermTest[] {
  return covariance === "model" ? termTests : [];
}
