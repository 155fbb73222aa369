// A variable's type and its labels, in the usable rows of a table.

import type { Label } from "../core/data.js";
import { isList } from "../core/rows.js";
import { pick } from "../core/vectors.js";
import { useColumn, useOption } from "../core/wording.js";
import { type Cases, checkDatesAlone } from "./cases.js";
import { adviceFor, codeCells, isClean, labelOf } from "./cells.js";
import { type Coded, renameLevels } from "./codes.js";
import type { ColumnType } from "./column-scan.js";
import { cellsOf, type Named } from "./expression.js";
import { keyOf } from "./level-index.js";
import { checkUnambiguous, refuseCell } from "./refusals.js";

/** The type of a variable that is not declared a factor or text. Refuses a column whose type would be a guess. */
export function plainType({ value }: Named, { table, typeOf }: Cases): Exclude<ColumnType, "mixed"> {
  if (typeof value !== "string") return "number";
  checkUnambiguous(table, value);
  const type = typeOf(value);
  if (type !== "mixed") return type;
  checkDatesAlone(table, value);
  const labels = Array.from(table.cells(value), labelOf);
  const hasNumbers = labels.some(Number.isFinite);
  const row = labels.findIndex((label) => label !== null && typeof label !== (hasNumbers ? "number" : "string"));
  refuseCell(
    table,
    value,
    row,
    `use ${hasNumbers ? "a number" : "text"} as in other rows`,
    useOption("missingValues", { [value]: [labels[row]] }, "if it means missing"),
    useColumn(value, "factor", "write factor() around it for categories"),
  );
}

/** Refuses a column of arrays where each row needs one label. */
function checkNoLists({ value }: Named, { table, scanOf }: Cases): void {
  if (scanOf(value as string)?.type !== "list") return;
  const cells = Array.from(table.cells(value as string));
  const row = cells.findIndex(isList);
  if (row >= 0) refuseCell(table, value as string, row, adviceFor(cells[row], ""));
}

/** A variable's cells as codes into labels of one type, with `null` where missing. A date that is text stays text. */
export function codedLabelsOf(named: Named, cases: Cases): Coded {
  const { table, scanOf } = cases;
  checkNoLists(named, cases);
  const scan = scanOf(named.value as string);
  const coded = scan?.labels ?? renameLevels(codeCells(cellsOf(named, table)), labelOf);
  return scan?.type === "mixed" ? renameLevels(coded, keyOf) : coded;
}

/** A variable's label in each usable row, with `null` where missing. */
export function cellLabelsOf(named: Named, cases: Cases): ArrayLike<Label | null> {
  const scan = cases.scanOf(named.value as string);
  if (scan?.numbers && !scan.labels && scan.gaps.length === 0) return scan.numbers;
  if (!scan?.labels) {
    checkNoLists(named, cases);
    const cells = cellsOf(named, cases.table);
    return isClean(cells) ? cells : Array.from(cells, labelOf);
  }
  const { levels, codes } = codedLabelsOf(named, cases);
  return pick(levels, codes);
}

/** The labels of a column that has no gaps, such as the outcome or the clusters. Dates are their days. */
export function labelsOf(named: Named, cases: Cases): ArrayLike<Label | null> {
  const scan = cases.scanOf(named.value as string);
  return scan?.numbers && scan.gaps.length === 0 ? scan.numbers : cellLabelsOf(named, cases);
}

/** The outcome of each usable row. Unless it is declared a factor, its values must be of one type. */
export function outcomeValues(outcome: Named, cases: Cases, isFactor: boolean): ArrayLike<Label> {
  if (!isFactor || cases.table.info?.[outcome.name]?.ambiguousMissing) plainType(outcome, cases);
  return labelsOf(outcome, cases) as ArrayLike<Label>;
}
