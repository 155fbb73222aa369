// What a column holds, and where it has gaps.

import type { Cell } from "../core/data.js";
import { DATE_UNIT, parseIsoDate } from "../core/dates.js";
import { dot } from "../core/vectors.js";
import { adviceFor, isLabel, labelOf } from "./cells.js";
import type { Columns } from "./column-types.js";
import { refuseCell } from "./refusals.js";

/** What a column holds. Dates are numbers. `empty` has no value at all. */
export type ColumnType = "number" | "string" | "boolean" | "mixed" | "empty";

/** One column, looked through. */
export interface ColumnScan {
  cells: ArrayLike<Cell>;
  type: ColumnType;
  gaps: number[];
  /** If every value is a date: their days, with NaN in the gaps. */
  days?: Float64Array | undefined;
}

/** The most texts whose dates are remembered. */
const MOST_REMEMBERED = 20_000;

/** Whether cells are finite numbers in a typed array. A sum of squares that overflows only sends them the slow way. */
export function isClean(cells: ArrayLike<Cell>): cells is Float64Array {
  return cells instanceof Float64Array && Number.isFinite(dot(cells, cells));
}

/** The days of cells that are all `Date`s, ISO dates or missing. Nothing as soon as one is not. */
function daysOf(cells: ArrayLike<Cell>): Float64Array | undefined {
  let days: Float64Array | undefined;
  const known = new Map<string, number>();
  for (let row = 0; row < cells.length; row++) {
    const label = labelOf(cells[row]);
    if (label === null) continue;
    let value = cells[row] instanceof Date ? (label as number) : NaN;
    if (typeof label === "string") {
      value = known.get(label) ?? parseIsoDate(label);
      // Days repeat, and moments seldom do.
      if (known.size < MOST_REMEMBERED) known.set(label, value);
    }
    if (Number.isNaN(value)) return undefined;
    days ??= new Float64Array(cells.length).fill(NaN);
    days[row] = value;
  }
  return days;
}

/** Looks at every cell of a column, and refuses one that is of no use. */
export function scanColumn(table: Columns, name: string): ColumnScan {
  const cells = table.cells(name);
  const gaps: number[] = [];
  const fileDays = cells instanceof Float64Array && table.info?.[name]?.unit === DATE_UNIT ? cells : undefined;
  if (isClean(cells)) return { cells, type: "number", gaps, days: fileDays };
  let type: ColumnType = "empty";
  let hasDate = false;
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    if (type === "number" && Number.isFinite(cell)) continue;
    const label = labelOf(cell);
    if (label === null) gaps.push(row);
    else if (!isLabel(label))
      refuseCell(table, name, row, adviceFor(label, "use a finite number, text, a boolean, or null if missing"));
    else {
      if (typeof cell === "object") hasDate = true;
      if (typeof label !== type) type = type === "empty" ? (typeof label as ColumnType) : "mixed";
    }
  }
  const isFileDate = type === "number" && table.info?.[name]?.unit === DATE_UNIT;
  const days = isFileDate ? Float64Array.from(cells as ArrayLike<number>, (cell) => cell ?? NaN) : daysOf(cells);
  if (days) return { cells, type: "number", gaps, days };
  // A model of dates can tell whether a plain number beside them counts days.
  return { cells, type: hasDate && !table.recordOf?.(name) && !table.isUnrecorded ? "mixed" : type, gaps };
}
