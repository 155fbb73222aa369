import code from "page:worker";
import { type Progress, wordDiagnostic } from "fastlogit";
import type { Refusal, Reply, Request } from "./messages.js";
import type { Jobs } from "./worker/jobs.js";

/** What a job rejects with when it is cancelled. */
export class Cancelled extends Error {}

/** What a task rejects with when it is refused. */
export class Refused extends Error {
  constructor(readonly refusal: Refusal) {
    super(wordDiagnostic(refusal));
  }
}

interface Pending {
  resolve(result: unknown): void;
  reject(error: Error): void;
  onProgress: ((progress: Progress) => void) | undefined;
}

// A page that was opened from a file may not load a second file as a worker, but it may load a blob.
const address = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));

/** Runs jobs in a worker of its own, which starts when it is needed. */
export class Client {
  private worker: Worker | undefined;
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;

  run<Job extends keyof Jobs>(
    job: Job,
    input: Parameters<Jobs[Job]>[0],
    onProgress?: (progress: Progress) => void,
  ): Promise<Awaited<ReturnType<Jobs[Job]>>> {
    const request: Request = { id: ++this.lastId, job, input };
    this.prepare().postMessage(request);
    return new Promise((resolve, reject) => this.pending.set(request.id, { resolve, reject, onProgress }));
  }

  /** Starts the worker if none is running. Its script takes longer to load than a small file to read. */
  prepare(): Worker {
    this.worker ??= this.start();
    return this.worker;
  }

  /** Ends the jobs that are running. A signal would not do, since reading a file never pauses to hear one. */
  cancel(): void {
    if (this.pending.size > 0) this.end(new Cancelled());
  }

  private start(): Worker {
    const worker = new Worker(address);
    worker.onmessage = ({ data: reply }: MessageEvent<Reply>) => {
      const job = this.pending.get(reply.id);
      if ("progress" in reply) return job?.onProgress?.(reply.progress);
      this.pending.delete(reply.id);
      if ("result" in reply) job?.resolve(reply.result);
      else job?.reject(new Refused(reply.refusal));
    };
    worker.onerror = ({ message }) =>
      this.end(new Error(`The browser stopped the work (${message ?? "no reason given"}). Try the command line.`));
    return worker;
  }

  private end(reason: Error): void {
    this.worker?.terminate();
    this.worker = undefined;
    for (const { reject } of this.pending.values()) reject(reason);
    this.pending.clear();
  }
}
