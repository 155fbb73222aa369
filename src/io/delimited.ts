import Papa from "papaparse";
import { FastlogitError } from "../core/error.js";
import { type Grid, isBlank } from "./grid/grid.js";
import { checkLimit } from "./limits.js";

// Small enough that the cells of a chunk die young, which makes them cheap to collect.
const chunkLength = 65_536;
const quotedCell = '"[^"]*(?:""[^"]*)*"';

/** The grid of delimited text whose lines end in `\n`. A space as the separator stands for any run of spaces and tabs. */
export function delimitedGrid(original: string, separator: string): Grid {
  // Counting takes a fraction of the time in which parsing would reach the limit. The header is no row.
  if (original.length > 1e8) checkLimit("rows", countLineBreaks(original) - 1);
  const text = separator === " " ? collapseSpaces(original) : unpadQuotes(original, separator);
  return {
    place: "line",
    separator,
    scan: (visit) => scanText(text, separator, visit),
    startsQuoted: (line) => text.split("\n", line)[line - 1].startsWith('"'),
  };
}

function collapseSpaces(text: string): string {
  const pattern = new RegExp(`(?<![^ \\t\\n])(${quotedCell})|(^[ \\t]+|[ \\t]+$)|[ \\t]{2,}|\\t`, "gm");
  return text.replace(pattern, (_, quoted?: string, edge?: string) => quoted ?? (edge ? "" : " "));
}

/** Papa Parse honours a quote only as the first character of a cell, and people write `1, "a, b"`. */
function unpadQuotes(text: string, separator: string): string {
  if (!text.includes(' "') && !/"[ ]+$/.test(text.slice(-100))) return text;
  const escaped = `\\u${separator.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(new RegExp(`(^|${escaped}) *(${quotedCell}) *(?=$|${escaped})`, "gm"), "$1$2");
}

function scanText(text: string, separator: string, visit: Parameters<Grid["scan"]>[0]): void {
  const parser = new Papa.Parser({ delimiter: separator, newline: "\n", fastMode: false });
  let line = 1;
  let length = chunkLength;
  for (let start = 0; start < text.length; ) {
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
    length = data.length === 0 ? 2 * length : chunkLength;
  }
}

function countLineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

function brokenQuotes(line: number): FastlogitError {
  return new FastlogitError(
    "invalid-file",
    `A quoted cell in line ${line} does not end at its closing quote. Close it, and write a quote inside a cell twice ("").`,
  );
}
