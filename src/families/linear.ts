import { log } from "../core/elementary.js";
import { type Family, type FamilyDefinition, type NullModel, type Responses, withDefaults } from "./family.js";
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

/** The mean of outcome less offset, and half its variance. */
function nullModel({ outcomes, weights, offsets }: Responses, weight: number): NullModel {
  // Sums around the first value lose nothing to a mean that dwarfs the spread.
  const origin = outcomes[0] - (offsets ? offsets[0] : 0);
  let total = 0;
  let squares = 0;
  for (let i = 0; i < outcomes.length; i++) {
    const value = outcomes[i] - (offsets ? offsets[i] : 0) - origin;
    const weighted = weights ? weights[i] * value : value;
    total += weighted;
    squares += weighted * value;
  }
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
