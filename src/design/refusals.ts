// Refusals of a column or of one of its cells.

import { refuse, refuseData } from "../core/error.js";
import { type Advice, column, phrase, quote } from "../core/wording.js";
import type { Columns } from "./column-types.js";

/** Refuses one cell. */
export function refuseCell(table: Columns, name: string, row: number, ...remedies: Advice[]): never {
  refuseData(phrase`Column ${column(name)} is ${quote(table.cells(name)[row])} in ${table.locate(row)}.`, ...remedies);
}

/** Refuses a column that its file could not read without guessing, unless `missingValues` has settled the doubt. */
export function checkUnambiguous(table: Columns, name: string): void {
  const info = table.info?.[name];
  if (!info?.problem) return;
  const codes = info.ambiguousMissing && table.missingCodesOf?.(name);
  if (codes && (codes.isSettled || info.ambiguousMissing?.every((text) => codes.values.includes(text)))) return;
  refuse("ambiguous-file", info.diagnostic?.problem ?? info.problem, ...(info.diagnostic?.remedies ?? []));
}

/** A doubtful column may serve as the text that it is, but that cannot say whether `NA` is a value. */
export function checkMissingIsClear(table: Columns, name: string): void {
  if (table.info?.[name]?.ambiguousMissing) checkUnambiguous(table, name);
}
