// How the page words errors and warnings: an option is one of its controls. The worker words the report with it too.
import type { Fix, OptionMention, Phrase, Remedy, Vocabulary } from "fastlogit";
import type { Role } from "./analysis/choices.js";
import { ROLE_NAMES } from "./analysis/roles.js";

/** What the user sees of the control for an option. */
export interface Control {
  label: string;
  /** The text of each choice, by the option's value. */
  choices?: Record<string, string>;
  /** The column that it holds, if it is a list of columns. */
  column?: string;
}

/** The page's controls, by the name of their option. */
export type Controls = Record<string, Control>;

/** The control that writes each kind of term. */
const TERM_CONTROLS = { sets: "matched", random: "random", exposure: "exposure" };

/** The uses of a column that have a control of their own. */
const JOB_CONTROLS: Record<string, string | undefined> = { sets: "matched", cluster: "cluster" };

/** The role for each other use. */
const ROLES: Record<string, Role> = { factor: "factor", number: "covariate", text: "text" };

/** What a fix asks of the page's controls. An option that is `undefined` goes back to its default. */
export interface Changes {
  options: Record<string, unknown>;
  role?: { column: string; role: Role };
}

/** The changes that make a fix. There are none if the page has no control for it. */
export function changesFor(fix: Fix, controls: Controls): Changes | undefined {
  if ("set" in fix) return Object.keys(fix.set).every((option) => controls[option]) ? { options: fix.set } : undefined;
  if ("omit" in fix) return { options: reset(fix.omit.filter((option) => controls[option])) };
  if (!("drop" in fix || "as" in fix)) return undefined;
  const [column, use] = "drop" in fix ? [fix.drop, ""] : [fix.column, fix.as];
  const job = JOB_CONTROLS[use];
  const left = reset(Object.values(TERM_CONTROLS).filter((option) => controls[option]?.column === column));
  return job ? { options: { ...left, [job]: column } } : { options: left, role: { column, role: ROLES[use] ?? "" } };
}

function reset(options: string[]): Changes["options"] {
  return Object.fromEntries(options.map((option) => [option, undefined]));
}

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
    Array.isArray(own) && own.length === 0
      ? ["give ", { column }, ` no ${label}`]
      : [`set ${label} of `, { column }, ` to “${shownValue(control, own)}”`],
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
