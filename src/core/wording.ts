// Errors and warnings are data. A phrase says what it mentions, so that the library, the command and the page can each
// name an option in their own terms, and nobody has to read a message.

/** An option, perhaps with a value for it. A part of an option is named with a dot, as in `cv.folds`. */
export interface OptionMention {
  option: string;
  value?: unknown;
}

/** A term that gives a study's design, which a form has a control for. A grouping has its first `column`. */
export interface TermMention {
  term: string;
  kind: "sets" | "random" | "exposure";
  column?: string;
}

/** Something that a phrase refers to. Rows count from 1 among the data, and lines from 1 in their file. */
export type Mention = OptionMention | TermMention | { column: string } | { row: number } | { line: number };

/** Words, and the things that they mention. */
export type Phrase = (string | Mention)[];

/** A remedy that a program can apply, or know that it cannot. */
export type Fix =
  /** Give these options these values. */
  | { set: Record<string, unknown> }
  /** Leave these options out. */
  | { omit: string[] }
  /** Leave a column out of the formula. */
  | { drop: string }
  /** Give a column this use in place of its present one: a kind of term, the matched sets, or the option `cluster`. */
  | { column: string; as: "factor" | "number" | "text" | "sets" | "cluster" }
  /** Give all rows at once, in place of batches. */
  | { inMemory: true }
  /** Call another function of the library, which only a program can do. */
  | { call: string };

/** One way out. The advice is a clause in the imperative, without a capital or a full stop. */
export interface Remedy {
  advice: Phrase;
  fix?: Fix;
}

/** A remedy, or just its advice. */
export type Advice = string | Phrase | Remedy;

/** What is wrong, in whole sentences, and the ways out. */
export interface Diagnostic {
  problem: Phrase;
  remedies: Remedy[];
}

/** How one front end speaks to its user. */
export interface Vocabulary {
  option(mention: OptionMention): string;
  /** Default: the term in quotes. */
  term?(mention: TermMention): string;
  /** Other advice for a remedy, or nothing if this user cannot follow it. Default: its own. */
  advice?(remedy: Remedy): Phrase | undefined;
}

/** The most values that a message lists. */
const LISTED = 12;

/** Mentions an option, or an option with a value. */
export function option(name: string, value?: unknown): OptionMention {
  return value === undefined ? { option: name } : { option: name, value };
}

/** Mentions a column. */
export function column(name: string): Mention {
  return { column: name };
}

/** Mentions the term of a formula's matched sets or random intercept. */
export function groupingTerm(grouping: { printed: string; kind: "sets" | "random"; columns: string[] }): TermMention {
  return { term: grouping.printed, kind: grouping.kind, column: grouping.columns[0] };
}

/** Mentions the first few of some columns. */
export function columnList(names: readonly string[]): Phrase {
  const shown = names.slice(0, LISTED).flatMap((name, k) => (k > 0 ? [", ", column(name)] : [column(name)]));
  return names.length > LISTED ? [...shown, ` and ${names.length - LISTED} more`] : shown;
}

/** The first column that a phrase mentions. */
export function columnIn(parts: Phrase): string | undefined {
  return parts.flatMap((part) => (typeof part === "object" && "column" in part ? (part.column ?? []) : []))[0];
}

/** Mentions the row at an index from 0. */
export function rowAt(index: number): Mention {
  return { row: index + 1 };
}

/** A template of words, mentions and other phrases. Users' text must go through `quote` or `column`. */
export function phrase(words: TemplateStringsArray, ...values: (string | number | Mention | Phrase)[]): Phrase {
  const parts: Phrase = [];
  const append = (part: string | Mention): void => {
    if (typeof part === "string" && typeof parts.at(-1) === "string") parts[parts.length - 1] += part;
    else if (part !== "") parts.push(part);
  };
  for (const [k, text] of words.entries()) {
    append(text);
    const value = values[k] ?? "";
    if (Array.isArray(value)) value.forEach(append);
    else append(typeof value === "number" ? String(value) : value);
  }
  return parts;
}

/** The remedy of giving an option a value. `purpose` follows, as in `for a rate`. */
export function useOption(name: string, value: unknown, purpose = ""): Remedy {
  return { advice: phrase`use ${option(name, value)}${purpose && ` ${purpose}`}`, fix: { set: { [name]: value } } };
}

/** The remedy of leaving an option out. */
export function omitOption(name: string): Remedy {
  return { advice: phrase`leave out ${option(name)}`, fix: { omit: [name] } };
}

/** The remedy of leaving a column out of the formula. */
export function dropColumn(name: string): Remedy {
  return { advice: phrase`leave ${column(name)} out of the formula`, fix: { drop: name } };
}

/** The remedy of giving a column another use. */
export function useColumn(name: string, as: Extract<Fix, { as: string }>["as"], advice: string | Phrase): Remedy {
  return { advice: phrase`${advice}`, fix: { column: name, as } };
}

/** A diagnostic, from any of the short forms of its parts. */
export function diagnostic(problem: string | Phrase, remedies: readonly Advice[] = []): Diagnostic {
  const toPhrase = (words: string | Phrase): Phrase => (typeof words === "string" ? [words] : words);
  return {
    problem: toPhrase(problem),
    remedies: remedies.map((one) => (typeof one === "string" || Array.isArray(one) ? { advice: toPhrase(one) } : one)),
  };
}

/** Options as a program writes them: `l2: "auto"`. */
const LIBRARY: Vocabulary = {
  option: (mention) => ("value" in mention ? `${mention.option}: ${JSON.stringify(mention.value)}` : mention.option),
};

/** A phrase as text. */
export function wordPhrase(parts: Phrase, vocabulary = LIBRARY): string {
  const wordPart = (part: string | Mention): string => {
    if (typeof part === "string") return part;
    if ("option" in part) return vocabulary.option(part);
    if ("term" in part) return vocabulary.term?.(part) ?? quote(part.term);
    if ("column" in part) return quote(part.column);
    return "row" in part ? `row ${part.row}` : `line ${part.line}`;
  };
  return parts.map(wordPart).join("");
}

/** The problem, and then one sentence with the remedies. */
export function wordDiagnostic({ problem, remedies }: Diagnostic, vocabulary = LIBRARY): string {
  const clauses = remedies.flatMap((remedy) => {
    const advice = vocabulary.advice ? vocabulary.advice(remedy) : remedy.advice;
    return advice ? [wordPhrase(advice, vocabulary)] : [];
  });
  const text = wordPhrase(problem, vocabulary);
  // A row or a line may begin the sentence.
  const statement = typeof problem[0] === "object" && !("option" in problem[0]) ? capitalized(text) : text;
  if (clauses.length === 0) return statement;
  const last = clauses.pop();
  return `${statement} ${capitalized(clauses.length > 0 ? `${clauses.join(", ")}, or ${last}` : `${last}`)}.`;
}

/** A text with a capital at its start. */
export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A user's value as it stands in a message: quoted if text, cut short, and free of control characters. */
export function quote(value: unknown): string {
  const text = textOf(value);
  const shown = printable(text.length > 60 ? `${text.slice(0, 60)}…` : text);
  return typeof value === "string" ? `"${shown}"` : shown;
}

/** Values whose text would pass for a number or a string are named by their type. */
function textOf(value: unknown): string {
  if (typeof value === "bigint") return `the BigInt ${value}`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? "an invalid Date" : value.toISOString();
  return Array.isArray(value) || ArrayBuffer.isView(value) ? "an array" : "an object";
}

/** The first few of a user's values, for a message. */
export function quoteList(values: readonly unknown[]): string {
  const shown = values.slice(0, LISTED).map(quote).join(", ");
  return values.length > LISTED ? `${shown} and ${values.length - LISTED} more` : shown;
}

/** Spells out control and direction-changing characters, so that text cannot steer a terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
