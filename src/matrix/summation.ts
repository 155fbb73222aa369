// Runs a pass over the rows: part by part, with or without workers, and with pauses for the event loop.
import type { Monitor } from "../core/monitor.js";
import { WorkerPool } from "../wasm/worker-pool.js";
import type { Workspace } from "../wasm/workspace.js";
import { passWorkspaces } from "../wasm/workspace-pool.js";
import { type Accumulator, CHUNK_WORK, ChunkedSum } from "./chunked-sum.js";
import type { Matrix, MatrixShape, Part } from "./matrix.js";
import { type PartOf, partsOf } from "./streamed.js";
import { repaysWorkers, startWorkers } from "./worker-start.js";

/** A pass of this much work uses the workers that are up. */
const SHARED_WORK = 4 * CHUNK_WORK;

/** A poll of slots that are all being worked on counts as this much work, so a dead worker is soon heard of. */
const POLL_WORK = 5000;

/** Without a pause, a dead worker is never heard of. So this many polls in a row, about a second, give up on it. */
const MOST_POLLS = 1e6;

/** Makes one slot's accumulator. */
export type OpenAccumulator<T> = (workspace: Workspace) => Accumulator<T>;

/** The work for each row. Fetching a value costs about four multiplications, and a loss as much as a dozen values. */
export function rowWork(matrix: MatrixShape, effort: number): number {
  const { crossing } = matrix;
  if (crossing) return (crossing.numbers + 2 * crossing.codes + 12) * (effort + 4) * 2;
  return (matrix.stored / matrix.rows + 12) * (effort + 4) * (matrix.isSparse ? 4 : 1);
}

/** A pass's work without the fetching of its values, which one thread must do. */
function arithmeticOf(matrix: MatrixShape, effort: number): number {
  return (rowWork(matrix, effort) - rowWork(matrix, 0)) * matrix.rows;
}

/** Starts the workers, if two plain passes over a matrix would. They are then up by the time that the first one comes. */
export function startWorkersFor(matrix: MatrixShape, monitor: Monitor): void {
  if (repaysWorkers(monitor, 2 * rowWork(matrix, 2) * matrix.rows, arithmeticOf(matrix, 2)))
    startWorkers(monitor.threads);
}

/**
 * `effort` is the multiplications for each stored value. `prepare` is called for each part of the rows, with the number
 * of rows before it, and what it returns is called once for each slot.
 */
export async function sumBlocks<P extends Part, T>(
  whole: P,
  monitor: Monitor,
  effort: number,
  prepare: (part: PartOf<P>, rowsBefore: number) => OpenAccumulator<T>,
): Promise<T> {
  if (!whole.matrix.isStreamed) return sumPart(whole.matrix, monitor, effort, prepare(whole as PartOf<P>, 0));
  const carried: Float64Array[] = [];
  let result: T | undefined;
  let rowsBefore = 0;
  for await (const part of partsOf(whole)) {
    result = await sumPart(part.matrix, monitor, effort, prepare(part, rowsBefore), carried);
    rowsBefore += part.matrix.rows;
  }
  return result as T;
}

async function sumPart<T>(
  matrix: Matrix,
  monitor: Monitor,
  effort: number,
  open: OpenAccumulator<T>,
  carried?: Float64Array[],
): Promise<T> {
  const workPerRow = rowWork(matrix, effort);
  const work = workPerRow * matrix.rows;
  const isShared = work > SHARED_WORK;
  if (isShared) monitor.sharedWork += work;
  const mayStart = isShared && repaysWorkers(monitor, monitor.sharedWork, arithmeticOf(matrix, effort));
  const lease = new Lease(isShared ? WorkerPool.acquire(monitor.threads, mayStart) : undefined);
  try {
    const pass = new ChunkedSum(lease.workspace, matrix.rows, workPerRow, open, lease.threads);
    while (!pass.isDone) {
      if (monitor.spend(pass.step() * workPerRow || POLL_WORK)) await monitor.pause();
      lease.threads?.pool.check();
    }
    return lease.complete(pass.finish(carried));
  } finally {
    lease.end();
  }
}

/** A pass without pauses, for a matrix in memory. It starts no worker, and begins again alone if one seems dead. */
export function sumSync<T>(matrix: Matrix, effort: number, prepare: () => OpenAccumulator<T>): T {
  const workPerRow = rowWork(matrix, effort);
  const lease = new Lease(workPerRow * matrix.rows > SHARED_WORK ? WorkerPool.acquire(undefined, false) : undefined);
  try {
    const pass = new ChunkedSum(lease.workspace, matrix.rows, workPerRow, prepare(), lease.threads);
    while (!pass.isDone && pass.idlePolls <= MOST_POLLS) pass.step();
    if (pass.isDone) return lease.complete(pass.finish());
  } finally {
    lease.end();
  }
  return sumSync(matrix, effort, prepare);
}

/** The workspace of one pass: the workers' if it has them, and otherwise one of its own. */
class Lease {
  readonly workspace: Workspace;
  private isComplete = false;

  constructor(readonly threads: ReturnType<typeof WorkerPool.acquire>) {
    this.workspace = threads?.pool.workspace ?? passWorkspaces.take();
  }

  complete<T>(result: T): T {
    this.isComplete = true;
    return result;
  }

  /** After a pass that broke off, workers may still be writing to the workspace and a cached copy may be partial. */
  end(): void {
    const pool = this.threads?.pool;
    if (!this.isComplete) pool?.close();
    else if (!pool) passWorkspaces.giveBack(this.workspace);
    pool?.release();
  }
}
