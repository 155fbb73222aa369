#!/usr/bin/env node
import { CommanderError } from "commander";
import { printError, REFUSED, UsageError, WRONG_USAGE } from "./messages.js";
import { createProgram } from "./program.js";

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has all that it wants.
  if (error.code === "EPIPE") process.exit();
  printError(`Cannot write to standard output: ${error.message}.`);
  process.exit(REFUSED);
});
// With standard error closed there is nowhere left to complain, and the result may still be wanted.
process.stderr.on("error", () => {});

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  else {
    printError(error instanceof Error ? error.message : String(error));
    process.exitCode = error instanceof UsageError ? WRONG_USAGE : REFUSED;
  }
}
