// Reads Arrow IPC files and streams, through Flechette.
import { decodeIPC } from "@uwdata/flechette/src/decode/decode-ipc.js";
import { createTable as createArrowTable } from "@uwdata/flechette/src/decode/table-from-ipc.js";
import { CompressionType, setCompressionCodec, type Table } from "@uwdata/flechette/src/index.js";
import { decompress as decompressZstd } from "fzstd";
import { checkShape } from "../limits.js";
import type { ReadOptions } from "../options.js";
import { readPandasFrame, withIndexFirst } from "../pandas.js";
import { createTable, type FileTable } from "../table.js";
import { readTypedColumn } from "../typed-column.js";
import { createUnpackBudget, unpacker } from "../unpack.js";
import { durationConverter, levelKindOf } from "./fields.js";
import { unpackLz4Frame } from "./lz4-frame.js";
import { checkMetadata, isArrowStream } from "./metadata.js";
import { type ColumnBatch, checkValues } from "./values.js";

/** Reads an Arrow IPC file (Feather 2) or stream. */
export function readArrow(bytes: Uint8Array, options: ReadOptions): FileTable {
  const table = decodeTable(bytes);
  checkShape(table.numRows, table.numCols);
  const { schema } = table;
  const frame = readPandasFrame(schema.metadata?.get("pandas"));
  const sources = schema.fields.map((field, index) => ({ name: field.name, field, source: table.getChildAt(index) }));
  const columns = withIndexFirst(sources, frame).map(({ name, field, source }) => {
    if (source.length !== table.numRows) throw new Error("its columns differ in length");
    const batches = source.data as unknown as ColumnBatch[];
    const dictionaries = [...new Set(batches.flatMap(({ dictionary }) => (dictionary ? [dictionary] : [])))];
    for (const batch of [...batches, ...dictionaries.flatMap(({ data }) => data)]) checkValues(batch);
    const kind = frame.categoricals.get(name) ?? levelKindOf(field, schema);
    const declaredLevels = kind && { kind, levels: dictionaries.flatMap((dictionary) => [...dictionary]) };
    return readTypedColumn(
      { name, values: [...source], convert: durationConverter(field.type), declaredLevels },
      options,
    );
  });
  return createTable(columns);
}

function decodeTable(bytes: Uint8Array): Table {
  checkMetadata(bytes);
  // The codecs are global, but decoding is synchronous, so no other file can spend this budget.
  registerCodecs(createUnpackBudget());
  // Typed arrays over the file need their alignment.
  const data = decodeIPC(bytes.byteOffset % 8 === 0 ? bytes : bytes.slice());
  // A file's dictionaries hold for all its batches, wherever they stand, and Polars writes them last. Flechette would
  // apply only those before each batch, as is right for a stream.
  if (!isArrowStream(bytes)) delete data.dictsBeforeRecord;
  return createArrowTable(data, { useDate: true, useBigInt: true });
}

function registerCodecs(spend: (size: number) => void): void {
  const register = (type: 0 | 1, fill: (packed: Uint8Array, output: Uint8Array) => number): void =>
    setCompressionCodec(type, { encode: (bytes) => bytes, decode: unpacker(spend, fill) });
  register(CompressionType.LZ4_FRAME, unpackLz4Frame);
  register(CompressionType.ZSTD, (packed, output) => decompressZstd(packed, output).length);
}
