// How the page words errors and warnings: an option is one of its controls. The worker words the report with it too.
import type { OptionMention, Phrase, Remedy, Vocabulary } from "fastlogit";
import { ROLE_NAMES } from "./analysis/roles.js";
import { type Changes, changesFor, TERM_CONTROLS } from "./changes.js";
import type { Control, Controls } from "./protocol.js";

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
  return Object.entries(value as object).map(([column, columnValue]) =>
    Array.isArray(columnValue) && columnValue.length === 0
      ? ["give ", { column }, ` no ${label}`]
      : [`set ${label} of `, { column }, ` to “${shownValue(control, columnValue)}”`],
  );
}

/** The clauses that tell the user to make some changes. */
function stepsOf({ options, role }: Changes, controls: Controls): Phrase[] {
  const entries = Object.entries(options);
  // Two options may share a control.
  const resets = new Set(entries.flatMap(([option, value]) => (value === undefined ? controls[option].label : [])));
  return [
    ...Array.from(resets, (label) => [`reset “${label}”`]),
    ...entries.flatMap(([option, value]) => (value === undefined ? [] : setting(controls[option], value))),
    ...(role ? setting({ label: "Role", choices: ROLE_NAMES }, { [role.column]: role.role }) : []),
  ];
}

/** Advice in the page's terms, or nothing if it cannot be followed there. */
function adviceFor({ advice, fix }: Remedy, controls: Controls): Phrase | undefined {
  if (!fix) return optionsIn(advice).every((option) => controls[option]) ? advice : undefined;
  const steps = stepsOf(changesFor(fix, controls) ?? { options: {} }, controls);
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
    term({ term, kind, column }) {
      const control = controls[TERM_CONTROLS[kind]];
      // The user may have typed it among the further terms.
      if (!control || (column !== undefined && control.column !== column)) return `"${term}"`;
      return `“${control.label}”${column === undefined ? "" : ` (${column})`}`;
    },
    advice: (remedy) => adviceFor(remedy, controls),
  };
}
