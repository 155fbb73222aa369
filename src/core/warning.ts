import { type Advice, type Diagnostic, diagnostic, type Phrase, phrase, wordDiagnostic } from "./wording.js";

/**
 * Something that a reader of the result must know. The code is stable. The `problem` and the `remedies` are the message
 * as data, and are left out of a model that version 0.3.0 or earlier saved.
 */
export interface Warning extends Partial<Diagnostic> {
  code: string;
  message: string;
}

/** A warning, worded for a program. */
export function warning(code: string, problem: string | Phrase, ...remedies: Advice[]): Warning {
  const parts = diagnostic(problem, remedies);
  return { code, message: wordDiagnostic(parts), ...parts };
}

/** A warning's parts, for a front end to word. */
export function diagnosticOf({ message, problem = [message], remedies = [] }: Warning): Diagnostic {
  return { problem, remedies };
}

/** The warning for a statistic that could not be computed. */
export function leftOut(name: string, reason: string | Phrase, ...remedies: Advice[]): Warning {
  return warning("left-out", phrase`${name} is left out: ${reason}.`, ...remedies);
}
