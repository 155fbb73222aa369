// Parquet's hybrid of repeated and bit-packed runs, in which levels, dictionary keys and booleans are stored.

import { readRleBitPackedHybrid } from "hyparquet/src/encoding.js";
import { readVarInt } from "hyparquet/src/thrift.js";
import { viewOf } from "../bytes.js";

/** Writers fill up the last run, some to several hundred values. */
const MOST_PADDING = 1024;

/** A reader for Hyparquet, at the start of some bytes. */
export function readerOf(bytes: Uint8Array): { view: DataView; offset: number } {
  return { view: viewOf(bytes), offset: 0 };
}

/** The `count` values of some runs. Hyparquet follows a run's length however far it leads, so those are checked first. */
export function readRuns(bytes: Uint8Array, bitWidth: number, count: number): Uint32Array {
  if (bitWidth > 32) throw new Error("a page has keys that are too wide");
  const reader = readerOf(bytes);
  let remaining = count;
  while (remaining > 0) {
    const header = readVarInt(reader);
    const isPacked = header % 2 === 1;
    const length = isPacked ? 4 * (header - 1) : header / 2;
    if (length < 0 || length > remaining + MOST_PADDING) throw new Error("a run is longer than its page");
    reader.offset += Math.ceil(((isPacked ? length : 1) * bitWidth) / 8);
    remaining -= length;
  }
  const values = new Uint32Array(count);
  readRleBitPackedHybrid(readerOf(bytes), bitWidth, values, bytes.length);
  return values;
}
