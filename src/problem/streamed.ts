// The problem of a source of batches. Its model is that of the held rows, which have every level, and its sums run over all.

import type { Label } from "../core/data.js";
import type { Monitor } from "../core/monitor.js";
import { scale, sum } from "../core/vectors.js";
import { codeValues } from "../design/codes.js";
import type { ColumnDescription } from "../design/encoding.js";
import { findOutcome } from "../design/level-index.js";
import { indexOfLabel } from "../design/terms/factor.js";
import type { Outcomes } from "../families/family.js";
import { levelCode } from "../families/levels.js";
import { FAMILIES } from "../families/registry.js";
import { streamed } from "../matrix/streamed.js";
import { totalsOf } from "../objectives/dataset.js";
import { GlmObjective } from "../objectives/glm.js";
import type { FirstPassStatistics } from "./first-pass.js";
import type { FitOptions } from "./options.js";
import { checkDomain, type Outcome } from "./outcome.js";
import { type CheckedRows, type Problem, problemOf, specify, withColumnMeans } from "./problem.js";
import type { Passes } from "./source.js";
import { classWeightedTotal, objectiveWeights, weightingOf } from "./weights.js";

/** The problem of a source. `held` is the sample of its first pass; where that is all rows, they are fitted in memory. */
export async function streamedProblem(
  held: CheckedRows,
  first: FirstPassStatistics,
  passes: Passes,
  options: FitOptions,
  monitor: Monitor,
): Promise<Problem> {
  const { rows, cases, heldWeights, levelCounts } = first;
  if (rows === heldWeights.length) {
    const whole = problemOf(held, options, monitor);
    // A source that cannot be read twice is refused now, and not on the day that it has grown.
    for await (const _ of passes(() => undefined));
    return { ...whole, cases, isBatched: true };
  }
  const encoding = held.encoding && withCounts(held.encoding, levelCounts.slice(1));
  const { specification, responses } = specify({ ...held, encoding, weightKind: first.weightKind }, options, monitor);
  const { settings, outcome, ...rest } = specification;
  const counts = weightsOfLevels(outcome.levels, levelCounts[0], (label) => findOutcome(outcome.levels, label));
  const totals = { rows, weight: first.weight, counts, kind: first.weightKind };
  const weighting = weightingOf(totals, outcome, options);

  const matrix = streamed(rows, held.matrix, () =>
    passes(({ y, weights, offsets, encode }) => {
      if (y.length === 0) return undefined;
      const outcomes = outcomeNumbers(y, outcome);
      return {
        ...encode(encoding?.design),
        outcomes,
        offsets,
        weights: objectiveWeights({ outcomes, weights }, outcome, weighting),
      };
    }),
  );
  const weight = classWeightedTotal(totals, weighting.classWeights) / weighting.scale;
  const sampleWeights = objectiveWeights({ ...responses, weights: heldWeights }, outcome, weighting) as Float64Array;
  const dataset = { ...responses, matrix, weights: scale(sampleWeights, weight / sum(sampleWeights)) };
  const leastWeight = (first.leastWeight * Math.min(...(weighting.classWeights ?? [1]))) / weighting.scale;
  // The null model gives only a start and a scale, for which the sample's will do.
  const objective = new GlmObjective(dataset, withColumnMeans(settings, dataset, weighting), {
    ...totalsOf(dataset, settings.family),
    weight,
    leastWeight,
  });
  return { ...rest, outcome, objective, weighting, counts, cases, isBatched: true };
}

/** The weight at each of some levels, from those of their spellings. */
function weightsOfLevels(
  levels: readonly (Label | null)[],
  spellings: FirstPassStatistics["levelCounts"][number] | undefined,
  indexOf: (label: Label | null) => number,
): number[] {
  const weights = levels.map(() => 0);
  for (const { label, weight } of levels.length > 0 ? (spellings?.values() ?? []) : [])
    weights[indexOf(label)] += weight;
  return weights;
}

/** A description of the columns with the factors' counts in all rows. */
function withCounts(encoding: ColumnDescription, levelCounts: FirstPassStatistics["levelCounts"]): ColumnDescription {
  const variables = encoding.design.variables.map((variable, k) =>
    variable.levels
      ? {
          ...variable,
          counts: weightsOfLevels(variable.levels, levelCounts[k], (label) => indexOfLabel(variable, label)),
        }
      : variable,
  );
  const counts = variables.flatMap(({ levels, counts = [] }) => (levels ? [[...counts]] : []));
  const factors = encoding.factors.map((factor, k) => ({ ...factor, counts: counts[k] }));
  return { ...encoding, design: { ...encoding.design, variables }, factors };
}

/** A batch's outcomes as the family numbers them. */
function outcomeNumbers(y: ArrayLike<Label>, outcome: Outcome): Outcomes {
  const definition = FAMILIES[outcome.model].outcome;
  if (definition.kind === "numbers") {
    const values = new Float64Array(y as ArrayLike<number>);
    checkDomain(values, outcome.name, outcome.model, definition.domain);
    return values;
  }
  const { levels, codes } = codeValues(y);
  // An unknown level means that the source has changed, which the end of the pass finds.
  const numbers = levels.map((level) => levelCode(outcome, Math.max(findOutcome(outcome.levels, level), 0)));
  return codes.map((code) => numbers[code]);
}
