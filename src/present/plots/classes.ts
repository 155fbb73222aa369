// Each class against the rest, as the ROC curve, the calibration and the residuals take them.

import { forEachTie, type Observed } from "../../core/metrics.js";
import { dot, sum, tabulate } from "../../core/vectors.js";
import type { Assessment } from "../inputs/assessment.js";
import { MOST_SERIES } from "../svg/marks.js";

/** One class, and what the model says of it in each row. */
export interface ClassCurve {
  name: string;
  level: number;
  /** The class's colour and shape. */
  series: number;
  probabilities: Float64Array;
  /** Rises with the probability, and keeps apart the rows whose probabilities round to 0 or 1. */
  keys: Float64Array;
}

/** The classes of a plot. */
export interface Classes {
  /** What the plot is about: the outcome, or a binary model's event. */
  subject: string;
  observed: Observed;
  classes: ClassCurve[];
  notes: string[];
}

/** Rows with like probabilities. */
export interface Bin {
  /** The number of cases, which for sampling weights is the effective number. */
  size: number;
  predicted: number;
  observed: number;
  /** The mean of p (1 - p). */
  variance: number;
}

/** A binary model's event, or else the commonest of the classes that occur. */
export function classesOf({ parameters, names, judged: observed }: Assessment): Classes {
  const { levels, event } = parameters;
  const rows = observed.outcomes.length;
  const totals = levels.map(() => 0);
  for (let row = 0; row < rows; row++) totals[observed.outcomes[row]] += observed.weights?.[row] ?? 1;
  const occurring = [...levels.keys()].filter((level) => totals[level] > 0).sort((a, b) => totals[b] - totals[a]);
  const shown = event !== undefined ? [event] : occurring.slice(0, MOST_SERIES).sort((a, b) => a - b);
  const classes = shown.map((level, series): ClassCurve => {
    const probabilities = tabulate(rows, (row) => observed.probabilities[row * levels.length + level]);
    const keys = observed.keysOf(level);
    return { name: names.level(names.outcome, levels[level]), level, series, probabilities, keys };
  });
  if (event !== undefined) return { subject: names.event(levels[event]), observed, classes, notes: [] };
  const cut =
    shown.length < occurring.length ? [`These are the ${shown.length} commonest of ${occurring.length}.`] : [];
  return { subject: names.outcome, observed, classes, notes: ["Each class is set against all others.", ...cut] };
}

/** Up to `count` bins of about equal weight, by rising probability. Rows with one probability stay together. */
export function binsOf(
  observed: Observed,
  { level, probabilities }: ClassCurve,
  count: number,
  areFrequencies: boolean,
): Bin[] {
  const { weights, outcomes } = observed;
  const total = weights ? sum(weights) : outcomes.length;
  // Sampling weights are worth (Σw)² / Σw² cases in all (Kish 1965).
  const worth = !weights || areFrequencies ? 1 : total / dot(weights, weights);
  const sums = new Map<number, Bin>();
  let below = 0;
  forEachTie(observed, level, probabilities, (row, others, events) => {
    const [weight, p] = [others + events, probabilities[row]];
    const index = Math.floor((count * (below + weight / 2)) / total);
    const bin = sums.get(index) ?? { size: 0, predicted: 0, observed: 0, variance: 0 };
    bin.size += weight;
    bin.predicted += weight * p;
    bin.observed += events;
    bin.variance += weight * p * (1 - p);
    sums.set(index, bin);
    below += weight;
  });
  return [...sums.values()].map(({ size, predicted, observed, variance }) => ({
    size: size * worth,
    predicted: predicted / size,
    observed: observed / size,
    variance: variance / size,
  }));
}
