import Papa from "papaparse";
import { FastlogitError } from "../core/error.js";
import { type Grid, isBlank } from "./grid/grid.js";
import { checkLimit } from "./limits.js";

// Small enough that the cells of a chunk die young, which makes them cheap to collect.
const CHUNK_LENGTH = 65_536;
const OPEN_CELL = '[^"]*(?:""[^"]*)*';
const QUOTED_CELL = `"${OPEN_CELL}"`;
/** Bounds what is held of text that comes in pieces, where one stray quote could make a cell of all the rest. */
export const LONGEST_ROW = 16_000_000;

/** The grid of delimited text whose lines end in `\n`. A space as the separator stands for any run of spaces and tabs. */
export function delimitedGrid(original: string, separator: string): Grid {
  // Counting takes a fraction of the time in which parsing would reach the limit. The header is no row.
  if (original.length > 1e8) checkLimit("rows", countLineBreaks(original) - 1);
  const text = tidy(original, separator);
  return piecesGrid(() => [text], separator);
}

/** The grid of text that comes in pieces, which `tidyPieces` has been over. Each scan calls `pieces` once. */
export function piecesGrid(pieces: () => Iterable<string>, separator: string): Grid {
  return {
    place: "line",
    separator,
    scan: (visit) => scanText(pieces()[Symbol.iterator](), separator, visit),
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

/** Tidies text that comes in pieces as if it were whole, by cutting it anew at line breaks outside quotes. */
export function* tidyPieces(pieces: Iterable<string>, separator: string): Generator<string> {
  const opening = separator === " " ? '(?<![^ \\t\\n]")' : `(?<=(?:^|${escaped(separator)}) *")`;
  const quoted = new RegExp(`"${opening}${OPEN_CELL}"?`, "gm");
  let rest = "";
  for (const piece of pieces) {
    const text = rest + piece;
    let end = text.lastIndexOf("\n") + 1;
    const withBreaks: [start: number, length: number][] = [];
    for (const match of text.matchAll(quoted))
      if (match[0].includes("\n")) withBreaks.push([match.index, match[0].length]);
    for (const [start, length] of withBreaks.reverse()) {
      if (start < end && end <= start + length) end = text.lastIndexOf("\n", start) + 1;
    }
    if (text.length - end > LONGEST_ROW) end = text.length;
    rest = text.slice(end);
    yield tidy(text.slice(0, end), separator);
  }
  yield tidy(rest, separator);
}

function tidy(text: string, separator: string): string {
  return separator === " " ? collapseSpaces(text) : unpadQuotes(text, separator);
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

function collapseSpaces(text: string): string {
  const pattern = new RegExp(`(?<![^ \\t\\n])(${QUOTED_CELL})|(^[ \\t]+|[ \\t]+$)|[ \\t]{2,}|\\t`, "gm");
  return text.replace(pattern, (_, quoted?: string, edge?: string) => quoted ?? (edge ? "" : " "));
}

/** Papa Parse honours a quote only as the first character of a cell, and people write `1, "a, b"`. */
function unpadQuotes(text: string, separator: string): string {
  if (!text.includes(' "') && !/"[ ]+$/.test(text.slice(-100))) return text;
  const between = escaped(separator);
  return text.replace(new RegExp(`(^|${between}) *(${QUOTED_CELL}) *(?=$|${between})`, "gm"), "$1$2");
}

function scanText(pieces: Iterator<string>, separator: string, visit: Parameters<Grid["scan"]>[0]): void {
  const parser = new Papa.Parser({ delimiter: separator, newline: "\n", fastMode: false });
  let line = 1;
  let length = CHUNK_LENGTH;
  let text = "";
  for (let start = 0; ; ) {
    while (start + length >= text.length) {
      const { done, value } = pieces.next();
      if (done) break;
      if (text.length - start > LONGEST_ROW) throw endlessRow(line);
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
      if (row === brokenRow) throw brokenQuotes(line);
      const cells = data[row];
      const breaks = hasLineBreaks ? countLineBreaks(cells.join("")) : 0;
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

function endlessRow(line: number): FastlogitError {
  const most = LONGEST_ROW.toLocaleString("en-US");
  const message = `The row in line ${line} is over the limit of ${most} characters. If a quoted cell there does not end, close it.`;
  return new FastlogitError("limit", message);
}

function brokenQuotes(line: number): FastlogitError {
  return new FastlogitError(
    "invalid-file",
    `A quoted cell in line ${line} does not end at its closing quote. Close it, and write a quote inside a cell twice ("").`,
  );
}
