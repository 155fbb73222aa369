// Counts, with a log link. On a 0/1 outcome with sandwich standard errors, this is Zou's (2004) regression for
// risk ratios.
import { logGamma } from "../core/distributions.js";
import { exp, log } from "../core/elementary.js";
import { refuseData } from "../core/error.js";
import { SAFE_STEP } from "./categorical.js";
import {
  type Family,
  type FamilyDefinition,
  type NullModel,
  type Outcomes,
  type Responses,
  withDefaults,
} from "./family.js";
import type { Link } from "./links/link.js";

/** μ = e^η. */
const logLink: Link = { name: "log", apply: log, inverse: exp, derivative: exp };

/** Equal counts have a null loss of 0, and rows without events a mean of 0. These stand in, to give the solvers a scale. */
const LEAST = { lossOverMean: 1e-12, mean: 1e-9 };

/** Half the unit deviance. */
function loss(count: number, mean: number): number {
  return count > 0 ? mean - count - count * log(mean / count) : mean;
}

/** Most counts are below this, so that a table of as many values spares each row its logarithms. */
const SMALL_COUNTS = 256;

/** The same function, which remembers its values for small counts. */
function remembering(valueAt: (count: number) => number): (count: number) => number {
  const known: (number | undefined)[] = new Array(SMALL_COUNTS);
  return (count) => {
    if (!(count < SMALL_COUNTS)) return valueAt(count);
    known[count] ??= valueAt(count);
    return known[count];
  };
}

/** The variance is the mean. */
export const poissonFamily: Family = withDefaults({
  link: logLink,
  levels: 0,
  isCanonical: true,
  ratio: "rateRatio",
  separability: { margins, sideOf: (count) => (count === 0 ? -1 : 0), ownSideLoss: 0, safeStep: SAFE_STEP.canonical },
  kernel: { id: 4, scratchArrays: 0, cost: 80 },
  nullModel,
  interceptsFor: (means) => means.map(log),
  curvatureAt: ([mean]) => ({ typical: mean, greatest: 2 * mean }),
  writeFitted(eta, _, out, start) {
    out[start] = exp(eta[0]);
  },
  derivative: ({ fitted }) => fitted[0],
  variance: (mean) => mean,
  loss,
  saturatedLogLikelihood: remembering((count) => (count > 0 ? count * log(count) - count - logGamma(count + 1) : 0)),
});

/** One rate for all rows: the sum of the counts over that of the exposures e^offset. */
function nullModel({ outcomes, weights, offsets }: Responses, weight: number): NullModel {
  const meanOf = (valueAt: (row: number) => number): number => {
    let total = 0;
    for (let i = 0; i < outcomes.length; i++) total += (weights ? weights[i] : 1) * valueAt(i);
    return total / weight;
  };
  const mean = meanOf((i) => outcomes[i]) || LEAST.mean;
  // Exposures are taken relative to the greatest, so that none overflows.
  const greatest = offsets?.reduce((a, b) => Math.max(a, b), -Infinity) ?? 0;
  const offset = offsets ? greatest + log(meanOf((i) => exp(offsets[i] - greatest))) : 0;
  const lossAtMean = remembering((count) => loss(count, mean));
  const nullLoss = meanOf((i) =>
    offsets ? loss(outcomes[i], mean * exp(offsets[i] - offset)) : lossAtMean(outcomes[i]),
  );
  return { means: Float64Array.of(mean), offset, loss: Math.max(nullLoss, LEAST.lossOverMean * mean) };
}

/** For each row -η; and then η for each count above 0, which any change of η harms in the end. */
function margins(outcomes: Outcomes, products: Float64Array, intercepts: Float64Array): Float64Array {
  const rows = outcomes.length;
  const result = new Float64Array(2 * rows);
  for (let i = 0; i < rows; i++) {
    const eta = products[i] + intercepts[0];
    result[i] = -eta;
    if (outcomes[i] > 0) result[rows + i] = eta;
  }
  return result;
}

/** Whole numbers from 0 up. */
export const poisson: FamilyDefinition = {
  outcome: {
    kind: "numbers",
    domain: {
      has: (value) => value >= 0 && Number.isInteger(value),
      description: "counts, which are whole numbers from 0 up",
      remedy: ["for a rate, model the count with ", { term: "offset(log(exposure))", kind: "exposure" }],
    },
    inspect({ outcomes, offsets }) {
      if (outcomes.every((count) => count === 0))
        refuseData("Every usable row has a count of 0. A Poisson model needs some events.");
      if (outcomes.some((count) => count > 1)) return {};
      // A 0/1 outcome varies less than a count of the same mean. Over an exposure, it still has a rate.
      return { ratio: offsets ? "rateRatio" : "riskRatio", needsSandwich: true };
    },
  },
  suits: "counts",
  options: ["firth", "offset"],
  metrics: ["deviance", "rmse"],
  format: 3,
  create: () => poissonFamily,
};
