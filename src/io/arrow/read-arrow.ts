import { CompressionType, setCompressionCodec, tableFromIPC } from "@uwdata/flechette";
import { decompress as decompressZstd } from "fzstd";
import { cellText, toRawCell } from "../cells/cell.js";
import { checkShape } from "../limits.js";
import type { ReadOptions } from "../options.js";
import { createTable, type FileTable, type NamedColumn } from "../table.js";
import { isDataColumn, readTypedColumn } from "../typed-column.js";
import { createUnpackBudget, unpacker } from "../unpack.js";
import { unpackLz4Frame } from "./lz4-frame.js";
import { checkMetadata } from "./metadata.js";
import { type ColumnBatch, checkValues } from "./values.js";

/** Reads an Arrow IPC file (Feather 2) or stream. */
export function readArrow(bytes: Uint8Array, options: ReadOptions): FileTable {
  checkMetadata(bytes);
  // The codecs are global, but decoding is synchronous, so no other file can spend this budget.
  registerCodecs(createUnpackBudget());
  // Typed arrays over the file need their alignment.
  const aligned = bytes.byteOffset % 8 === 0 ? bytes : bytes.slice();
  const table = tableFromIPC(aligned, { useDate: true, useBigInt: true });
  checkShape(table.numRows, table.numCols);
  const columns = table.schema.fields.flatMap(({ name }, index) => {
    const source = table.getChildAt(index);
    if (source.length !== table.numRows) throw new Error("its columns differ in length");
    const batches = source.data as unknown as ColumnBatch[];
    const dictionaries = new Set(batches.flatMap(({ dictionary }) => (dictionary ? [dictionary] : [])));
    for (const batch of [...batches, ...[...dictionaries].flatMap(({ data }) => data)]) checkValues(batch);
    if (!isDataColumn(name)) return [];
    const column = readTypedColumn(name, [...source], options);
    return ["ordered" in source.type && source.type.ordered ? withOrder(column, dictionaries) : column];
  });
  return createTable(columns);
}

function registerCodecs(spend: (size: number) => void): void {
  const register = (type: 0 | 1, fill: (packed: Uint8Array, output: Uint8Array) => number): void =>
    setCompressionCodec(type, { encode: (bytes) => bytes, decode: unpacker(spend, fill) });
  register(CompressionType.LZ4_FRAME, unpackLz4Frame);
  register(CompressionType.ZSTD, (packed, output) => decompressZstd(packed, output).length);
}

function withOrder(column: NamedColumn, dictionaries: Set<Iterable<unknown>>): NamedColumn {
  if (column.values instanceof Float64Array) return column;
  const levels = [...dictionaries].flatMap((dictionary) =>
    Array.from(dictionary, (level) => cellText(toRawCell(level))),
  );
  const present = new Set(column.values);
  return { ...column, info: { ...column.info, order: [...new Set(levels)].filter((level) => present.has(level)) } };
}
