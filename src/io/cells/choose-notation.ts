// Chooses among the notations that fit every cell of a column, but give different values.
import type { DateOrder, DecimalMark } from "../../core/table.js";
import { trainedFormat } from "../options.js";
import { isMissingValue, type RawCell } from "./cell.js";
import { isNonzeroWhole } from "./collectors.js";
import type { FileConventions } from "./context.js";
import type { Notation } from "./notations.js";
import { readQuantity } from "./numbers.js";
import type { ColumnSample } from "./problem.js";

/** A decimal mark or a date order, and what decided for it. */
export interface NotationChoice {
  choice: DecimalMark | DateOrder;
  basis: "option" | "other columns" | "training" | "default";
}

/** The choice for an ambiguous column; undefined if it would be a mere guess, or if the evidence conflicts. */
export function chooseNotation(
  option: Notation["option"],
  sample: ColumnSample,
  conventions: FileConventions,
): NotationChoice | undefined {
  const given = conventions.options[option];
  if (given !== undefined) return { choice: given, basis: "option" };
  return option === "decimal" ? chooseMark(sample, conventions) : chooseDateOrder(sample, conventions);
}

function chooseMark({ name, cells }: ColumnSample, conventions: FileConventions): NotationChoice | undefined {
  const { options, shownMark, defaultMark } = conventions;
  // Neither other columns nor the default ever make 1.234 a thousand times larger.
  const isOnlyMark = (mark: DecimalMark): boolean => !cells.some((cell) => contains(cell, mark === "." ? "," : "."));
  if (shownMark && isOnlyMark(shownMark)) return { choice: shownMark, basis: "other columns" };
  const trained = trainedFormat(options, name).decimal;
  if (trained) return (shownMark ?? trained) === trained ? { choice: trained, basis: "training" } : undefined;
  if (shownMark || !defaultMark || !isOnlyMark(defaultMark)) return undefined;
  return cells.some((cell) => suggestsThousands(cell, defaultMark))
    ? undefined
    : { choice: defaultMark, basis: "default" };
}

function chooseDateOrder({ name }: ColumnSample, conventions: FileConventions): NotationChoice | undefined {
  const trained = trainedFormat(conventions.options, name).dateOrder;
  if (!trained || [...conventions.shownDateOrders].some((order) => order !== trained)) return undefined;
  return { choice: trained, basis: "training" };
}

function contains(cell: RawCell, mark: DecimalMark): boolean {
  return typeof cell === "string" && !isMissingValue(cell) && cell.includes(mark);
}

/**
 * In a column whose every mark has three digits after it, whether a cell hints that the mark groups thousands. Money
 * seldom has three decimals; and a program that writes three decimals would write 950 as 950.000.
 */
function suggestsThousands(cell: RawCell, mark: DecimalMark): boolean {
  const quantity = typeof cell === "string" ? readQuantity(cell, mark) : undefined;
  if (!quantity) return false;
  const isMoney = quantity.unit !== undefined && quantity.unit !== "%";
  return isMoney || (isNonzeroWhole(quantity.value) && !contains(cell, mark));
}
