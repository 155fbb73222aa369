// Hyparquet believes the counts and keys in a page: it allocates what they ask for, and makes up the values that they
// point past. So they are checked against the footer and the page's size first. The layout is that of parquet-format's
// README.md and Encodings.md.

import CRC32 from "crc-32";
import type { ColumnMetaData, FileMetaData, SchemaTree } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { deltaBinaryUnpack } from "hyparquet/src/delta.js";
import { getMaxDefinitionLevel, getMaxRepetitionLevel, getTreePath } from "hyparquet/src/schema.js";
import { readVarInt } from "hyparquet/src/thrift.js";
import { partOf, viewOf } from "../bytes.js";
import { checkLimit } from "../limits.js";
import type { Unpack } from "../unpack.js";
import { readerOf, readRuns } from "./runs.js";

/** The fewest bits that a plain value takes. A text has at least its length. */
const PLAIN_BITS = { BOOLEAN: 1, INT32: 32, INT64: 64, INT96: 96, FLOAT: 32, DOUBLE: 64, BYTE_ARRAY: 32 };

type Header = ReturnType<typeof parquetHeader>;

/** What the pages of one column share. */
interface ColumnEncoding {
  plainBits: number;
  /** The highest levels. 0 means that such levels are not stored. */
  repetition: number;
  definition: number;
  unpack: Unpack;
}

/** A data page, taken apart. */
interface Page {
  repetitions: Uint8Array;
  definitions: Uint8Array;
  values: Uint8Array;
}

/**
 * Throws if the pages of a file fail their checksums, or do not hold what its footer says.
 * `unpackerOf` gives a codec's routine.
 */
export function checkPages(
  bytes: Uint8Array,
  { row_groups: groups, num_rows: rows }: FileMetaData,
  schema: SchemaTree,
  unpackerOf: (codec: ColumnMetaData["codec"]) => Unpack,
): void {
  if (groups.some((group) => group.num_rows < 0) || groups.reduce((sum, group) => sum + group.num_rows, 0n) !== rows) {
    throw new Error("its row groups do not add up");
  }
  let cells = 0;
  for (const group of groups) {
    for (const { meta_data: chunk } of group.columns) {
      if (!chunk) throw new Error("a column is not described");
      const path = getTreePath(schema, chunk.path_in_schema);
      const { type_length: length = 0 } = path[path.length - 1].element;
      const column: ColumnEncoding = {
        plainBits: chunk.type === "FIXED_LEN_BYTE_ARRAY" ? Math.max(1, 8 * length) : PLAIN_BITS[chunk.type],
        repetition: getMaxRepetitionLevel(path),
        definition: getMaxDefinitionLevel(path),
        unpack: unpackerOf(chunk.codec),
      };
      const count = Number(chunk.num_values);
      if (count < group.num_rows || (count > group.num_rows && !column.repetition)) {
        throw new Error("its columns differ in length");
      }
      cells += count;
      checkLimit("cells", cells);
      checkChunk(chunkBytes(bytes, chunk), count, column);
    }
  }
}

/** A view of the pages that one column has in one row group. */
export function chunkBytes(file: Uint8Array, chunk: ColumnMetaData): Uint8Array {
  const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  return partOf(file, start, Number(chunk.total_compressed_size));
}

function checkChunk(bytes: Uint8Array, count: number, column: ColumnEncoding): void {
  const reader = readerOf(bytes);
  let dictionarySize = 0;
  let remaining = count;
  // As far as Hyparquet reads: a flat column to its last row, and a nested one to the end of its bytes.
  while (remaining > 0 || (column.repetition > 0 && reader.offset < bytes.length - 1)) {
    const header = parquetHeader(reader);
    const packed = partOf(bytes, reader.offset, header.compressed_page_size);
    reader.offset += packed.length;
    if (header.crc !== undefined && header.crc !== CRC32.buf(packed)) throw new Error("a page fails its checksum");
    if (header.type === "DICTIONARY_PAGE") {
      dictionarySize = header.dictionary_page_header?.num_values ?? Number.NaN;
      checkPlain(column.unpack(packed, header.uncompressed_page_size), dictionarySize, column);
    } else remaining -= checkDataPage(packed, header, { remaining, dictionarySize }, column);
  }
}

/** Returns the page's count of values, the missing ones included. */
function checkDataPage(
  packed: Uint8Array,
  header: Header,
  { remaining, dictionarySize }: { remaining: number; dictionarySize: number },
  column: ColumnEncoding,
): number {
  const headerV2 = header.type === "DATA_PAGE_V2" ? header.data_page_header_v2 : undefined;
  const { num_values: count = Number.NaN, encoding = "" } = headerV2 ?? header.data_page_header ?? {};
  if (!(count >= 0 && count <= remaining)) throw new Error("a page has more values than its column");
  const page = headerV2
    ? splitPageV2(packed, header.uncompressed_page_size, headerV2, column)
    : splitPageV1(column.unpack(packed, header.uncompressed_page_size), column);
  countHighest(page.repetitions, column.repetition, count);
  const present = countHighest(page.definitions, column.definition, count);
  if (headerV2 && !column.repetition && column.definition < 2 && headerV2.num_nulls !== count - present) {
    throw new Error("a page miscounts its missing values");
  }
  if (present === 0) return count;
  const { values } = page;
  if (encoding === "PLAIN" || encoding === "BYTE_STREAM_SPLIT") checkPlain(values, present, column);
  else if (encoding === "RLE") readRuns(values.subarray(4), 1, present);
  else if (encoding.startsWith("DELTA")) checkDeltas(values, present, encoding === "DELTA_BYTE_ARRAY");
  else if (encoding.endsWith("DICTIONARY")) checkKeys(values, present, dictionarySize);
  return count;
}

/** Each kind of level follows its length in bytes. */
function splitPageV1(bytes: Uint8Array, { repetition, definition }: ColumnEncoding): Page {
  const view = viewOf(bytes);
  let at = 0;
  const [repetitions, definitions] = [repetition, definition].map((highest) => {
    if (highest === 0) return new Uint8Array();
    const levels = partOf(bytes, at + 4, view.getUint32(at, true));
    at += 4 + levels.length;
    return levels;
  });
  return { repetitions, definitions, values: bytes.subarray(at) };
}

/** The header has the levels' lengths, and only the values are packed. */
function splitPageV2(
  bytes: Uint8Array,
  size: number,
  header: NonNullable<Header["data_page_header_v2"]>,
  { unpack }: ColumnEncoding,
): Page {
  const repetitions = partOf(bytes, 0, header.repetition_levels_byte_length);
  const definitions = partOf(bytes, repetitions.length, header.definition_levels_byte_length);
  const start = repetitions.length + definitions.length;
  const values = bytes.subarray(start);
  const isPacked = header.is_compressed !== false && size !== start;
  return { repetitions, definitions, values: isPacked ? unpack(values, size - start) : values };
}

/** How many of `count` levels are the highest. For definition levels, those are the values that are present. */
function countHighest(bytes: Uint8Array, highest: number, count: number): number {
  if (highest === 0) return count;
  const levels = readRuns(bytes, 32 - Math.clz32(highest), count);
  let found = 0;
  for (let i = 0; i < count; i++) {
    if (levels[i] > highest) throw new Error("a page has a level that its column cannot have");
    if (levels[i] === highest) found++;
  }
  return found;
}

function checkPlain(bytes: Uint8Array, count: number, { plainBits }: ColumnEncoding): void {
  if (!(count >= 0 && count * plainBits <= 8 * bytes.length)) throw new Error("a page has more values than it holds");
}

/** The first byte is the keys' width in bits. */
function checkKeys(bytes: Uint8Array, count: number, dictionarySize: number): void {
  const keys = bytes[0] === 0 ? [0] : readRuns(bytes.subarray(1), bytes[0], count);
  for (let i = 0; i < keys.length; i++) {
    if (keys[i] >= dictionarySize) throw new Error("a page points outside its dictionary");
  }
}

/** Texts that share prefixes have two lists of differences: the prefixes' lengths, and those of the rest. */
function checkDeltas(bytes: Uint8Array, count: number, hasTwoLists = false): void {
  const header = readerOf(bytes);
  const [blockSize, miniblocks, stated] = Array.from({ length: 3 }, () => readVarInt(header));
  const isValid = blockSize > 0 && miniblocks > 0 && blockSize % (8 * miniblocks) === 0 && stated === count;
  if (!isValid) throw new Error("a page miscounts its differences");
  if (!hasTwoLists) return;
  const reader = readerOf(bytes);
  deltaBinaryUnpack(reader, count, new Int32Array(count));
  checkDeltas(bytes.subarray(reader.offset), count);
}
