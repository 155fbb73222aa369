// An order of texts in which like ones are near, found by simulated annealing. The numbers were tuned on the bundle.
import { log } from "../src/core/elementary.js";
import { seededRandom } from "../src/core/random.js";
import { addRuns, type Holder, savingAt, stretchCosts } from "./repeats.js";

const SWEEPS = 150;
/** The places that a text is offered in each sweep. */
const OFFERS = 4;
/** The scale of the Gumbel noise on each offer in the first sweep, in the units of `savingAt`. It falls to nothing. */
const HEAT = 120;

/** A text to be placed. */
export interface Piece {
  text: string;
  /** The pieces that must stay before it. */
  needs: Piece[];
}

interface Entry extends Holder {
  piece: Piece;
  needs: Entry[];
  neededBy: Entry[];
}

function entriesOf(pieces: Piece[]): Entry[] {
  const entries = new Map<Piece, Entry>();
  let start = 0;
  for (const [index, piece] of pieces.entries()) {
    const needs = piece.needs.map((need) => entries.get(need));
    const entry: Entry = { piece, index, start, length: piece.text.length, runs: [], needs, neededBy: [] };
    for (const need of needs) need.neededBy.push(entry);
    entries.set(piece, entry);
    start += entry.length;
  }
  return [...entries.values()];
}

/** Places beside texts that share a run with the entry, or as near to them as it may go. Place k is before entry k. */
function offersFor({ runs, needs, neededBy }: Entry, count: number, random: () => number): number[] {
  const oneOf = <T>(items: T[]): T => items[Math.floor(random() * items.length)];
  const first = needs.reduce((place, { index }) => Math.max(place, index + 1), 0);
  const last = neededBy.reduce((place, { index }) => Math.min(place, index), count);
  return Array.from({ length: runs.length && OFFERS }, () => {
    const [one, other] = [oneOf(runs), oneOf(runs)];
    const { index } = oneOf((one.weight > other.weight ? one : other).holders);
    return Math.min(last, Math.max(first, index + oneOf([0, 1])));
  });
}

function move(entry: Entry, place: number, order: Entry[]): void {
  const [from, to] = [entry.index, place > entry.index ? place - 1 : place];
  order.splice(to, 0, ...order.splice(from, 1));
  for (let k = Math.min(from, to); k <= Math.max(from, to); k++) {
    order[k].index = k;
    order[k].start = k && order[k - 1].start + order[k - 1].length;
  }
}

/** The pieces in an order that gzips well. They are given in an order that meets their needs. */
export function byLikeness<T extends Piece>(pieces: T[]): T[] {
  const entries = entriesOf(pieces);
  const runs = addRuns(
    entries,
    pieces.map(({ text }) => text),
  );
  const order = [...entries];
  const length = entries.reduce((sum, entry) => sum + entry.length, 0);
  const random = seededRandom(1);
  for (let sweep = 1; sweep <= SWEEPS; sweep++) {
    const heat = HEAT * (1 - sweep / SWEEPS) * (1 - sweep / SWEEPS);
    const stretchCostAt = stretchCosts(runs, length);
    for (const entry of entries) {
      const places = [entry.index, ...offersFor(entry, order.length, random)];
      const scores = places.map((place) => {
        const position = order[place]?.start ?? length;
        return savingAt(entry, position) - entry.length * stretchCostAt(position) - heat * log(-log(random()));
      });
      move(entry, places[scores.indexOf(Math.max(...scores))], order);
    }
  }
  return order.map(({ piece }) => piece as T);
}
