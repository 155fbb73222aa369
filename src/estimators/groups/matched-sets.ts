import { nearestPowerOfTwo } from "../../core/elementary.js";
import { refuseData } from "../../core/error.js";
import { warning } from "../../core/warning.js";
import { groupingTerm, phrase, quoteList } from "../../core/wording.js";
import type { Grouping } from "../../design/membership.js";
import { SAFE_STEP } from "../../families/categorical.js";
import type { Factorization } from "../../linalg/cholesky.js";
import { valueError } from "../../matrix/moments.js";
import { plainBasis, type RescaledBasis, rescaledBasis } from "../../objectives/basis.js";
import { ConditionalLikelihood } from "../../objectives/groups/matched-sets.js";
import { parameterNamer, solverOptionsOf } from "../../problem/problem.js";
import { newton } from "../../solvers/newton.js";
import { solvePastOutliers } from "../../solvers/outliers.js";
import { TIGHTEST } from "../../solvers/solver.js";
import type { Estimator } from "../estimator.js";
import { independentBasis } from "../likelihood/aliasing.js";
import { checkSmall, fitAtMaximum, REFIT_STEPS } from "../likelihood/fit.js";
import { conclude } from "../likelihood/maximize.js";
import { findDivergence, provesOverlap } from "../likelihood/separation.js";
import { unsettledWarning } from "./warnings.js";
import { type WithinSets, withinSets } from "./within-sets.js";

/** Differences within this factor of 1 are left as they are, which spares each pass their scaling. */
const USUAL_SIZE = 1e4;

/** Conditional logistic regression (Breslow and Day 1980, chapter 7), with any number of events in a set. */
export const matchedSetsEstimator: Estimator = {
  appliesTo: ({ problem }) => problem.grouping?.kind === "sets",
  async fit({ problem }) {
    const grouping = problem.grouping as Grouping;
    checkSmall(problem, [groupingTerm(grouping)]);
    const within = withinSets(problem, grouping);
    const given = scaledBasis(within);
    const constant = [...given.scales.keys()].filter((j) => given.scales[j] === 0).map(parameterNamer(problem));
    if (constant.length === given.scales.length) {
      refuseData(
        phrase`No predictor varies within a set of ${groupingTerm(grouping)}${constant.length ? `: ${quoteList(constant)} cannot be estimated` : ""}.`,
        "add one that differs between a case and its controls",
      );
    }
    const independent = await independentBasis(given);
    const { objective: rows, toUser } = independent ?? given;
    const objective = new ConditionalLikelihood(rows, within.sets);
    const options = { ...solverOptionsOf(problem), tolerance: TIGHTEST };
    const first = await newton(objective, undefined, options);
    const solution = await solvePastOutliers(objective, first, options, (start, rest) =>
      newton(objective, start, rest),
    );
    const factor = solution.factor as Factorization;
    // The likelihood is a softmax over subsets of rows, so a short Newton step proves overlap. See `provesOverlap`.
    const isSound = solution.converged && factor.damping === 0 && factor.dropped === 0;
    const overlaps =
      isSound &&
      ((await objective.largestChange(solution.step)) < SAFE_STEP.canonical ||
        (solution !== first && (await provesOverlap(objective, solution, () => objective.usualCurvatures()))));
    const divergence = overlaps ? [] : await findDivergence(objective, solution);
    const maximum = await conclude({ objective, toUser }, solution, {
      divergence,
      factor,
      inverse: factor.inverse(),
      aliased: independent?.aliased,
    });
    const { size } = objective.layout;
    const fit = await fitAtMaximum(problem, maximum, {
      profiled: { objective, value: maximum.value, solve: newton },
      refitCost: REFIT_STEPS * objective.states * size * (size + 20),
      whyStopped: () => unsettledWarning(maximum.iterations),
    });
    if (constant.length > 0) {
      fit.warnings.push(
        warning(
          "constant-in-sets",
          `${quoteList(constant)} ${constant.length > 1 ? "are" : "is"} constant within every set that has both outcomes. The matching adjusts for such a term, and its own effect cannot be estimated.`,
          "leave it out, or keep only its interactions with terms that vary",
        ),
      );
    }
    return {
      ...fit,
      groups: {
        withinSets: within.objective,
        explained: constant,
        describe: async () => ({ matched: within.facts }),
      },
    };
  },
};

/**
 * The differences at a size whose squares are in range, and at 0 where they are only the rounding error of the values.
 * The `shifts` tell the search for aliased columns how large those values were.
 */
function scaledBasis({ objective, sizes, spreads }: WithinSets): RescaledBasis {
  const error = valueError(objective.shape);
  const scales = spreads.map((spread, j) => {
    if (!(spread > error * sizes[j])) return 0;
    return spread < USUAL_SIZE && spread > 1 / USUAL_SIZE ? 1 : 1 / nearestPowerOfTwo(spread);
  });
  const plain = plainBasis(objective);
  const isPlain = scales.every((scale) => scale === 1);
  return { ...(isPlain ? plain : rescaledBasis(plain, new Float64Array(sizes.length), scales)), shifts: sizes };
}
