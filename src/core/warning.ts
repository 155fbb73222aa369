import { type Advice, type Diagnostic, diagnostic, type Phrase, phrase, wordDiagnostic } from "./wording.js";

/** What a warning or a note is about. The names are stable, so programs may branch on them. */
export type WarningCode =
  | "aliased"
  | "ambiguous-weights"
  | "constant-in-sets"
  | "crossing-lines"
  | "decimal-comma"
  | "dropped-rows"
  | "empty-level"
  | "far-from-optimum"
  | "few-clusters"
  | "few-events"
  | "grid-edge"
  | "left-out"
  | "missing-value"
  | "no-band"
  | "non-parallel"
  | "not-converged"
  | "numbers-as-text"
  | "numeric-codes"
  | "overdispersion"
  | "rare-class"
  | "row-numbers"
  | "separation"
  | "single-level"
  | "skipped-text"
  | "two-digit-years"
  | "unmatched-text"
  | "unseen-level"
  | "unseen-outcome"
  | "zero-variance";

/**
 * Something that a reader of the result must know. The code is stable. The `problem` and the `remedies` are the message
 * as data, and are left out of a model that version 0.3.0 or earlier saved.
 */
export interface Warning extends Partial<Diagnostic> {
  /** What it is about. */
  code: WarningCode;
  /** The problem and its remedies, in words. */
  message: string;
}

/** A warning, worded for a program. */
export function warning(code: WarningCode, problem: string | Phrase, ...remedies: Advice[]): Warning {
  const parts = diagnostic(problem, remedies);
  return { code, message: wordDiagnostic(parts), ...parts };
}

/** A warning's parts, for a front end to word. */
export function diagnosticOf({ message, problem = [message], remedies = [] }: Warning): Diagnostic {
  return { problem, remedies };
}

/** Some warnings, without those whose message an earlier one has. */
export function distinctWarnings(warnings: readonly Warning[]): Warning[] {
  return [...new Map(warnings.map((one) => [one.message, one])).values()];
}

/** The warning for a statistic that could not be computed. */
export function leftOut(name: string, reason: string | Phrase, ...remedies: Advice[]): Warning {
  return warning("left-out", phrase`${name} is left out: ${reason}.`, ...remedies);
}
