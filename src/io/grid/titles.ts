import { isQuantity } from "../cells/notations.js";
import { commonest, isWord, type SampleRow } from "./grid.js";

const MOST_TITLES = 50;

/** How many of the first rows are titles or comments above the table. */
export function countTitles(
  sample: readonly SampleRow[],
  separator: string | undefined,
  header: boolean | undefined,
): number {
  const body = sample.slice(sample.length >> 1);
  const length = commonest(body.map(({ cells }) => cells.length));
  const width = Math.max(...body.map((row) => filled(row).length));
  const head = sample.slice(0, MOST_TITLES + 1);
  const firstNot = (isTitle: (row: SampleRow, index: number) => boolean): number =>
    Math.max(
      0,
      head.findIndex((row, index) => !isTitle(row, index)),
    );
  const isComment = (row: SampleRow): boolean =>
    row.cells[0].startsWith("#") && (row.cells.length !== length || (separator === " " && row.cells[0] === "#"));
  const under = (index: number, column: number): string[] =>
    sample.slice(index + 1).map(({ cells }) => cells[column] ?? "");

  if (header !== false) {
    // Names in every column, over numbers, make titles of all the rows above that are not as full.
    const full = firstNot((row) => isComment(row) || row.cells.length !== length || filled(row).length < width);
    const isOverNumbers = sample[full + 1]?.cells.some(isQuantity);
    if (full > 0 && isOverNumbers && filled(sample[full]).every(isWord)) return full;
    // Any other row of names makes titles only of rows that are at least half empty.
    const start = firstNot((row) => isComment(row) || (width > 1 && 2 * filled(row).length <= width));
    const isName = (cell: string, column: number): boolean => isWord(cell) && !under(start, column).includes(cell);
    const words = sample[start].cells.filter(isWord).length;
    const namesNumbers = (cell: string, column: number): boolean =>
      isWord(cell) && under(start, column).some(isQuantity);
    const isAllNames = words === filled(sample[start]).length && sample[start].cells.some(isName);
    if (start > 0 && (isAllNames || sample[start].cells.some(namesNumbers))) return start;
  }

  // With no names below, a title is a lone text that can be neither a row nor R's short header over two columns.
  return firstNot((row, index) => {
    if (isComment(row)) return true;
    if (filled(row).length > 1 || !isWord(row.cells[0]) || width < 2) return false;
    const isApart = sample[index + 1]?.line > row.line + 1;
    const cannotBeRow = row.cells.length < length || !under(index, 0).slice(-body.length).some(isWord);
    return cannotBeRow && (width > 2 || isApart || header === false);
  });
}

function filled({ cells }: SampleRow): string[] {
  return cells.filter((cell) => cell !== "");
}
