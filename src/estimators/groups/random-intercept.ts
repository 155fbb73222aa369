import { refuseData } from "../../core/error.js";
import { sortByGroup } from "../../core/groups.js";
import { present } from "../../core/present.js";
import { pick } from "../../core/vectors.js";
import { type Warning, warning } from "../../core/warning.js";
import { column, groupingTerm, option, phrase, type Remedy, useColumn } from "../../core/wording.js";
import type { Grouping } from "../../design/membership.js";
import { Cholesky } from "../../linalg/cholesky.js";
import { fittingBasis } from "../../objectives/basis.js";
import { selectRows } from "../../objectives/dataset.js";
import { GlmObjective } from "../../objectives/glm.js";
import { MarginalLikelihood } from "../../objectives/groups/random-intercept.js";
import { type Problem, solverOptionsOf } from "../../problem/problem.js";
import { inFormula } from "../../shell/column-names.js";
import { EXACT } from "../../solvers/solver.js";
import type { Estimator } from "../estimator.js";
import { checkSmall, fitAtMaximum, REFIT_STEPS } from "../likelihood/fit.js";
import { conclude, type Maximum, maximize } from "../likelihood/maximize.js";
import { LARGEST_SD, maximizeMarginal, POINTS, solveMarginal, startingSd } from "./marginal-solver.js";
import { precisionOfSd, spreadOf } from "./random-summary.js";
import { unsettledWarning } from "./warnings.js";

/** A σ that gains less log-likelihood than this is 0, but for the solver's error. */
const LEAST_GAIN = 1e-8;

/** Where the most points still move the estimates by this many standard errors, the maximum has not been found. */
const MOST_SHIFT = 0.01;

/** With fewer groups than this, σ is hardly known, and the standard errors take no account of that. */
const FEWEST_GROUPS = 5;

/** Maximum likelihood for a model with one normal random intercept. */
export const randomInterceptEstimator: Estimator = {
  appliesTo: ({ problem }) => problem.grouping?.kind === "random",
  async fit({ problem }) {
    const grouping = problem.grouping as Grouping;
    checkSmall(problem, [groupingTerm(grouping)]);
    checkGroups(problem, grouping);
    // The model of independent rows is the one with σ = 0. It has the same aliased columns and diverging directions.
    const ordinary = await maximize(await fittingBasis(problem.objective), {
      ...EXACT,
      isSilent: true,
    });
    const { likelihood, maximum, warnings } = await maximizeWithGroups(problem, grouping, ordinary);
    const fit = await fitAtMaximum(problem, maximum, {
      profiled: { objective: likelihood, value: maximum.value, solve: solveMarginal },
      refitCost: REFIT_STEPS * likelihood.cost(true),
      whyStopped: () => warnings.pop() ?? unsettledWarning(maximum.iterations),
    });
    const sd = maximum.point[maximum.point.length - 1];
    const modes = Array.from((await likelihood.modesAt(maximum.point)).modes, (mode) => sd * mode + 0);
    if (fit.status === "converged") fit.warnings.push(...groupWarnings(grouping, sd));
    return {
      ...fit,
      groups: {
        modes,
        describe: async (inference) => ({
          random: {
            ...spreadOf(problem, grouping, sd),
            points: likelihood.integration.points,
            ...(inference === "full" && (await precisionOfSd(problem, likelihood, maximum, ordinary))),
          },
        }),
      },
    };
  },
};

/** Refuses groups that cannot tell their own variation from that of the rows. */
function checkGroups({ objective }: Problem, { codes, levels, name }: Grouping): void {
  if (levels.length < 2)
    refuseData(phrase`All used rows have the same ${column(name)}.`, {
      advice: ["leave the random intercept out"],
      fix: { drop: name },
    });
  const { outcomes } = objective.dataset;
  if (objective.family.levels === 0) return;
  const last = new Int32Array(levels.length);
  for (let row = 0; row < codes.length; row++) last[codes[row]] = outcomes[row];
  if (codes.some((code, row) => outcomes[row] !== last[code])) return;
  refuseData(
    phrase`The outcome never varies within a group of ${column(name)}, so the variance of a random intercept has no finite estimate.`,
    "name a column whose groups have several rows",
    useAsClusters(name),
  );
}

/** The maximum of the marginal likelihood. If there is none, `warnings` may say why. */
async function maximizeWithGroups(
  problem: Problem,
  { codes, levels, name }: Grouping,
  ordinary: Maximum,
): Promise<{ likelihood: MarginalLikelihood; maximum: Maximum; warnings: Warning[] }> {
  const groups = sortByGroup(codes, levels.length);
  // A group's likelihood is a product over its cases, so the weights must be the counts themselves.
  const counts = problem.weighting.ofRows;
  const dataset = {
    ...selectRows(ordinary.basis.objective.dataset, groups.order),
    weights: counts && pick(counts, groups.order),
  };
  const independent = new GlmObjective(dataset, problem.objective.settings);
  const withSd = (point: Float64Array, sd: number): Float64Array => Float64Array.from([...point, sd]);
  const atZero = { ...ordinary, point: withSd(ordinary.point, 0), converged: ordinary.status !== "stopped" };
  let likelihood = new MarginalLikelihood(independent, groups, { points: POINTS[0], startingSd: 0 });
  let solution = { ...atZero, iterations: ordinary.iterations };
  const warnings: Warning[] = [];
  if (typeof ordinary.divergence !== "string") {
    const start = withSd(ordinary.point, await startingSd(likelihood, ordinary.point));
    const found = await maximizeMarginal(likelihood, start, solverOptionsOf(problem));
    const { point, value, iterations } = found.solution;
    const sd = Math.abs(point[point.length - 1]);
    const isZero = found.solution.converged && (ordinary.value - value) * independent.totals.weight < LEAST_GAIN;
    const isSettled = sd < LARGEST_SD && found.shift < MOST_SHIFT;
    const converged = found.solution.converged && isSettled;
    likelihood = found.likelihood.with({ startingSd: isZero ? start[start.length - 1] : sd });
    solution = isZero
      ? { ...atZero, iterations }
      : { ...atZero, point: withSd(point.subarray(0, -1), sd), value, iterations, converged };
    if (!isSettled) warnings.push(unboundedWarning(name, sd));
  }

  const { divergence, aliased, basis } = ordinary;
  const size = solution.point.length;
  const { hessian } = await likelihood.withHessian(solution.point);
  // At σ = 0 the other parameters are orthogonal to it, and its own curvature is of no use.
  if (solution.point[size - 1] === 0) {
    for (let k = 0; k < size; k++)
      hessian[k * size + size - 1] = hessian[(size - 1) * size + k] = Number(k === size - 1);
  }
  const factor = Cholesky.damped(hessian, size);
  const isMaximum = solution.converged && (factor.damping === 0 || ordinary.status === "separated");
  const maximum = await conclude(
    { objective: likelihood, toUser: (point) => basis.toUser(point.subarray(0, -1)) },
    { ...solution, converged: isMaximum },
    {
      divergence:
        typeof divergence === "string" ? divergence : isMaximum ? divergence.map((one) => withSd(one, 0)) : [],
      factor,
      inverse: factor.inverse(),
      aliased,
    },
  );
  return { likelihood, maximum, warnings };
}

function useAsClusters(name: string): Remedy {
  return useColumn(name, "cluster", phrase`leave the random intercept out and use ${option("cluster", name)}`);
}

function unboundedWarning(name: string, sd: number): Warning {
  return warning(
    "not-converged",
    phrase`The standard deviation between the groups of ${column(name)} reached ${sd.toPrecision(3)} without settling. The groups and the predictors leave next to nothing to chance, so the likelihood may have no finite maximum.`,
    useAsClusters(name),
  );
}

function groupWarnings({ name, levels }: Grouping, sd: number): Warning[] {
  return present([
    sd === 0 &&
      warning(
        "zero-variance",
        phrase`The variance between the groups of ${column(name)} is estimated at 0: they differ no more than chance would make them. The estimates are those of the model without the random intercept.`,
      ),
    levels.length < FEWEST_GROUPS &&
      warning(
        "few-clusters",
        phrase`With only ${levels.length} groups of ${column(name)}, their variance is hardly known, and the standard errors of terms that vary between them tend to be too small.`,
        useColumn(name, "factor", `write factor(${inFormula(name)}) in place of the random intercept`),
      ),
  ]);
}
