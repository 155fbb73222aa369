import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Reply, Request } from "../drivers/protocol.js";
import { childEnvironment, processFailure, type Runtime } from "./runtimes.js";

/** A driver did not answer in the time that it was given, and was ended. */
export class Overrun extends Error {
  constructor(readonly allowed: number) {
    super(`It was stopped after ${allowed / 1000} s.`);
  }
}

/** A running driver, which answers one request at a time. */
export interface DriverProcess {
  /** Throws `Overrun` if the answer takes more than `allowed` milliseconds. */
  ask<Result>(request: Request, allowed?: number): Promise<Reply<Result>>;
  /** Resolves when the process is gone. */
  end(): Promise<void>;
}

/** The milliseconds that a driver has to close its browser or write its profile, before it is killed. */
const grace = 20_000;

/** Starts a runtime's driver. `flags` go to the program itself. */
export function startDriver(runtime: Runtime, flags: string[] = []): DriverProcess {
  const child = spawn(runtime.program, [...flags, ...runtime.driver()], { env: childEnvironment() });
  let complaints = "";
  const complain = (complaint: unknown) => {
    complaints += String(complaint);
  };
  child.on("error", complain);
  child.stdin.on("error", complain);
  child.stderr.on("data", complain);
  const closed = new Promise((resolve) => child.on("close", resolve));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const killAfter = (delay: number) => setTimeout(() => child.kill("SIGKILL"), delay);
  return {
    async ask(request, allowed) {
      child.stdin.write(`${JSON.stringify(request)}\n`);
      const timer = allowed === undefined ? undefined : killAfter(allowed);
      const line = await Promise.race([lines.next(), closed.then(() => undefined)]);
      clearTimeout(timer);
      if (line?.value && !child.killed) return JSON.parse(line.value);
      await closed;
      throw allowed !== undefined && child.killed ? new Overrun(allowed) : processFailure(runtime, complaints);
    },
    async end() {
      child.stdin.end();
      const timer = killAfter(grace);
      await closed;
      clearTimeout(timer);
    },
  };
}
