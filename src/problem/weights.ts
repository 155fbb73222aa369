// The user's weights and class weights, and what they mean for inference.

import type { Label } from "../core/data.js";
import { nearestPowerOfTwo } from "../core/elementary.js";
import { refuse, refuseOption } from "../core/error.js";
import { sum, tabulate } from "../core/vectors.js";
import { type Warning, warning } from "../core/warning.js";
import type { WeightKind } from "../core/weight-kind.js";
import { column, omitOption, option, phrase, useOption } from "../core/wording.js";
import type { Responses } from "../families/family.js";
import { levelCode, type OutcomeLevels } from "../families/levels.js";
import type { Summary } from "../results/summary.js";
import { checkWithoutLikelihood } from "./option-rules.js";
import type { FitOptions } from "./options.js";
import { indexOfLevel, type Outcome } from "./outcome.js";

/** How the rows of a problem are weighted. */
export interface Weighting {
  /** The user's weights of the rows in memory, without any class weights. */
  ofRows: Float64Array | undefined;
  /** The user's weights are the objective's times this power of two, which keeps extreme ones in range. */
  scale: number;
  /** `frequency` without weights too. Under `unstated`, only what does not depend on the kind may be computed. */
  kind: WeightKind | "unstated";
  /** The number of cases that the rows stand for: the sum of their frequencies, or else their number. */
  cases: number;
  /** Whether the weights are frequencies and there are no class weights, so that the likelihood is a real one. */
  hasLikelihood: boolean;
  /** What the summary says of them. */
  summary: Summary["weights"];
  /** By level. */
  classWeights: number[] | undefined;
}

/** Each level's class weight, given the weight of its rows. */
function classWeightsOf(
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
  /** Left out if there are no weights. */
  kind: WeightKind | "unstated" | undefined;
}

/** The weight of all rows under some class weights. */
export function classWeightedTotal(
  { weight, counts }: Pick<WeightTotals, "weight" | "counts">,
  classWeights: number[] | undefined,
): number {
  return classWeights ? sum(counts.map((count, c) => count * classWeights[c])) : weight;
}

/** Settles what the weights mean. */
export function weightingOf(
  totals: WeightTotals,
  outcome: OutcomeLevels,
  options: FitOptions,
  ofRows?: Float64Array,
): Weighting {
  const { rows, weight, counts, kind = "frequency" } = totals;
  const isWeighted = totals.kind !== undefined;
  if (!isWeighted && options.weightKind)
    refuseOption(phrase`Option ${option("weightKind")} is given, but no weights.`, omitOption("weightKind"));
  if (kind === "unstated" && options.firth) refuseUnstatedWeights();
  const classWeights = classWeightsOf(outcome.levels, counts, options.classWeights);
  const hasLikelihood = kind === "frequency" && !classWeights && options.surveyStrata === undefined;
  if (!hasLikelihood && kind !== "unstated") checkWithoutLikelihood(options);
  return {
    ofRows,
    scale: isWeighted || classWeights ? nearestPowerOfTwo(classWeightedTotal(totals, classWeights) / rows) : 1,
    kind,
    cases: kind === "frequency" ? weight : rows,
    hasLikelihood,
    summary: isWeighted
      ? { ...(kind !== "unstated" && { kind }), name: options.weights || undefined, total: weight }
      : undefined,
    classWeights,
  };
}

/** The number of identical cases that each of an objective's rows stands for. Nothing if each is one case. */
export function repeatsOf(
  { weighting, outcome }: { weighting: Weighting; outcome: OutcomeLevels },
  { outcomes, weights }: Responses,
): Float64Array | undefined {
  const { kind, scale, classWeights } = weighting;
  if (kind !== "frequency" || !weighting.summary) return undefined;
  return weights?.map((weight, i) => (weight * scale) / (classWeights?.[levelCode(outcome, outcomes[i])] ?? 1));
}

const UNSTATED = "The weights are whole numbers, which may count identical cases or be a survey's weights.";
const STATE_THE_KIND = [useOption("weightKind", "frequency", "for counts"), useOption("weightKind", "sampling")];

/** Refuses a result that depends on a kind of weights that was not stated. */
export function refuseUnstatedWeights(): never {
  refuse("ambiguous-weights", `${UNSTATED} The result depends on which.`, ...STATE_THE_KIND);
}

/** Says why arrays with such weights get no standard errors. */
export function unstatedWeightsWarning(): Warning {
  return warning(
    "ambiguous-weights",
    `${UNSTATED} Standard errors and tests depend on which, and are left out.`,
    ...STATE_THE_KIND,
  );
}

/** Shares with their numbers of trials as weights would pass for a linear outcome, with standard errors that are far too small. */
export function checkNotShares({ name, levels }: Outcome, { outcomes }: Responses, kind: WeightTotals["kind"]): void {
  const mayBeTrials = levels.length === 0 && (kind === "frequency" || kind === "unstated");
  if (!mayBeTrials || outcomes.some((value) => value < 0 || value > 1)) return;
  refuse(
    "ambiguous-model",
    phrase`The outcome ${column(name)} lies between 0 and 1 and has whole weights, as shares of trials do.`,
    "write the outcome as cbind(events, others) for a binary model",
    useOption("model", "linear"),
  );
}
