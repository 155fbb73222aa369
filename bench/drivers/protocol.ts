import { createInterface } from "node:readline";
import type { Problem } from "../race/objective.js";

/** One line of JSON on a driver's standard input. `protocol.py` and `protocol.R` serve the same requests. */
export interface Request extends Partial<Problem> {
  task: string;
  /** A data set's folder or a CSV file. It is loaded before the clock starts. */
  data?: string;
  /** Without it, the side uses its default. */
  tolerance?: number;
  threads?: number;
  /** Widen f32 data to f64 before the clock starts. */
  double?: boolean;
  formula?: string;
  /** The l1 penalties of a path, largest first. */
  penalties?: number[];
  options: Record<string, unknown>;
  /** The call repeats until this many milliseconds have passed, because one short call is mostly noise. */
  repeatFor: number;
}

/** One line of JSON on a driver's standard output. Times are in milliseconds. */
export interface Reply<Result> {
  first: number;
  best: number;
  result: Result;
}

/** The call to time, and what to report of its value. */
export interface Timed<Value = unknown> {
  call(): Value | Promise<Value>;
  report?(value: Value): unknown;
}

export type Task = (request: Request) => Timed | Promise<Timed>;

export function timed<Value>(call: Timed<Value>["call"], report?: Timed<Value>["report"]): Timed<Value> {
  return { call, report };
}

/** Loads a driver's data on first use. A driver's process only ever sees one data set. */
export function loader<Data>(load: (path: string) => Data): (request: Request) => Data {
  let data: Data | undefined;
  return (request) => {
    data ??= load(String(request.data));
    return data;
  };
}

export async function serve(tasks: Record<string, Task>): Promise<void> {
  for await (const line of createInterface({ input: process.stdin })) {
    const request: Request = JSON.parse(line);
    console.log(JSON.stringify(await measure(await tasks[request.task](request), request.repeatFor)));
  }
}

async function measure({ call, report }: Timed, repeatFor: number): Promise<Reply<unknown>> {
  const end = performance.now() + repeatFor;
  let first: number | undefined;
  let best = Infinity;
  let value: unknown;
  do {
    const start = performance.now();
    value = call();
    if (value instanceof Promise) value = await value;
    best = Math.min(best, performance.now() - start);
    first ??= best;
  } while (performance.now() < end);
  return { first, best, result: report?.(value) };
}
