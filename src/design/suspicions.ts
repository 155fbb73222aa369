// Predictors that are probably not what the user meant.

import { refuseData } from "../core/error.js";
import { indicesWhere } from "../core/vectors.js";
import { type Warning, warning } from "../core/warning.js";
import {
  column,
  columnIn,
  columnList,
  dropColumn,
  option,
  type Phrase,
  phrase,
  quote,
  quoteList,
} from "../core/wording.js";
import { type Coded, countLevels, isNumeral } from "./levels.js";

/** A small table may well have a level for each row. */
const FEWEST_IDENTIFIERS = 20;
const LARGEST_CODE = 10;
const MOST_CODES = 7;

/** Refuses a text column in which most rows have a value of their own. */
export function refuseIdentifiers(name: string, coded: Coded): void {
  const singles = countLevels(coded).filter((count) => count === 1).length;
  if (singles < FEWEST_IDENTIFIERS || 2 * singles <= coded.codes.length) return;
  const areNumbers = coded.levels.every((level) => level === null || isNumeral(level));
  const problem = phrase`Column ${column(name)} looks like an ID or free text: ${singles} of ${coded.codes.length} rows have a value of their own.`;
  if (areNumbers)
    refuseData(phrase`${problem} They are numbers stored as text.`, "convert them to numbers", dropColumn(name));
  refuseData(problem, dropColumn(name), {
    advice: ["write text() around it to use its words"],
    fix: { column: name, as: "text" },
  });
}

/** `isDeclared` says that the user asked for a factor. */
export function factorWarnings(name: string, { levels }: Coded, isDeclared: boolean): Warning[] {
  const warnings: Warning[] = [];
  if (levels.length === 1) {
    warnings.push(
      warning(
        "single-level",
        phrase`Factor ${column(name)} is ${quote(levels[0])} in every used row, so it has no effect to estimate.`,
      ),
    );
  }
  const texts = levels.filter((level) => typeof level === "string");
  if (!isDeclared && texts.length > MOST_CODES && texts.every(isNumeral)) {
    const problem = phrase`Column ${column(name)} holds numbers stored as text, so it is a factor with ${levels.length} levels.`;
    warnings.push(warning("numbers-as-text", problem, "convert them to numbers for one coefficient"));
  }
  return [...warnings, ...spellingWarnings(phrase`Factor ${column(name)}`, levels)];
}

/** Levels such as `Aa` and `aa` may be meant to differ, so they are not merged. `owner` begins the sentence. */
export function spellingWarnings(owner: Phrase, levels: Coded["levels"]): Warning[] {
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
  const problem = phrase`${owner} has the levels ${quoteList(alike)}, which are modelled apart though they differ only in case, spacing or a last full stop.`;
  return [warning("similar-levels", problem, "spell alike those that are one level")];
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
    const problem = phrase`Column ${column(name)} has only the values ${quoteList(codes)} and gets one coefficient.`;
    const advice = phrase`write factor() around it or list it in ${option("factors")}, if they are codes for categories`;
    return [warning("numeric-codes", problem, { advice, fix: { column: name, as: "factor" } })];
  }
  if (!numbersRows(values, dropped)) return [];
  return [
    warning("row-numbers", phrase`Column ${column(name)} numbers the rows, so it may be an ID.`, dropColumn(name)),
  ];
}

/** Where several columns look like codes, one warning names them all. */
export function mergedWarnings(all: Warning[]): Warning[] {
  const isAboutCodes = ({ code }: Warning): boolean => code === "numeric-codes";
  const names = all.filter(isAboutCodes).flatMap(({ problem = [] }) => columnIn(problem) ?? []);
  if (names.length < 3) return all;
  const merged = warning(
    "numeric-codes",
    phrase`Columns ${columnList(names)} have only a few whole values, and get one coefficient each.`,
    phrase`list those that are codes for categories in ${option("factors")}`,
  );
  return [merged, ...all.filter((other) => !isAboutCodes(other))];
}
