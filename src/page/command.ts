// An analysis as a formula, and as the command that repeats it.
import type { Analysis } from "./protocol.js";

/** Whether a formula can name a column. It has no way to write a back quote within a name. */
export function isNameable(name: string): boolean {
  return /^[^`｀]+$/.test(name);
}

/** A column's name as a formula spells it. */
export function inFormula(name: string): string {
  return /^[\p{L}][\p{L}\p{Nd}_.]*$/u.test(name) ? name : `\`${name}\``;
}

/** The command line that gives the same model, quoted for a POSIX shell. */
export function commandOf({ source: { file, reading }, formula, options }: Analysis): string {
  const path = file.name.startsWith("-") ? `./${file.name}` : file.name;
  const flags = Object.entries({ ...options, ...reading }).flatMap(([name, value]) => flagWords(name, value));
  return ["fastlogit", "fit", path, formula, ...flags].map(asShellWord).join(" ");
}

function flagWords(name: string, value: unknown): string[] {
  const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  if (typeof value === "boolean") return [value ? `--${flag}` : `--no-${flag}`];
  if (typeof value !== "object" || value === null) return value === undefined ? [] : [`--${flag}`, String(value)];
  // The short forms a,b and a=b have no escapes, so anything doubtful goes as JSON.
  const parts = Array.isArray(value) ? value.map((item) => [item]) : Object.entries(value);
  const isPlain = parts.flat().every((text) => /^[\p{L}\p{N}_.-]+(?: [\p{L}\p{N}_.-]+)*$/u.test(text));
  return [`--${flag}`, isPlain ? parts.map((part) => part.join("=")).join(",") : JSON.stringify(value)];
}

/** Characters that a terminal would act on, or that would hide or reorder what the reader sees. */
const UNSEEN = /[\p{Cc}\p{Cf}\u2028\u2029]/u;

function asShellWord(word: string): string {
  if (/^[\p{L}\p{N}_./-][\p{L}\p{N}_.,=/-]*$/u.test(word)) return word;
  if (!UNSEEN.test(word)) return /["$`\\!]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
  const escaped = word.replace(new RegExp(`${UNSEEN.source}|['\\\\!]`, "gu"), (character) =>
    Array.from(new TextEncoder().encode(character), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join(""),
  );
  return `$'${escaped}'`;
}
