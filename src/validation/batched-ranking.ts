// The ranking of more rows than memory holds, by merging sorted runs (Knuth, The Art of Computer Programming, 5.4).
import { sortedOrder } from "../core/sorting.js";
import { type Ranking, sliceTies, type Ties } from "../core/ties.js";

/** Keeps lists of arrays outside memory. */
export interface Store {
  append(record: readonly Float64Array[]): number;
  read(address: number): unknown[];
}

/** A page has this many ties. */
const PAGE_TIES = 256;
/** About this many pages are merged at once. */
const MERGED_PAGES = 200;

function arraysOf({ keys, others, events, otherSquares, eventSquares }: Ties): Float64Array[] {
  return otherSquares && eventSquares ? [keys, others, events, otherSquares, eventSquares] : [keys, others, events];
}

function fromArrays([keys, others, events, otherSquares, eventSquares]: Float64Array[]): Ties {
  return { keys, others, events, otherSquares, eventSquares };
}

/** Some parts as one, in which equal keys are joined. */
function merged(parts: Ties[]): Ties {
  const lists = parts.map(arraysOf);
  const length = parts.reduce((total, { keys }) => total + keys.length, 0);
  const joined = lists[0].map((_, field) => {
    const all = new Float64Array(length);
    let end = 0;
    for (const list of lists) {
      all.set(list[field], end);
      end += list[field].length;
    }
    return all;
  });
  const [keys] = joined;
  const sums = joined.map(() => new Float64Array(length));
  let last = -1;
  for (const index of sortedOrder(keys).reverse()) {
    if (last < 0 || sums[0][last] !== keys[index]) sums[0][++last] = keys[index];
    for (let field = 1; field < sums.length; field++) sums[field][last] += joined[field][index];
  }
  return sliceTies(fromArrays(sums), 0, last + 1);
}

/** Takes the ties of one batch after another, and gives those of all. */
export class BatchedRanking implements Ranking {
  private readonly pages: [firstKey: number, address: number][] = [];
  /** The merged parts, which are stored so that later passes need only read them. */
  private addresses: number[] | undefined;

  constructor(private readonly store: Store) {}

  add(ties: Ties): void {
    for (let at = 0; at < ties.keys.length; at += PAGE_TIES)
      this.pages.push([ties.keys[at], this.write(sliceTies(ties, at, at + PAGE_TIES))]);
  }

  *[Symbol.iterator](): Iterator<Ties> {
    this.addresses ??= this.merge();
    for (const address of this.addresses) yield this.read(address);
  }

  private write(ties: Ties): number {
    return this.store.append(arraysOf(ties).map((values) => values.slice()));
  }

  private read(address: number): Ties {
    return fromArrays(this.store.read(address) as Float64Array[]);
  }

  private merge(): number[] {
    const pages = this.pages.sort(([a], [b]) => (a > b ? -1 : a < b ? 1 : 0));
    const addresses: number[] = [];
    let open: Ties[] = [];
    for (let next = 0; next < pages.length; ) {
      for (const [, address] of pages.slice(next, next + MERGED_PAGES)) open.push(this.read(address));
      next += MERGED_PAGES;
      const all = merged(open);
      // No page that is still closed has a key above the first of the next.
      const waiting = next < pages.length ? all.keys.findIndex((key) => key <= pages[next][0]) : -1;
      const complete = waiting < 0 ? all.keys.length : waiting;
      addresses.push(this.write(sliceTies(all, 0, complete)));
      open = [sliceTies(all, complete, all.keys.length)];
    }
    return addresses;
  }
}
