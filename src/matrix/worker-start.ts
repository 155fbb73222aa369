// When worker threads are started. That delays a fit by some tens of milliseconds, and most processes fit once.
import type { Monitor } from "../core/monitor.js";
import { WorkerPool } from "../wasm/worker-pool.js";

/** A call wants them once its passes add up to this much work. */
const WANTING_WORK = 8e7;

/**
 * The first call that wants them starts them only for a pass with this much arithmetic, which is what they share; or once
 * its passes add up to that much work. Otherwise it leaves that to the next (`first-fit`, and each workload's first call).
 */
const FIRST_CALL = { arithmetic: 1.4e8, work: 2e9 };

/** Holds that call's monitor, without keeping it alive. */
const firstCall = new WeakSet<Monitor>();
let wereWanted = false;

/** Whether to start workers for a call with so much work in all, and so much arithmetic in its next pass. */
export function repaysWorkers(monitor: Monitor, work: number, arithmetic: number): boolean {
  if (work <= WANTING_WORK || monitor.threads === 1) return false;
  if (monitor.threads !== undefined) return true;
  if (!wereWanted) firstCall.add(monitor);
  wereWanted = true;
  return !firstCall.has(monitor) || arithmetic > FIRST_CALL.arithmetic || work > FIRST_CALL.work;
}

/** Starts the workers, and does not wait for them. */
export function startWorkers(threads: number | undefined): void {
  WorkerPool.acquire(threads, true)?.pool.release();
}

/** For other large work: starts the workers if a fit has wanted them. */
export function startWantedWorkers(work: number): void {
  if (wereWanted && work > WANTING_WORK) startWorkers(undefined);
}
