import { warning } from "../core/warning.js";
import { option, phrase } from "../core/wording.js";
import { Cholesky } from "../linalg/cholesky.js";
import { fittingBasis } from "../objectives/basis.js";
import { FirthObjective } from "../objectives/firth.js";
import { caseCount, solverOptionsOf } from "../problem/problem.js";
import { fisherScoring } from "../solvers/fisher-scoring.js";
import { sampledPoint } from "../solvers/sampling.js";
import { checkFiniteData } from "../solvers/solver.js";
import type { Estimator } from "./estimator.js";
import { independentBasis } from "./likelihood/aliasing.js";
import { checkSmall, fitAtMaximum } from "./likelihood/fit.js";
import { conclude } from "./likelihood/maximize.js";
import { bestOfStarts } from "./likelihood/restarts.js";

/** Firth's bias-reduced estimates. The fit's value is the loss without the penalty. */
export const firthEstimator: Estimator = {
  appliesTo: ({ problem }) => !!problem.options.firth,
  async fit({ problem }) {
    checkSmall(problem, "firth");
    const options = solverOptionsOf(problem);
    const given = await fittingBasis(problem.objective);
    await checkFiniteData(given.objective);
    const independent = await independentBasis(given);
    const basis = independent ?? given;
    const { objective } = basis;
    const { isCanonical } = objective.family;
    const adjusted = new FirthObjective(objective, caseCount(problem));
    const sampled = await sampledPoint(objective);
    let root = await fisherScoring(adjusted, objective.identified(sampled.point ?? adjusted.nullPoint()), options);
    // A row of high leverage can give the penalised likelihood a second maximum.
    if (isCanonical) root = await bestOfStarts(objective, root, fisherScoring, adjusted, options);
    const { value, hessian } = await objective.withHessian(root.point);
    const inverse = Cholesky.damped(hessian, root.point.length).inverse();
    const maximum = await conclude(
      basis,
      { ...root, value },
      { divergence: [], inverse, aliased: independent?.aliased },
    );
    return fitAtMaximum(problem, maximum, {
      profiled: { objective: adjusted, value: root.value, solve: fisherScoring },
      // Under other links the adjusted score is the gradient of no function.
      hasLikelihoodRatios: isCanonical,
      whyStopped: () =>
        warning("not-converged", "The corrected estimates did not settle.", phrase`raise ${option("maxIterations")}`, {
          advice: phrase`use a penalty instead, such as ${option("l2", "auto")}`,
          fix: { set: { firth: false, l2: "auto" } },
        }),
    });
  },
};
