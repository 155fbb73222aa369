// The worker threads, and the one shared workspace that they work in.
import { FastlogitError } from "../core/error.js";
import { claim, type Desk, FREE, POSTED, READY, SLOT_WORDS, STARTED } from "./board.js";
import type { Briefing } from "./worker.js";
import { type Region, Workspace } from "./workspace.js";

/** One thread feeds all the others, and cannot keep more than this busy. */
const MOST_THREADS = 8;

/** WebAssembly memory never shrinks, so a crew that has used more than this goes when its fit ends. */
const KEPT_BYTES = 160 << 20;

/** How a runtime gives threads. */
export interface Host {
  /** The kernels for a shared memory. */
  compile(): WebAssembly.Module;
  cores(): number;
  /** The worker must not keep the process alive. */
  start(briefing: Briefing, onEnd: (cause: unknown) => void): { terminate(): unknown };
}

let host: Host | undefined;
let crew: Crew | undefined;

/** Without this, all runs on the calling thread. */
export function provideThreads(given: Host): void {
  host = given;
}

/**
 * Workers cannot see the caller's arrays, so the calling thread copies blocks into slots for them: two for each worker,
 * which works on one while the other is filled. It never waits for a worker to start, since it can claim slots itself.
 */
export class Crew {
  readonly workspace: Workspace;
  private readonly desk: Desk;
  private readonly workers: ReturnType<Host["start"]>[] = [];
  private calls: Region<Int32Array>[] = [];
  private isBusy = false;
  private failure: { cause: unknown } | undefined;

  private constructor(private readonly module: WebAssembly.Module) {
    this.workspace = new Workspace(module);
    const board = new Int32Array(new SharedArrayBuffer(8 * SLOT_WORDS * MOST_THREADS));
    this.desk = { board, memory: this.workspace.memory, functions: Object.values(this.workspace.kernels) };
  }

  /**
   * The crew and how many of its workers to use, unless there can be none or another pass has them. With `starts`,
   * workers that are lacking are started. `release` must follow.
   */
  static hire(threads: number | undefined, starts: boolean): { crew: Crew; workers: number } | undefined {
    if (!host || threads === 1 || (crew ? crew.isBusy : !starts)) return undefined;
    try {
      const wanted = Math.min(threads ?? MOST_THREADS, MOST_THREADS, starts ? host.cores() : MOST_THREADS) - 1;
      if (wanted < 1) return undefined;
      crew ??= new Crew(host.compile());
      while (starts && crew.workers.length < wanted) crew.addWorker(host);
      crew.isBusy = true;
      return { crew, workers: Math.min(wanted, crew.workers.length) };
    } catch {
      // A content policy or a permission model forbids workers. One thread gives the same result.
      crew?.dismiss();
      host = undefined;
      return undefined;
    }
  }

  /** For the end of a fit. */
  static trim(): void {
    if (!crew || crew.isBusy) return;
    crew.workspace.evict();
    if (crew.workspace.bytes > KEPT_BYTES) crew.dismiss();
  }

  isFree(slot: number): boolean {
    return Atomics.load(this.desk.board, (slot + 1) * SLOT_WORDS) === FREE;
  }

  /** Leaves the kernel calls that `issue` makes to whichever thread claims the slot. */
  post(slot: number, issue: () => void): void {
    const { board } = this.desk;
    const words = this.workspace.defer(issue);
    if (!(this.calls[slot]?.length >= words.length))
      this.calls[slot] = this.workspace.allocate(Int32Array, 2 * words.length);
    const calls = this.calls[slot];
    const place = (slot + 1) * SLOT_WORDS;
    calls.values.set(words);
    board[place + 1] = calls.address / 4;
    board[place + 2] = words.length;
    Atomics.store(board, place, READY);
    Atomics.add(board, POSTED, 1);
    Atomics.notify(board, POSTED);
  }

  /** Does a slot's work on the calling thread, if no worker has begun it. */
  takeOver(slot: number): boolean {
    return claim(this.desk, (slot + 1) * SLOT_WORDS);
  }

  /** Throws if a worker has died. That can only be heard of while the event loop runs. */
  check(): void {
    if (this.failure)
      throw new FastlogitError("worker", "A worker thread died. Try again, or set threads to 1.", this.failure);
  }

  release(): void {
    this.workspace.clear();
    this.calls = [];
    this.isBusy = false;
  }

  /** Ends the workers. The next pass that wants some starts a new crew. */
  dismiss(): void {
    if (crew === this) crew = undefined;
    for (const worker of this.workers.splice(0)) worker.terminate();
  }

  private addWorker({ start }: Host): void {
    const { board, memory } = this.desk;
    const briefing: Briefing = [this.module, memory, board, (2 * this.workers.length + 1) * SLOT_WORDS];
    const onEnd = (cause: unknown): void => {
      if (!this.workers.length) return;
      // Workers that cannot even start have held no slot, and the pass goes on without them.
      if (Atomics.load(board, STARTED)) this.failure = { cause };
      else host = undefined;
      this.dismiss();
    };
    this.workers.push(start(briefing, onEnd));
  }
}
