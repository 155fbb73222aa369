import { spawn, spawnSync } from "node:child_process";
import { createInterface } from "node:readline";
import type { Reply, Request } from "../drivers/protocol.js";
import { commandPath } from "../paths.js";
import type { Settings } from "../settings.js";
import { childEnvironment, processFailure, type Runtime, runtimes } from "./runtimes.js";

/** A named task in a runtime's driver. */
export interface Side {
  name: string;
  runtime: Runtime;
  task: string;
  /** Passed to the call that is timed. */
  options?: Record<string, unknown>;
}

/** Times the side's task once more, in the same process. */
export type Measure = <Result>(request: Partial<Request>) => Promise<Reply<Result>>;

export const runs = 3;

/** Gives `use` a fresh process for one side. It has ended on return, so that its threads slow no other side. */
export async function withDriver<T>(side: Side, settings: Settings, use: (measure: Measure) => Promise<T>): Promise<T> {
  const { runtime, task } = side;
  const child = spawn(runtime.program, runtime.driver(), { env: childEnvironment() });
  let complaints = "";
  const complain = (complaint: unknown) => {
    complaints += String(complaint);
  };
  child.on("error", complain);
  child.stdin.on("error", complain);
  child.stderr.on("data", complain);
  const closed = new Promise((resolve) => child.on("close", resolve));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  try {
    return await use(async (request) => {
      const options = { ...side.options, ...request.options };
      const whole: Request = { task, threads: settings.threads, repeatFor: 200, ...request, options };
      child.stdin.write(`${JSON.stringify(whole)}\n`);
      const line = await Promise.race([lines.next(), closed.then(() => undefined)]);
      if (line?.value) return JSON.parse(line.value);
      await closed;
      throw processFailure(runtime, complaints);
    });
  } finally {
    child.kill();
    await closed;
  }
}

/** The best of three measurements in one process, with the first call's time. */
export function timeTask<Result>(side: Side, request: Partial<Request>, settings: Settings): Promise<Reply<Result>> {
  return withDriver(side, settings, async (measure) => {
    const reply = await measure<Result>(request);
    for (let run = 1; run < runs; run++) reply.best = Math.min(reply.best, (await measure(request)).best);
    return reply;
  });
}

/** The best of `count` whole processes, with what the fastest one printed. */
export function timeProcess(runtime: Runtime, args: string[], count = runs): Reply<string> {
  const replies = Array.from({ length: count }, () => {
    const start = performance.now();
    const child = spawnSync(runtime.program, args, {
      env: childEnvironment(),
      encoding: "utf8",
      maxBuffer: Infinity,
    });
    if (child.status !== 0) throw processFailure(runtime, String(child.error ?? child.stderr));
    return { best: performance.now() - start, result: child.stdout };
  });
  const first = replies[0].best;
  return { first, ...replies.sort((one, other) => one.best - other.best)[0] };
}

/** The best of `count` runs of our command line. */
export function timeCommand(args: string[], settings: Settings, count = runs): Reply<string> {
  const threads = settings.threads === undefined ? [] : ["--threads", String(settings.threads)];
  return timeProcess(runtimes.fastlogit, [commandPath, ...args, ...threads], count);
}
