import * as v from "valibot";
import type { Declarations } from "../core/options.js";
import { flag, recordOf, text, wholeFrom } from "../core/schema.js";

/** The options of `readTable`, as an object. */
export interface ReadOptions {
  /** Whether the first row holds the column names. */
  header?: boolean | undefined;
  /** What stands between cells: one character, "tab", or "space" for runs of spaces. */
  separator?: string | undefined;
  /** In a file without a header, whether a separator at the end of each line is a stray one, and not an empty outcome. */
  trailingSeparator?: boolean | undefined;
  /** The decimal mark of a number that reads two ways, such as 1,234; the other mark groups thousands. */
  decimal?: "." | "," | undefined;
  /** The order of day, month and year in a date that reads two ways, such as 01/02/2024. */
  dateOrder?: "dmy" | "mdy" | "ymd" | undefined;
  /** The encoding of text that is not Unicode, such as windows-1252 or gbk. */
  encoding?: string | undefined;
  /** The Excel sheet to read, by name or by number from 1. */
  sheet?: string | number | undefined;
  /** Forces the type of a column, as in zip=text or dose=number; "text" alone covers every column. */
  types?: "text" | Record<string, "text" | "number"> | undefined;
}

/** @internal */
export const readOptions: Declarations<ReadOptions> = {
  header: { schema: flag, help: "Whether the first row holds the column names." },
  separator: {
    schema: v.pipe(v.string(), v.regex(/^(?:[^"\r\n\ufeff]|tab|space|\\t)$/)),
    takes: 'one character, "tab" or "space"',
    help: 'What stands between cells: one character, "tab", or "space" for runs of spaces.',
  },
  trailingSeparator: {
    schema: flag,
    help: "In a file without a header, whether a separator at the end of each line is a stray one, and not an empty outcome.",
  },
  decimal: {
    schema: v.picklist([".", ","]),
    help: "The decimal mark of a number that reads two ways, such as 1,234; the other mark groups thousands.",
  },
  dateOrder: {
    schema: v.picklist(["dmy", "mdy", "ymd"]),
    help: "The order of day, month and year in a date that reads two ways, such as 01/02/2024.",
  },
  encoding: { schema: text, help: "The encoding of text that is not Unicode, such as windows-1252 or gbk." },
  sheet: {
    schema: v.union([text, wholeFrom(1)]),
    takes: "a name, or a number from 1",
    help: "The Excel sheet to read, by name or by number from 1.",
  },
  types: {
    schema: v.union([v.picklist(["text"]), recordOf(v.picklist(["text", "number"]))]),
    takes: '"text", or "text" or "number" for each column that it names',
    help: 'Forces the type of a column, as in zip=text or dose=number; "text" alone covers every column.',
  },
};

/** The type that the options force on a column, if any. */
export function forcedType({ types }: ReadOptions, name: string): "text" | "number" | undefined {
  if (typeof types !== "object") return types;
  return Object.hasOwn(types, name) ? types[name] : undefined;
}
