// Whether a column's cells are among some values, as in sex == 'F' or grade %in% c(1, 2).

import type { Label } from "../core/data.js";
import { refuseData } from "../core/error.js";
import { pick, tabulate } from "../core/vectors.js";
import { type Warning, warning } from "../core/warning.js";
import { column, type Phrase, phrase, quote, quoteList } from "../core/wording.js";
import { adviceFor, codeCells, isLabel, labelOf } from "./cells.js";
import type { Columns } from "./column-types.js";
import { findLevel, findSimilarLevel } from "./level-index.js";
import { checkMissingIsClear, refuseCell } from "./refusals.js";
import { SIMILAR_LEVEL_REMEDIES } from "./similar-levels.js";
import { daysAmong, valueLabelsOf, withEquivalents } from "./value-labels.js";

/** 1 where a column's cell is one of some values, and 0 elsewhere. Dates are numbers. */
export interface Match<Value extends string | number = string | number> {
  column: string;
  /** All texts or all numbers, and at least one. */
  isIn: Value[];
}

/** Whether something is a match that reads its column as labels, and not as numbers. */
export function isTextMatch(value: unknown): value is Match<string> {
  return typeof (value as Partial<Match>).isIn?.[0] === "string";
}

/** An SPSS code stands for its value label, and the reverse. A date stands for its days. */
function spellingsOf(texts: string[], name: string, table: Columns): Label[] {
  return [...withEquivalents(texts, valueLabelsOf(table, name)), ...daysAmong(texts)];
}

/** A match's value in each row. Texts match as a factor's levels do, and a gap is NaN unless the table fills it. */
export function matchesOf(match: Match, table: Columns): Float64Array {
  const { column: name } = match;
  if (!isTextMatch(match)) {
    const wanted = new Set(match.isIn);
    return table.numbers(name).map((value) => (Number.isNaN(value) ? NaN : Number(wanted.has(value))));
  }
  checkMissingIsClear(table, name);
  const wanted = spellingsOf(match.isIn, name, table);
  const { levels, codes } = codeCells(table.cells(name));
  const values = tabulate(levels.length, (code) => {
    const label = labelOf(levels[code]);
    if (label === null) return table.fillsGaps ? 0 : NaN;
    if (!isLabel(label)) refuseCell(table, name, codes.indexOf(code), adviceFor(label, "use text"));
    if (findLevel(wanted, label) >= 0) return 1;
    const similar = findSimilarLevel(wanted, label);
    if (similar < 0 || table.similarLevels) return Number(similar >= 0 && table.similarLevels === "merge");
    refuseData(
      phrase`Column ${column(name)} is ${quote(label)} in ${table.locate(codes.indexOf(code))}, which differs from the condition's ${quote(wanted[similar])} only in letter case or a last full stop.`,
      ...SIMILAR_LEVEL_REMEDIES,
    );
  });
  return pick(values, codes);
}

/** The texts of some matches that no row of a table has. They may be misspelt. */
export function unmatchedTexts(matches: Match<string>[], table: Columns): Match<string>[] {
  return matches.flatMap(({ column: name, isIn }) => {
    const labels = codeCells(table.cells(name)).levels.map(labelOf).filter(isLabel);
    const occurs = (label: Label): boolean => findLevel(labels, label) >= 0 || findSimilarLevel(labels, label) >= 0;
    return isIn.flatMap((text) =>
      spellingsOf([text], name, table).some(occurs) ? [] : { column: name, isIn: [text] },
    );
  });
}

/** What to say of such texts, column by column. */
export function describeUnmatched(unmatched: Match<string>[]): Phrase[] {
  return [...new Set(unmatched.map((match) => match.column))].map((name) => {
    const texts = new Set(unmatched.flatMap((match) => (match.column === name ? match.isIn : [])));
    return phrase`A condition compares ${column(name)} with ${quoteList([...texts])}, which no row has.`;
  });
}

/** A warning for each column of such texts. */
export function unmatchedWarnings(unmatched: Match<string>[]): Warning[] {
  return describeUnmatched(unmatched).map((problem) => warning("unmatched-text", problem, "check the spelling"));
}
