// The user's weights and class weights, and what they mean for inference.

import type { Label } from "../core/data.js";
import { nearestPowerOfTwo } from "../core/elementary.js";
import { sum, tabulate } from "../core/vectors.js";
import type { Responses } from "../families/family.js";
import { levelCode, type OutcomeLevels } from "../families/levels.js";
import type { Summary } from "../results/summary.js";
import { checkWithoutLikelihood } from "./option-rules.js";
import type { FitOptions } from "./options.js";
import { indexOfLevel } from "./outcome.js";

/** How the rows of a problem are weighted. */
export interface Weighting {
  /** The user's weights of the rows in memory, without any class weights. */
  ofRows: Float64Array | undefined;
  /** The user's weights are the objective's times this power of two, which keeps extreme ones in range. */
  scale: number;
  /** Whether each row counts as many times as its weight says, so that the likelihood is a real one. */
  hasLikelihood: boolean;
  /** What the summary says of them. */
  summary: Summary["weights"];
  /** By level. */
  classWeights: number[] | undefined;
}

/** Each level's class weight, given the weight of its rows. */
export function classWeightsOf(
  levels: readonly Label[],
  counts: number[],
  given: FitOptions["classWeights"],
): number[] | undefined {
  if (given === "balanced") return counts.map((count) => sum(counts) / (counts.length * count));
  if (!given) return undefined;
  const weights = levels.map(() => 1);
  for (const [level, weight] of Object.entries(given)) weights[indexOfLevel(levels, level, "classWeights")] = weight;
  return weights;
}

/** The weights that an objective gives some rows: the user's, times any class weights, over the scale. */
export function objectiveWeights(
  { outcomes, weights }: Responses,
  outcome: OutcomeLevels,
  { classWeights, scale }: Pick<Weighting, "classWeights" | "scale">,
): Float64Array | undefined {
  if (!classWeights && scale === 1) return weights;
  return tabulate(
    outcomes.length,
    (i) => ((weights?.[i] ?? 1) * (classWeights?.[levelCode(outcome, outcomes[i])] ?? 1)) / scale,
  );
}

/** What all rows weigh. */
export interface WeightTotals {
  rows: number;
  weight: number;
  /** The weight at each of the outcome's levels. */
  counts: number[];
  /** Whether there are weights, and whether each is a whole number. */
  isWeighted: boolean;
  areWhole: boolean;
}

/** The weight of all rows under some class weights. */
export function classWeightedTotal({ weight, counts }: WeightTotals, classWeights: number[] | undefined): number {
  return classWeights ? sum(counts.map((count, c) => count * classWeights[c])) : weight;
}

/** Settles what the weights mean. */
export function weightingOf(
  totals: WeightTotals,
  outcome: OutcomeLevels,
  options: FitOptions,
  ofRows?: Float64Array,
): Weighting {
  const { rows, weight, counts, isWeighted, areWhole } = totals;
  const classWeights = classWeightsOf(outcome.levels, counts, options.classWeights);
  const hasLikelihood = areWhole && !classWeights;
  if (!hasLikelihood) checkWithoutLikelihood(options);
  return {
    ofRows,
    scale: isWeighted || classWeights ? nearestPowerOfTwo(classWeightedTotal(totals, classWeights) / rows) : 1,
    hasLikelihood,
    summary: isWeighted
      ? { kind: areWhole ? "frequency" : "sampling", name: options.weights, total: weight }
      : undefined,
    classWeights,
  };
}
