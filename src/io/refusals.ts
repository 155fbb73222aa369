// The refusals that several readers share.
import { type ErrorCode, FastlogitError, refuse } from "../core/error.js";
import { refuseOutOfMemory } from "../core/out-of-memory.js";
import { type Advice, type Phrase, printable } from "../core/wording.js";

/** The most characters of a library's or an engine's message that a refusal repeats. */
const LONGEST_REASON = 200;

/** The refusal of a workbook whose sheet must be chosen. */
export class SheetError extends FastlogitError {
  /** The names to choose from, whole and in the workbook's order. */
  readonly sheets: readonly string[];

  constructor(code: ErrorCode, problem: string | Phrase, sheets: readonly string[], remedies: readonly Advice[] = []) {
    super(code, problem, { remedies });
    this.sheets = sheets;
  }
}

/** What a library or an engine threw, as a short text that is safe to print. */
export function describeError(error: unknown): string {
  return printable((error instanceof Error ? error.message : String(error)).slice(0, LONGEST_REASON));
}

/**
 * Runs a reader. Whatever it or its library throws, other than a refusal, becomes the refusal of a damaged file. Readers
 * therefore report a broken rule of their format as a plain `Error`, whose message is a clause.
 */
export async function refusingDamage<T>(format: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await Promise.resolve().then(read).catch(refuseOutOfMemory);
  } catch (cause) {
    if (cause instanceof FastlogitError) throw cause;
    const problem = `The ${format} file is damaged or cut short (${describeError(cause)}).`;
    throw new FastlogitError("invalid-file", problem, { remedies: ["save it again"], cause });
  }
}

/** Refuses a file without data. */
export function refuseEmpty(): never {
  refuse("invalid-file", "The file is empty: it has no rows of data.", "give a file with at least one row");
}
