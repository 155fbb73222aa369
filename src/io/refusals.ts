import { type ErrorCode, FastlogitError } from "../core/error.js";
import { refuseOutOfMemory } from "../core/out-of-memory.js";
import { printable } from "../core/wording.js";

/** The refusal of a workbook whose sheet must be chosen. */
export class SheetError extends FastlogitError {
  /** The names to choose from, whole and in the workbook's order. */
  readonly sheets: readonly string[];

  constructor(code: ErrorCode, message: string, sheets: readonly string[]) {
    super(code, message);
    this.sheets = sheets;
  }
}

/** The refusal of a file that breaks the rules of its format. */
export function damaged(format: string, reason: string, cause?: unknown): FastlogitError {
  const message = `The ${format} file is damaged or cut short (${printable(reason.slice(0, 200))}). Save it again.`;
  return new FastlogitError("invalid-file", message, { cause });
}

/** Runs a reader, and turns whatever its library throws at a broken file into a refusal. */
export async function refusingDamage<T>(format: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await Promise.resolve().then(read).catch(refuseOutOfMemory);
  } catch (error) {
    if (error instanceof FastlogitError) throw error;
    throw damaged(format, error instanceof Error ? error.message : String(error), error);
  }
}

/** The refusal of a file without data. */
export function noRows(): FastlogitError {
  return new FastlogitError(
    "invalid-file",
    "The file is empty: it has no rows of data. Give a file with at least one.",
  );
}
