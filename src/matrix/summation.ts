// Sums over all blocks of a matrix, on any number of threads, with the same bits. The blocks are cut into chunks by the
// problem's shape alone. Each chunk is summed from zero in the order of its rows, and the chunks are added in order.

import type { Monitor } from "../core/monitor.js";
import { addScaled } from "../core/vectors.js";
import { Crew } from "../wasm/crew.js";
import { type Region, returnWorkspace, takeWorkspace, type Workspace } from "../wasm/workspace.js";
import type { Matrix } from "./matrix.js";
import { type Part, partsOf } from "./streamed.js";
import type { Window } from "./window.js";

/**
 * A window, and what is summed from it, all in regions from `Workspace.sums`. Kernel calls may be made later and on
 * another thread, so `add` and `flush` must read nothing that a kernel writes.
 */
export interface Summer<T> {
  window: Window;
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
const CHUNK_WORK = 3e6;
/** A chunk also has this much for each number that it sums, so that adding up the chunks costs little. */
const WORK_PER_SUM = 600;
const MOST_CHUNKS = 32;
/** Chunks that end before their turn wait in at most this many numbers, and slots hold at most as many. */
const MOST_SUMS = 2e7;

/** A pass of this much work uses the workers that are up, and they are started once such passes add up to that much. */
const SHARED_WORK = 4 * CHUNK_WORK;
const STARTING_WORK = 8e7;

/** A look at slots that are all being worked on counts as this much work, so a dead worker is soon heard of. */
const LOOK_WORK = 500;

/** The work for each row. Fetching a value costs about four multiplications, and a loss as much as a dozen values. */
export function rowWork(matrix: Matrix, effort: number): number {
  return (matrix.stored / matrix.rows + 12) * (effort + 4) * (matrix.isSparse ? 4 : 1);
}

interface Slot<T> {
  summer: Summer<T>;
  sums: Region[];
  /** The chunk that it sums, if any, and that chunk's rows that are yet to be loaded. */
  chunk: number;
  next: number;
  end: number;
}

/**
 * `effort` is the multiplications for each stored value. `prepare` is called for each part of the rows, with the number
 * of rows before it, and what it returns is called once for each slot.
 */
export async function sumBlocks<P extends Part, T>(
  whole: P,
  monitor: Monitor,
  effort: number,
  prepare: (part: P, before: number) => (workspace: Workspace) => Summer<T>,
): Promise<T> {
  const carried: Float64Array[] | undefined = whole.matrix.parts && [];
  let result: T | undefined;
  let before = 0;
  const add = async (part: P): Promise<void> => {
    for (const step of sumPart(part.matrix, effort, prepare(part, before), monitor, carried)) {
      if (typeof step !== "number") [result] = step;
      else if (monitor.spend(step)) await monitor.pause();
    }
    before += part.matrix.rows;
  };
  if (carried) for await (const part of partsOf(whole)) await add(part);
  else await add(whole);
  return result as T;
}

/** Without a pause, a dead worker is never heard of. So this many looks in a row, about a second, give up on it. */
const MOST_LOOKS = 1e7;

/** `sumBlocks` at once, for a matrix in memory. It starts no worker, and begins again alone if one seems dead. */
export function sumNow<T>(matrix: Matrix, effort: number, prepare: () => (workspace: Workspace) => Summer<T>): T {
  let ended: [T] | undefined;
  let looks = 0;
  for (const step of sumPart(matrix, effort, prepare())) {
    if (typeof step !== "number") ended = step;
    looks = step === LOOK_WORK ? looks + 1 : 0;
    if (looks > MOST_LOOKS) break;
  }
  return ended ? ended[0] : sumNow(matrix, effort, prepare);
}

/** Yields the work of each step, and then the result. `carried` has the sums of the earlier parts, and gains this one's. */
function* sumPart<T>(
  matrix: Matrix,
  effort: number,
  open: (workspace: Workspace) => Summer<T>,
  monitor: Pick<Monitor, "sharedWork" | "threads"> = { sharedWork: -Infinity, threads: undefined },
  carried?: Float64Array[],
): Generator<number | [T]> {
  const perRow = rowWork(matrix, effort);
  const work = perRow * matrix.rows;
  const isShared = work > SHARED_WORK;
  if (isShared) monitor.sharedWork += work;
  const { crew, workers } = (isShared && Crew.hire(monitor.threads, monitor.sharedWork > STARTING_WORK)) || {};
  const workspace = crew?.workspace ?? takeWorkspace();
  let isDone = false;
  try {
    yield [yield* sumIn(workspace, matrix.rows, perRow, open, carried, crew, workers)];
    isDone = true;
    if (!crew) returnWorkspace(workspace);
  } finally {
    // Workers may still be writing to the workspace.
    if (!isDone) crew?.dismiss();
    crew?.release();
  }
}

function* sumIn<T>(
  workspace: Workspace,
  rows: number,
  perRow: number,
  open: (workspace: Workspace) => Summer<T>,
  carried?: Float64Array[],
  crew?: Crew,
  workers = 0,
): Generator<number, T> {
  const openSlot = (): Slot<T> => ({ summer: open(workspace), sums: workspace.takeSums(), chunk: -1, next: 0, end: 0 });
  const first = openSlot();
  const { blockRows } = first.summer.window;
  const blocks = Math.ceil(rows / blockRows);
  const length = first.sums.reduce((total, region) => total + region.length, 0);
  const affordable = Math.min((rows * perRow) / Math.max(CHUNK_WORK, WORK_PER_SUM * length), MOST_SUMS / length);
  const chunks = 2 * Math.floor(Math.min(affordable, MOST_CHUNKS, blocks) / 2) || 1;
  // Where chunks are many they shrink towards the end, so that all threads finish together.
  const startOf = (chunk: number): number => {
    const share = chunk / chunks;
    const block = chunk + Math.floor((blocks - chunks) * share * (chunks > 4 ? 2 - share : 1));
    return Math.min(block * blockRows, rows);
  };

  // The calling thread keeps the last slot for itself, unless chunks are too few.
  const slots = [first];
  while (slots.length < Math.min(2 * workers + 1, chunks)) slots.push(openSlot());
  const posted = slots.length > 1 ? Math.min(2 * workers, slots.length) : 0;
  const ended: Float64Array[][] = [];
  let totals: Float64Array[] = [];
  let begun = 0;
  let added = 0;

  const collect = (slot: Slot<T>): void => {
    const views = slot.sums.map((region) => region.values);
    ended[slot.chunk] = chunks > 1 && (slot.chunk > added || !added) ? views.map((view) => view.slice()) : views;
    for (; ended[added]; ended[added++] = []) {
      if (added) for (const [k, total] of totals.entries()) addScaled(total, 1, ended[added][k]);
      else totals = ended[0];
    }
    if (begun < chunks) for (const view of views) view.fill(0);
    slot.chunk = -1;
  };

  /** Gives a free slot its next block, and says how many rows that had. */
  const advance = (index: number): number => {
    const slot = slots[index];
    const { summer } = slot;
    if (slot.chunk >= 0) summer.read?.(slot.next - summer.window.rows, summer.window.rows);
    if (slot.next === slot.end) {
      if (slot.chunk >= 0) collect(slot);
      if (begun === chunks) return 0;
      slot.chunk = begun++;
      slot.next = startOf(slot.chunk);
      slot.end = startOf(begun);
    }
    const { next, end } = slot;
    const count = Math.min(blockRows, end - next);
    const issue = (): void => {
      summer.window.load(next, count);
      summer.add(next, count);
      if (next + count === end) summer.flush?.();
    };
    if (index < posted) crew?.post(index, issue);
    else issue();
    slot.next += count;
    return count;
  };

  while (added < chunks) {
    let count = 0;
    for (let index = 0; !count && index < slots.length; index++)
      if (index >= posted || crew?.isFree(index)) count = advance(index);
    for (let index = 0; !count && index < posted; index++) if (crew?.takeOver(index)) break;
    yield count * perRow || LOOK_WORK;
    crew?.check();
  }
  for (const [k, { values }] of first.sums.entries()) {
    if (chunks > 1) values.set(totals[k]);
    if (carried?.[k]) addScaled(values, 1, carried[k]);
    if (carried) carried[k] = values.slice();
  }
  return first.summer.finish();
}
