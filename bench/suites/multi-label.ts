import { embedded, recipe } from "../data/datasets.js";
import type { Matrix } from "../data/matrix.js";
import { trueScores } from "../data/outcomes.js";
import type { Random } from "../data/random.js";
import { intel } from "../race/sides.js";
import { cholesky } from "../race/workloads.js";
import { workloadSuite } from "./workload.js";

const LABELS = 30;

/** Bit k says whether a row has label k. The commonest label is in about a quarter of the rows, and the rarest in 1 of 70. */
function labelBits(random: Random, x: Matrix): Float64Array {
  const bits = new Float64Array(x.rows);
  for (let k = 0; k < LABELS; k++) {
    for (const [row, score] of trueScores(random, x, 3).entries())
      if (score + random.logistic() > 2.3 + (5.5 * k) / (LABELS - 1)) bits[row] += 2 ** k;
  }
  return bits;
}

/** One fit of all labels, against a binary fit for each, at equal accuracy. The peer is the fastest on `embeddings`. */
export const multiLabel = workloadSuite("multi-label", {
  data: recipe(100_000, embedded(768), labelBits),
  problem: () => ({ model: "multilabel", l2: 1e-6 }),
  gap: 1e-6,
  target: 5,
  peers: [[intel("logistic"), 0.03]],
  reference: [cholesky, 1e-6],
});
