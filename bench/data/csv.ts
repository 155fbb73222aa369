import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { writeWhole } from "../cache.js";

/** One value of a CSV file. */
export type Cell = number | string;

// Loaded on first use, because most runs touch no CSV file.
const papaparse = (): typeof import("papaparse") => createRequire(import.meta.url)("papaparse");

/** Writes the header and rows that `generate` gives, unless the file is there already. Returns the path. */
export function cachedCsv(path: string, generate: () => Cell[][]): string {
  if (!existsSync(path)) writeWhole(path, `${papaparse().unparse(generate(), { newline: "\n" })}\n`);
  return path;
}

/** Named columns, with numbers in a `Float64Array`. */
export function parseColumns(text: string): Record<string, Float64Array | Cell[]> {
  const [header, ...rows] = papaparse().parse<Cell[]>(text, { dynamicTyping: true, skipEmptyLines: true }).data;
  const column = (j: number) => {
    const cells = rows.map((row) => row[j]);
    return typeof cells[0] === "number" ? Float64Array.from(cells) : cells;
  };
  return Object.fromEntries(header.map((name, j) => [name, column(j)]));
}
