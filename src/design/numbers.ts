// A column as numbers, on the scale that it had in training.

import type { Label } from "../core/data.js";
import { DATE_UNIT, DURATION_UNIT, parseIsoDate } from "../core/dates.js";
import { refuse, refuseData } from "../core/error.js";
import type { ColumnInfo } from "../core/table.js";
import { pick, tabulate } from "../core/vectors.js";
import { column, phrase, quote, useOption } from "../core/wording.js";
import { adviceFor, codeCells, labelOf, type PlainNumbers, plainNumbers } from "./cells.js";
import type { ColumnScan } from "./column-scan.js";
import type { ColumnRecord, Columns } from "./column-types.js";
import { formKey } from "./level-spelling.js";
import { checkAnswers } from "./non-answers.js";
import { checkUnambiguous, refuseCell } from "./refusals.js";
import { valueLabelsOf } from "./value-labels.js";

const WRITE_A_DATE = "give a Date, or text such as 2024-01-31";

/** Any unit that is not one of these is a currency. */
const UNIT_NAMES = new Map([
  [DATE_UNIT, "dates"],
  [DURATION_UNIT, "durations"],
  ["%", "percentages"],
]);

function describeUnit(unit: string | undefined): string {
  return unit === undefined ? "plain numbers" : (UNIT_NAMES.get(unit) ?? `amounts in ${quote(unit)}`);
}

/** A bare amount is in the model's currency or seconds. But a bare 0.5 may be 50% or 0.5%, and a bare date any count. */
function areSameUnit(trained: string | undefined, given: string | undefined): boolean {
  if (given === undefined) return trained !== "%" && trained !== DATE_UNIT;
  return trained === undefined ? !UNIT_NAMES.has(given) : trained === given;
}

function refuseUnit(name: string, trained: string | undefined, given: string | undefined): never {
  refuseData(
    phrase`Column ${column(name)} holds ${describeUnit(given)}, but the model was fitted to ${describeUnit(trained)}.`,
    trained === DATE_UNIT ? "write them as dates, such as 2024-01-31" : "write them as they were in training",
  );
}

/** Refuses a file's numbers if they are on another scale than in training, or were read by another decimal mark. */
function checkScale(name: string, info: ColumnInfo, record: ColumnRecord): void {
  if (!areSameUnit(record.unit, info.unit)) refuseUnit(name, record.unit, info.unit);
  if (!info.isGuessed || !record.decimal || record.decimal === info.decimal) return;
  refuse(
    "ambiguous-file",
    phrase`Column ${column(name)} was read with the decimal mark ${quote(info.decimal)}, but had ${quote(record.decimal)} in training.`,
    useOption("decimal", record.decimal, "to read it likewise"),
    useOption("decimal", info.decimal, "if the mark has changed"),
  );
}

/** Refuses plain numbers in a column of dates, unless they are near enough to the training dates to count days as those do. */
function checkDays(table: Columns, name: string, numbers: Float64Array, [first, last]: readonly number[]): void {
  const cells = table.cells(name);
  for (let row = 0; row < numbers.length; row++) {
    if (typeof cells[row] === "number" && (numbers[row] < first || numbers[row] > last)) {
      refuseData(
        phrase`Column ${column(name)} is ${quote(cells[row])} in ${table.locate(row)}, but the model was fitted to dates.`,
        WRITE_A_DATE,
      );
    }
  }
}

/** Makes a function that gives the code of an SPSS value label, or NaN. */
function codeFinder(valueLabels: ColumnInfo["valueLabels"]): (text: string) => number {
  if (!valueLabels) return () => NaN;
  const codes = new Map(valueLabels.map(({ code, label }): [string, Label] => [formKey(label), code]));
  return (text) => {
    const code = codes.get(text) ?? codes.get(formKey(text));
    return typeof code === "number" ? code : NaN;
  };
}

/** A column's numbers, and whether any of its cells was a plain number, and any a `Date` or an ISO date. */
interface Converted {
  numbers: Float64Array;
  hasNumber: boolean;
  hasDate: boolean;
}

/** Plain numbers as they are. `isDate` says that they are the days of cells that were dates. */
function fromNumbers({ numbers, gaps }: PlainNumbers, fill: number, isDate: boolean): Converted {
  const hasValue = gaps.length < numbers.length;
  const filled = gaps.length > 0 && !Number.isNaN(fill) ? numbers.slice() : numbers;
  if (filled !== numbers) for (let k = 0; k < gaps.length; k++) filled[gaps[k]] = fill;
  return { numbers: filled, hasNumber: hasValue && !isDate, hasDate: hasValue && isDate };
}

/** Dates count in days, and an SPSS value label stands for its code. */
function convert(table: Columns, name: string, fill: number): Converted {
  const cells = table.cells(name);
  const plain = plainNumbers(cells);
  if (plain) return fromNumbers(plain, fill, false);
  const record = table.recordOf?.(name);
  const isDate = record?.unit === DATE_UNIT;
  const codeOf = codeFinder(valueLabelsOf(table, name));
  const { levels, codes } = codeCells(cells);
  let hasNumber = false;
  let hasDate = false;
  const values = tabulate(levels.length, (code) => {
    const cell = levels[code];
    hasNumber ||= Number.isFinite(cell);
    if (Number.isFinite(cell)) return cell as number;
    const label = labelOf(cell);
    if (label === null) return fill;
    let value = typeof label === "string" ? parseIsoDate(label) : cell instanceof Date ? (label as number) : NaN;
    if (!Number.isNaN(value)) hasDate = true;
    else if (!isDate) value = typeof label === "string" ? codeOf(label) : typeof label === "boolean" ? +label : NaN;
    if (!Number.isNaN(value)) return value;
    const advice = adviceFor(cell, isDate ? WRITE_A_DATE : "use a finite number, or null if missing");
    refuseCell(table, name, codes.indexOf(code), advice);
  });
  return { numbers: pick(values, codes), hasNumber, hasDate };
}

/** A column as checked numbers, which may be its own array. A `scan` of it spares the work. */
export function numbersOf(table: Columns, name: string, fillsZeros?: boolean, scan?: ColumnScan): Float64Array {
  const info = table.info?.[name];
  const record = table.recordOf?.(name);
  checkUnambiguous(table, name);
  const fill = !fillsZeros || record?.fill === null ? NaN : (record?.fill ?? 0);
  const { numbers, hasNumber, hasDate } = scan?.numbers
    ? fromNumbers({ numbers: scan.numbers, gaps: scan.gaps }, fill, !!scan.labels)
    : convert(table, name, fill);
  // Version 0.3.0 read a file's durations as dates or as raw ticks.
  if (table.isUnrecorded && info?.unit === DURATION_UNIT) {
    refuseData(
      phrase`Column ${column(name)} holds durations, which were read in another unit when the model was fitted.`,
      "fit it again",
    );
  }
  if (record && hasDate && record.unit !== DATE_UNIT) refuseUnit(name, record.unit, DATE_UNIT);
  if (record && hasNumber) {
    if (info) checkScale(name, info, record);
    else if (record.span) checkDays(table, name, numbers, record.span);
  }
  // A model of version 0.3.0 takes such codes as it always has.
  if (!table.isUnrecorded) checkAnswers(table, name);
  return numbers;
}
