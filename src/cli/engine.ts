// Fits the runtime to a command that is over in a few hundredths of a second.
import { ERRORS, OUTPUT, terminalOf } from "./terminal.js";

/** The fit of a larger file soon repays its optimised code. */
const MOST_BYTES = 100_000;

/**
 * Node 20 optimises a function after so little use that a small fit spends more on compiling than on running. This
 * makes it wait about as long as later releases do. Those have other flags, and would print a complaint about these.
 */
export function deferOptimising(fileBytes: number): void {
  const { v8, bun } = process.versions;
  if (fileBytes > MOST_BYTES || bun || !v8.startsWith("11.3.")) return;
  process.getBuiltinModule("node:v8").setFlagsFromString("--interrupt-budget=1300000 --wasm-tiering-budget=13000000");
}

/** Ends the process without waiting for its heap to be taken apart, unless a terminal's stream may still hold text. */
export function exitPromptly(): void {
  if (!terminalOf(OUTPUT) && !terminalOf(ERRORS)) process.exit();
}
