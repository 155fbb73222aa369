// Walks the rows of data, between the header and any footnotes.
import { refuse } from "../../core/error.js";
import { type Advice, option, phrase, quote, useOption } from "../../core/wording.js";
import { cellText, type RawCell } from "../cells/cell.js";
import { type Grid, type GridRow, isBlank, isWord } from "./grid.js";
import type { Layout } from "./layout.js";

/** How many of the last rows are kept: room for a block of summary statistics. */
const LAST_ROWS = 16;

/** What stands at the end of a table. */
export interface BodyEnd {
  /** The last few rows of data, in order. */
  lastRows: GridRow[];
  /** The lone texts under them, which were left out. */
  footnotes: GridRow[];
}

/** Visits the rows of data, each with a cell for every column. Refuses ragged rows, and skips footnotes. */
export function scanBody(grid: Grid, layout: Layout, visit: (cells: RawCell[], line: number) => void): BodyEnd {
  const { top, names, headerless } = layout;
  const width = names.length;
  const lineBeforeData = layout.unitsLine ?? (headerless ? top.line - 1 : top.line);
  // Separators after the last name make no column, so a row may leave them out.
  const needed = (headerless ? top.cells : names).findLastIndex((cell) => cell !== "") + 1;
  const recentCells: RawCell[][] = [];
  const recentLines: number[] = [];
  let rows = 0;
  const accept = (cells: RawCell[], line: number): void => {
    if (cells.length !== width) {
      if (cells.length < needed || !cells.slice(width).every(isBlank)) refuseRagged(grid, layout, { cells, line });
      while (cells.length < width) cells.push(null);
    }
    recentCells[rows % LAST_ROWS] = cells;
    recentLines[rows % LAST_ROWS] = line;
    rows++;
    visit(cells, line);
  };

  // Lone texts after an empty line are footnotes if no data follow them, so they wait here.
  const footnotes: GridRow[] = [];
  let previous: RawCell[] = [];
  let previousLine = lineBeforeData;
  const followsEmptyLine = (line: number): boolean =>
    line > previousLine + 1 && line > previousLine + previous.join("").split("\n").length;
  const acceptFootnotes = (): void => {
    for (const { cells, line } of footnotes.splice(0)) accept(cells, line);
  };
  grid.scan((cells, line) => {
    if (line <= lineBeforeData) return false;
    if ((footnotes.length > 0 || followsEmptyLine(line)) && needed > 1 && isLoneText(cells)) {
      footnotes.push({ cells, line });
    } else {
      if (footnotes.length > 0) acceptFootnotes();
      accept(cells, line);
    }
    previous = cells;
    previousLine = line;
    return false;
  });
  // More footnotes than rows are data after all.
  if (footnotes.length > rows) acceptFootnotes();
  const lastRows = recentCells.map((cells, slot) => ({ cells, line: recentLines[slot] }));
  return { lastRows: lastRows.sort((a, b) => a.line - b.line), footnotes };
}

function isLoneText(cells: RawCell[]): boolean {
  const texts = cells.filter((cell) => !isBlank(cell)).map(cellText);
  return texts.length === 1 && isWord(texts[0]) && /\s/.test(texts[0]);
}

function refuseRagged({ locate, separator }: Grid, { top }: Layout, { cells, line }: GridRow): never {
  const count = `${cells.length} ${cells.length === 1 ? "cell" : "cells"}`;
  const remedies: Advice[] = ["give every row one cell for each column"];
  // A lone cell is most often a remark, or the end of a pasted block.
  if (cells.length === 1) remedies.push(`remove ${quote(cellText(cells[0]))} if it is not data`);
  if (separator && cells.some((cell) => String(cell).includes("\n"))) {
    remedies.push(useOption("quotes", false, "if the quote that opens a cell there is part of its text"));
  } else if (separator) {
    remedies.push(
      `put quotes around a cell that holds ${separator === "\t" ? "a tab" : quote(separator)}`,
      phrase`name another separator with ${option("separator")}`,
    );
  }
  refuse(
    "invalid-file",
    phrase`The file has ${count} in ${locate(line)}, but ${top.cells.length} in ${locate(top.line)}.`,
    ...remedies,
  );
}
