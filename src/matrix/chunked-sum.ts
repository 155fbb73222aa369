// One pass over a matrix in memory, on any number of threads, with the same bits. The blocks are cut into chunks by the
// problem's shape alone. Each chunk is summed from zero in the order of its rows, and the chunks are added in order.
import { addScaled } from "../core/vectors.js";
import type { WorkerPool } from "../wasm/worker-pool.js";
import type { Region, Workspace } from "../wasm/workspace.js";
import { Handover } from "./handover.js";
import type { ProductWindow } from "./window.js";

/**
 * A window, and what is summed from it, all in regions from `Workspace.sums`. Kernel calls may be made later and on
 * another thread, so `add` and `flush` must read nothing that a kernel writes.
 */
export interface Accumulator<T> {
  window: ProductWindow;
  /** For the block that is in the window. */
  add(first: number, count: number): void;
  /** Once the kernels are through with that block. */
  read?: ((first: number, count: number) => void) | undefined;
  /** At the end of a chunk. */
  flush?: (() => void) | undefined;
  /** Once the sums hold the totals. */
  finish(): T;
}

/** Work is counted in multiplications, about 2e7 a millisecond. A chunk has at least this much. */
export const CHUNK_WORK = 3e6;
/** A chunk also has this much for each number that it sums, so that adding up the chunks costs little. */
const WORK_PER_SUM = 600;
const MOST_CHUNKS = 32;
/** Chunks that end before their turn wait in at most this many numbers, and slots hold at most as many. */
const MOST_SUMS = 2e7;

/** About a tenth of a millisecond, in which a worker that is running ends most blocks. */
const POLLS_BEFORE_SLEEP = 1000;

/** An accumulator, and the chunk that it is summing. */
interface Slot<T> {
  accumulator: Accumulator<T>;
  sums: Region[];
  /** -1 while it has none. */
  chunk: number;
  /** The chunk's rows that are yet to be loaded. */
  next: number;
  end: number;
}

/** The state of one pass. Call `step` until it `isDone`, and then `finish`. */
export class ChunkedSum<T> {
  private readonly slots: Slot<T>[];
  /** The first slots are posted to the workers. The calling thread keeps the last for itself, unless chunks are too few. */
  private readonly postedSlots: number;
  private readonly blockRows: number;
  private readonly chunks: number;
  /** The steps since a block was last loaded that found all slots being worked on. */
  idlePolls = 0;
  private readonly handover = new Handover();
  private chunksBegun = 0;
  private chunksAdded = 0;
  /** The sums of the chunks that have ended before their turn. */
  private readonly waiting = new Map<number, Float64Array[]>();
  /** The arrays of such chunks that have since been added. New ones would cost more than the copying does. */
  private readonly spare: Float64Array[][] = [];
  private totals: Float64Array[] = [];

  constructor(
    workspace: Workspace,
    private readonly rows: number,
    workPerRow: number,
    open: (workspace: Workspace) => Accumulator<T>,
    private readonly threads?: { pool: WorkerPool; workers: number },
  ) {
    const openSlot = (): Slot<T> => {
      const accumulator = open(workspace);
      return { accumulator, sums: workspace.takeSums(), chunk: -1, next: 0, end: 0 };
    };
    const first = openSlot();
    this.blockRows = first.accumulator.window.blockRows;
    const length = first.sums.reduce((total, region) => total + region.length, 0);
    const affordable = Math.min((rows * workPerRow) / Math.max(CHUNK_WORK, WORK_PER_SUM * length), MOST_SUMS / length);
    this.chunks = 2 * Math.floor(Math.min(affordable, MOST_CHUNKS, this.blocks) / 2) || 1;

    const workers = threads?.workers ?? 0;
    this.slots = [first];
    while (this.slots.length < Math.min(2 * workers + 1, this.chunks)) this.slots.push(openSlot());
    this.postedSlots = this.slots.length > 1 ? Math.min(2 * workers, this.slots.length) : 0;
  }

  get isDone(): boolean {
    return this.chunksAdded === this.chunks;
  }

  /** Loads one block into a free slot, and returns its rows. With none free it helps the workers, and returns 0. */
  step(): number {
    const pool = this.threads?.pool;
    for (let index = 0; index < this.slots.length; index++) {
      if (index < this.postedSlots && !pool?.isFree(index)) continue;
      const count = this.advance(index);
      if (count === 0) continue;
      this.idlePolls = 0;
      return count;
    }
    for (let index = 0; index < this.postedSlots; index++) if (pool?.takeOver(index)) return 0;
    if (++this.idlePolls % POLLS_BEFORE_SLEEP === 0)
      for (let index = 0; index < this.postedSlots; index++) pool?.sleepFor(index);
    return 0;
  }

  /** The result. `carried` has the sums of any earlier parts of the rows, and gains this one's. */
  finish(carried?: Float64Array[]): T {
    const [{ sums, accumulator }] = this.slots;
    for (const [k, { values }] of sums.entries()) {
      if (this.chunks > 1) values.set(this.totals[k]);
      if (carried?.[k]) addScaled(values, 1, carried[k]);
      if (carried) carried[k] = values.slice();
    }
    return accumulator.finish();
  }

  private get blocks(): number {
    return Math.ceil(this.rows / this.blockRows);
  }

  /** Where chunks are many they shrink towards the end, so that all threads finish together. */
  private firstRowOf(chunk: number): number {
    const share = chunk / this.chunks;
    const block = chunk + Math.floor((this.blocks - this.chunks) * share * (this.chunks > 4 ? 2 - share : 1));
    return Math.min(block * this.blockRows, this.rows);
  }

  /** Gives a free slot its next block, and says how many rows that had. */
  private advance(index: number): number {
    const slot = this.slots[index];
    const { accumulator } = slot;
    const { window } = accumulator;
    if (slot.chunk >= 0) accumulator.read?.(slot.next - window.rows, window.rows);
    if (slot.next === slot.end) {
      if (slot.chunk >= 0) this.endChunk(slot);
      if (this.chunksBegun === this.chunks) return 0;
      slot.chunk = this.chunksBegun++;
      slot.next = this.firstRowOf(slot.chunk);
      slot.end = this.firstRowOf(slot.chunk + 1);
    }
    const { next, end } = slot;
    const count = Math.min(this.blockRows, end - next);
    const issue = (): void => {
      window.load(next, count);
      accumulator.add(next, count);
      if (next + count === end) accumulator.flush?.();
    };
    if (this.postedSlots > 0) this.share(index, issue, count);
    else issue();
    slot.next += count;
    return count;
  }

  /** Posts a slot's block, if that is a worker's and handing it over pays. Otherwise the calling thread does its work. */
  private share(index: number, issue: () => void, rows: number): void {
    const posts = index < this.postedSlots && this.handover.pays;
    const start = performance.now();
    if (posts) this.threads?.pool.post(index, issue);
    else issue();
    this.handover.record(posts, (performance.now() - start) / rows);
  }

  /** Adds a slot's sums to the totals, or sets them aside until their turn, and empties the slot. */
  private endChunk(slot: Slot<T>): void {
    const views = slot.sums.map((region) => region.values);
    if (this.chunks === 1) this.chunksAdded++;
    else if (slot.chunk > 0 && slot.chunk === this.chunksAdded) this.addToTotals(views);
    else this.waiting.set(slot.chunk, this.copyOf(views));
    for (let next = this.waiting.get(this.chunksAdded); next; next = this.waiting.get(this.chunksAdded)) {
      this.waiting.delete(this.chunksAdded);
      if (this.chunksAdded > 0) this.spare.push(next);
      this.addToTotals(next);
    }
    if (this.chunksBegun < this.chunks) for (const view of views) view.fill(0);
    slot.chunk = -1;
  }

  private copyOf(sums: Float64Array[]): Float64Array[] {
    const spare = this.spare.pop();
    for (const [k, copy] of spare?.entries() ?? []) copy.set(sums[k]);
    return spare ?? sums.map((sum) => sum.slice());
  }

  private addToTotals(sums: Float64Array[]): void {
    if (this.chunksAdded === 0) this.totals = sums;
    else for (const [k, total] of this.totals.entries()) addScaled(total, 1, sums[k]);
    this.chunksAdded++;
  }
}
