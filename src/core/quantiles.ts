import { sum } from "./vectors.js";

/** A sum of weights may fall short of its share by this much of the total, through rounding. */
const ROUNDING = 1e-12;

/** Pivots stand at multiples of this share of a range, which no usual order of rows defeats. */
const GOLDEN_RATIO = 0.6180339887;

/**
 * For each share, the least value at or below which that share of the weight lies, so a weight of 2 is two rows. Hoare's
 * selection sorts only as much as the shares need.
 */
export function quantiles(values: ArrayLike<number>, weights: Float64Array | undefined, shares: number[]): number[] {
  const keys = new Float64Array(values);
  const masses = weights?.slice();
  const massOf = (start: number, end: number): number => (masses ? sum(masses.subarray(start, end)) : end - start);
  const total = massOf(0, keys.length);
  const found = shares.map(() => NaN);
  const ranges = [{ start: 0, end: keys.length, before: 0, wanted: [...shares.keys()] }];
  for (const [round, { start, end, before, wanted }] of ranges.entries()) {
    const pivot = keys[start + Math.floor((((round + 1) * GOLDEN_RATIO) % 1) * (end - start))];
    const [below, above] = partition(keys, masses, start, end, pivot);
    const lower = before + massOf(start, below);
    const upper = lower + massOf(below, above);
    const left = wanted.filter((k) => below > start && (shares[k] - ROUNDING) * total <= lower);
    const right = wanted.filter((k) => above < end && (shares[k] - ROUNDING) * total > upper);
    for (const k of wanted) found[k] = pivot;
    if (left.length > 0) ranges.push({ start, end: below, before, wanted: left });
    if (right.length > 0) ranges.push({ start: above, end, before: upper, wanted: right });
  }
  return found;
}

/** Moves a range's keys below a pivot to its start, and those above it to its end. Gives where those equal to it lie. */
function partition(
  keys: Float64Array,
  masses: Float64Array | undefined,
  start: number,
  end: number,
  pivot: number,
): [number, number] {
  let below = start;
  let above = end;
  for (let k = start; k < above; ) {
    const key = keys[k];
    const other = key < pivot ? below++ : key > pivot ? --above : k;
    keys[k] = keys[other];
    keys[other] = key;
    if (masses) {
      const mass = masses[k];
      masses[k] = masses[other];
      masses[other] = mass;
    }
    if (!(key > pivot)) k++;
  }
  return [below, above];
}
