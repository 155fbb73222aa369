// Reads Parquet files, through Hyparquet.
import { decompress as decompressZstd } from "fzstd";
import { type ColumnMetaData, type FileMetaData, parquetMetadata, parquetRead, parquetSchema } from "hyparquet";
import { refuse } from "../../core/error.js";
import { levelKindOf } from "../arrow/fields.js";
import { checkShape } from "../limits.js";
import type { ReadOptions } from "../options.js";
import { readPandasFrame, withIndexFirst } from "../pandas.js";
import { checkNames, createTable, type FileTable, type NamedColumn } from "../table.js";
import { readTypedColumn } from "../typed-column.js";
import { createUnpackBudget, inflateInto, type Unpack, unpacker } from "../unpack.js";
import { parquetDurationConverter, readArrowSchema, readableElement } from "./column-types.js";
import { readDictionary } from "./dictionary.js";
import { unpackLegacyLz4, unpackLz4Raw } from "./lz4.js";
import { checkPages } from "./pages.js";
import { unpackSnappy } from "./snappy.js";

type Codec = ColumnMetaData["codec"];
type Unpackers = Partial<Record<Codec, Unpack>>;

/** Reads a Parquet file. */
export async function readParquet(bytes: Uint8Array, options: ReadOptions): Promise<FileTable> {
  const file = (bytes.length === bytes.buffer.byteLength ? bytes : bytes.slice()).buffer as ArrayBuffer;
  const stored = parquetMetadata(file);
  const schema = parquetSchema(stored);
  const elements = schema.children.map(({ element }) => element);
  checkShape(Number(stored.num_rows), elements.length);
  checkNames(elements.map(({ name }) => name));
  // The check, the values and the dictionaries may each unpack the whole file, so each has a budget of its own.
  const forChecks = createUnpackers();
  const forValues = createUnpackers();
  const forDictionaries = createUnpackers();
  checkPages(bytes, stored, schema, (codec) => unpackerOf(forChecks, codec));

  const metadata = { ...stored, schema: stored.schema.map(readableElement) };
  const entries = new Map(metadata.key_value_metadata?.map(({ key, value }) => [key, value]));
  const frame = readPandasFrame(entries.get("pandas"));
  const arrowSchema = readArrowSchema(entries.get("ARROW:schema"));
  const fields = new Map(arrowSchema?.fields.map((field) => [field.name, field]));
  const columns: NamedColumn[] = [];
  // One column at a time, so that only one is held as JavaScript values.
  for (const element of withIndexFirst(elements, frame)) {
    const { name } = element;
    const field = fields.get(name);
    const values = await readValues(file, metadata, name, forValues);
    const kind = frame.categoricals.get(name) ?? (arrowSchema && field && levelKindOf(field, arrowSchema));
    const declaredLevels = kind && { kind, levels: readLevels(bytes, metadata, name, forDictionaries) };
    const convert = parquetDurationConverter(element, field);
    columns.push(readTypedColumn({ name, values, convert, declaredLevels }, options));
  }
  return createTable(columns);
}

async function readValues(
  file: ArrayBuffer,
  metadata: FileMetaData,
  name: string,
  compressors: Unpackers,
): Promise<unknown[]> {
  const chunks: { rowStart: number; columnData: ArrayLike<unknown> }[] = [];
  await parquetRead({ file, metadata, compressors, columns: [name], onChunk: (chunk) => chunks.push(chunk) });
  const values = chunks.sort((a, b) => a.rowStart - b.rowStart).flatMap(({ columnData }) => Array.from(columnData));
  if (values.length !== Number(metadata.num_rows)) throw new Error("its columns differ in length");
  return values;
}

/** The dictionaries of a column's row groups, end to end. */
function readLevels(bytes: Uint8Array, metadata: FileMetaData, name: string, unpackers: Unpackers): string[] {
  return metadata.row_groups.flatMap(({ columns }) => {
    const chunk = columns.find(({ meta_data }) => meta_data?.path_in_schema[0] === name)?.meta_data;
    return chunk ? readDictionary(bytes, chunk, unpackerOf(unpackers, chunk.codec)) : [];
  });
}

function createUnpackers(): Unpackers {
  const spend = createUnpackBudget();
  return {
    UNCOMPRESSED: (packed) => packed,
    SNAPPY: unpacker(spend, unpackSnappy),
    GZIP: unpacker(spend, (packed, output) => inflateInto(packed, output).length),
    ZSTD: unpacker(spend, (packed, output) => decompressZstd(packed, output).length),
    LZ4: unpacker(spend, unpackLegacyLz4),
    LZ4_RAW: unpacker(spend, unpackLz4Raw),
  };
}

function unpackerOf(unpackers: Unpackers, codec: Codec): Unpack {
  const unpack = unpackers[codec];
  if (unpack) return unpack;
  if (codec === undefined) throw new Error("a column has no known codec");
  refuse(
    "invalid-file",
    `The Parquet file is compressed with ${codec}, which cannot be read.`,
    "save it with snappy, zstd, gzip or lz4",
  );
}
