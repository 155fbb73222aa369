import { refuse } from "../core/error.js";
import { checkOptions } from "../core/options.js";
import { refuseOutOfMemory } from "../core/out-of-memory.js";
import { useOption } from "../core/wording.js";
import { delimitedGrid } from "./delimited.js";
import { type BinaryFormat, findBinaryFormat } from "./format.js";
import { readGrid } from "./grid/read-grid.js";
import { isJson } from "./json/parse.js";
import { readJson } from "./json/read-json.js";
import { isLibsvm } from "./libsvm.js";
import { type ReadOptions, readOptions } from "./options.js";
import { refusingDamage } from "./refusals.js";
import { findDialect } from "./separator.js";
import { readBytes, type Source } from "./source.js";
import type { FileTable } from "./table.js";
import { createTextDecoder, decodeText } from "./text.js";

type Reader = (bytes: Uint8Array, options: ReadOptions) => FileTable | Promise<FileTable>;

// Loaded on demand, so that reading CSV does not wait for their libraries.
const binaryReaders: Record<BinaryFormat, () => Promise<Reader>> = {
  Excel: async () => (await import("./xlsx/read-xlsx.js")).readXlsx,
  SPSS: async () => (await import("./spss/read-sav.js")).readSav,
  Arrow: async () => (await import("./arrow/read-arrow.js")).readArrow,
  Parquet: async () => (await import("./parquet/read-parquet.js")).readParquet,
};

/**
 * Reads delimited text, JSON, JSON Lines, `.xlsx`, SPSS, Arrow or Parquet; the content shows which.
 * A fault within one column does not fail the read: that column stays text, and `info[name].problem` says why.
 */
export async function readTable(source: Source, options?: ReadOptions): Promise<FileTable> {
  const checked = checkOptions(readOptions, options);
  const bytes = await readBytes(source);
  const format = findBinaryFormat(bytes);
  if (!format) return readText(bytes, checked).catch(refuseOutOfMemory);
  const read = await binaryReaders[format]();
  return refusingDamage(format, () => read(bytes, checked));
}

/** Whether `readTable` takes a file that starts with these bytes for delimited text. */
export async function isDelimited(start: Uint8Array, options: ReadOptions): Promise<boolean> {
  if (findBinaryFormat(start)) return false;
  if (options.separator !== undefined) return true;
  const decode = await createTextDecoder(start, options.encoding);
  return !isJson(decode(start, false)) && !isLibsvm(start);
}

async function readText(bytes: Uint8Array, options: ReadOptions): Promise<FileTable> {
  const decoded = await decodeText(bytes, options.encoding);
  if (options.separator === undefined) {
    if (isJson(decoded)) return refusingDamage("JSON", () => readJson(decoded, options));
    if (isLibsvm(bytes)) refuseLibsvm();
  }
  const { text, dialect } = findDialect(decoded, options);
  return readGrid(delimitedGrid(text, dialect), options);
}

function refuseLibsvm(): never {
  refuse(
    "invalid-file",
    "The file is in LIBSVM format, which has no named columns.",
    { advice: ["read it with readLibsvm and fit it without a formula"], fix: { call: "readLibsvm" } },
    useOption("separator", "space", "if it is a table after all"),
  );
}
