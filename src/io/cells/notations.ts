// The ways in which a column may write its numbers or dates.

import { DATE_UNIT, DURATION_UNIT, toDays } from "../../core/dates.js";
import type { DateOrder, DecimalMark } from "../../core/table.js";
import { Duration, type RawCell } from "./cell.js";
import { DATE_ORDERS, readDate } from "./dates.js";
import { type Quantity, readQuantity } from "./numbers.js";

/** One way to read all the cells of a column as numbers. */
export interface Notation {
  /** The option that picks this notation over the others of its kind, and the value to give it. */
  option: "decimal" | "dateOrder";
  choice: DecimalMark | DateOrder;
  /** Undefined for a cell that does not fit. */
  read(cell: RawCell): Quantity | undefined;
}

function numberNotation(mark: DecimalMark): Notation {
  const read = (cell: RawCell): Quantity | undefined => {
    if (typeof cell === "number") return { value: cell };
    if (typeof cell === "string") return readQuantity(cell, mark);
    return cell instanceof Duration ? { value: cell.seconds, unit: DURATION_UNIT } : undefined;
  };
  return { option: "decimal", choice: mark, read };
}

function dateNotation(order: DateOrder): Notation {
  const read = (cell: RawCell): Quantity | undefined => {
    if (typeof cell === "string") return readDate(cell, order);
    const isDate = cell instanceof Date && !Number.isNaN(cell.getTime());
    return isDate ? { value: toDays(cell.getTime()), unit: DATE_UNIT } : undefined;
  };
  return { option: "dateOrder", choice: order, read };
}

/** Every notation. Those of dates come last. */
export const notations: readonly Notation[] = [
  numberNotation("."),
  numberNotation(","),
  ...DATE_ORDERS.map(dateNotation),
];

/** Whether the cell is a number or a date in some notation. */
export function isQuantity(cell: RawCell): boolean {
  if (typeof cell === "string" && !/[\d０-９∞]|^[+-]?inf/i.test(cell)) return false;
  return notations.some(({ read }) => read(cell) !== undefined);
}
