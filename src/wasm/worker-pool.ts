// The worker threads, and the one shared workspace that they work in.
import { runtime } from "#runtime";
import { FastlogitError } from "../core/error.js";
import { useOption } from "../core/wording.js";
import type { ThreadHost } from "./runtime.js";
import {
  CALLS_LENGTH,
  CALLS_START,
  FREE,
  MEMORY_KB,
  POSTED,
  READY,
  RUNNING,
  runSlot,
  STARTED,
  STATE,
  slotStart,
  type WorkerContext,
} from "./slots.js";
import { type Region, Workspace } from "./workspace.js";

/** One thread feeds all the others, and cannot keep more than this busy. */
const MOST_THREADS = 8;

/** WebAssembly memory never shrinks, so a pool that has used more than this is closed when its fit ends. */
const KEPT_BYTES = 160 << 20;

/** The calling thread wakes this often, to hear of a worker that has died. */
const LONGEST_SLEEP_MS = 1;

/** Threads belong to the process, so there is one pool. */
let current: WorkerPool | undefined;

/** Hosts whose workers could not start, because a content policy or a permission model forbids them. */
const unusable = new WeakSet<ThreadHost>();

/**
 * Workers cannot see the caller's arrays, so the calling thread copies blocks into slots for them: two for each worker,
 * which works on one while the other is filled. It never waits for a worker to start, since it can run slots itself.
 */
export class WorkerPool {
  readonly workspace: Workspace;
  private readonly module: WebAssembly.Module;
  private readonly context: WorkerContext;
  private readonly workers: ReturnType<ThreadHost["start"]>[] = [];
  /** Where each slot's calls are written. */
  private calls: (Region | undefined)[] = [];
  private isBusy = false;
  private maySleep = true;
  private failure: { cause: unknown } | undefined;

  private constructor(private readonly host: ThreadHost) {
    this.module = host.compile();
    this.workspace = new Workspace(this.module);
    const control = new Int32Array(new SharedArrayBuffer(4 * slotStart(2 * MOST_THREADS)));
    this.context = { control, memory: this.workspace.memory, kernels: Object.values(this.workspace.kernels) };
  }

  /**
   * The pool and how many of its workers to use, unless there can be none or another pass has them. With `mayStart`,
   * workers that are lacking are started. `release` must follow.
   */
  static acquire(threads: number | undefined, mayStart: boolean): { pool: WorkerPool; workers: number } | undefined {
    const host = runtime.threads;
    if (!host || unusable.has(host) || threads === 1) return undefined;
    if (current ? current.isBusy : !mayStart) return undefined;
    try {
      const wanted = Math.min(threads ?? MOST_THREADS, MOST_THREADS, mayStart ? host.cores() : MOST_THREADS) - 1;
      if (wanted < 1) return undefined;
      current ??= new WorkerPool(host);
      while (mayStart && current.workers.length < wanted) current.addWorker();
      current.isBusy = true;
      return { pool: current, workers: Math.min(wanted, current.workers.length) };
    } catch {
      // One thread gives the same result.
      current?.close();
      unusable.add(host);
      return undefined;
    }
  }

  /** Lets go of cached matrices, and of the whole pool if its memory has grown large. */
  static trim(): void {
    if (!current || current.isBusy) return;
    current.workspace.evict();
    if (current.workspace.bytes > KEPT_BYTES) current.close();
  }

  isFree(slot: number): boolean {
    return Atomics.load(this.context.control, slotStart(slot) + STATE) === FREE;
  }

  /** Leaves the kernel calls that `issue` makes to whichever thread claims the slot. */
  post(slot: number, issue: () => void): void {
    const { control } = this.context;
    const recorded = this.workspace.recordCalls(issue);
    let region = this.calls[slot];
    if (!region || region.length < recorded.length) {
      region = this.workspace.doubles(2 * recorded.length);
      this.calls[slot] = region;
    }
    region.values.set(recorded);
    const start = slotStart(slot);
    control[start + CALLS_START] = region.address / 8;
    control[start + CALLS_LENGTH] = recorded.length;
    control[start + MEMORY_KB] = this.workspace.bytes / 1024;
    Atomics.store(control, start + STATE, READY);
    Atomics.add(control, POSTED, 1);
    Atomics.notify(control, POSTED);
  }

  /** Does a slot's work on the calling thread, if no worker has begun it. */
  takeOver(slot: number): boolean {
    return runSlot(this.context, slot);
  }

  /**
   * Sleeps until a slot's worker is through with it, or a moment has passed. A worker that another process has pushed off
   * its core can then have this one. A page's main thread may not sleep, and returns at once.
   */
  sleepFor(slot: number): void {
    try {
      if (this.maySleep) Atomics.wait(this.context.control, slotStart(slot) + STATE, RUNNING, LONGEST_SLEEP_MS);
    } catch {
      this.maySleep = false;
    }
  }

  /** Throws if a worker has died. That can only be heard of while the event loop runs. */
  check(): void {
    if (this.failure)
      throw new FastlogitError("worker", "A worker thread died.", {
        ...this.failure,
        remedies: ["try again", useOption("threads", 1)],
      });
  }

  release(): void {
    this.workspace.clear();
    this.calls = [];
    this.isBusy = false;
  }

  /** Ends the workers. The next pass that wants some starts a new pool. */
  close(): void {
    if (current === this) current = undefined;
    for (const worker of this.workers.splice(0)) worker.terminate();
  }

  private addWorker(): void {
    const { control, memory } = this.context;
    const onEnd = (cause: unknown): void => {
      if (!this.workers.length) return;
      // Workers that cannot even start have held no slot, and the pass goes on without them.
      if (Atomics.load(control, STARTED)) this.failure = { cause };
      else unusable.add(this.host);
      this.close();
    };
    const message = { module: this.module, memory, control, firstSlot: 2 * this.workers.length };
    this.workers.push(this.host.start(message, onEnd));
  }
}
