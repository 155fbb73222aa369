// Text that a POSIX shell hands to a command unchanged.

/** A command line that a shell splits into exactly these words. */
export function commandLine(words: readonly string[]): string {
  return words.map(shellWord).join(" ");
}

function shellWord(word: string): string {
  if (/^[\p{L}\p{N}_./-][\p{L}\p{N}_.,:=+@/-]*$/u.test(word)) return word;
  // Characters that a terminal would act on, or that would hide or reorder what the reader sees.
  const unseen = /[\p{Cc}\p{Cf}\u2028\u2029]/u;
  if (unseen.test(word)) return `$'${word.replace(new RegExp(`${unseen.source}|['\\\\!]`, "gu"), inOctal)}'`;
  // Double quotes work in Windows's shells too, but leave these characters active.
  return /["$`\\!]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
}

function inOctal(character: string): string {
  return Array.from(new TextEncoder().encode(character), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
}
