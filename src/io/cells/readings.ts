import type { ReadOptions } from "../options.js";
import { isMissingNumber, type RawCell } from "./cell.js";
import { DATE_UNIT, type DateOrder, readDate, toDays } from "./dates.js";
import { type DecimalMark, type Quantity, readQuantity } from "./numbers.js";

/** One way to read all the cells of a column as numbers. */
export interface Reading {
  /** The option that picks this reading over its rivals, and the value to give it. */
  option: keyof Pick<ReadOptions, "decimal" | "dateOrder">;
  choice: DecimalMark | DateOrder;
  /** Undefined for a cell that does not fit. */
  read(cell: RawCell): Quantity | undefined;
}

function numberReading(mark: DecimalMark): Reading {
  const read = (cell: RawCell): Quantity | undefined => {
    if (typeof cell === "number") return { value: cell };
    return typeof cell === "string" ? readQuantity(cell, mark) : undefined;
  };
  return { option: "decimal", choice: mark, read };
}

function dateReading(order: DateOrder): Reading {
  const read = (cell: RawCell): Quantity | undefined => {
    if (typeof cell === "string") return readDate(cell, order);
    const isDate = cell instanceof Date && !Number.isNaN(cell.getTime());
    return isDate ? { value: toDays(cell.getTime()), unit: DATE_UNIT } : undefined;
  };
  return { option: "dateOrder", choice: order, read };
}

/** Every reading. */
export const readings: readonly Reading[] = [
  numberReading("."),
  numberReading(","),
  dateReading("dmy"),
  dateReading("mdy"),
  dateReading("ymd"),
];

/** Whether some reading takes the cell for a number or a date. */
export function isQuantity(cell: RawCell): boolean {
  if (typeof cell === "string" && !/[\d０-９∞]|^[+-]?inf/i.test(cell)) return false;
  return readings.some(({ read }) => read(cell) !== undefined);
}

/** Whether the cell would be missing in a column of numbers. */
export function isGap(cell: RawCell): boolean {
  return cell === null || (typeof cell === "string" && isMissingNumber(cell));
}
