import { FastlogitError } from "./error.js";

/** Throws an error again: as a refusal if it is an engine's report of a failed allocation, and otherwise as it is. */
export function refuseOutOfMemory(error: unknown): never {
  // Engines tell it from other range errors only by the message.
  if (!(error instanceof RangeError && /allocat|out of memory/i.test(error.message))) throw error;
  throw new FastlogitError("limit", "Memory ran out.", {
    cause: error,
    remedies: ["use fewer rows, columns or classes"],
  });
}
