import {
  type Advice,
  columnIn,
  type Diagnostic,
  diagnostic,
  type Phrase,
  type Remedy,
  wordDiagnostic,
} from "./wording.js";

/** What kind of thing was refused. The names are stable, so programs may branch on them. */
export type ErrorCode =
  | "invalid-option"
  | "invalid-data"
  | "invalid-formula"
  | "invalid-model"
  | "invalid-file"
  | "ambiguous-file"
  | "ambiguous-model"
  | "ambiguous-weights"
  | "unknown-column"
  | "missing-value"
  | "unseen-level"
  | "too-many-columns"
  | "limit"
  | "diverged"
  | "worker"
  | "unsupported-runtime"
  | "aborted";

/** Every refusal, from every entry. The message names the place and the way out, and the other fields hold them as data. */
export class FastlogitError extends Error implements Diagnostic {
  override readonly name = "FastlogitError";
  readonly code: ErrorCode;
  /** What is wrong, with the columns, rows and options that it concerns. */
  declare readonly problem: Phrase;
  /** The ways out. */
  declare readonly remedies: Remedy[];

  constructor(
    code: ErrorCode,
    problem: string | Phrase,
    options: ErrorOptions & { remedies?: readonly Advice[] } = {},
  ) {
    const parts = diagnostic(problem, options.remedies);
    super(wordDiagnostic(parts), options);
    this.code = code;
    // They are not enumerable, or an uncaught error would print its message twice.
    Object.defineProperties(this, { problem: { value: parts.problem }, remedies: { value: parts.remedies } });
  }

  /** The first column that the problem names. */
  get column(): string | undefined {
    return columnIn(this.problem);
  }

  /** The first row that the problem names, counted from 1. */
  get row(): number | undefined {
    return this.problem.find((part) => typeof part === "object" && "row" in part)?.row;
  }

  /** The first option that the problem names. */
  get option(): string | undefined {
    return this.problem.find((part) => typeof part === "object" && "option" in part)?.option;
  }
}

/** Throws a refusal. */
export function refuse(code: ErrorCode, problem: string | Phrase, ...remedies: Advice[]): never {
  throw new FastlogitError(code, problem, { remedies });
}

/** Refuses an option, or options that do not go together. */
export function refuseOption(problem: string | Phrase, ...remedies: Advice[]): never {
  refuse("invalid-option", problem, ...remedies);
}

/** Refuses data. */
export function refuseData(problem: string | Phrase, ...remedies: Advice[]): never {
  refuse("invalid-data", problem, ...remedies);
}

/** The error of a batch, with its rows counted in the whole source, in which `rowsBefore` rows precede the batch. */
export function inWholeSource(error: unknown, rowsBefore: number): unknown {
  if (!(error instanceof FastlogitError) || error.row === undefined) return error;
  const { code, problem, remedies, cause } = error;
  const shifted = problem.map((part) =>
    typeof part === "object" && "row" in part ? { row: part.row + rowsBefore } : part,
  );
  return new FastlogitError(code, shifted, cause === undefined ? { remedies } : { remedies, cause });
}
