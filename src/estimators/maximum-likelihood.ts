// The three ways to an estimate: maximum likelihood, a penalised optimum, and gradient ascent.

import { FastlogitError } from "../core/error.js";
import { estimatedParameters } from "../inference/refits.js";
import { caseCount } from "../inference/standard-errors.js";
import { namer } from "../model/summarize.js";
import { conditionedBasis, type RescaledBasis } from "../objectives/basis.js";
import { asksForErrors } from "../problem/option-rules.js";
import type { Problem } from "../problem/problem.js";
import type { Status, Summary } from "../results/summary.js";
import { MOST_NEWTON_PARAMETERS, NEWTON_PARAMETERS } from "../solvers/costs.js";
import type { Goal, Solution } from "../solvers/solver.js";
import type { Recorder } from "../solvers/trace.js";
import { maximizeFirth } from "./firth.js";
import { type Maximum, maximize, maximizeLarge } from "./likelihood/maximize.js";
import { maximizeFlexible } from "./location-scale.js";
import type { Penalizer, Penalty } from "./penalized.js";

/** Where a fit ended, by any of the three ways. */
export interface Estimation {
  /** On the user's columns. */
  point: Float64Array;
  value: number;
  iterations: number;
  /** The weight updates made, where that is not one an iteration. */
  updates?: number;
  status: Status;
  penalty?: Summary["penalty"];
  /** Without a penalty: the maximum, and the basis that it was sought in. */
  likelihood?: { given: RescaledBasis; maximum: Maximum } | undefined;
}

/** Feeds a recorder with one visit for each iteration. */
export function observerFor(
  recorder: Recorder | undefined,
  toUser = (point: Float64Array) => point,
): ((point: Float64Array) => void) | undefined {
  let count = 0;
  return (
    recorder &&
    ((point) => {
      recorder.note(() => ({ epoch: count, update: count, point: toUser(point) }));
      count++;
    })
  );
}

/** Maximum likelihood, or Firth's correction of it. */
export async function estimateUnpenalized(problem: Problem, goal: Goal, recorder?: Recorder): Promise<Estimation> {
  const { objective, options, warnings, roles, table } = problem;
  const { rows, columns } = objective.dataset.matrix;
  if (columns > rows) {
    throw new FastlogitError(
      "too-many-columns",
      `There are ${columns} columns but only ${rows} usable rows, so no single fit is best. Add a penalty, such as l2: "auto".`,
    );
  }
  const parameters = estimatedParameters(objective);
  const wantsErrors = options.inference ? options.inference !== "none" : asksForErrors(options);
  if ((roles || options.firth) && parameters > NEWTON_PARAMETERS) {
    const message = `Options firth, scale and nominal are limited to ${NEWTON_PARAMETERS} parameters, and this model needs ${parameters}. Use fewer terms.`;
    throw new FastlogitError("limit", message);
  }
  if (wantsErrors && parameters > MOST_NEWTON_PARAMETERS) {
    throw new FastlogitError(
      "limit",
      `Inference is limited to ${MOST_NEWTON_PARAMETERS} parameters, and this model has ${parameters}. Set inference to "none".`,
    );
  }
  const isExact = wantsErrors || parameters <= NEWTON_PARAMETERS;
  if (!isExact) {
    const message = `With more than ${NEWTON_PARAMETERS} parameters, aliased columns are not looked for, and would have arbitrary slopes. Add an l2 penalty.`;
    warnings.push({ code: "aliasing-unchecked", message });
  }
  const given = conditionedBasis(objective);
  let maximum: Maximum;
  if (roles) maximum = await maximizeFlexible(objective, roles, goal, namer({ design: table?.encoding.design }));
  else if (options.firth) maximum = await maximizeFirth(given, goal, caseCount(problem));
  else
    maximum = await (isExact ? maximize : maximizeLarge)(
      given,
      recorder ? { ...goal, observe: observerFor(recorder) } : goal,
    );
  const { basis, solution, status } = maximum;
  return {
    point: basis.toUser(solution.point),
    value: solution.value,
    iterations: solution.iterations,
    status,
    likelihood: { given, maximum },
  };
}

/** A penalised solution, on the user's columns. */
export function penalizedEstimation(
  problem: Problem,
  penalizer: Penalizer,
  penalty: Penalty,
  { point, value, iterations, converged }: Solution,
): Estimation {
  return {
    point: penalizer.toUser(point),
    value,
    iterations,
    status: converged ? "converged" : "stopped",
    penalty: { l1: penalty.l1, l2: penalty.l2, standardize: !!problem.options.standardize },
  };
}
