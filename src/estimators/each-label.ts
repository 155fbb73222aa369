// A multi-label model without a penalty. Each label may be separated, which only its own binary fit can decide.

import type { Label } from "../core/data.js";
import { warning } from "../core/warning.js";
import { quoteList } from "../core/wording.js";
import { binaryFamily } from "../families/binary.js";
import { hasLabel } from "../families/family.js";
import { logit } from "../families/links/logit.js";
import { GlmObjective } from "../objectives/glm.js";
import { type Problem, parameterNamer } from "../problem/problem.js";
import type { Estimator, Fit } from "./estimator.js";
import { aliasingWarning } from "./likelihood/warnings.js";
import { maximumLikelihoodEstimator } from "./maximum-likelihood.js";
import { ADD_RIDGE } from "./penalty.js";

/** The binary problem of whether a row has a label. */
function problemOfLabel(problem: Problem, label: number): Problem {
  const { objective, outcome, counts } = problem;
  const { matrix, weights } = objective.dataset;
  const settings = { ...objective.settings, family: binaryFamily(logit) };
  return {
    ...problem,
    outcome: { name: outcome.name, model: "binary", levels: [false, true], event: 1 },
    objective: new GlmObjective({ matrix, weights, outcomes: hasLabel(objective.dataset, label) }, settings),
    counts: [objective.totals.weight * problem.weighting.scale - counts[label], counts[label]],
  };
}

/** Maximum likelihood, label by label. */
export const eachLabelEstimator: Estimator = {
  appliesTo: ({ problem }) => problem.objective.family.isMultiLabel,
  async fit(estimation) {
    const { problem } = estimation;
    const { columns, coefficients, intercepts, size } = problem.objective.layout;
    const penalty = { l1: 0, l2: 0, standardize: false };
    const whole: Fit = {
      problem,
      point: new Float64Array(size),
      value: 0,
      iterations: 0,
      status: "converged",
      penalty,
      warnings: [],
    };
    const unfinished: Record<"separated" | "stopped", Label[]> = { separated: [], stopped: [] };
    for (const label of problem.outcome.levels.keys()) {
      const fit = await maximumLikelihoodEstimator.fit({
        ...estimation,
        problem: problemOfLabel(problem, label),
        start: undefined,
      });
      whole.point.set(fit.point.subarray(0, columns), label * columns);
      if (intercepts) whole.point[coefficients + label] = fit.point[columns];
      whole.value += fit.value;
      whole.iterations = Math.max(whole.iterations, fit.iterations);
      if (fit.status !== "converged" && whole.status !== "stopped") whole.status = fit.status;
      if (fit.status === "separated" || fit.status === "stopped")
        unfinished[fit.status].push(problem.outcome.levels[label]);
      // All labels have the same columns.
      const aliased = label === 0 ? (fit.likelihood?.aliased ?? []) : [];
      if (aliased.length > 0) whole.warnings.push(aliasingWarning(aliased.map(parameterNamer(problem))));
    }
    const { separated, stopped } = unfinished;
    if (separated.length > 0)
      whole.warnings.push(
        warning(
          "separation",
          `The predictors separate the rows with ${quoteList(separated)} from those without, so some coefficients have no finite estimate.`,
          ADD_RIDGE,
        ),
      );
    if (stopped.length > 0)
      whole.warnings.push(
        warning("not-converged", `The fit of ${quoteList(stopped)} stopped short of its optimum.`, ADD_RIDGE),
      );
    return whole;
  },
};
