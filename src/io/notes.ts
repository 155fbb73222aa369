// What the user is told about a reading that needed a judgement.
import { type Warning, warning } from "../core/warning.js";
import { columnList, type Mention, phrase, quote, useOption } from "../core/wording.js";

/** What was assumed in order to read a column. Each is also the code of its note. */
export type Assumption = "decimal-comma" | "two-digit-years";

/** One note for each kind of assumption that some of the columns needed. */
export function assumptionNotes(columns: readonly { name: string; assumption?: Assumption }[]): Warning[] {
  const needing = (kind: Assumption): string[] =>
    columns.filter(({ assumption }) => assumption === kind).map(({ name }) => name);
  const withCommas = needing("decimal-comma");
  const withShortYears = needing("two-digit-years");
  const notes: Warning[] = [];
  if (withCommas.length > 0) {
    const problem = phrase`The comma in ${columnList(withCommas)} was read as the decimal mark, as in the rest of the file.`;
    notes.push(warning("decimal-comma", problem, useOption("decimal", ".", "if it groups thousands there")));
  }
  if (withShortYears.length > 0) {
    const problem = phrase`The two-digit years in ${columnList(withShortYears)} were read as 1969 to 2068.`;
    notes.push(warning("two-digit-years", problem, "write them with four digits if some are earlier"));
  }
  return notes;
}

/** The note for titles or footnotes that were left out. `text` and `location` are those of the first. */
export function skippedTextNote(side: "above" | "below", text: string, location: Mention): Warning {
  const problem = phrase`The text ${side} the table was left out. It begins with ${quote(text)} in ${location}.`;
  return warning("skipped-text", problem);
}

/** The note for a row of units that was left out. */
export function skippedUnitsNote(location: Mention): Warning {
  return warning("skipped-text", phrase`${location} was left out, since it holds units or dashes and no data.`);
}
