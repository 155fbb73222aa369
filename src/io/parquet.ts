import { decompress as decompressZstd } from "fzstd";
import { type Compressors, parquetMetadata, parquetRead, parquetSchema, snappyUncompress } from "hyparquet";
import { decompressBlock as decompressLz4 } from "lz4js";
import { FastlogitError } from "../core/error.js";
import { checkShape } from "./limits.js";
import type { ReadOptions } from "./options.js";
import { checkNames, createTable, type FileTable } from "./table.js";
import { isDataColumn, readTypedColumn } from "./typed-column.js";
import { createUnpackBudget, inflateInto } from "./unpack.js";

/** Reads a Parquet file. */
export async function readParquet(bytes: Uint8Array, options: ReadOptions): Promise<FileTable> {
  const file = (bytes.length === bytes.buffer.byteLength ? bytes : bytes.slice()).buffer as ArrayBuffer;
  const metadata = parquetMetadata(file);
  const names = parquetSchema(metadata).children.map(({ element }) => element.name);
  const rows = Number(metadata.num_rows);
  checkShape(rows, names.length);
  checkNames(names, "the file");
  const compressors = createCompressors();
  for (const { meta_data: chunk } of metadata.row_groups.flatMap(({ columns }) => columns)) {
    if (!chunk || chunk.codec === "UNCOMPRESSED" || chunk.codec in compressors) continue;
    const message = `The Parquet file is compressed with ${chunk.codec}. Save it with snappy, zstd, gzip or lz4.`;
    throw new FastlogitError("invalid-file", message);
  }
  const columns = [];
  // One column at a time, so that only one is held as JavaScript values.
  for (const name of names.filter(isDataColumn)) {
    const chunks: { rowStart: number; columnData: ArrayLike<unknown> }[] = [];
    await parquetRead({ file, metadata, compressors, columns: [name], onChunk: (chunk) => chunks.push(chunk) });
    const values = chunks.sort((a, b) => a.rowStart - b.rowStart).flatMap(({ columnData }) => Array.from(columnData));
    if (values.length !== rows) throw new Error("its columns differ in length");
    columns.push(readTypedColumn(name, values, options));
  }
  return createTable(columns);
}

function createCompressors(): Compressors {
  const spend = createUnpackBudget();
  const codec = (fill: (packed: Uint8Array, output: Uint8Array) => unknown) => (packed: Uint8Array, size: number) => {
    spend(size);
    const output = new Uint8Array(size);
    fill(packed, output);
    return output;
  };
  return {
    SNAPPY: codec(snappyUncompress),
    GZIP: codec(inflateInto),
    ZSTD: codec(decompressZstd),
    LZ4_RAW: codec((packed, output) => decompressLz4(packed, output, 0, packed.length, 0)),
  };
}
