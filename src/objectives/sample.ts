// Samples of the rows whose weighted sums estimate those of all rows.
import { type Random, seededRandom } from "../core/random.js";
import type { Matrix } from "../matrix/matrix.js";
import { type Dataset, selectRows, type Totals } from "./dataset.js";

/** A level is common if it has this part of an equal share. */
const COMMON = 0.25;

/** Neighbouring rows are quicker to find and to copy, so they are drawn this many at a time. */
const RUN = 4;

/** With weights, a level may need this many rows more than its weight suggests. */
const SPARE_ROWS = 100;

/** About `size` rows, spread over all of them, so that sorted rows are covered. `levels` is 0 for a numeric outcome. */
export function drawSample(dataset: Dataset, totals: Totals, levels: number, size: number): Dataset<Matrix> {
  // The seed is fixed, so that the user's seed has no bearing on the default solver.
  const random = seededRandom(1);
  const shares = levels ? totals.nullModel.means : Float64Array.of(1);
  const isBalanced = !dataset.weights && shares.every((share) => share * shares.length > COMMON);
  const runs = isBalanced ? drawRuns(dataset.outcomes.length, size, random) : undefined;
  return runs ? selectRows(dataset, runs) : drawStratified(dataset, totals.weight, shares, size, random);
}

/** One run from each equal stretch of the rows; or nothing, if the stretches are shorter than a run. */
function drawRuns(rows: number, size: number, random: Random): Int32Array | undefined {
  const runs = Math.ceil(size / RUN);
  const stretch = Math.floor(rows / runs);
  if (stretch < RUN) return undefined;
  const drawn = new Int32Array(runs * RUN);
  for (let k = 0; k < drawn.length; k += RUN) {
    const first = Math.floor((k / drawn.length) * rows + random() * (stretch - RUN));
    for (let i = 0; i < RUN; i++) drawn[k + i] = first + i;
  }
  return drawn;
}

/**
 * Stratified systematic sampling. Each level gets an equal part, so rare events are all kept. Within a level, one row is
 * drawn from each equal stretch of the weight, and stands for that stretch.
 */
function drawStratified(
  dataset: Dataset,
  totalWeight: number,
  shares: Float64Array,
  size: number,
  random: Random,
): Dataset<Matrix> {
  const { outcomes, weights } = dataset;
  const meanWeight = totalWeight / outcomes.length;
  const stretches = new Float64Array(shares.length);
  const rarestFirst = [...shares.keys()].sort((a, b) => shares[a] - shares[b]);
  let left = size;
  for (const [rank, level] of rarestFirst.entries()) {
    const levelWeight = shares[level] * totalWeight;
    const available = Math.ceil(levelWeight / meanWeight) + (weights ? SPARE_ROWS : 0);
    const quota = Math.min(left / (shares.length - rank), available);
    stretches[level] = levelWeight / quota;
    left -= quota;
  }

  // For each level: where the next draw lies in its stretch, and the weight that is still to pass before it.
  const positions = stretches.map(random);
  const waits = stretches.map((stretch, level) => stretch * positions[level]);
  const rows: number[] = [];
  const sampleWeights: number[] = [];
  for (let i = 0; i < outcomes.length; i++) {
    const level = shares.length > 1 ? outcomes[i] : 0;
    const weight = weights ? weights[i] : 1;
    const stretch = stretches[level];
    if (weight < stretch) {
      waits[level] -= weight;
      if (waits[level] >= 0) continue;
      const position = random();
      waits[level] += (1 - positions[level] + position) * stretch;
      positions[level] = position;
    }
    rows.push(i);
    sampleWeights.push(Math.max(weight, stretch));
  }
  return { ...selectRows(dataset, Int32Array.from(rows)), weights: Float64Array.from(sampleWeights) };
}
