// What a split deals out, in an order that depends only on what the rows hold. Folds then stay the same when rows are
// shuffled, levels renamed, columns rescaled, or repeated rows replaced by counts.

import type { Label } from "../core/data.js";
import { sortByGroup } from "../core/groups.js";
import { once } from "../core/once.js";
import { seededRandom } from "../core/random.js";
import { sortedOrder } from "../core/sorting.js";
import { dot, pick, range, sum, tabulate } from "../core/vectors.js";
import { codeValues } from "../design/codes.js";
import { classCount, type Responses } from "../families/family.js";
import { columnMoments } from "../matrix/moments.js";
import { products, rowSums } from "../matrix/passes.js";
import { inMemory } from "../matrix/streamed.js";
import { conditionedBasis } from "../objectives/basis.js";
import type { Totals } from "../objectives/dataset.js";
import type { Problem } from "../problem/problem.js";

/** A unit is a row, or a group of rows. */
export interface Units {
  /** Each row's unit. */
  ofRow: Int32Array;
  /** The number of cases in each unit that may go to different folds: a row's frequency, or else 1. */
  cases: Int32Array | Float64Array;
  /** The units of each stratum, in order. A stratum is a level of the outcome. */
  strata: Int32Array[];
  /** Whether two neighbours in a stratum hold the same values. */
  areAlike(first: number, second: number): boolean;
}

/** Units are sorted by `primary`, which no name bears on, and then by `secondary`, which tells any two rows apart. */
interface SortKeys {
  primary: Float64Array;
  secondary: Float64Array;
}

/** Keys are about 1 in size, and equal within this. */
const KEY_ERROR = 1e-9;

/** A primary key is rounded to this many steps, so that rounding error does not part like rows. */
const KEY_STEPS = 2 ** 26;

/** The indices that have each code. */
function membersOf(codes: ArrayLike<number>, count: number): Int32Array[] {
  const { order, starts } = sortByGroup(new Int32Array(codes), count);
  return Array.from({ length: count }, (_, code) => order.subarray(starts[code], starts[code + 1]));
}

/** Some values less their weighted mean, over their standard deviation. */
function standardScores(values: ArrayLike<number>, weights: Float64Array): Float64Array {
  const scores = Float64Array.from(values);
  const total = sum(weights);
  const mean = dot(scores, weights) / total;
  const squares = scores.map((value) => (value - mean) * (value - mean));
  const deviation = Math.sqrt(dot(squares, weights) / total);
  return scores.map((value) => (deviation > KEY_ERROR * Math.abs(mean) ? (value - mean) / deviation : 0));
}

/** A numeric outcome; or for a set of labels the sum of their rarities, so that rare labels are spread over the folds. */
function outcomeValues({ outcomes, labelSets }: Responses, { nullModel }: Totals): ArrayLike<number> {
  const rarities = labelSets?.map((set) =>
    set.reduce((total, label) => total + 1 / Math.sqrt(nullModel.means[label]), 0),
  );
  return rarities ? pick(rarities, outcomes) : outcomes;
}

/**
 * Both keys are sums over a row's standardised columns. The primary one weights each column by its mean in the row's own
 * class, or by its correlation with a numeric outcome. The secondary one has arbitrary weights.
 */
async function rowKeys({ objective, weighting }: Problem, rowsByLevel: Int32Array[]): Promise<SortKeys> {
  const { dataset, monitor, family, totals } = conditionedBasis(objective).objective;
  const matrix = inMemory(dataset.matrix);
  const { rows, columns } = matrix;
  const weights = weighting.ofRows ?? new Float64Array(rows).fill(1);
  const { means, deviations } = await columnMoments(matrix, weighting.ofRows, monitor);
  const inverses = deviations.map((deviation) => deviation && 1 / deviation);
  const random = seededRandom(1);
  const arbitrary = inverses.map((inverse) => (inverse * (1 + random())) / Math.sqrt(columns));
  const outcomeScores = classCount(family) ? undefined : standardScores(outcomeValues(dataset, totals), weights);
  const keys = { primary: new Float64Array(rows), secondary: new Float64Array(rows) };

  for (const members of rowsByLevel) {
    // With two levels, a pass over all rows costs less than a copy of half of them.
    const isCopied = rowsByLevel.length > 2;
    const part = isCopied ? matrix.selectRows(members) : matrix;
    const positions = isCopied ? range(members.length) : members;
    const total = sum(pick(weights, members));
    const shares = new Float64Array(part.rows);
    for (let k = 0; k < members.length; k++)
      shares[positions[k]] = (weights[members[k]] * (outcomeScores?.[members[k]] ?? 1)) / total;
    const sums = await rowSums(part, shares, monitor);
    const telling = sums.map((value, j) => (value - (outcomeScores ? 0 : means[j])) * inverses[j] * inverses[j]);
    const both = new Float64Array(2 * columns);
    both.set(telling);
    both.set(arbitrary, columns);
    const values = await products(part, both, 2, monitor);
    const centre = dot(telling, means);
    for (let k = 0; k < members.length; k++) {
      const row = members[k];
      keys.primary[row] = values[positions[k]] - centre + (outcomeScores?.[row] ?? 0);
      keys.secondary[row] = values[part.rows + positions[k]];
    }
  }
  for (const values of [dataset.offsets, weighting.kind === "frequency" ? undefined : weighting.ofRows]) {
    const factor = 1 + random();
    if (values)
      for (const [row, score] of standardScores(values, weights).entries()) keys.secondary[row] += factor * score;
  }
  return keys;
}

/** A key's step, from 0 up to `KEY_STEPS`. Keys of exactly 0 are common, so that lies inside a step. */
function stepOf(key: number): number {
  return Math.round(((1 + key / (1 + Math.abs(key))) / 2) * (KEY_STEPS - 2)) || 0;
}

/** Sorts plain numbers, which is several times as fast as a comparison function, and then only the ties by one. */
function sortUnits(units: Int32Array, { primary, secondary }: SortKeys): Int32Array {
  const steps = tabulate(units.length, (k) => stepOf(primary[units[k]]));
  const order = sortedOrder(steps);
  const sorted = pick(units, order);
  const sortedSteps = pick(steps, order);
  for (let start = 0, end = 1; start < sorted.length; start = end++) {
    while (end < sorted.length && sortedSteps[end] === sortedSteps[start]) end++;
    if (end > start + 1) sorted.subarray(start, end).sort((a, b) => secondary[a] - secondary[b]);
  }
  return sorted;
}

/** The levels from the rarest up. Those of equal weight go by their rows' keys. */
function rarestFirst(rowsByLevel: Int32Array[], { primary }: SortKeys, weights: Float64Array | undefined): number[] {
  const totalOf = (valueAt: (row: number) => number): number[] =>
    rowsByLevel.map((rows) =>
      Math.fround(rows.reduce((total, row) => total + (weights?.[row] ?? 1) * valueAt(row), 0)),
    );
  const sizes = totalOf(() => 1);
  const squares = once(() => totalOf((row) => primary[row] * primary[row]));
  return [...rowsByLevel.keys()].sort((a, b) => sizes[a] - sizes[b] || squares()[a] - squares()[b]);
}

/** The units of a problem in memory. With `groups`, the rows of one group are a unit. */
export async function unitsOf(problem: Problem): Promise<Units> {
  const { groups, objective, weighting } = problem;
  const { outcomes } = objective.dataset;
  const { rows } = objective.shape;
  const levels = classCount(objective.family);
  const weights = weighting.ofRows;
  const rowsByLevel = levels ? membersOf(outcomes, levels) : [range(rows)];
  const keys = await rowKeys(problem, rowsByLevel);
  const ranked = rarestFirst(rowsByLevel, keys, weights).map((level) => rowsByLevel[level]);
  if (!groups) {
    const counts = weighting.kind === "frequency" ? weights : undefined;
    return {
      ofRow: range(rows),
      cases: counts?.map(Math.ceil) ?? new Int32Array(rows).fill(1),
      strata: ranked.map((members) => sortUnits(members, keys)),
      areAlike: (a, b) =>
        Math.abs(keys.primary[a] - keys.primary[b]) + Math.abs(keys.secondary[a] - keys.secondary[b]) < KEY_ERROR,
    };
  }

  const { levels: names, codes: ofRow } = codeValues(
    Array.from(groups, (group) => (group instanceof Date ? Number(group) : (group as Label))),
  );
  const meanByGroup = (values: Float64Array): Float64Array => {
    const sums = new Float64Array(names.length);
    const totals = new Float64Array(names.length);
    for (let i = 0; i < rows; i++) {
      sums[ofRow[i]] += (weights?.[i] ?? 1) * values[i];
      totals[ofRow[i]] += weights?.[i] ?? 1;
    }
    return sums.map((total, group) => total / totals[group]);
  };
  const groupKeys = { primary: meanByGroup(keys.primary), secondary: meanByGroup(keys.secondary) };
  // A group goes by the rarest level among its rows.
  const stratumOf = new Int32Array(names.length);
  for (let rank = ranked.length - 1; rank >= 0; rank--) for (const row of ranked[rank]) stratumOf[ofRow[row]] = rank;
  return {
    ofRow,
    cases: new Int32Array(names.length).fill(1),
    strata: membersOf(stratumOf, ranked.length).map((members) => sortUnits(members, groupKeys)),
    areAlike: () => false,
  };
}
