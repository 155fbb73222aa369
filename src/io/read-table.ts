import { checkOptions } from "../core/options.js";
import { delimitedGrid } from "./delimited.js";
import { readGrid } from "./grid/read-grid.js";
import { type ReadOptions, readOptions } from "./options.js";
import { findSeparator } from "./separator.js";
import { readBytes, type Source } from "./source.js";
import type { FileTable } from "./table.js";
import { decodeText } from "./text.js";

/** Reads a data file into a table. */
export async function readTable(source: Source, given?: ReadOptions): Promise<FileTable> {
  const options = checkOptions(readOptions, given);
  const { text, separator } = findSeparator(
    await decodeText(await readBytes(source), options.encoding),
    options.separator,
  );
  return readGrid(delimitedGrid(text, separator), options);
}
