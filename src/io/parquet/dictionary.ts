// The levels of a categorical column. Writers put them in each row group's dictionary page, in their declared order.
import type { ColumnMetaData } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { readPlain } from "hyparquet/src/plain.js";
import { partOf } from "../bytes.js";
import type { Unpack } from "../unpack.js";
import { chunkBytes } from "./pages.js";
import { readerOf } from "./runs.js";

const decoder = new TextDecoder();

/** The texts in the dictionary page of a column chunk that `checkPages` has passed. Empty if it has none. */
export function readDictionary(file: Uint8Array, chunk: ColumnMetaData, unpack: Unpack): string[] {
  if (chunk.type !== "BYTE_ARRAY" || chunk.num_values === 0n) return [];
  const bytes = chunkBytes(file, chunk);
  const reader = readerOf(bytes);
  const header = parquetHeader(reader);
  if (header.type !== "DICTIONARY_PAGE") return [];
  const page = unpack(partOf(bytes, reader.offset, header.compressed_page_size), header.uncompressed_page_size);
  const values = readPlain(readerOf(page), chunk.type, header.dictionary_page_header?.num_values ?? 0, undefined);
  return (values as Uint8Array[]).map((value) => decoder.decode(value));
}
