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
  const dropped = layout.indicesIn(columns);
  const isRegular = full.status === "converged" || (objective.family.isConvex && divergesApart(full, dropped));
  const inverse = full.basis === given && isRegular ? full.inverse : undefined;
  const conditioned = inverse && conditionedOnZeros(inverse, layout.size, dropped);
  if (conditioned && full.status === "converged") {
    const { project, dependent } = conditioned;
    const preconditioner = { apply: (gradient: Float64Array) => project(times(inverse, gradient)), isReliable: true };
    const smaller = await lbfgs(
      objective,
      { point: project(full.point), preconditioner },
      { tolerance: 1e-14, maxIterations: 25 },
    );
    if (smaller.converged)
      return { value: smaller.value, parameters: estimatedParameters(objective) - dropped.length + dependent };
  }
  const kept = indicesWhere(layout.columns, (j) => j < columns.start || j >= columns.end);
  const rest = narrowed(given, kept);
  const narrow = await withElimination(rest.objective);
  if (conditioned && full.status === "separated") {
    const near = await newton(narrow, pick(conditioned.project(full.point), layout.indicesOfSubset(kept)), EXACT);
    if (near.converged) return { value: near.value, parameters: estimatedParameters(narrow) };
  }
  const smaller = await maximize({ ...rest, objective: narrow }, EXACT);
  return smaller.status === "stopped"
    ? undefined
    : { value: smaller.value, parameters: estimatedParameters(smaller.basis.objective) };
}

/**
 * The full model's inverse Hessian, conditioned on some coefficients being 0, is nearly the smaller model's. `project`
 * sets those to 0 and lets the others make up for it. `dependent` counts those that add no constraint.
 */
function conditionedOnZeros(
  inverse: Float64Array,
  size: number,
  zeros: Int32Array,
): { project(vector: Float64Array): Float64Array; dependent: number } {
  const block = Cholesky.damped(submatrix(inverse, size, zeros), zeros.length);
  const project = (vector: Float64Array): Float64Array => {
    const multipliers = new Float64Array(vector.length);
    for (const [k, value] of block.solve(pick(vector, zeros)).entries()) multipliers[zeros[k]] = value;
    const projected = moved(vector, -1, times(inverse, multipliers));
    for (const k of zeros) projected[k] = 0;
    return projected;
  };
  return { project, dependent: block.dropped };
}

/**
 * Whether a separated fit has each diverging direction wholly among some parameters, or wholly among the others. Its
 * point without those parameters is then a sound start: no huge estimate is left without the one that it cancelled.
 */
function divergesApart({ status, divergence }: Maximum, indices: Iterable<number>): boolean {
  if (status !== "separated" || !Array.isArray(divergence)) return false;
  const isAmong = new Set(indices);
  return divergence.every((direction) => {
    const moving = indicesWhere(direction.length, (k) => direction[k] !== 0);
    return moving.every((k) => isAmong.has(k) === isAmong.has(moving[0]));
  });
}
