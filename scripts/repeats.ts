// What gzip saves on the repeats among some texts, by where they stand. It looks back only 32 kB, and near repeats cost
// it the fewest bits. This is a model in plain arithmetic, since zlib's own output differs between machines.
import { log } from "../src/core/elementary.js";

/** Likeness is judged by shared runs of characters: the length of a run, and its weight. */
const RUN_KINDS = [
  [4, 1],
  [6, 0.3],
  [10, 0.4],
];
/** A run with more holders than this is near wherever a text goes. */
const MOST_HOLDERS = 50;
/** The characters that the tables below tell apart. */
const GRAIN = 64;

/** A text in its present place. */
export interface Holder {
  index: number;
  start: number;
  length: number;
  /** The runs that it shares with others. */
  runs: Run[];
}

/** All the runs that just these texts have. */
interface Run {
  holders: Holder[];
  weight: number;
}

/** A distance costs its logarithm. The saving fades around gzip's reach, since a run may be anywhere in its text. */
const SAVINGS = Float64Array.from({ length: 38_400 / GRAIN }, (_, k) => {
  const distance = k * GRAIN;
  const withinReach = Math.min(1, Math.max(0, (37_500 - distance) / 10_000));
  return withinReach * (8 + log(34_500 / (distance + 1500)) / Math.LN2);
});

const saving = (distance: number): number => (distance < 38_400 ? SAVINGS[Math.floor(distance / GRAIN)] : 0);

const middleOf = ({ start, length }: Holder): number => start + (length >> 1);

function holdersOfRuns(texts: string[], length: number): Iterable<number[]> {
  const holders = new Map<string, number[]>();
  texts.forEach((text, k) => {
    for (let i = 0; i + length <= text.length; i++) {
      const run = text.slice(i, i + length);
      if (!holders.has(run)) holders.set(run, [k]);
      else if (holders.get(run).at(-1) !== k) holders.get(run).push(k);
    }
  });
  return holders.values();
}

/** Gives each holder the runs that its text shares with others, and returns all of those. */
export function addRuns(holders: Holder[], texts: string[]): Run[] {
  const runs = new Map<string, Run>();
  for (const [length, weight] of RUN_KINDS) {
    for (const indices of holdersOfRuns(texts, length)) {
      if (indices.length < 2 || indices.length > MOST_HOLDERS) continue;
      const key = String(indices);
      if (!runs.has(key)) runs.set(key, { holders: indices.map((k) => holders[k]), weight: 0 });
      runs.get(key).weight += weight;
    }
  }
  for (const run of runs.values()) for (const holder of run.holders) holder.runs.push(run);
  return [...runs.values()];
}

/** What a text's runs would save if it moved to this position, between their nearest holders on either side. */
export function savingAt(holder: Holder, position: number): number {
  const { index, start, length, runs } = holder;
  const gap = position > start ? position - length : position;
  let sum = 0;
  for (const { holders, weight } of runs) {
    let before = 1e6;
    let after = 1e6;
    for (const other of holders) {
      if (other === holder) continue;
      const offset = middleOf(other) - (other.index > index ? length : 0) - gap;
      if (offset < 0) before = Math.min(before, -offset);
      else after = Math.min(after, offset);
    }
    sum += weight * (saving(before + length / 2) + saving(after + length / 2) - saving(before + after));
  }
  return sum;
}

/** For a position, what each character put there costs the repeats that span it. `length` is that of all the texts. */
export function stretchCosts(runs: Run[], length: number): (position: number) => number {
  const costs = new Float64Array(Math.floor(length / GRAIN) + 1);
  for (const { holders, weight } of runs) {
    holders.sort((a, b) => a.index - b.index);
    for (let k = 1; k < holders.length; k++) {
      const [from, to] = [middleOf(holders[k - 1]), middleOf(holders[k])];
      const slope = (weight * (saving(to - from) - saving(to - from + 512))) / 512;
      costs[Math.floor(from / GRAIN)] += slope;
      costs[Math.floor(to / GRAIN)] -= slope;
    }
  }
  for (let k = 1; k < costs.length; k++) costs[k] += costs[k - 1];
  return (position) => costs[Math.floor(position / GRAIN)];
}
