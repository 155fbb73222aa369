// Options as the command line spells them. src/cli/flag-values.ts reads them back.

/** The flag of an option: `--batch-size` for `batchSize`. */
export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** The flag that turns a yes-or-no option off. */
export function oppositeFlagOf(name: string): string {
  return `--no-${flagOf(name).slice(2)}`;
}

/** The yes-or-no options that have further choices. Each choice is a flag of its own, as `--standardize-numeric` is. */
const SWITCHES_WITH_CHOICES = ["standardize"];

/** The words that give an option its value: a boolean, a number, a text, a list, or a record of texts or of lists. */
export function flagWords(name: string, value: unknown): string[] {
  if (value === undefined) return [];
  if (typeof value === "boolean") return [value ? flagOf(name) : oppositeFlagOf(name)];
  if (SWITCHES_WITH_CHOICES.includes(name)) return [`${flagOf(name)}-${value}`];
  if (typeof value !== "object" || value === null) return [flagOf(name), String(value)];
  // The short forms a,b and a=b have no escapes and are trimmed, and a bracket may begin JSON.
  const parts = Array.isArray(value) ? value.map((item) => [item]) : Object.entries(value);
  const needsJson = parts.length === 0 || parts.flat(2).some((text) => /^$|^[\s[{]|[,，=]|\s$/.test(text));
  return [flagOf(name), needsJson ? JSON.stringify(value) : parts.map((part) => part.join("=")).join(",")];
}
