// Fits other terms to a model's own rows, as a report does for its crude estimates.

import type { Label } from "../core/data.js";
import { Monitor } from "../core/monitor.js";
import { rowAt } from "../core/wording.js";
import type { Design, Input, Predictors } from "../design/design.js";
import { describeTerms } from "../design/encoding.js";
import { buildMatrix } from "../design/matrix.js";
import { estimate, estimationOf } from "../estimators/registry.js";
import { nestedTest } from "../inference/tests.js";
import { assemble } from "../model/assemble.js";
import type { Model } from "../model/model.js";
import type { FitOptions } from "../problem/options.js";
import { type CheckedRows, problemOf, termsOf } from "../problem/problem.js";
import type { Role, Summary, TermTest } from "../results/summary.js";
import { releaseMemory } from "../wasm/workspace-pool.js";

/** The rows that a model was fitted to, without their predictors. */
export interface ModelRows extends Pick<CheckedRows, "y" | "weights" | "offsets" | "clusters" | "grouping" | "survey"> {
  signal?: AbortSignal | undefined;
}

/** Some terms, with their variables' data in those rows. */
export interface TermsToFit extends Pick<Predictors, "variables" | "terms"> {
  inputs: Input[];
  /** For each term. */
  roles: Role[];
  /** The terms that get the test of dropping them, by name. */
  tested?: string[];
}

/**
 * The model of some terms alone, with an intercept or the matched sets, and with the design, the family, the estimator and the kind of standard errors and
 * intervals of the given summary. It has no penalty and no class weights. A softmax is compared with the level `base`.
 */
export async function refitTerms(
  summary: Summary,
  rows: ModelRows,
  { variables, terms, inputs, roles, tested = [] }: TermsToFit,
  base?: Label,
): Promise<{ model: Model; termTests: TermTest[] }> {
  const { outcome: name, levels } = summary;
  const count = rows.y.length;
  const options: FitOptions = {
    model: summary.model,
    link: summary.link,
    order: levels,
    positive: summary.positive,
    reference: base === undefined ? undefined : { [name]: base },
    weightKind: summary.weights?.kind,
    inference: summary.weights && !summary.weights.kind ? "none" : "coefficients",
    information: summary.information,
    confidence: summary.confidence,
    firth: summary.firth,
    interval: summary.interval,
    // Sampling weights bring their own sandwich.
    covariance: summary.covariance === "sandwich" ? undefined : summary.covariance,
    surveyStrata: summary.survey?.name,
  };
  const design: Design = {
    variables,
    terms,
    offsets: [],
    outcome: { name, value: name, type: typeof rows.y[0] as Design["outcome"]["type"] },
  };
  const checked: CheckedRows = {
    ...rows,
    outcomeName: name,
    isFactorOutcome: false,
    weightKind: summary.weights && (summary.weights.kind ?? "unstated"),
    intercept: !summary.matched,
    cases: { used: count, dropped: 0 },
    matrix: buildMatrix(design, inputs, { count, locate: rowAt }),
    encoding: { design, terms: describeTerms(design, roles), factors: [] },
  };
  try {
    const problem = problemOf(checked, options, new Monitor(rows.signal));
    const fit = await estimate(estimationOf(problem));
    const { likelihood } = fit;
    const termTests: TermTest[] = [];
    for (const term of termsOf(problem).filter((one) => one.isDroppable && tested.includes(one.name))) {
      const smaller = likelihood?.hasLikelihoodRatios && (await likelihood.refit({ omit: term }));
      if (smaller && smaller.parameters < likelihood.parameters)
        termTests.push({ term: term.name, ...nestedTest(problem, smaller, likelihood) });
    }
    return { model: await assemble(fit), termTests };
  } finally {
    releaseMemory();
  }
}
