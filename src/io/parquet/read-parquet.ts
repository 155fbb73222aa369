import { decompress as decompressZstd } from "fzstd";
import { type ColumnMetaData, parquetMetadata, parquetRead, parquetSchema } from "hyparquet";
import { decompressBlock as decompressLz4 } from "lz4js";
import { FastlogitError } from "../../core/error.js";
import { checkShape } from "../limits.js";
import type { ReadOptions } from "../options.js";
import { checkNames, createTable, type FileTable } from "../table.js";
import { isDataColumn, readTypedColumn } from "../typed-column.js";
import { createUnpackBudget, inflateInto, type Unpack, unpacker } from "../unpack.js";
import { checkPages } from "./pages.js";
import { unpackSnappy } from "./snappy.js";

type Codec = ColumnMetaData["codec"];

/** Reads a Parquet file. */
export async function readParquet(bytes: Uint8Array, options: ReadOptions): Promise<FileTable> {
  const file = (bytes.length === bytes.buffer.byteLength ? bytes : bytes.slice()).buffer as ArrayBuffer;
  const metadata = parquetMetadata(file);
  const schema = parquetSchema(metadata);
  const names = schema.children.map(({ element }) => element.name);
  const rows = Number(metadata.num_rows);
  checkShape(rows, names.length);
  checkNames(names);
  // The check and the read each unpack the whole file, so each has a budget of its own.
  const [checking, compressors] = [createUnpackers(), createUnpackers()];
  checkPages(bytes, metadata, schema, (codec) => checking[codec] ?? refuseCodec(codec));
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

function createUnpackers(): Partial<Record<Codec, Unpack>> {
  const spend = createUnpackBudget();
  return {
    UNCOMPRESSED: (packed) => packed,
    SNAPPY: unpacker(spend, unpackSnappy),
    GZIP: unpacker(spend, (packed, output) => inflateInto(packed, output).length),
    ZSTD: unpacker(spend, (packed, output) => decompressZstd(packed, output).length),
    LZ4_RAW: unpacker(spend, (packed, output) => decompressLz4(packed, output, 0, packed.length, 0)),
  };
}

function refuseCodec(codec: Codec): never {
  const message = `The Parquet file is compressed with ${codec}. Save it with snappy, zstd, gzip or lz4.`;
  throw new FastlogitError("invalid-file", message);
}
