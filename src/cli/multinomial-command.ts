import { commandLine } from "../shell/quoting.js";

const ORDINAL_FLAGS = ["--model", "--link", "--scale", "--nominal"];

/** The user's `fit` command, for a multinomial model in place of an ordinal one. */
export function multinomialCommand(words: readonly string[]): string {
  const kept = words.filter(
    (word, at) => !ORDINAL_FLAGS.includes(word.split("=")[0]) && !ORDINAL_FLAGS.includes(words[at - 1]),
  );
  // Whatever follows a bare -- is an argument.
  const end = kept.includes("--") ? kept.indexOf("--") : kept.length;
  return commandLine(["fastlogit", ...kept.toSpliced(end, 0, "--model", "multinomial")]);
}
