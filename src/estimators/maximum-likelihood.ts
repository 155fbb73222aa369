import { refuse } from "../core/error.js";
import { extended } from "../core/extended.js";
import { warning } from "../core/warning.js";
import { useOption } from "../core/wording.js";
import { fittingBasis } from "../objectives/basis.js";
import { estimatedParameters } from "../objectives/likelihood.js";
import { asksForInference } from "../problem/option-rules.js";
import { solverOptionsOf } from "../problem/problem.js";
import { costsOf, denseParameters } from "../solvers/costs.js";
import { withElimination } from "../solvers/minimize.js";
import { newton } from "../solvers/newton.js";
import type { SolverOptions } from "../solvers/solver.js";
import { NEWTON } from "../solvers/tuning.js";
import { type Estimation, type Estimator, type Fit, stoppedWarning } from "./estimator.js";
import { checkIdentifiable, fitAtMaximum } from "./likelihood/fit.js";
import { maximize } from "./likelihood/maximize.js";
import { maximizeLarge } from "./likelihood/maximize-large.js";
import { needsWholeCovariance } from "./likelihood/whole-covariance.js";
import { withoutColumns } from "./likelihood/without-columns.js";
import { ADD_RIDGE } from "./penalty.js";

/** The maximum of the likelihood, with the checks for aliased columns and for separation. */
export const maximumLikelihoodEstimator: Estimator = {
  appliesTo: () => true,
  fit: (estimation) => fitMaximumLikelihood(estimation, solverOptionsOf(estimation.problem)),
};

/** The maximum-likelihood fit, with the given options for its solver. */
export async function fitMaximumLikelihood(
  { problem, recorder, start }: Estimation,
  solverOptions: SolverOptions,
): Promise<Fit> {
  const { objective, options } = problem;
  const parameters = estimatedParameters(objective);
  const wantsInference = asksForInference(options);
  checkIdentifiable(problem);
  const conditioned = await fittingBasis(objective);
  const given = { ...conditioned, objective: await withElimination(conditioned.objective) };
  const isExact = denseParameters(given.objective) <= NEWTON.mostParametersOnRequest;
  const isPartial =
    parameters > NEWTON.mostParameters && !!given.objective.largeFactor && !needsWholeCovariance(problem);
  if (wantsInference && !(isPartial && isExact) && parameters > NEWTON.mostParametersOnRequest) {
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
  if (!isPartial && (wantsInference || parameters <= NEWTON.mostParameters))
    maximum.inverse ??= maximum.factor?.inverse();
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
