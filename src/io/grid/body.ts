import { FastlogitError } from "../../core/error.js";
import { quote } from "../../core/wording.js";
import { cellText, type RawCell } from "../cells/cell.js";
import { type Grid, isBlank, isWord } from "./grid.js";
import type { Layout } from "./layout.js";

/** Visits the rows of data, each with a cell for every column. Refuses ragged rows, and skips notes under the table. */
export function scanBody(grid: Grid, layout: Layout, visit: (cells: RawCell[], line: number) => void): void {
  const { top, names, headerless } = layout;
  const width = names.length;
  // Separators after the last name make no column, so a row may leave them out.
  const needed = (headerless ? top.cells : names).findLastIndex((cell) => cell !== "") + 1;
  let rows = 0;
  const accept = (cells: RawCell[], line: number): void => {
    if (cells.length !== width) {
      if (cells.length < needed || !cells.slice(width).every(isBlank)) throw ragged(grid, layout, cells, line);
      while (cells.length < width) cells.push(null);
    }
    rows++;
    visit(cells, line);
  };

  // Lone texts after an empty line are notes if no data follow them, so they wait here.
  const notes: [RawCell[], number][] = [];
  let previous: RawCell[] = [];
  let previousLine = top.line;
  const followsGap = (line: number): boolean =>
    line > previousLine + 1 && line > previousLine + previous.join("").split("\n").length;
  const acceptNotes = (): void => {
    for (const note of notes.splice(0)) accept(...note);
  };
  grid.scan((cells, line) => {
    if (line < top.line || (line === top.line && !headerless)) return false;
    if ((notes.length > 0 || followsGap(line)) && needed > 1 && isNote(cells)) notes.push([cells, line]);
    else {
      if (notes.length > 0) acceptNotes();
      accept(cells, line);
    }
    previous = cells;
    previousLine = line;
    return false;
  });
  // More notes than rows are data after all.
  if (notes.length > rows) acceptNotes();
}

function isNote(cells: RawCell[]): boolean {
  const texts = cells.filter((cell) => !isBlank(cell)).map(cellText);
  return texts.length === 1 && isWord(texts[0]) && /\s/.test(texts[0]);
}

function ragged({ place, separator }: Grid, { top }: Layout, cells: RawCell[], line: number): FastlogitError {
  const count = `${cells.length} ${cells.length === 1 ? "cell" : "cells"}`;
  // A lone cell is most often a remark, or the end of a pasted block.
  const stray = cells.length === 1 ? ` If ${quote(cellText(cells[0]))} is not data, remove it.` : "";
  const advice = separator
    ? ` Put quotes around a cell that holds ${separator === "\t" ? "a tab" : quote(separator)}, or name another separator with --separator.`
    : "";
  return new FastlogitError(
    "invalid-file",
    `The file has ${count} in ${place} ${line}, but ${top.cells.length} in ${place} ${top.line}. ` +
      `Give every row one cell for each column.${stray}${advice}`,
  );
}
