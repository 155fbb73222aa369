import { log } from "../core/elementary.js";
import { tabulate } from "../core/vectors.js";
import {
  type Family,
  type FamilyDefinition,
  type NullModel,
  type Outcomes,
  type Responses,
  withDefaults,
} from "./family.js";
import { identity } from "./links/identity.js";

/** Least squares: the Gaussian family. Its loss, half the squared error, always has a minimum. */
export const linearFamily: Family = withDefaults({
  link: identity,
  levels: 0,
  isQuadratic: true,
  isCanonical: true,
  estimatesDispersion: true,
  kernel: { id: 0, scratchArrays: 0, cost: 40 },
  nullModel,
  interceptsFor: (means) => means.slice(),
  // The second derivative is 1. Twice that keeps a stochastic step to half of a row's residual.
  curvatureAt: () => ({ typical: 1, greatest: 2 }),
  writeFitted(eta, _, out, start) {
    out[start] = eta[0];
  },
  derivative: () => 1,
  variance: () => 1,
  loss: (outcome, mean) => ((outcome - mean) * (outcome - mean)) / 2,
  // With the variance at its maximum, twice the mean loss.
  logLikelihood: (meanLoss, cases) => (-cases / 2) * (log(4 * Math.PI * meanLoss) + 1),
});

/** A function that is called often is compiled sooner and better than one long loop. */
const STRETCH = 1024;

/** Adds the weighted deviations of a stretch of values from an origin, and their squares, to two sums. */
function addDeviations(
  values: Outcomes,
  weights: Float64Array | undefined,
  origin: number,
  start: number,
  sums: Float64Array,
): void {
  let total = 0;
  let squares = 0;
  for (let i = start, end = Math.min(start + STRETCH, values.length); i < end; i++) {
    const value = values[i] - origin;
    const weighted = weights === undefined ? value : weights[i] * value;
    total += weighted;
    squares += weighted * value;
  }
  sums[0] += total;
  sums[1] += squares;
}

/** The mean of outcome less offset, and half its variance. */
function nullModel({ outcomes, weights, offsets }: Responses, weight: number): NullModel {
  const values = offsets ? tabulate(outcomes.length, (i) => outcomes[i] - offsets[i]) : outcomes;
  // Sums around the first value lose nothing to a mean that dwarfs the spread.
  const origin = values[0];
  const sums = new Float64Array(2);
  for (let start = 0; start < values.length; start += STRETCH) addDeviations(values, weights, origin, start, sums);
  const [total, squares] = sums;
  const loss = Math.max(squares - (total * total) / weight, 0) / weight / 2;
  return { means: Float64Array.of(origin + total / weight), offset: 0, loss };
}

/** Any finite numbers. */
export const linear: FamilyDefinition = {
  outcome: { kind: "numbers" },
  suits: "amounts",
  options: ["offset"],
  metrics: ["rmse"],
  format: 1,
  create: () => linearFamily,
};
