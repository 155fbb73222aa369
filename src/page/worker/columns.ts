import { type InspectedColumn, inspectColumn, type Label } from "fastlogit";
import type { FileTable } from "fastlogit/io";
import { cellText } from "../column-text.js";
import type { Cleaning, Column } from "../protocol.js";

/** The rows that the view of the data shows. */
const FIRST_ROWS = 8;

/** In fewer rows than this, 1, 2, 3 may as well be doses or years. */
const FEWEST_NUMBERED_ROWS = 10;

const IDENTIFIER_NAME = /(^|[\s_.-])(id|nr|no|row|index|case)\.?$/i;

/** A column, with what a case needs to know of it. */
export interface ColumnFacts {
  column: Column;
  /** Its levels as the table has them, and not as text. */
  labels: Label[];
  /** Its lowest and highest value, if all are numbers. */
  range: [number, number] | undefined;
}

/** The facts are cached, since a pass over a long column is slow and every fit asks for them again. */
const known = new WeakMap<FileTable, Map<string, ColumnFacts>>();

/** What the forms need to know of one column. */
export function factsOf(table: FileTable, name: string, { missingValues, similarLevels }: Cleaning): ColumnFacts {
  const ofTable = known.get(table) ?? new Map<string, ColumnFacts>();
  const key = JSON.stringify([name, missingValues, similarLevels]);
  const facts = ofTable.get(key) ?? describe(name, inspectColumn(table, name, { missingValues, similarLevels }));
  known.set(table, ofTable.set(key, facts));
  return facts;
}

function describe(name: string, { cells, info, levels, event }: InspectedColumn): ColumnFacts {
  const { label, unit, order, isUnordered, valueLabels, diagnostic, hasStrayText } = info;
  const { missing, isNumeric, isWhole, range } = scan(cells);
  const codes = levels?.map((level) => valueLabels?.find(({ label }) => label === level)?.code);
  const column: Column = {
    name,
    label,
    // A stray word does not make a column of numbers a factor.
    kind: isWhole ? "whole" : isNumeric || hasStrayText ? "decimal" : "text",
    unit,
    levels: levels?.map(String),
    event: event?.toString(),
    codes: !isNumeric && codes?.every((code) => typeof code === "number") ? codes : undefined,
    isOrdered: isNumeric || (order !== undefined && !isUnordered),
    isIdentifier: isWhole && !unit && missing === 0 && identifiesRows(name, cells, range),
    missing,
    firstCells: cells.slice(0, FIRST_ROWS).map((cell) => (cell === null ? null : cellText(cell, unit))),
    diagnostic,
  };
  return { column, labels: levels ?? [], range: isNumeric ? range : undefined };
}

function scan(cells: (Label | null)[]): {
  missing: number;
  isNumeric: boolean;
  isWhole: boolean;
  range: [number, number];
} {
  let [missing, texts, fractions, lowest, highest] = [0, 0, 0, Infinity, -Infinity];
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    if (cell === null) missing++;
    else if (typeof cell !== "number") texts++;
    else {
      if (!Number.isInteger(cell)) fractions++;
      lowest = Math.min(lowest, cell);
      highest = Math.max(highest, cell);
    }
  }
  return { missing, isNumeric: texts === 0, isWhole: texts + fractions === 0, range: [lowest, highest] };
}

/** Whether whole numbers are all different, and either count the rows or are named as an ID. */
function identifiesRows(name: string, values: unknown[], [lowest, highest]: number[]): boolean {
  const { length } = values;
  const countsRows = length >= FEWEST_NUMBERED_ROWS && lowest >= 0 && highest <= length;
  const isNamed = IDENTIFIER_NAME.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, " "));
  return (countsRows || isNamed) && highest - lowest >= length - 1 && new Set(values).size === length;
}
