// What differs between databases: quoting, and how a cell becomes a number or a date.

import { refuse } from "../core/error.js";
import { quote } from "../core/wording.js";

/** The databases that SQL is written for. */
export const DIALECT_NAMES = ["postgres", "sqlite"] as const;

/** One of `DIALECT_NAMES`. */
export type DialectName = (typeof DIALECT_NAMES)[number];

/** How one database spells things. `name` and `text` quote a user's words; the other functions take SQL. All return SQL. */
export interface Dialect {
  name(name: string): string;
  text(text: string): string;
  /** A cell as a double, or NULL. */
  number(cell: string): string;
  /** A cell in days since 1970. A time without a zone is in UTC. */
  days(cell: string): string;
  /** The largest of 2 to 100 numbers. */
  greatest(values: string[]): string;
  /** Ends a subquery, so that its columns are computed once, and not wherever they are used. */
  fence: string;
}

function quoted(text: string, mark: string): string {
  if (text.includes("\0"))
    refuse("invalid-model", `SQL cannot hold the NUL character in ${quote(text)}.`, "remove it, and fit again");
  return mark + text.replaceAll(mark, mark + mark) + mark;
}

/** Any number as a double. Both databases know this type. */
export const asDouble = (value: string): string => `CAST(${value} AS double precision)`;

/** Any cell as text. */
export const asText = (cell: string): string => `CAST(${cell} AS text)`;

const postgres: Dialect = {
  name: (name) => quoted(name, '"'),
  // An escape string reads the same whatever standard_conforming_strings is.
  text: (text) => (text.includes("\\") ? `E${quoted(text.replaceAll("\\", "\\\\"), "'")}` : quoted(text, "'")),
  // Only by way of text does a column of any type, boolean included, become a number.
  number: (cell) =>
    asDouble(
      `CASE ${asText(cell)} WHEN 'true' THEN '1' WHEN 'false' THEN '0' WHEN 'NaN' THEN NULL WHEN '' THEN NULL ELSE ${asText(cell)} END`,
    ),
  days(cell) {
    const text = `NULLIF(${asText(cell)}, '')`;
    const seconds = (type: string): string => `EXTRACT(EPOCH FROM CAST(${text} AS ${type}))`;
    const hasZone = `${text} ~ ':[0-9.]+ ?([Zz]|UTC|[+-][0-9])'`;
    return `(${asDouble(`CASE WHEN ${hasZone} THEN ${seconds("timestamptz")} ELSE ${seconds("timestamp")} END`)} / 86400)`;
  },
  greatest: (values) => `GREATEST(${values.join(", ")})`,
  fence: " OFFSET 0",
};

const sqlite: Dialect = {
  // SQLite takes a name between double quotes for a string if no column has it.
  name: (name) => quoted(name, "`"),
  text: (text) => quoted(text, "'"),
  // A cast alone would make 0 of empty or any other text.
  number: (cell) => `CASE WHEN ${cell} = ${asDouble(cell)} THEN ${asDouble(cell)} END`,
  days: (cell) =>
    `CASE WHEN ${cell} LIKE '____-%' THEN round((julianday(${cell}) - 2440587.5) * 86400000) / 86400000.0 END`,
  greatest: (values) => `max(${values.join(", ")})`,
  fence: " LIMIT -1 OFFSET 0",
};

/** By name. */
export const DIALECTS: Record<DialectName, Dialect> = { postgres, sqlite };
