// Predictors that are probably not what the user meant.

import { refuseData } from "../core/error.js";
import { indicesWhere } from "../core/vectors.js";
import type { Warning } from "../core/warning.js";
import { quote, quoteList } from "../core/wording.js";
import { type Coded, countLevels, isNumeral } from "./levels.js";

/** A small table may well have a level for each row. */
const FEWEST_IDENTIFIERS = 20;
const LARGEST_CODE = 10;
const MOST_CODES = 7;

/** Refuses a text column in which most rows have a value of their own. */
export function refuseIdentifiers(name: string, coded: Coded): void {
  const singles = countLevels(coded).filter((count) => count === 1).length;
  if (singles < FEWEST_IDENTIFIERS || 2 * singles <= coded.codes.length) return;
  const remedy = coded.levels.every((level) => level === null || isNumeral(level))
    ? "Its values are numbers stored as text: convert them to numbers, or remove the column from the formula."
    : 'Remove it from the formula (after ".", subtract it with "-"), or write text() around it to use its words.';
  refuseData(
    `Column ${quote(name)} looks like an ID or free text: ${singles} of ${coded.codes.length} rows have a value of their own. ${remedy}`,
  );
}

/** `isDeclared` says that the user asked for a factor. */
export function factorWarnings(name: string, { levels }: Coded, isDeclared: boolean): Warning[] {
  const warnings: Warning[] = [];
  if (levels.length === 1) {
    const message = `Factor ${quote(name)} is ${quote(levels[0])} in every used row, so it has no effect to estimate.`;
    warnings.push({ code: "single-level", message });
  }
  const texts = levels.filter((level) => typeof level === "string");
  if (!isDeclared && texts.length > MOST_CODES && texts.every(isNumeral)) {
    const message = `Column ${quote(name)} holds numbers stored as text, so it is a factor with ${levels.length} levels. For one slope, convert them to numbers.`;
    warnings.push({ code: "numbers-as-text", message });
  }
  return [...warnings, ...spellingWarnings(`Factor ${quote(name)}`, levels)];
}

/** Levels such as `Aa` and `aa` may be meant to differ, so they are not merged. `owner` begins the sentence. */
export function spellingWarnings(owner: string, levels: Coded["levels"]): Warning[] {
  const spellings = new Map<string, string[]>();
  for (const level of levels) {
    if (typeof level !== "string") continue;
    const key = level
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[\s\u200b]|\.$/g, "");
    spellings.set(key, [...(spellings.get(key) ?? []), level]);
  }
  const alike = [...spellings.values()].filter((texts) => texts.length > 1).flat();
  if (!alike.length) return [];
  const message = `${owner} has the levels ${quoteList(alike)}, which are modelled apart though they differ only in case, spacing or a last full stop. Spell alike those that are one level.`;
  return [{ code: "similar-levels", message }];
}

/** The different values, rising, if all are small whole numbers. */
function smallCodes(values: Float64Array): number[] {
  let seen = 0;
  for (let row = 0; row < values.length; row++) {
    if (values[row] >>> 0 !== values[row] || values[row] > LARGEST_CODE) return [];
    seen |= 1 << values[row];
  }
  return [...indicesWhere(LARGEST_CODE + 1, (value) => (seen >> value) % 2 > 0)];
}

/** Whether the values count up from 0 or 1, with no more gaps than rows were dropped. */
function numbersRows(values: Float64Array, dropped: number): boolean {
  const { length } = values;
  if (length < FEWEST_IDENTIFIERS || values[0] < 0 || values[length - 1] > length + dropped) return false;
  return values.every((value, row) => Number.isInteger(value) && (row === 0 || value > values[row - 1]));
}

/** For a column that enters as a number. */
export function numberWarnings(name: string, values: Float64Array, dropped: number): Warning[] {
  const codes = smallCodes(values);
  // Codes repeat; a handful of different measurements do not.
  if (codes.length >= 3 && codes.length <= MOST_CODES && values.length >= 2 * codes.length) {
    const message = `Column ${quote(name)} has only the values ${quoteList(codes)} and gets one slope. If they are codes for categories, write factor() around it or list it in factors.`;
    return [{ code: "numeric-codes", message }];
  }
  if (!numbersRows(values, dropped)) return [];
  const message = `Column ${quote(name)} numbers the rows. If it is an ID, remove it from the formula.`;
  return [{ code: "row-numbers", message }];
}

/** All predictors' warnings. Where several columns look like codes, one warning names them all. */
export function mergedWarnings(predictors: { source: { name: string }; warnings: Warning[] }[]): Warning[] {
  const all = predictors.flatMap(({ warnings }) => warnings);
  // A numeric column has at most one warning.
  const names = predictors.flatMap(({ source, warnings }) =>
    warnings[0]?.code === "numeric-codes" ? source.name : [],
  );
  if (names.length < 3) return all;
  const message = `Columns ${quoteList(names)} have only a few whole values, and get one slope each. List those that are codes for categories in factors.`;
  return [{ code: "numeric-codes", message }, ...all.filter(({ code }) => code !== "numeric-codes")];
}
