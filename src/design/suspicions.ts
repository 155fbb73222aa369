// Predictors that are probably not what the user meant.

import { parseIsoDate } from "../core/dates.js";
import { refuseData } from "../core/error.js";
import { indicesWhere, sum } from "../core/vectors.js";
import { type Warning, warning } from "../core/warning.js";
import {
  column,
  columnIn,
  columnList,
  dropColumn,
  option,
  phrase,
  quote,
  quoteList,
  type Remedy,
  useColumn,
  useOption,
} from "../core/wording.js";
import type { Cases } from "./cases.js";
import type { Coded } from "./codes.js";
import { isNumeral } from "./level-spelling.js";
import { countLevels } from "./levels.js";
import { refuseCell } from "./refusals.js";
import type { VariableSpec } from "./trainers/trainer.js";

/** A small table may well have a level for each row. */
const FEWEST_IDENTIFIERS = 20;
const LARGEST_CODE = 10;
const MOST_CODES = 7;

/** Counts, doses and ratings have few whole values too, so only a name tells that a column's values have no order. */
const NAMES_OF_CATEGORIES = new Set(
  `arm area brand cat category centre center channel city clinic code color colour condition country county department
  diagnosis district ethnic ethnicity group hospital industry kind language marital method nationality occupation party
  province race region religion season sector segment site species state status treatment type`.split(/\s+/),
);

function declareFactor(name: string): Remedy {
  return useColumn(name, "factor", "write factor() around it if they are codes");
}

/** Whether a program gave a column of many different numbers, all as text. A file that has them as text declares that. */
function holdsNumbersAsText(name: string, { levels }: Coded, { table }: Cases): boolean {
  if (table.info?.[name] || levels.some((level) => typeof level === "string" && !isNumeral(level))) return false;
  return levels.filter((level) => typeof level === "string").length > MOST_CODES;
}

/** Refuses a text column that nobody has declared a factor, if it holds amounts, dates, IDs or free text. IDs may be pooled. */
export function checkUndeclaredFactor(name: string, coded: Coded, cases: Cases, isPooled = false): void {
  const { levels, codes } = coded;
  const isDate = levels.map((level) => typeof level === "string" && !Number.isNaN(parseIsoDate(level)));
  const stray = levels.findIndex((level, code) => level !== null && !isDate[code]);
  if (stray >= 0 && 2 * isDate.filter(Boolean).length > levels.length) {
    refuseCell(
      cases.table,
      name,
      codes.indexOf(stray),
      "use a date as in other rows",
      useOption("missingValues", { [name]: [levels[stray]] }, "if it means missing"),
      declareFactor(name),
    );
  }
  const mayBeIdentifier =
    levels.length >= FEWEST_IDENTIFIERS && (cases.frequencies || 2 * levels.length > codes.length);
  const counts = mayBeIdentifier ? countLevels(coded, cases.frequencies) : [];
  const singles = counts.filter((count) => count === 1).length;
  const isIdentifier = !isPooled && singles >= FEWEST_IDENTIFIERS && 2 * singles > sum(counts);
  if (holdsNumbersAsText(name, coded, cases) && (isIdentifier || levels.some((level) => Number(level) % 1 !== 0))) {
    refuseData(
      phrase`Column ${column(name)} holds numbers stored as text, such as ${quote(levels.find(isNumeral))}.`,
      "convert them to numbers",
      isIdentifier ? dropColumn(name) : declareFactor(name),
    );
  }
  if (!isIdentifier) return;
  refuseData(
    phrase`Column ${column(name)} looks like an ID or free text: ${singles} of ${sum(counts)} rows have a value of their own.`,
    dropColumn(name),
    useColumn(name, "text", "write text() around it to use its words"),
    useOption("rareLevels", 5, "to pool the rare values"),
  );
}

/** `isDeclared` says that the user asked for a factor. */
export function factorWarnings(name: string, coded: Coded, isDeclared: boolean, cases: Cases): Warning[] {
  const { levels } = coded;
  if (levels.length === 1) {
    const problem = phrase`Factor ${column(name)} is ${quote(levels[0])} in every used row, so it has no effect to estimate.`;
    return [warning("single-level", problem)];
  }
  // A leading zero marks a code, such as a postcode.
  if (isDeclared || !holdsNumbersAsText(name, coded, cases) || levels.some((level) => /^0\d/.test(String(level))))
    return [];
  const problem = phrase`Column ${column(name)} holds numbers stored as text, so it is a factor with ${levels.length} levels.`;
  return [warning("numbers-as-text", problem, "convert them to numbers for one coefficient", declareFactor(name))];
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

/** Whether the last word of a name, such as `jobType` or `region_id`, is a word for categories. */
function namesCategories(name: string): boolean {
  const words = name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ");
  const last =
    words
      .toLowerCase()
      .match(/\p{L}+/gu)
      ?.at(-1) ?? "";
  return last === "id" || NAMES_OF_CATEGORIES.has(last);
}

/** Whether the values count up from 0 or 1, with no more gaps than rows were dropped. */
function numbersRows(values: Float64Array, dropped: number): boolean {
  const { length } = values;
  if (length < FEWEST_IDENTIFIERS || values[0] < 0 || values[length - 1] > length + dropped) return false;
  return values.every((value, row) => Number.isInteger(value) && (row === 0 || value > values[row - 1]));
}

/** For a column that enters as a number. */
export function numberWarnings({ name, isImplied }: VariableSpec, values: Float64Array, cases: Cases): Warning[] {
  const codes = smallCodes(values);
  if (codes.length >= 3 && namesCategories(name)) {
    const problem = phrase`Column ${column(name)} has only the values ${quoteList(codes)} and gets one coefficient.`;
    const advice = phrase`write factor() around it or list it in ${option("factors")}, if they are codes for categories`;
    return [warning("numeric-codes", problem, useColumn(name, "factor", advice))];
  }
  // A formula that names such a column asks for a trend.
  if (!isImplied || !numbersRows(values, cases.source.rows - cases.counts.used)) return [];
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
