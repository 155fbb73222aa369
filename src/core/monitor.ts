import { FastlogitError } from "./error.js";

/** What `onProgress` hears after each iteration or epoch. */
export interface Progress {
  /** What is being done, such as `fit`, `cross-validation` or `inference`. */
  stage: string;
  iteration: number;
  /** The objective so far, where the solver has computed it. */
  objective: number | undefined;
  /** An estimate of how much of the stage is done, from 0 to 1. */
  fraction: number;
}

/** Multiplications between two pauses: some tens of milliseconds. Work is counted since edge clocks stand still. */
const WORK_BETWEEN_PAUSES = 2e8;

/** Keeps one call's host responsive, tells it of progress, and ends the call when it is aborted. */
export class Monitor {
  /** The work of the passes so far that threads could share. */
  sharedWork = 0;
  private work = 0;
  private task: { stage: string; done: number; total: number } | undefined;

  constructor(
    private readonly signal?: AbortSignal,
    private readonly onProgress?: (progress: Progress) => void,
    /** The most threads that the call may use. */
    readonly threads?: number,
  ) {
    this.check();
  }

  /** Counts work, and says whether it is time to `pause`. */
  spend(work: number): boolean {
    this.work += work;
    return this.work > WORK_BETWEEN_PAUSES;
  }

  /** Lets the event loop run. A promise alone would not. */
  async pause(): Promise<void> {
    this.work = 0;
    await new Promise<void>((resolve) => {
      // Next.js gives its edge routes a setImmediate and a MessageChannel that only throw.
      if ("EdgeRuntime" in globalThis) setTimeout(resolve);
      else if (typeof setImmediate === "function") setImmediate(resolve);
      else if (typeof MessageChannel !== "function") setTimeout(resolve);
      else {
        // Browsers delay timers, by a second in a hidden tab.
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(port1.close());
        port2.postMessage(0);
      }
    });
    this.check();
  }

  /** The fits that follow are number `done` of `total` in a stage. */
  beginTask(stage: string, done: number, total: number): void {
    this.task = { stage, done, total };
  }

  report(iteration: number, objective: number | undefined, fraction: number): void {
    const { stage = "fit", done = 0, total = 1 } = this.task ?? {};
    this.onProgress?.({ stage, iteration, objective, fraction: (done + fraction) / total });
    this.check();
  }

  private check(): void {
    if (this.signal?.aborted) {
      throw new FastlogitError("aborted", "The fit was aborted by its signal.", { cause: this.signal.reason });
    }
  }
}
