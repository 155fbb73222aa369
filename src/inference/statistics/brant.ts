// Brant's (1990) test: a binary logit is fitted at each threshold, and their slopes are compared.

import { moved, scale, tabulate } from "../../core/vectors.js";
import { maximize } from "../../estimators/likelihood/maximize.js";
import { EXACT } from "../../estimators/likelihood/separation.js";
import { binaryFamily } from "../../families/single.js";
import { congruent, times } from "../../linalg/symmetric.js";
import { gram } from "../../matrix/passes.js";
import { type Basis, plainBasis } from "../../objectives/basis.js";
import { fitted } from "../../objectives/fitted.js";
import { Objective } from "../../objectives/glm.js";

/**
 * Where a group has no case at some level, two splits share a slope, and its difference has no variance but rounding.
 * Taking this share off each split's own covariance makes that negative, so that no test counts it.
 */
const ROUNDING = 1e-8;

/**
 * The user's slopes at each later threshold less those at the first, and the covariance of these differences. Nothing
 * if a binary fit has no single finite maximum.
 */
export async function slopeDifferences(
  { objective, toUser }: Basis,
  cases: number,
): Promise<{ differences: Float64Array; covariance: Float64Array } | undefined> {
  const { dataset, settings, columns, intercepts: splits, totals, monitor } = objective;
  const { matrix, outcomes, weights } = dataset;
  const side = columns + 1;
  const n = splits * side;
  const point = new Float64Array(n);
  const inverses: Float64Array[] = [];
  const above: Float64Array[] = [];
  const joint = new Float64Array(n * n);
  for (let l = 0; l < splits; l++) {
    const split = new Objective(
      { ...dataset, outcomes: outcomes.map((level) => +(level > l)) },
      { ...settings, family: binaryFamily("logit") },
    );
    const maximum = await maximize(plainBasis(split), EXACT);
    if (maximum.status !== "converged" || maximum.aliased.length) return undefined;
    const { basis, solution } = maximum;
    point.set(basis.toUser(solution.point), l * side);
    inverses.push(congruent(maximum.inverse as Float64Array, side, basis.toUser));
    const { probabilities } = await fitted(basis.objective, solution.point);
    above.push(tabulate(matrix.rows, (i) => probabilities[2 * i + 1]));
    // For j <= l, the covariance of a row's two outcomes is P(y > l) (1 - P(y > j)).
    for (let j = 0; j <= l; j++) {
      const shared = tabulate(matrix.rows, (i) => (weights?.[i] ?? 1) * above[l][i] * (1 - above[j][i]));
      if (j === l) scale(shared, 1 - ROUNDING);
      const block = await gram(matrix, shared, monitor);
      for (let a = 0; a < side; a++) {
        const row = times(inverses[l], times(block, inverses[j].subarray(a * side, (a + 1) * side)));
        for (let b = 0; b < side; b++)
          joint[(j * side + a) * n + l * side + b] = joint[(l * side + b) * n + j * side + a] = row[b];
      }
    }
  }
  const padded = new Float64Array(objective.parameterCount);
  const width = toUser(padded).length - splits;
  const differencesOf = (all: Float64Array): Float64Array => {
    const differences = new Float64Array((splits - 1) * width);
    for (let l = 1; l < splits; l++) {
      padded.set(moved(all.subarray(l * side, l * side + columns), -1, all.subarray(0, columns)));
      differences.set(toUser(padded).subarray(0, width), (l - 1) * width);
    }
    return differences;
  };
  return {
    differences: differencesOf(point),
    covariance: scale(congruent(joint, n, differencesOf), 1 / (cases * totals.weight)),
  };
}
