import { refuse } from "../core/error.js";
import { extended } from "../core/extended.js";
import { indicesWhere, moved, pick } from "../core/vectors.js";
import { warning } from "../core/warning.js";
import { useOption } from "../core/wording.js";
import { Cholesky } from "../linalg/cholesky.js";
import { submatrix, times } from "../linalg/symmetric.js";
import { conditionedBasis, narrowed, type RescaledBasis, withoutRoundingNoise } from "../objectives/basis.js";
import type { ColumnRange } from "../objectives/layout.js";
import { estimatedParameters } from "../objectives/likelihood.js";
import { asksForErrors } from "../problem/option-rules.js";
import { solverOptionsOf } from "../problem/problem.js";
import { costsOf, denseParameters } from "../solvers/costs.js";
import { lbfgs } from "../solvers/lbfgs.js";
import { withElimination } from "../solvers/minimize.js";
import { newton } from "../solvers/newton.js";
import { EXACT, type SolverOptions } from "../solvers/solver.js";
import { NEWTON } from "../solvers/tuning.js";
import { type Estimation, type Estimator, type Fit, type Refit, stoppedWarning } from "./estimator.js";
import { checkIdentifiable, fitAtMaximum } from "./likelihood/fit.js";
import { type Maximum, maximize } from "./likelihood/maximize.js";
import { maximizeLarge } from "./likelihood/maximize-large.js";
import { needsWholeCovariance } from "./likelihood/reach.js";
import { ADD_RIDGE } from "./penalty.js";

/** The maximum of the likelihood, with the checks for aliased columns and for separation. */
export const maximumLikelihoodEstimator: Estimator = {
  appliesTo: () => true,
  fit: (estimation) => fitMaximumLikelihood(estimation, solverOptionsOf(estimation.problem)),
};

/** That fit, with other options for its solver. */
export async function fitMaximumLikelihood(
  { problem, recorder, start }: Estimation,
  solverOptions: SolverOptions,
): Promise<Fit> {
  const { objective, options } = problem;
  const parameters = estimatedParameters(objective);
  const wantsErrors = options.inference ? options.inference !== "none" : asksForErrors(options);
  checkIdentifiable(problem);
  const conditioned = await withoutRoundingNoise(conditionedBasis(objective));
  const given = { ...conditioned, objective: await withElimination(conditioned.objective) };
  const isExact = denseParameters(given.objective) <= NEWTON.mostParametersOnRequest;
  const isPartial =
    parameters > NEWTON.mostParameters && !!given.objective.largeFactor && !needsWholeCovariance(problem);
  if (wantsErrors && !(isPartial && isExact) && parameters > NEWTON.mostParametersOnRequest) {
    const canEliminate = given.objective.largeFactor && isExact;
    refuse(
      "limit",
      `${canEliminate ? "With these options, inference" : "Inference"} is limited to ${NEWTON.mostParametersOnRequest} parameters, and this model has ${parameters}.`,
      canEliminate
        ? useOption(
            "inference",
            "coefficients",
            "with Wald intervals, observed information, and no hc3, strata or marginal effects",
          )
        : useOption("inference", "none"),
    );
  }
  const observed = extended(solverOptions, { observe: recorder?.observer() });
  const maximum = await (isExact ? maximize(given, observed, start) : maximizeLarge(given, observed));
  if (!isPartial && (wantsErrors || parameters <= NEWTON.mostParameters)) maximum.inverse ??= maximum.factor?.inverse();
  const { pass, hessian } = costsOf(given.objective);
  const isPlain = maximum.basis === given && maximum.status === "converged";
  return fitAtMaximum(problem, maximum, {
    profiled: { objective: maximum.basis.objective, value: maximum.value, solve: newton },
    withoutColumns: (columns) => withoutColumns(given, maximum, columns),
    refitCost: isPlain ? 5 * pass : (maximum.status === "separated" ? 40 : 8) * (hessian + pass),
    whyStopped: () =>
      maximum.divergence === "undecided"
        ? warning("not-converged", "The likelihood is so flat that it may have no finite maximum.", ADD_RIDGE)
        : stoppedWarning(maximum.iterations),
  });
}

/** The model without some columns, or nothing if its fit stops short. */
async function withoutColumns(given: RescaledBasis, full: Maximum, columns: ColumnRange): Promise<Refit | undefined> {
  const { objective } = given;
  const { layout } = objective;
  const { inverse } = full;
  if (full.basis === given && full.status === "converged" && inverse) {
    // The full model's inverse Hessian, conditioned on the dropped coefficients being 0, is nearly the smaller model's.
    const dropped = layout.indicesIn(columns);
    const block = Cholesky.damped(submatrix(inverse, layout.size, dropped), dropped.length);
    const project = (vector: Float64Array): Float64Array => {
      const multipliers = new Float64Array(vector.length);
      for (const [k, value] of block.solve(pick(vector, dropped)).entries()) multipliers[dropped[k]] = value;
      const projected = moved(vector, -1, times(inverse, multipliers));
      for (const k of dropped) projected[k] = 0;
      return projected;
    };
    const preconditioner = { apply: (gradient: Float64Array) => project(times(inverse, gradient)), isReliable: true };
    const smaller = await lbfgs(
      objective,
      { point: project(full.point), preconditioner },
      { tolerance: 1e-14, maxIterations: 25 },
    );
    if (smaller.converged)
      return { value: smaller.value, parameters: estimatedParameters(objective) - dropped.length + block.dropped };
  }
  const kept = indicesWhere(layout.columns, (j) => j < columns.start || j >= columns.end);
  const rest = narrowed(given, kept);
  const smaller = await maximize({ ...rest, objective: await withElimination(rest.objective) }, EXACT);
  return smaller.status === "stopped"
    ? undefined
    : { value: smaller.value, parameters: estimatedParameters(smaller.basis.objective) };
}
