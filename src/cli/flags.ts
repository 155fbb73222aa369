// Makes flags from the declarations of options.
import { type Command, InvalidArgumentError, Option } from "commander";
import * as v from "valibot";
import { type Declaration, takenBy } from "../core/options.js";
import { faultOf } from "../core/schema.js";
import { flagOf, oppositeFlagOf } from "../shell/flags.js";
import { parseValue, placeholder } from "./flag-values.js";
import { VALUE_NAMES } from "./help.js";
import { pathSchema } from "./options.js";

/** The values of a command's flags, by option name. */
export type Flags = Record<string, unknown>;

const LONGEST_TERM = 22;

type Declarations = Record<string, Declaration>;

/** The values that a set of declarations allows. */
export type OptionsOf<T extends Declarations> = { [Name in keyof T]?: v.InferInput<T[Name]["schema"]> | undefined };

/** Gives a command one flag for each option that text can express, under a heading of its help. */
export function addFlags(command: Command, heading: string, declarations: Declarations): void {
  command.optionsGroup(heading);
  for (const [name, declaration] of Object.entries(declarations)) {
    const { schema, help = "" } = declaration;
    const flag = flagOf(name);
    const form = placeholder(schema);
    if (v.is(schema, true) && !v.is(schema, "any text")) addSwitches(command, name, declaration);
    else if (form) {
      // A long term would squeeze the help of every flag.
      const isLong = flag.length + form.length > LONGEST_TERM;
      const short = VALUE_NAMES[name] ?? (schema === pathSchema ? "file" : isLong ? "value" : form);
      const description = isLong ? withForms(help, form) : help;
      command.option(`${flag} <${short}>`, description, (text, earlier) =>
        merge(earlier, checkedValue(declaration, text)),
      );
      if (v.is(schema, false) && !v.is(schema, true)) command.option(oppositeFlagOf(name), `Turn ${flag} off.`);
    }
  }
}

/** A flag's help with the forms of its value, before any default. */
function withForms(help: string, form: string): string {
  const forms = form.split("|");
  const takes = `Takes ${forms.slice(0, -1).join(", ")}${forms.length > 1 ? " or " : ""}${forms.at(-1)}.`;
  return help.replace(/( Default:.*)?$/s, (rest) => ` ${takes}${rest}`);
}

/** A yes-or-no option has a flag for each answer, and one for each further choice: an optional value would swallow a file's name. */
function addSwitches(command: Command, name: string, { schema, help = "" }: Declaration): void {
  const flag = flagOf(name);
  command.option(flag, help);
  const choices = placeholder(schema).split("|").filter(Boolean);
  const opposite = new Option(oppositeFlagOf(name), `The opposite of ${flag}.`);
  command.addOption(opposite.hideHelp(choices.length === 0 && !/\bwhether\b/i.test(help)));
  for (const choice of choices) {
    command.addOption(
      new Option(`${flag}-${choice}`, `The same as ${flag}, for the ${choice} terms alone.`).implies({
        [name]: choice,
      }),
    );
  }
}

/** The options of one set of declarations that the user gave. */
export function pick<T extends Declarations>(declarations: T, flags: Flags): OptionsOf<T> {
  return Object.fromEntries(
    Object.entries(flags).filter(([name]) => Object.hasOwn(declarations, name)),
  ) as OptionsOf<T>;
}

function checkedValue(declaration: Declaration, text: string): unknown {
  const { schema, takes } = declaration;
  const value = parseValue(schema, text);
  if (!faultOf(schema, value)) return value;
  const form = placeholder(schema);
  const hasPairs = form.includes("=");
  const wanted = takes || form.startsWith("number") ? takenBy(declaration) : form.replaceAll("|", ", ");
  throw new InvalidArgumentError(
    `It takes ${wanted}${hasPairs ? `, written as ${form.split("|").at(-1)} or as JSON` : ""}.`,
  );
}

/** A repeated flag adds to a record or list, and replaces anything else. */
function merge(earlier: unknown, later: unknown): unknown {
  if (Array.isArray(earlier) && Array.isArray(later)) return [...earlier, ...later];
  if (!isRecord(earlier) || !isRecord(later)) return later;
  const merged = Object.entries(later).map(([key, value]) => [
    key,
    isRecord(value) ? merge(earlier[key], value) : value,
  ]);
  return { ...earlier, ...Object.fromEntries(merged) };
}

function isRecord(value: unknown): value is Flags {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
