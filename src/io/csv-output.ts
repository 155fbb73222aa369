import type { Cell } from "../core/data.js";
import { cellText } from "./cells/cell.js";

const CHUNK_LENGTH = 65_536;
const FORMULA_START = /^(?:\s*[=+\-@＝＋－＠]|[\t\r\n])/;

/**
 * Columns of one length as CSV with a header, in chunks of whole lines. Missing cells are blank.
 * Text that a spreadsheet would run as a formula gets a leading apostrophe; negative numbers do not.
 */
export function* formatCsv(names: readonly string[], columns: readonly ArrayLike<Cell>[]): Iterable<string> {
  yield* formatRows(columns, `${names.map(formatCell).join(",")}\n`);
}

/** The lines of `formatCsv` under its header, after `start`. */
export function* formatRows(columns: readonly ArrayLike<Cell>[], start = ""): Iterable<string> {
  let chunk = start;
  const rows = columns[0]?.length ?? 0;
  for (let row = 0; row < rows; row++) {
    let line = formatCell(columns[0][row]);
    for (let column = 1; column < columns.length; column++) line += `,${formatCell(columns[column][row])}`;
    // Readers skip an empty line, which would lose the row.
    chunk += `${line || '""'}\n`;
    if (chunk.length >= CHUNK_LENGTH) {
      yield chunk;
      chunk = "";
    }
  }
  if (chunk !== "") yield chunk;
}

/** Signed digits with marks, an exponent or a unit sign, or dashes alone: nothing that could call a function. */
function isHarmless(text: string): boolean {
  return /^(?:[+-]\p{Sc}?[\d.,]+(?:[eE][+-]?\d+)?(?: ?[%\p{Sc}])?|-+)$/u.test(text);
}

function formatCell(cell: Cell): string {
  if (typeof cell === "number") return Number.isNaN(cell) ? "" : String(cell);
  if (typeof cell !== "string") return cellText(cell);
  const text = FORMULA_START.test(cell) && !isHarmless(cell) ? `'${cell}` : cell;
  // Some spreadsheets split at semicolons and tabs too, which could start a formula in the middle of a cell.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
