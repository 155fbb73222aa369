// The problem of a source of batches: that of its held rows, with sums that run over all rows.
import type { Label } from "../core/data.js";
import { scale, sum, tabulate } from "../core/vectors.js";
import type { Design } from "../design/design.js";
import { keyOf, placesOf } from "../design/inputs.js";
import { codeValues } from "../design/levels.js";
import { streamed } from "../matrix/streamed.js";
import { totalsOf } from "../objectives/dataset.js";
import { Objective } from "../objectives/glm.js";
import type { Census } from "./first-pass.js";
import { classWeightsOf, levelCode } from "./outcome.js";
import type { Problem } from "./problem.js";
import type { Passes } from "./source.js";

/** `small` is the problem of the census's held rows, which has every level and has passed every check. */
export async function streamedProblem(small: Problem, census: Census, passes: Passes): Promise<Problem> {
  const { rows, tallies, heldWeights, cases } = census;
  if (rows === heldWeights.length) {
    // A source that cannot be read twice is refused now, and not on the day that it has grown.
    for await (const _ of passes(() => {}));
    return { ...small, cases, isBatched: true };
  }
  const { levels, table, weightScale, objective } = small;
  const countsOf = (own: (Label | null)[], k: number): number[] =>
    own.map((level) => tallies[k].get(keyOf(level))?.weight as number);
  const counts = countsOf(levels, 0);
  const classWeights = classWeightsOf(small, counts, small.options.classWeights);
  const design = table?.encoding.design as Design;
  const factorCounts = design?.variables.flatMap(({ levels }, k) => (levels ? [countsOf(levels, k + 1)] : []));
  for (const [k, factor] of table?.encoding.factors.entries() ?? []) factor.counts = factorCounts[k];

  const weigh = (outcomes: ArrayLike<number>, weights: Float64Array | undefined): Float64Array | undefined =>
    classWeights || weightScale !== 1
      ? tabulate(
          outcomes.length,
          (i) => ((weights?.[i] ?? 1) * (classWeights?.[levelCode(small, outcomes[i])] ?? 1)) / weightScale,
        )
      : weights;
  const outcomesOf = (y: ArrayLike<Label>): Float64Array | Int32Array => {
    if (!levels.length) return new Float64Array(y as number[]);
    const coded = codeValues(y);
    // An unknown level means that the source has changed, which the end of the pass finds.
    const numbers = coded.levels.map((level) => levelCode(small, placesOf(levels).get(keyOf(level)) ?? 0));
    return coded.codes.map((code) => numbers[code]);
  };
  const matrix = streamed(rows, objective.dataset.matrix, () =>
    passes(({ y, weights, offsets, encode }) => {
      if (!y.length) return;
      const outcomes = outcomesOf(y);
      return { ...encode(design), outcomes, offsets, weights: weigh(outcomes, weights) };
    }),
  );

  const weight = (classWeights ? sum(counts.map((count, c) => count * classWeights[c])) : census.weight) / weightScale;
  const weights = weigh(objective.dataset.outcomes, heldWeights) as Float64Array;
  const dataset = { ...objective.dataset, matrix, weights: scale(weights, weight / sum(weights)) };
  // The other totals give only a start and a scale, for which the sample's will do.
  const leastWeight = (census.leastWeight * Math.min(...(classWeights ?? [1]))) / weightScale;
  return {
    ...small,
    objective: new Objective(dataset, objective.settings, { ...totalsOf(dataset, levels.length), weight, leastWeight }),
    weights: small.weights && { ...small.weights, total: census.weight },
    classWeights,
    counts,
    cases,
    isBatched: true,
  };
}
