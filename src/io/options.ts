import * as v from "valibot";
import { nameFinder } from "../core/column-names.js";
import type { Declarations } from "../core/options.js";
import { flag, recordOf, text, wholeFrom } from "../core/schema.js";
import type { ColumnFormat } from "../core/table.js";

/** How a column of a model's training file was read. */
export interface TrainedFormat extends ColumnFormat {
  /** The column's type, unless `types` gives another. */
  type?: "text" | "number";
  /** `NA` was no level of the column, so it is missing even though `types` declares the column as text. */
  naIsMissing?: boolean;
}

/** The options of `readTable`, as an object. */
export interface ReadOptions {
  /** Whether the first row holds the column names. */
  header?: boolean | undefined;
  /** What stands between cells: one character, "tab", or "space" for runs of spaces. */
  separator?: string | undefined;
  /** Whether a double quote at the start of a cell encloses the cell, and is not part of its text. */
  quotes?: boolean | undefined;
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
  /** How columns were read in training. It settles their cells that read two ways, where the file and the options do not. */
  formats?: Record<string, TrainedFormat> | undefined;
}

const decimal = v.picklist([".", ","]);
const dateOrder = v.picklist(["dmy", "mdy", "ymd"]);
const formats = recordOf(
  v.object({
    type: v.optional(v.picklist(["text", "number"])),
    decimal: v.optional(decimal),
    dateOrder: v.optional(dateOrder),
    naIsMissing: v.optional(flag),
  }),
);

/** @internal */
export const readOptions: Declarations<ReadOptions> = {
  header: { schema: flag, help: "Whether the first row holds the column names." },
  separator: {
    schema: v.pipe(v.string(), v.regex(/^(?:[^"\r\n\ufeff]|tab|space|\\t)$/)),
    takes: 'one character, "tab" or "space"',
    help: 'What stands between cells: one character, "tab", or "space" for runs of spaces.',
  },
  quotes: {
    schema: flag,
    help: "Whether a double quote at the start of a cell encloses the cell, and is not part of its text.",
  },
  trailingSeparator: {
    schema: flag,
    help: "In a file without a header, whether a separator at the end of each line is a stray one, and not an empty outcome.",
  },
  decimal: {
    schema: decimal,
    help: "The decimal mark of a number that reads two ways, such as 1,234; the other mark groups thousands.",
  },
  dateOrder: {
    schema: dateOrder,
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
  formats: {
    // It comes from a model, and a custom schema gets no flag on the command line.
    schema: v.custom((given) => v.is(formats, given)),
    takes: "an object with the decimal mark or the date order of each column that it names",
  },
};

/** The type that the options force on a column, if any. */
export function forcedType(options: ReadOptions, name: string): "text" | "number" | undefined {
  const { types } = options;
  if (typeof types === "string") return types;
  return types && Object.hasOwn(types, name) ? types[name] : trainedFormat(options, name).type;
}

/** Each set of formats is indexed once, however many columns a file has. */
const formatFinders = new WeakMap<object, ReturnType<typeof nameFinder>>();

/** How a column was read in training, as far as the options say. Its name may have been in another case. */
export function trainedFormat({ formats }: ReadOptions, name: string): TrainedFormat {
  if (!formats) return {};
  if (Object.hasOwn(formats, name)) return formats[name];
  const find = formatFinders.get(formats) ?? nameFinder(Object.keys(formats));
  formatFinders.set(formats, find);
  const key = find(name);
  return (key !== undefined && formats[key]) || {};
}
