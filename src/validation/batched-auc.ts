// The exact AUC of more rows than memory holds, by merging sorted runs (Knuth, The Art of Computer Programming, 5.4).
import { forEachTie, type Observed } from "../core/metrics.js";

/** Keeps lists of arrays outside memory. */
export interface Store {
  append(record: readonly Float64Array[]): number;
  read(address: number): unknown[];
}

/** A page has this many ties, each as its key, the weight of its others and the weight of its events. */
const PAGE_TIES = 256;
/** About this many pages are merged at once. */
const MERGED_PAGES = 200;

/** The chance that an event has a higher key than another row, with a tie as one half. */
export class BatchedAuc {
  private readonly store: Store;
  private readonly pages: [firstKey: number, address: number][] = [];

  constructor(store: Store) {
    this.store = store;
  }

  /** Stores one batch as a sorted run. */
  add(observed: Observed, event: number, keys: Float64Array): void {
    const ties: number[] = [];
    forEachTie(observed, event, keys, (row, others, events) => ties.push(keys[row], others, events));
    for (let at = 0; at < ties.length; at += 3 * PAGE_TIES) {
      this.pages.push([ties[at], this.store.append([new Float64Array(ties.slice(at, at + 3 * PAGE_TIES))])]);
    }
  }

  /** NaN without both kinds of row. */
  finish(): number {
    const pages = this.pages.sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0));
    let open: Float64Array[] = [];
    let [allOthers, allEvents, wins] = [0, 0, 0];
    for (let next = 0; next < pages.length; ) {
      for (const [, address] of pages.slice(next, next + MERGED_PAGES))
        open.push(this.store.read(address)[0] as Float64Array);
      next += MERGED_PAGES;
      // No page that is still closed has a key below the first of the next.
      const isComplete = (key: number): boolean => next >= pages.length || key < pages[next][0];
      const [keys, outcomes, weights]: number[][] = [[], [], []];
      open = open.flatMap((page) => {
        let at = 0;
        for (; at < page.length && isComplete(page[at]); at += 3) {
          for (let outcome = 0; outcome < 2; outcome++) {
            if (page[at + 1 + outcome] === 0) continue;
            keys.push(page[at]);
            outcomes.push(outcome);
            weights.push(page[at + 1 + outcome]);
          }
        }
        return at < page.length ? [page.subarray(at)] : [];
      });
      forEachTie({ outcomes, weights: new Float64Array(weights) }, 1, new Float64Array(keys), (_, others, events) => {
        wins += events * (allOthers + others / 2);
        allOthers += others;
        allEvents += events;
      });
    }
    return wins / (allOthers * allEvents);
  }
}
