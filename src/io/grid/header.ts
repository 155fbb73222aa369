import { refuse } from "../../core/error.js";
import { type Mention, phrase, quoteList, useOption } from "../../core/wording.js";
import { isMissingValue } from "../cells/cell.js";
import { isQuantity } from "../cells/notations.js";
import { isWord } from "./grid.js";

/** Whether the first row names the columns. Refuses a row that could as well be names as data. */
export function isHeader(first: readonly string[], below: readonly string[][], location: Mention): boolean {
  const kind = classifyFirstRow(first, below);
  if (kind !== "doubtful") return kind === "names";
  refuse(
    "ambiguous-file",
    phrase`Cannot tell whether ${location} (${quoteList(first)}) holds column names or data.`,
    useOption("header", true, "for names"),
    useOption("header", false, "for data"),
  );
}

/**
 * Whether the row under the header gives units: each filled cell is in brackets, as in `[kg]`, or is a dash for no unit,
 * and some stand over numbers. A bare word could be a stray cell of a real row, and is left for its column to report.
 */
export function isUnitsRow(cells: readonly string[], next: readonly string[]): boolean {
  const isUnit = (cell: string): boolean => /^[-–—]+$/.test(cell) || (/^(?:\[.*\]|\(.*\))$/.test(cell) && isWord(cell));
  const isOverNumber = (cell: string, column: number): boolean => cell !== "" && isQuantity(next[column] ?? "");
  return cells.length > 1 && cells.every((cell) => cell === "" || isUnit(cell)) && cells.some(isOverNumber);
}

function classifyFirstRow(top: readonly string[], below: readonly string[][]): "names" | "data" | "doubtful" {
  const columns = top
    .map((cell, index) => ({
      cell,
      under: below.map((row) => row[index] ?? "").filter((text) => !isMissingValue(text)),
    }))
    .filter(({ cell }) => !isMissingValue(cell));
  const words = columns.filter(({ cell }) => isWord(cell));
  const values = columns.filter(({ cell }) => !isWord(cell));
  const isOverValues = ({ under }: { under: string[] }): boolean => 2 * under.filter(isWord).length < under.length;
  const recurs = ({ cell, under }: { cell: string; under: string[] }): boolean => under.includes(cell);
  if (values.length === 0) {
    if (words.length === 0) return "data";
    return !words.some(isOverValues) && words.some(recurs) ? "doubtful" : "names";
  }
  const numbers = values.map(({ cell }) => (/^\d+$/.test(cell) ? Number(cell) : Number.NaN));
  const rises = numbers.every((number, index) => number > (numbers[index - 1] ?? -1));
  if (words.some(isOverValues)) {
    // Names such as "id,2019,2020", unless the row is data with a stray word.
    const mostlyWords = words.filter(isOverValues).length > values.length;
    return mostlyWords || (rises && (values.length > 1 || !recurs(values[0]))) ? "names" : "doubtful";
  }
  if (words.length > 0) return words.some(recurs) || !rises || values.every(recurs) ? "data" : "doubtful";
  if (values.some((column) => column.under.length > 1 && column.under.every(isWord))) return "doubtful";
  if (!rises || numbers.length < 2) return "data";
  // Pandas numbers its columns from 0; years and items count up too; wavelengths rise over columns of fractions.
  const counts = numbers.every((number, index) => number === numbers[0] + index);
  if (counts && (numbers[0] === 0 || numbers.length > 2)) return "doubtful";
  const overFractions = values.filter(({ under }) => under.length > 0 && under.every((text) => /[.,]/.test(text)));
  return overFractions.length >= Math.max(2, values.length - 1) ? "doubtful" : "data";
}
