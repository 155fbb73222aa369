import { FastlogitError } from "../core/error.js";
import { type Dialect, delimitedGrid } from "./delimited.js";
import { commonest, isWord } from "./grid/grid.js";
import type { ReadOptions } from "./options.js";

// The earlier wins a tie: commas and spaces also turn up inside cells, tabs hardly ever.
const CANDIDATES = ["\t", ";", "|", ",", " "];
const SPELLED_OUT = new Map([
  ["tab", "\t"],
  ["\\t", "\t"],
  ["space", " "],
]);
const SAMPLE_LINES = 100;

/** How well a separator splits the first lines. */
interface SeparatorFit {
  separator: string;
  /** The commonest count of cells in a row. */
  length: number;
  /** Every row has that many. */
  isEven?: boolean;
  /** 0 if the separator does not fit at all. */
  score: number;
}

/** The dialect of delimited text. Its separator is as given, as in Excel's `sep=` line, which is emptied, or the best fit. */
export function findDialect(original: string, options: ReadOptions): { text: string; dialect: Dialect } {
  const declaration = /^"?sep=([^"\n])"?[,;\t ]*$/im.exec(original.split("\n", 1)[0]);
  const text = declaration?.index === 0 ? original.slice(declaration[0].length) : original;
  const named = options.separator ?? declaration?.[1] ?? bestSeparator(leadingLines(text), options.quotes ?? true);
  return { text, dialect: { separator: SPELLED_OUT.get(named) ?? named, quotes: options.quotes } };
}

function bestSeparator(head: string, quotes: boolean): string {
  const present = CANDIDATES.filter((separator) => head.includes(separator));
  const fits = present.map((separator) => trySeparator(head, { separator, quotes }));
  const tabs = fits.find(({ separator }) => separator === "\t");
  let best: SeparatorFit = { separator: ",", length: 0, score: 0 };
  for (const fit of fits) {
    // Runs of spaces include tabs. Where both give as many columns, the spaces add only a title's words.
    const repeatsTabs = fit.separator === " " && tabs?.length === fit.length && 2 * tabs.score > fit.score;
    // Where only tabs give even rows, the spaces lie within cells.
    const splitsCells = fit.separator === " " && tabs?.isEven && !fit.isEven;
    if (fit.score > best.score && !repeatsTabs && !splitsCells) best = fit;
  }
  return best.separator;
}

/** Whether the start of a text has all the lines that `findDialect` looks at. */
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
function trySeparator(head: string, dialect: Dialect): SeparatorFit {
  const { separator } = dialect;
  const rows: string[][] = [];
  try {
    delimitedGrid(head, dialect).scan((cells) => {
      rows.push(cells as string[]);
      return rows.length === SAMPLE_LINES;
    });
  } catch (error) {
    // Quotes break under the wrong separator, and where the sample ends within a cell. The rows before still count.
    if (!(error instanceof FastlogitError)) throw error;
  }
  const length = commonest(rows.map((cells) => cells.length).filter((count) => count > 1));
  const regular = rows.filter((cells) => cells.length === length).map((cells) => cells.slice(0, 50));
  if (separator === " " && !isSpaceSeparated(head, rows, regular)) return { separator, length: 0, score: 0 };
  const isClean = (cell: string): boolean => !/[\t;|,]/.test(cell) || !isWord(cell.trim());
  const score = regular.reduce((sum, cells) => sum + 1 + cells.filter(isClean).length / cells.length, 0);
  return { separator, length, isEven: regular.length > 0 && regular.length === rows.length, score };
}

/** One column of phrases, such as "New York", has spaces too, but neither numbers nor even rows. */
function isSpaceSeparated(head: string, rows: string[][], regular: string[][]): boolean {
  if (regular.length === rows.length || head.includes('" "')) return true;
  const withValues = rows.filter((cells) => cells.length > 1 && 2 * cells.filter(isWord).length <= cells.length);
  return 2 * Math.max(withValues.length, regular.filter((cells) => !cells.every(isWord)).length) > rows.length;
}
