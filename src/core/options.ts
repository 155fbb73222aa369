// Checks an object of options against their declarations.
import * as v from "valibot";
import { refuseOption } from "./error.js";
import { faultOf, isObject } from "./schema.js";
import { nearest } from "./spelling.js";
import { option, phrase, quote } from "./wording.js";

/** One option. Its check, its command-line flag and that flag's help all come from here. */
export interface Declaration<T = unknown> {
  schema: v.GenericSchema<T>;
  /** For an option that the command line has. */
  help?: string;
  /** What the option takes, where its schema has no description. */
  takes?: string;
}

/** A declaration for each option of a type. Mark a constant of this type as internal, so that no public type names valibot. */
export type Declarations<T> = { [Name in keyof T]-?: Declaration<Exclude<T[Name], undefined>> };

/** What an option takes, in words. */
export function takenBy({ schema, takes }: Declaration): string {
  const choices = (schema as Partial<v.PicklistSchema<string[], undefined>>).options;
  return takes ?? v.getDescription(schema) ?? choices?.map(quote).join(" or ") ?? schema.expects;
}

/** Refuses unknown options and bad values. Returns a copy without the options that are `undefined`. */
export function checkOptions<T>(declarations: Declarations<T>, given: unknown = {}): T {
  if (!isObject(given) || Array.isArray(given)) {
    refuseOption(`The options are ${quote(given)}.`, "give an object of named options");
  }
  const known = declarations as Record<string, Declaration>;
  const checked: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(known, name)) refuseUnknown(name, Object.keys(known));
    if (value === undefined) continue;
    const fault = faultOf(known[name].schema, value);
    if (fault) {
      const part = fault.keys.length > 0 ? ` at ${quote(fault.keys.join("."))}` : "";
      refuseOption(
        phrase`Option ${option(name)} cannot be ${quote(fault.found)}${part}.`,
        `give ${takenBy(known[name])}`,
      );
    }
    checked[name] = value;
  }
  return checked as T;
}

/** Other libraries' names for a penalty. */
const PENALTY_NAMES = /^(lambda|alpha|c|penalty)$/i;

function refuseUnknown(name: string, known: string[]): never {
  const suggestion = known.includes("l2") && PENALTY_NAMES.test(name) ? "l2" : nearest(name, known);
  refuseOption(`Unknown option ${quote(name)}. Did you mean "${suggestion}"?`);
}
