import { CommanderError } from "commander";
import { printError, REFUSED, UsageError, WRONG_USAGE } from "./messages.js";
import { createProgram } from "./program.js";

createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
    else {
      printError(error instanceof Error ? error.message : String(error));
      process.exitCode = error instanceof UsageError ? WRONG_USAGE : REFUSED;
    }
  });
