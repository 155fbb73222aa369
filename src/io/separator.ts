import { FastlogitError } from "../core/error.js";
import { delimitedGrid } from "./delimited.js";
import { commonest, isWord } from "./grid/grid.js";

// The earlier wins a tie: commas and spaces also turn up inside cells, tabs hardly ever.
const CANDIDATES = ["\t", ";", "|", ",", " "];
const SPELLED_OUT = new Map([
  ["tab", "\t"],
  ["\\t", "\t"],
  ["space", " "],
]);
const SAMPLE_LINES = 100;
const MISFIT = { length: 0, score: 0 };

/** The separator of delimited text: as given, as in Excel's `sep=` line, or the one that fits. That line is emptied. */
export function findSeparator(original: string, given?: string): { text: string; separator: string } {
  const declaration = /^"?sep=([^"\n])"?[,;\t ]*$/im.exec(original.split("\n", 1)[0]);
  const text = declaration?.index === 0 ? original.slice(declaration[0].length) : original;
  const named = given ?? declaration?.[1];
  if (named !== undefined) return { text, separator: SPELLED_OUT.get(named) ?? named };
  const head = leadingLines(text);
  const fits = CANDIDATES.map((candidate) => (head.includes(candidate) ? trySeparator(head, candidate) : MISFIT));
  // Runs of spaces include tabs. Where both give as many columns, the spaces add only a title's words.
  if (fits[0].length === fits[4].length && 2 * fits[0].score > fits[4].score) fits[4] = MISFIT;
  const scores = fits.map(({ score }) => score);
  const best = Math.max(...scores);
  return { text, separator: best > 0 ? CANDIDATES[scores.indexOf(best)] : "," };
}

/** Whether the start of a text has all the lines that `findSeparator` looks at. */
export function showsSeparator(start: string): boolean {
  // The first line may be a `sep=` line, which does not count.
  const rest = start.slice(start.indexOf("\n") + 1);
  return /\S/.test(rest) && leadingLines(rest).length < rest.length;
}

function leadingLines(text: string): string {
  let end = Math.max(0, text.search(/\S/));
  for (let line = 0; line < SAMPLE_LINES && (line < 5 || end < 200_000); line++) {
    end = text.indexOf("\n", end + 1);
    if (end < 0) return text;
  }
  return text.slice(0, end);
}

/** Each row of the usual length earns 1, and up to 1 more as its cells are free of other separators. */
function trySeparator(head: string, separator: string): { length: number; score: number } {
  const rows: string[][] = [];
  try {
    delimitedGrid(head, separator).scan((cells) => rows.push(cells as string[]) === SAMPLE_LINES);
  } catch (error) {
    // Quotes break under the wrong separator, and where the sample ends within a cell. The rows before still count.
    if (!(error instanceof FastlogitError)) throw error;
  }
  const length = commonest(rows.map((cells) => cells.length).filter((count) => count > 1));
  const regular = rows.filter((cells) => cells.length === length).map((cells) => cells.slice(0, 50));
  if (separator === " " && !isSpaceSeparated(head, rows, regular)) return MISFIT;
  const isClean = (cell: string): boolean => !/[\t;|,]/.test(cell) || !isWord(cell.trim());
  return { length, score: regular.reduce((sum, cells) => sum + 1 + cells.filter(isClean).length / cells.length, 0) };
}

/** One column of phrases, such as "New York", has spaces too, but neither numbers nor even rows. */
function isSpaceSeparated(head: string, rows: string[][], regular: string[][]): boolean {
  if (regular.length === rows.length || head.includes('" "')) return true;
  const withValues = rows.filter((cells) => cells.length > 1 && 2 * cells.filter(isWord).length <= cells.length);
  return 2 * Math.max(withValues.length, regular.filter((cells) => !cells.every(isWord)).length) > rows.length;
}
