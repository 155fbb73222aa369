import { refuse } from "../core/error.js";

/** The most of each thing that a file may have. */
export const limits = {
  "bytes in a file": 2_000_000_000,
  // V8's longest string has about 536 million characters.
  "bytes of text": 500_000_000,
  "unpacked bytes": 1_000_000_000,
  columns: 100_000,
  cells: 250_000_000,
  rows: 50_000_000,
  // Of a streamed file, whose rows have no other limit.
  lines: 4_000_000_000,
  // A sheet's cells are JavaScript values on the heap, the empty ones too.
  "cells in a workbook": 50_000_000,
  // The variables of an SPSS file may share one list, but each column gets a copy.
  "value labels": 10_000_000,
  "LIBSVM columns": 100_000_000,
};

/** Refuses a file that has more of something than the readers take. Call it before allocating. */
export function checkLimit(what: keyof typeof limits, count: number): void {
  if (count <= limits[what]) return;
  const most = limits[what].toLocaleString("en-US");
  refuse("limit", `The file is over the limit of ${most} ${what}.`, "save a smaller part of the data");
}

/** Refuses a table that is too long, too wide or too large. */
export function checkShape(rows: number, columns: number): void {
  checkLimit("columns", columns);
  checkLimit("rows", rows);
  checkLimit("cells", rows * columns);
}
