// How the command words errors and warnings: an option is a flag, and only a program can call a function.

import { FastlogitError } from "../core/error.js";
import { diagnosticOf, type Warning } from "../core/warning.js";
import { type OptionMention, option, phrase, type Vocabulary, wordDiagnostic } from "../core/wording.js";
import { flagOf, flagWords } from "../shell/flags.js";
import { commandLine } from "../shell/quoting.js";
import { MOST_WHOLE } from "./opening.js";

/** An option as it is typed: `--l2 auto`, `--no-intercept` or `--cv folds=…`. */
function asFlag({ option: name, value }: OptionMention): string {
  const [owner, part] = name.split(".");
  if (part !== undefined) return `${flagOf(owner)} ${part}=${value ?? "…"}`;
  return value === undefined ? flagOf(name) : commandLine(flagWords(name, value));
}

/** The command's own terms. */
export const COMMAND: Vocabulary = {
  option: asFlag,
  advice({ advice, fix }) {
    if (fix && "inMemory" in fix)
      return phrase`give a file of at most ${MOST_WHOLE / 1e6} MB without ${option("stream")}`;
    return fix && "call" in fix ? undefined : advice;
  },
};

/** An error's text for the command's user. */
export function wordError(error: unknown): string {
  if (error instanceof FastlogitError) return wordDiagnostic(error, COMMAND);
  return error instanceof Error ? error.message : String(error);
}

/** A warning's text for the command's user. */
export function wordWarning(warning: Warning): string {
  return wordDiagnostic(diagnosticOf(warning), COMMAND);
}
