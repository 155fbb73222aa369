// How the page words errors and warnings: an option is one of its controls. The worker words the report with it too.
import type { Fix, OptionMention, Phrase, Remedy, Vocabulary } from "fastlogit";

/** What the user sees of the control for an option. */
export interface Control {
  label: string;
  /** The text of each choice, by the option's value. */
  choices?: Record<string, string>;
}

/** The page's controls, by the name of their option. */
export type Controls = Record<string, Control>;

const ROLES = { factor: "Factor", text: "Words" };

/** The options that a phrase mentions. */
export function optionsIn(parts: Phrase): string[] {
  return parts.filter(isOption).map(({ option }) => option);
}

function isOption(part: Phrase[number]): part is OptionMention {
  return typeof part === "object" && "option" in part;
}

/** A value as its control shows it. */
function shownValue({ choices = {} }: Control, value: unknown): string {
  if (Array.isArray(value)) return value.join(", ");
  return Object.hasOwn(choices, String(value)) ? choices[String(value)] : String(value);
}

/** The clause that tells the user to give a control a value. An object has a value for each column that it names. */
function setting(control: Control, value: unknown): Phrase[] {
  const label = `“${control.label}”`;
  if (typeof value === "boolean" && !control.choices) return [[`${value ? "tick" : "untick"} ${label}`]];
  if (typeof value !== "object" || Array.isArray(value)) return [[`set ${label} to “${shownValue(control, value)}”`]];
  return Object.entries(value as object).map(([column, own]) =>
    own.length === 0
      ? ["give ", { column }, ` no ${label}`]
      : [`set ${label} of `, { column }, ` to “${shownValue(control, own)}”`],
  );
}

/** The steps that make a fix on the page. There are none if it has no control for it. */
function stepsOf(fix: Fix, controls: Controls): Phrase[] {
  if ("drop" in fix) return setting({ label: "Role" }, { [fix.drop]: "Not used" });
  if ("as" in fix) return setting({ label: "Role", choices: ROLES }, { [fix.column]: fix.as });
  if ("omit" in fix) {
    const labels = new Set(fix.omit.flatMap((option) => controls[option]?.label ?? []));
    return Array.from(labels, (label) => [`reset “${label}”`]);
  }
  if (!("set" in fix) || !Object.keys(fix.set).every((option) => controls[option])) return [];
  return Object.entries(fix.set).flatMap(([option, value]) => setting(controls[option], value));
}

/** Advice in the page's terms, or nothing if it cannot be followed there. */
function adviceFor({ advice, fix }: Remedy, controls: Controls): Phrase | undefined {
  if (!fix) return optionsIn(advice).every((option) => controls[option]) ? advice : undefined;
  const steps = stepsOf(fix, controls);
  if (steps.length === 0) return undefined;
  // What follows an option in the advice says when to use it.
  const purpose = "set" in fix && advice.some(isOption) ? advice.slice(advice.findLastIndex(isOption) + 1) : [];
  return [...steps.flatMap((step, index) => (index > 0 ? [" and ", ...step] : step)), ...purpose];
}

/** The page's own terms. */
export function vocabularyOf(controls: Controls): Vocabulary {
  return {
    option({ option, value }) {
      const control = controls[option] ?? { label: option.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`) };
      const isShown = typeof value === "string" || typeof value === "number";
      return `“${control.label}”${isShown ? ` (${shownValue(control, value)})` : ""}`;
    },
    advice: (remedy) => adviceFor(remedy, controls),
  };
}
