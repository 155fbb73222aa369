import { CommanderError } from "commander";
import { printError, REFUSED, UsageError, WRONG_USAGE } from "./messages.js";
import { createProgram } from "./program.js";
import { wordError } from "./vocabulary.js";

/** Runs the command that the process was given, and sets its exit status. */
export async function main(): Promise<void> {
  try {
    await createProgram().parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
    else {
      printError(wordError(error));
      process.exitCode = error instanceof UsageError ? WRONG_USAGE : REFUSED;
    }
  }
}
