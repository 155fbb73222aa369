import Papa from "papaparse";
import { refuse } from "../core/error.js";
import { phrase, useOption } from "../core/wording.js";
import { type Grid, isBlank } from "./grid/grid.js";
import { checkLimit } from "./limits.js";
import { swallowsRows } from "./stray-quotes.js";

/** How delimited text is split into cells. */
export interface Dialect {
  /** A space stands for any run of spaces and tabs. */
  separator: string;
  /** Whether quotes enclose cells. If it is not given they do, but a quoted cell that looks like rows is refused. */
  quotes?: boolean | undefined;
}

// Small enough that the cells of a chunk die young, which makes them cheap to collect.
const CHUNK_LENGTH = 65_536;
const OPEN_CELL = '[^"]*(?:""[^"]*)*';
const QUOTED_CELL = `"${OPEN_CELL}"`;
const MATCHES_NOTHING = "(?!)";
/** Papa Parse needs some quote character, and decoded text never holds this one. */
const NO_QUOTE = "\0";
/** Bounds what is held of text that comes in pieces, where one stray quote could make a cell of all the rest. */
export const LONGEST_ROW = 16_000_000;

/** The grid of delimited text whose lines end in `\n`. */
export function delimitedGrid(original: string, dialect: Dialect): Grid {
  // Counting takes a fraction of the time in which parsing would reach the limit. The header is no row.
  if (original.length > 1e8) checkLimit("rows", countLineBreaks(original) - 1);
  const text = normalize(original, dialect);
  return piecesGrid(() => [text], dialect);
}

/** The grid of text that comes in pieces, which `normalizePieces` has prepared. Each scan calls `pieces` once. */
export function piecesGrid(pieces: () => Iterable<string>, dialect: Dialect): Grid {
  return {
    separator: dialect.separator,
    locate: (line) => ({ line }),
    scan: (visit) => scanText(pieces()[Symbol.iterator](), dialect, visit),
    startsQuoted(line) {
      let head = "";
      for (const piece of pieces()) {
        head += piece;
        if (head.split("\n", line + 1).length > line) break;
      }
      return head.split("\n", line)[line - 1].startsWith('"');
    },
  };
}

/** Normalizes text that comes in pieces as if it were whole, by cutting it anew at line breaks outside quotes. */
export function* normalizePieces(pieces: Iterable<string>, dialect: Dialect): Generator<string> {
  const { separator, quotes = true } = dialect;
  const opening = separator === " " ? '(?<![^ \\t\\n]")' : `(?<=(?:^|${escaped(separator)}) *")`;
  const quotedCell = new RegExp(`"${opening}${OPEN_CELL}"?`, "gm");
  let rest = "";
  for (const piece of pieces) {
    const text = rest + piece;
    let end = text.lastIndexOf("\n") + 1;
    const cellsWithBreaks: RegExpExecArray[] = [];
    for (const match of quotes ? text.matchAll(quotedCell) : []) {
      if (match[0].includes("\n")) cellsWithBreaks.push(match);
    }
    for (const cell of cellsWithBreaks.reverse()) {
      if (cell.index < end && end <= cell.index + cell[0].length) end = text.lastIndexOf("\n", cell.index) + 1;
    }
    if (text.length - end > LONGEST_ROW) end = text.length;
    rest = text.slice(end);
    yield normalize(text.slice(0, end), dialect);
  }
  yield normalize(rest, dialect);
}

/** Removes the padding that Papa Parse would take for cells, or for a part of one. */
function normalize(text: string, { separator, quotes = true }: Dialect): string {
  if (separator === " ") return collapseSpaces(text, quotes);
  return quotes ? unpadQuotes(text, separator) : text;
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

function collapseSpaces(text: string, quotes: boolean): string {
  const keptWhole = quotes ? QUOTED_CELL : MATCHES_NOTHING;
  const pattern = new RegExp(`(?<![^ \\t\\n])(${keptWhole})|(^[ \\t]+|[ \\t]+$)|[ \\t]{2,}|\\t`, "gm");
  return text.replace(pattern, (_, quoted?: string, edge?: string) => quoted ?? (edge ? "" : " "));
}

/** Papa Parse honours a quote only as the first character of a cell, and people write `1, "a, b"`. */
function unpadQuotes(text: string, separator: string): string {
  // A quote alone is much quicker to look for than a space before one.
  if (!text.includes('"')) return text;
  if (!text.includes(' "') && !/"[ ]+$/.test(text.slice(-100))) return text;
  const between = escaped(separator);
  return text.replace(new RegExp(`(^|${between}) *(${QUOTED_CELL}) *(?=$|${between})`, "gm"), "$1$2");
}

function scanText(pieces: Iterator<string>, dialect: Dialect, visit: Parameters<Grid["scan"]>[0]): void {
  const { separator, quotes } = dialect;
  const quoteChar = quotes === false ? NO_QUOTE : '"';
  const parser = new Papa.Parser({ delimiter: separator, newline: "\n", quoteChar, fastMode: false });
  let line = 1;
  let length = CHUNK_LENGTH;
  let text = "";
  let start = 0;
  while (true) {
    while (start + length >= text.length) {
      const { done, value } = pieces.next();
      if (done) break;
      if (text.length - start > LONGEST_ROW) refuseEndlessRow(line);
      text = text.slice(start) + value;
      start = 0;
    }
    if (start === text.length) return;
    const isLast = start + length >= text.length;
    const chunk = text.slice(start, start + length);
    const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(chunk, 0, !isLast);
    const hasLineBreaks = countLineBreaks(chunk) !== data.length - (isLast ? 1 : 0);
    const brokenRow = errors[0]?.row;
    for (let row = 0; row < data.length; row++) {
      if (row === brokenRow) refuseBrokenQuotes(line);
      const cells = data[row];
      const breaks = hasLineBreaks ? countLineBreaks(cells.join("")) : 0;
      if (breaks > 0 && quotes === undefined && swallowsRows(cells, separator)) refuseSwallowedRows(line, breaks);
      if (!cells.every(isBlank) && visit(cells, line)) return;
      line += 1 + breaks;
    }
    if (isLast) return;
    start += meta.cursor;
    length = data.length === 0 ? 2 * length : CHUNK_LENGTH;
  }
}

function countLineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

const IGNORE_QUOTES = useOption("quotes", false, "if the file's quotes are part of its text");

function refuseEndlessRow(line: number): never {
  const most = LONGEST_ROW.toLocaleString("en-US");
  const problem = phrase`The row in ${{ line }} is over the limit of ${most} characters.`;
  refuse("limit", problem, "close the quoted cell if one there does not end", IGNORE_QUOTES);
}

function refuseBrokenQuotes(line: number): never {
  const problem = phrase`A quoted cell in ${{ line }} does not end at its closing quote.`;
  refuse("invalid-file", problem, 'close it and write each quote inside a cell twice ("")', IGNORE_QUOTES);
}

function refuseSwallowedRows(line: number, breaks: number): never {
  refuse(
    "ambiguous-file",
    phrase`A quote in ${{ line }} opens a cell that ends in ${{ line: line + breaks }}, but those lines look like rows.`,
    IGNORE_QUOTES,
    useOption("quotes", true, "if they are one cell"),
  );
}
