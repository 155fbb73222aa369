// Fits the runtime to a command that is over in a few hundredths of a second.
import type { FitRequest } from "./fit-request.js";
import { ERRORS, OUTPUT, terminalOf } from "./terminal.js";

/** The fit of a larger file soon repays its optimised code. */
const MOST_BYTES = 50_000;

/** Whether a request is for one fit of a small file by the default solver, and for nothing but its tables. */
export function isBrief({ options, exhibits, testFile, repeat }: FitRequest, fileBytes: number): boolean {
  const { l1, l2, solver = "auto" } = options;
  const isOneFit = l1 !== "auto" && l2 !== "auto" && repeat === undefined;
  return fileBytes <= MOST_BYTES && isOneFit && solver === "auto" && exhibits.length === 0 && testFile === undefined;
}

/**
 * Node 20 optimises a function after so little use that a brief fit spends a quarter of its processor time on code that
 * comes too late. This makes it wait longer. Other releases have other flags, and would print a complaint about these.
 */
export function deferOptimising(): void {
  const { v8, bun } = process.versions;
  if (bun || !v8.startsWith("11.3.")) return;
  process.getBuiltinModule("node:v8").setFlagsFromString("--interrupt-budget=1300000 --wasm-tiering-budget=13000000");
}

/** Ends the process without waiting for its heap to be taken apart, unless a terminal's stream may still hold text. */
export function exitPromptly(): void {
  if (!terminalOf(OUTPUT) && !terminalOf(ERRORS)) process.exit();
}
