// Finds a quoted cell that is really many rows: one line begins a cell with a quote, and a later line ends one with it.
import { isMissingValue } from "./cells/cell.js";
import { isQuantity } from "./cells/notations.js";

/** The share of a cell's lines that must look like rows. It leaves room for a few ragged ones. */
const LEAST_SHARE = 0.9;

/** Whether a row with line breaks in its cells would be so many rows like it, if its quotes were ordinary characters. */
export function swallowsRows(cells: readonly string[], separator: string): boolean {
  const spanning = cells.filter((cell) => cell.includes("\n"));
  if (cells.length < 2 || !spanning.some((cell) => cell.includes(separator))) return false;
  const numeric = [...cells.keys()].filter((column) => isQuantity(cells[column].trim()));
  // Where no column of numbers can tell, punctuation alone could give a paragraph the right count of cells.
  if (numeric.length === 0 && spanning.some((cell) => isProse(cell, separator))) return false;
  const isValue = (text: string): boolean => isMissingValue(text) || isQuantity(text);
  const isRow = (line: string): boolean => {
    const parts = line.split(separator);
    return parts.length === cells.length && numeric.every((column) => isValue(parts[column].trim()));
  };
  // The row's other cells may hold the separator, within proper quotes.
  const unquoted = cells.map((cell) => (cell.includes("\n") ? cell : cell.replaceAll(separator, ""))).join(separator);
  const lines = unquoted.split("\n").filter((line) => line.trim() !== "");
  if (lines.length < 2 || lines.filter(isRow).length < LEAST_SHARE * lines.length) return false;
  // A greeting such as "Dear Ann," ends in a comma too, which would make a row with a missing number.
  return numeric.length === 0 || !spanning.some((cell) => endsLinesInPunctuation(cell, separator));
}

/** Whether a text uses the separator as punctuation: mostly before a space or a line break. Nobody so uses a tab. */
function isProse(text: string, separator: string): boolean {
  if (separator === "\t" || separator === " ") return separator === " ";
  const following = text.split(separator).slice(1);
  return 2 * following.filter((part) => /^(?:\s|$)/.test(part)).length >= following.length;
}

/** Whether the separator stands in a text only at the ends of lines. */
function endsLinesInPunctuation(text: string, separator: string): boolean {
  const following = text.split(separator).slice(1);
  return separator !== "\t" && following.every((part) => /^ *\n/.test(part));
}
