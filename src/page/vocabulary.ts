// How the page words errors and warnings: an option is one of its controls.
import { type Diagnostic, type OptionMention, type Phrase, type Vocabulary, wordDiagnostic } from "fastlogit";

/** The options that the reading form sets column by column. */
const MADE_LATER: Record<string, string> = { types: "Read as" };

/** The visible name of the control for an option, if the page has one. */
function controlName(option: string): string | undefined {
  const control = document.querySelector(`form [name="${CSS.escape(option)}"]`);
  return control?.closest("label")?.firstChild?.textContent?.trim() || MADE_LATER[option];
}

function optionsIn(parts: Phrase): string[] {
  return parts.flatMap((part) => (typeof part === "object" && "option" in part ? part.option : []));
}

/** The options that a diagnostic mentions. */
export function mentionedOptions({ problem, remedies }: Diagnostic): string[] {
  return [problem, ...remedies.map(({ advice }) => advice)].flatMap(optionsIn);
}

function asControl({ option, value }: OptionMention): string {
  const name = `“${controlName(option) ?? option}”`;
  return typeof value === "string" || typeof value === "number" ? `${name} (${value})` : name;
}

const PAGE: Vocabulary = {
  option: asControl,
  advice({ advice, fix }) {
    const needsProgram = fix && ("call" in fix || "inMemory" in fix);
    return !needsProgram && optionsIn(advice).every(controlName) ? advice : undefined;
  },
};

/** A diagnostic's text for the page's user. */
export function wordForPage(diagnostic: Diagnostic): string {
  return wordDiagnostic(diagnostic, PAGE);
}
