import { quote, refuseOption } from "./error.js";
import { type Accepted, faultOf, isObject, type Schema } from "./schema.js";
import { range } from "./vectors.js";

/** One option. Its check, its command-line flag and its help text all come from here. */
export interface Declaration {
  schema: Schema;
  /** For the command line alone. The build leaves it out of the library, in files named options.ts. */
  help: string;
  /** What the option takes, for a refusal, where the schema has no words for it. */
  takes?: string;
}

/** The options object that a set of declarations allows. */
export type OptionsOf<T extends Record<string, Declaration>> = {
  [Name in keyof T]?: Accepted<T[Name]["schema"]> | undefined;
};

/** Refuses unknown options and bad values. Returns a copy without the options that are `undefined`. */
export function checkOptions<T extends Record<string, Declaration>>(
  declarations: T,
  given: unknown = {},
): OptionsOf<T> {
  if (!isObject(given) || Array.isArray(given)) {
    refuseOption(`The options are ${quote(given)}; give an object of named options.`);
  }
  const checked: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(given as object)) {
    if (!Object.hasOwn(declarations, name)) {
      // These are other libraries' names for a penalty.
      const isPenalty = "l2" in declarations && /^(lambda|alpha|c|penalty)$/i.test(name);
      const suggestion = isPenalty ? "l2" : nearest(name, Object.keys(declarations));
      refuseOption(`Unknown option ${quote(name)}. Did you mean "${suggestion}"?`);
    }
    if (value === undefined) continue;
    const { schema, takes = schema.takes } = declarations[name];
    const fault = faultOf(schema, value);
    if (fault) {
      const place = [name, ...fault.keys].join(".");
      refuseOption(`Option ${quote(place)} cannot be ${quote(fault.found)}; ${name} takes ${takes}.`);
    }
    checked[name] = value;
  }
  return checked as OptionsOf<T>;
}

/** The candidate that the fewest edits of single letters turn `name` into, or that holds it, whatever the case. */
export function nearest(name: string, candidates: readonly string[]): string {
  const from = name.slice(0, 100).toLowerCase();
  const distances = candidates.map((candidate) => {
    const to = candidate.slice(0, 100).toLowerCase();
    return Math.min(editDistance(from, to), to.includes(from) ? 1.5 : Infinity);
  });
  return candidates[distances.indexOf(distances.reduce((a, b) => Math.min(a, b), Infinity))];
}

/** Levenshtein's distance, with one row of the table at a time. */
function editDistance(from: string, to: string): number {
  let row = [...range(to.length + 1)];
  for (let i = 0; i < from.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < to.length; j++) next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + +(from[i] !== to[j])));
    row = next;
  }
  return row[to.length];
}
