// What goes to standard error.
import { printable } from "../core/error.js";
import type { Warning } from "../core/summary.js";
import { withFlags } from "./option-names.js";

/** A command that is wrong whatever its files hold. */
export class UsageError extends Error {}

/** Like `printable`, but keeps line breaks. */
export function printableLines(text: string): string {
  return text.split("\n").map(printable).join("\n");
}

/** Says why the command failed. */
export function printError(message: string): void {
  process.stderr.write(`Error: ${printable(withFlags(message))}\n`);
}

/** Prints each distinct warning once. `advise` may add a line to one. */
export function printWarnings(warnings: readonly Warning[], advise?: (warning: Warning) => string | undefined): void {
  for (const warning of new Map(warnings.map((warning) => [warning.message, warning])).values()) {
    const advice = advise?.(warning);
    process.stderr.write(
      `Warning: ${printable(withFlags(warning.message))}\n${advice ? `  ${printable(advice)}\n` : ""}`,
    );
  }
}
