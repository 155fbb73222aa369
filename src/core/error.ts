/** What kind of thing was refused. The names are stable, so programs may branch on them. */
export type ErrorCode =
  | "invalid-option"
  | "invalid-data"
  | "invalid-formula"
  | "invalid-model"
  | "invalid-file"
  | "ambiguous-file"
  | "ambiguous-model"
  | "unknown-column"
  | "missing-value"
  | "unseen-level"
  | "too-many-columns"
  | "limit"
  | "diverged"
  | "worker"
  | "aborted";

/** Every refusal, from every entry. The message names the place and the way out. */
export class FastlogitError extends Error {
  override readonly name = "FastlogitError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Refuses an option, or options that do not go together. */
export function refuseOption(message: string): never {
  throw new FastlogitError("invalid-option", message);
}

/** A user's value as it stands in a message: quoted if text, cut short, and free of control characters. */
export function quote(value: unknown): string {
  let text = "[object Object]";
  try {
    text = String(value);
  } catch {
    // An object without a prototype, or with a key named toString, has no text of its own.
  }
  const shown = printable(text.length > 60 ? `${text.slice(0, 60)}…` : text);
  return typeof value === "string" ? `"${shown}"` : shown;
}

/** The first few of a user's values, for a message. */
export function quoteList(values: readonly unknown[]): string {
  const shown = values.slice(0, 12).map(quote).join(", ");
  return values.length > 12 ? `${shown} and ${values.length - 12} more` : shown;
}

/** Spells out control and direction-changing characters, so that text cannot steer a terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
