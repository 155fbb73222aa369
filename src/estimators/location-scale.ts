import { refuseData, refuseOption } from "../core/error.js";
import { present } from "../core/present.js";
import { indicesWhere, range } from "../core/vectors.js";
import { warning } from "../core/warning.js";
import { option, phrase, quote } from "../core/wording.js";
import { columnNamer } from "../design/names.js";
import { inOrdinalForm } from "../families/ordinal.js";
import type { Factorization } from "../linalg/cholesky.js";
import { columnMoments } from "../matrix/moments.js";
import { fittingBasis, narrowed, plainBasis, type RescaledBasis, rescaledBasis } from "../objectives/basis.js";
import type { GlmObjective } from "../objectives/glm.js";
import { isUntied } from "../objectives/likelihood.js";
import { LocationScaleLikelihood, tiesOf } from "../objectives/location-scale.js";
import { untied } from "../objectives/row-model.js";
import { type Problem, solverOptionsOf } from "../problem/problem.js";
import type { Role } from "../results/summary.js";
import { costsOf } from "../solvers/costs.js";
import { newton } from "../solvers/newton.js";
import { TIGHTEST } from "../solvers/solver.js";
import type { Estimator } from "./estimator.js";
import { independentBasis } from "./likelihood/aliasing.js";
import { checkSmall, fitAtMaximum } from "./likelihood/fit.js";
import { conclude, type Maximum } from "./likelihood/maximize.js";
import { OneSided } from "./likelihood/one-sided.js";
import { findDivergence } from "./likelihood/separation.js";

/** About what a refit takes, with room for separated data. */
const REFIT_HESSIANS = 8;

/** Maximum likelihood for an ordinal model with nominal or scale terms. */
export const locationScaleEstimator: Estimator = {
  appliesTo: ({ problem }) => !!problem.roles,
  async fit({ problem }) {
    checkSmall(problem, problem.options.scale ? "scale" : "nominal");
    const maximum = await maximizeLocationScale(problem, problem.roles as Role[]);
    const { pass, hessian } = costsOf(problem.objective);
    return fitAtMaximum(problem, maximum, {
      refitCost: REFIT_HESSIANS * (hessian + pass),
      profiled: { objective: maximum.basis.objective, value: maximum.value, solve: newton },
      whyStopped: () =>
        warning(
          "not-converged",
          "The fit found no single finite maximum.",
          "centre the numeric columns of the scale",
          "use fewer scale and nominal terms",
        ),
    });
  },
};

/** The columns that are aliased among the location's and nominal ones, or among the scale's. */
async function aliasedColumns(
  ordinary: RescaledBasis,
  roles: Role[],
  nameOf: (column: number) => string,
): Promise<number[]> {
  const aliasedAmong = async (...wanted: Role[]): Promise<number[]> => {
    const columns = indicesWhere(roles.length, (j) => wanted.includes(roles[j]));
    const found = await independentBasis(narrowed(ordinary, columns));
    return found?.aliased.map((k) => columns[k]) ?? [];
  };
  const aliased = [...(await aliasedAmong("location", "nominal")), ...(await aliasedAmong("scale"))];
  const needless = await aliasedAmong("nominal");
  const lost = aliased.find((j) => roles[j] === "nominal" && !needless.includes(j));
  if (lost === undefined) return aliased;
  refuseOption(
    `The nominal ${quote(nameOf(lost))} is aliased with earlier terms.`,
    "put it before them in the formula",
  );
}

/** A start at which the levels with only one outcome are fitted already. Newton's method would take 30 steps to get there. */
async function farStart(rows: GlmObjective, parallel: LocationScaleLikelihood): Promise<Float64Array | undefined> {
  const { columns } = rows.layout;
  const plain = rows.with({ family: inOrdinalForm(rows.family, "parallel") });
  const far = (await OneSided.of(plain))?.farFrom(plain.nullPoint());
  return far && parallel.nullPoint().map((value, k) => (k < columns && isUntied(parallel, k) ? far[k] : value));
}

/** Past this ratio of a variance to what it would be for a lone, sound parameter, the maximum is not a single point. */
const MOST_INFLATION = 1e10;

async function maximizeLocationScale(problem: Problem, roles: Role[]): Promise<Maximum> {
  const { objective: model, encoding } = problem;
  const { layout } = model;
  const ordinary = await fittingBasis(model.with({ family: inOrdinalForm(model.family, "parallel") }));
  const aliased = await aliasedColumns(ordinary, roles, columnNamer(encoding?.design));

  // Centring a column of the scale would multiply the other parameters, which no linear map undoes.
  const shifts = ordinary.shifts.map((shift, j) => (roles[j] === "scale" ? 0 : shift));
  const given = rescaledBasis(plainBasis(model), shifts, ordinary.scales);
  const without = (...omitted: Role[]): LocationScaleLikelihood => {
    const kept = roles.map((role, j) => (omitted.includes(role) || aliased.includes(j) ? undefined : role));
    return new LocationScaleLikelihood(given.objective, tiesOf(layout, kept));
  };
  // Parallel lines have the cheapest Hessian, and without the scale the loss is convex. So each fit starts the next.
  const options = { ...solverOptionsOf(problem), tolerance: TIGHTEST };
  const objective = without();
  const parallel = without("nominal", "scale");
  let solution = await newton(parallel, await farStart(given.objective, parallel), options);
  for (const next of present([roles.includes("nominal") && without("scale"), roles.includes("scale") && objective])) {
    const found = await newton(next, solution.point, options);
    solution = { ...found, iterations: solution.iterations + found.iterations };
  }
  if (objective.provesSeparation(solution.value)) {
    refuseData("The predictors split the outcomes completely.", {
      advice: phrase`fit without ${option("scale")} and ${option("nominal")}`,
      fix: { omit: ["scale", "nominal"] },
    });
  }

  const factor = solution.factor as Factorization;
  const inverse = factor.inverse();
  const { squares } = await columnMoments(objective.dataset.matrix, objective.dataset.weights, objective.monitor);
  const usualCurvature = (k: number): number =>
    model.nullCurvature.typical * (k < layout.coefficients ? squares[k % layout.columns] : 1);
  const found = await findDivergence(objective, solution);
  const hasMaximum = found.length === 0;
  // Margins do not show a scale that runs off to 0 or infinity, or one that the coefficients can stand in for.
  const isFlat = (k: number): boolean => {
    const isOfScale = k < layout.coefficients && roles[k % layout.columns] === "scale";
    const variance = inverse[k * (layout.size + 1)];
    const isSound = variance > 0 && variance * usualCurvature(k) < MOST_INFLATION;
    return isUntied(objective, k) && (hasMaximum || isOfScale) && !isSound;
  };
  const divergence = range(layout.size).some(isFlat) || (factor.damping && hasMaximum) ? "undecided" : found;
  const basis = { objective, toUser: (point: Float64Array) => given.toUser(untied(point, objective.ties)) };
  return conclude(basis, solution, { divergence, inverse, aliased });
}
