// What goes to standard error.

import type { Warning } from "../core/warning.js";
import { printable } from "../core/wording.js";
import { ERRORS, write } from "./terminal.js";
import { wordWarning } from "./vocabulary.js";

const MOST_OF_A_KIND = 5;

/** The exit statuses of failure. */
export const REFUSED = 1;
export const WRONG_USAGE = 2;

/** A command that is wrong whatever its files hold. */
export class UsageError extends Error {}

/** A complaint of the argument parser, in the form of the other errors. */
export function usageMessage(text: string): string {
  return text
    .replace(/^error/, "Error")
    .split("\n")
    .map(printable)
    .join("\n");
}

/** Writes to standard error. */
export function complain(text: string): void {
  try {
    write(ERRORS, text);
  } catch {
    // With standard error closed there is nowhere left to complain, and the result may still be wanted.
  }
}

/** Says why the command failed. */
export function printError(message: string): void {
  complain(`Error: ${printable(message)}\n`);
}

/** Says why a part of the work failed, and makes the command fail once the rest is done. */
export function failLater(message: string): void {
  printError(message);
  process.exitCode = REFUSED;
}

/** Prints the first few warnings of each kind, so that a common kind hides no other. `advise` may add a line to one. */
export function printWarnings(warnings: readonly Warning[], advise?: (warning: Warning) => string | undefined): void {
  const lines: string[] = [];
  for (const code of new Set(warnings.map(({ code }) => code))) {
    const alike = warnings.filter((warning) => warning.code === code);
    for (const warning of alike.slice(0, MOST_OF_A_KIND)) {
      const advice = advise?.(warning);
      lines.push(`Warning: ${wordWarning(warning)}`, ...(advice ? [`  ${advice}`] : []));
    }
    if (alike.length > MOST_OF_A_KIND)
      lines.push(`  And ${alike.length - MOST_OF_A_KIND} more of this kind; --json lists them.`);
  }
  for (const line of lines) complain(`${printable(line)}\n`);
}

/** Prints what was assumed in reading a file. */
export function printNotes(notes: readonly Warning[]): void {
  for (const note of notes) complain(`Note: ${printable(wordWarning(note))}\n`);
}
