import { log } from "../core/elementary.js";
import { seededRandom } from "../core/random.js";
import { pick, sum } from "../core/vectors.js";
import type { Input } from "../design/design.js";
import type { Matrix } from "../matrix/matrix.js";
import type { Responses } from "./frame.js";

/**
 * The rows that an objective sums over. With a streamed matrix, the responses are those of its held rows, under weights
 * that add up to the weight of all rows; each part brings its own.
 */
export interface Dataset extends Responses {
  readonly matrix: Matrix;
  /** For a part of a streamed table: the data of the formula's variables. */
  readonly inputs?: Input[];
}

/** What the responses alone tell. */
export interface Totals {
  weight: number;
  leastWeight: number;
  /** Each level's share of the weight; or, without levels, the mean of outcome less offset. */
  shares: Float64Array;
  meanOffset: number;
  /** The mean loss of the best constant, which sets the objective's scale. Levels ignore offsets here. */
  nullValue: number;
}

export function totalsOf({ outcomes, weights, offsets }: Responses, levels: number): Totals {
  const rows = outcomes.length;
  const weight = weights ? sum(weights) : rows;
  const shares = new Float64Array(levels || 1);
  let leastWeight = weights ? Infinity : 1;
  let meanOffset = 0;
  let nullValue = 0;
  for (let i = 0; weights && i < rows; i++) leastWeight = Math.min(leastWeight, weights[i]);
  for (let i = 0; offsets && i < rows; i++) meanOffset += ((weights ? weights[i] : 1) * offsets[i]) / weight;
  if (levels) {
    const counts = new Int32Array(levels);
    if (weights) for (let i = 0; i < rows; i++) shares[outcomes[i]] += weights[i];
    else for (let i = 0; i < rows; i++) counts[outcomes[i]]++;
    for (let c = 0; c < levels; c++) shares[c] = (shares[c] + counts[c]) / weight;
    for (const share of shares) if (share > 0) nullValue -= share * log(share);
  } else {
    // Sums around the first value lose nothing to a mean that dwarfs the spread.
    const origin = outcomes[0] - (offsets ? offsets[0] : 0);
    let total = 0;
    let squares = 0;
    for (let i = 0; i < rows; i++) {
      const value = outcomes[i] - (offsets ? offsets[i] : 0) - origin;
      const weighted = weights ? weights[i] * value : value;
      total += weighted;
      squares += weighted * value;
    }
    shares[0] = origin + total / weight;
    nullValue = Math.max(squares - (total * total) / weight, 0) / weight / 2;
  }
  return { weight, leastWeight, shares, meanOffset, nullValue };
}

/** A copy of some rows' responses. */
export function selectResponses({ outcomes, weights, offsets }: Responses, rows: Int32Array): Responses {
  return {
    outcomes: pick(outcomes, rows),
    weights: weights && pick(weights, rows),
    offsets: offsets && pick(offsets, rows),
  };
}

/** A copy of some rows. */
export function selectRows(dataset: Dataset, rows: Int32Array): Dataset {
  return { ...selectResponses(dataset, rows), matrix: dataset.matrix.selectRows(rows) };
}

/** A level is common if it has this part of an equal share. */
const COMMON = 0.5;
const RUN = 4;

/**
 * About `size` rows whose weighted sums estimate those of all rows. Each level gets an equal part, so rare events
 * are all kept. Within a level, one row is drawn from each equal stretch of the weight, so sorted rows are covered.
 */
export function drawSample(dataset: Dataset, totals: Totals, levels: number, size: number): Dataset {
  const { outcomes, weights } = dataset;
  // The seed is fixed, so that the user's seed has no bearing on the default solver.
  const random = seededRandom(1);
  const shares = levels ? totals.shares : Float64Array.of(1);
  if (!weights && shares.every((share) => share * shares.length > COMMON)) {
    // No level needs favour, so short runs of rows will do, which are quicker to find and to copy.
    const runs = Math.ceil(size / RUN);
    const stretch = Math.floor(outcomes.length / runs);
    const rows = new Int32Array(runs * RUN);
    for (let k = 0; k < rows.length; k++)
      rows[k] =
        k % RUN ? rows[k - 1] + 1 : Math.floor((k / rows.length) * outcomes.length + random() * (stretch - RUN));
    if (stretch >= RUN) return selectRows(dataset, rows);
  }
  const meanWeight = totals.weight / outcomes.length;
  const stretches = new Float64Array(shares.length);
  let left = size;
  [...shares.keys()]
    .sort((a, b) => shares[a] - shares[b])
    .forEach((level, rank) => {
      const levelWeight = shares[level] * totals.weight;
      const quota = Math.min(left / (shares.length - rank), Math.ceil(levelWeight / meanWeight) + (weights ? 100 : 0));
      stretches[level] = levelWeight / quota;
      left -= quota;
    });

  // For each level: the weight that is still to pass before the next draw, and that draw's place in its stretch.
  const places = stretches.map(random);
  const waits = stretches.map((stretch, level) => stretch * places[level]);
  const rows: number[] = [];
  const sampleWeights: number[] = [];
  for (let i = 0; i < outcomes.length; i++) {
    const level = levels ? outcomes[i] : 0;
    const weight = weights ? weights[i] : 1;
    const stretch = stretches[level];
    if (weight < stretch) {
      waits[level] -= weight;
      if (waits[level] >= 0) continue;
      const place = random();
      waits[level] += (1 - places[level] + place) * stretch;
      places[level] = place;
    }
    rows.push(i);
    sampleWeights.push(Math.max(weight, stretch));
  }
  return { ...selectRows(dataset, Int32Array.from(rows)), weights: Float64Array.from(sampleWeights) };
}
