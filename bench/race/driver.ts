import { spawnSync } from "node:child_process";
import type { Reply, Request } from "../drivers/protocol.js";
import { commandPath } from "../paths.js";
import type { Settings } from "../settings.js";
import { type DriverProcess, startDriver } from "./process.js";
import { childEnvironment, processFailure, type Runtime, runtimes } from "./runtimes.js";

/** A named task in a runtime's driver. */
export interface Side {
  name: string;
  runtime: Runtime;
  task: string;
  /** Passed to the call that is timed. */
  options?: Record<string, unknown>;
  /** Its process stays, idle, for the next lasting side of its runtime. That saves the seconds of a start. */
  lasting?: boolean;
  /** The milliseconds after which a call is stopped. */
  allowed?: number;
}

/** Times the side's task once more, in the same process. */
export type Measure = <Result>(request: Partial<Request>) => Promise<Reply<Result>>;

const lastingDrivers = new Map<Runtime, DriverProcess>();

/** Gives `use` a process for one side. Unless it is lasting, it is fresh, and has ended on return. */
export async function withDriver<T>(side: Side, settings: Settings, use: (measure: Measure) => Promise<T>): Promise<T> {
  const { runtime, task, lasting, allowed } = side;
  const isProfiled = settings.profile && runtime === runtimes.fastlogit;
  const flags = isProfiled ? ["--cpu-prof", `--cpu-prof-dir=${settings.profile}`] : [];
  const driver = (lasting && lastingDrivers.get(runtime)) || startDriver(runtime, flags);
  if (lasting) lastingDrivers.delete(runtime);
  try {
    const value = await use((request) => {
      const options = { ...side.options, ...request.options };
      return driver.ask({ task, threads: settings.threads, repeatFor: 200, ...request, options }, allowed);
    });
    if (lasting) lastingDrivers.set(runtime, driver);
    return value;
  } finally {
    if (lastingDrivers.get(runtime) !== driver) await driver.end();
  }
}

/** Ends the processes that lasting sides have left running. */
export async function endLastingDrivers(): Promise<void> {
  await Promise.all(Array.from(lastingDrivers.values(), (driver) => driver.end()));
  lastingDrivers.clear();
}

/** The best of the measurements in one process, with the first call's time. */
export function timeTask<Result>(side: Side, request: Partial<Request>, settings: Settings): Promise<Reply<Result>> {
  return withDriver(side, settings, async (measure) => {
    const reply = await measure<Result>(request);
    for (let run = 1; run < settings.runs; run++) reply.best = Math.min(reply.best, (await measure(request)).best);
    return reply;
  });
}

/** The best of `count` whole processes, with what the fastest one printed. */
export function timeProcess(runtime: Runtime, args: string[], count: number): Reply<string> {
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

/** The best of the runs of our command line. `flags` go to Node. */
export function timeCommand(args: string[], settings: Settings, flags: string[] = []): Reply<string> {
  const threads = settings.threads === undefined ? [] : ["--threads", String(settings.threads)];
  return timeProcess(runtimes.fastlogit, [...flags, commandPath, ...args, ...threads], settings.runs);
}
