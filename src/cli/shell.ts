/** The user's `fit` command, for a multinomial model in place of an ordinal one. */
export function multinomialCommand(words: readonly string[]): string {
  const isReplaced = (word = ""): boolean => word === "--model" || word === "--link";
  const kept = words.filter((word, at) => !isReplaced(word.split("=")[0]) && !isReplaced(words[at - 1]));
  // Whatever follows a bare -- is an argument.
  const end = kept.includes("--") ? kept.indexOf("--") : kept.length;
  kept.splice(end, 0, "--model", "multinomial");
  return ["fastlogit", ...kept.map(shellQuote)].join(" ");
}

function shellQuote(word: string): string {
  if (/^[\p{L}\p{N}_.,:=+@/-]+$/u.test(word)) return word;
  // Double quotes work in Windows's shells too, but leave these characters active.
  return /["$`\\!]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
}
