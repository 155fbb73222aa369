// What a column holds, and where it has gaps. Numbers go to a typed array, and anything else to codes.

import type { Cell, Label } from "../core/data.js";
import { DATE_UNIT, parseIsoDate } from "../core/dates.js";
import { isList } from "../core/rows.js";
import { indicesWhere, pick } from "../core/vectors.js";
import { adviceFor, codeCells, isLabel, labelOf, plainNumbers } from "./cells.js";
import { type Coded, renameLevels, selectCoded } from "./codes.js";
import type { Columns } from "./column-types.js";
import { refuseCell } from "./refusals.js";

/** What a column holds. Dates are numbers. `empty` has no value at all. */
export type ColumnType = "number" | "string" | "boolean" | "list" | "mixed" | "empty";

/** One column, looked through. */
export interface ColumnScan {
  type: ColumnType;
  gaps: ArrayLike<number>;
  /** If every value is a plain number, or every value a date: those, with NaN in the gaps. */
  numbers?: Float64Array | undefined;
  isDate?: boolean;
  /** Unless every value is a plain number: the labels, with `null` in the gaps. */
  labels?: Coded | undefined;
}

/** The days of distinct cells that are all `Date`s, ISO dates or missing. Nothing as soon as one is not. */
function daysOf(cells: Cell[], labels: (Label | null)[]): Float64Array | undefined {
  const days = new Float64Array(cells.length).fill(NaN);
  for (const [code, label] of labels.entries()) {
    if (label === null) continue;
    if (typeof label === "string") days[code] = parseIsoDate(label);
    else if (cells[code] instanceof Date) days[code] = label as number;
    if (Number.isNaN(days[code])) return undefined;
  }
  return days;
}

/** Looks at every distinct cell of a column, and refuses one that is of no use. */
export function scanColumn(table: Columns, name: string): ColumnScan {
  const cells = table.cells(name);
  const plain = plainNumbers(cells);
  if (plain) {
    const { numbers, gaps } = plain;
    if (gaps.length > 0 && gaps.length === numbers.length) return { type: "empty", gaps, numbers };
    return { type: "number", gaps, numbers, isDate: table.info?.[name]?.unit === DATE_UNIT };
  }
  let first = 0;
  while (first < cells.length && labelOf(cells[first]) === null) first++;
  // The term that reads arrays checks them.
  if (isList(cells[first]))
    return { type: "list", gaps: indicesWhere(cells.length, (row) => labelOf(cells[row]) === null) };
  const coded = codeCells(cells);
  const { levels, codes } = coded;
  const ofLevels = levels.map(labelOf);
  let type: ColumnType = "empty";
  for (let code = 0; code < levels.length; code++) {
    const label = ofLevels[code];
    if (label === null) continue;
    if (!isLabel(label)) {
      const advice = adviceFor(label, "use a finite number, text, a boolean, or null if missing");
      refuseCell(table, name, codes.indexOf(code), advice);
    }
    if (typeof label !== type) type = type === "empty" ? (typeof label as ColumnType) : "mixed";
  }
  const labels = renameLevels(coded, (_, code) => ofLevels[code]);
  const gaps = ofLevels.includes(null) ? indicesWhere(codes.length, (row) => ofLevels[codes[row]] === null) : [];
  const days = type !== "empty" && daysOf(levels, ofLevels);
  if (days) return { type: "number", gaps, labels, numbers: pick(days, codes), isDate: true };
  // A model of dates can tell whether a plain number beside them counts days.
  const isDoubtful = !table.recordOf?.(name) && !table.isUnrecorded && levels.some((cell) => cell instanceof Date);
  return { type: isDoubtful ? "mixed" : type, gaps, labels };
}

/** The scan of some rows of a column, which keeps the type of all. */
export function selectScan(scan: ColumnScan, rows: Int32Array): ColumnScan {
  const numbers = scan.numbers && pick(scan.numbers, rows);
  const labels = scan.labels && selectCoded(scan.labels, rows);
  const { gaps } = scan;
  const isGap = new Uint8Array(gaps.length > 0 ? gaps[gaps.length - 1] + 1 : 0);
  for (let k = 0; k < gaps.length; k++) isGap[gaps[k]] = 1;
  const isSelectedGap = (k: number): boolean => rows[k] < isGap.length && isGap[rows[k]] === 1;
  return { ...scan, numbers, labels, gaps: gaps.length > 0 ? indicesWhere(rows.length, isSelectedGap) : [] };
}
