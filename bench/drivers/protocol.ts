import { createInterface } from "node:readline";
import type { Problem } from "../race/objective.js";
import type { Responder } from "./timing.js";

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

/** Answers each line of standard input, until it ends. */
export async function serve(respond: Responder): Promise<void> {
  for await (const line of createInterface({ input: process.stdin })) {
    console.log(JSON.stringify(await respond(JSON.parse(line))));
  }
}
