// Parquet's two LZ4 codecs.

import { decompressBlock } from "lz4js";
import { viewOf } from "../bytes.js";

/** In Hadoop's framing, each block follows its unpacked and its packed size, as big-endian 32-bit integers. */
const BLOCK_HEADER_BYTES = 8;

/** Fills `output` from one LZ4 block, and returns its length. */
export function unpackLz4Raw(packed: Uint8Array, output: Uint8Array): number {
  return decompressBlock(packed, output, 0, packed.length, 0);
}

/** Fills `output` from a page in the deprecated codec, under which some writers use Hadoop's framing and others one bare block. */
export function unpackLegacyLz4(packed: Uint8Array, output: Uint8Array): number {
  const blocks = hadoopBlocks(packed, output.length);
  if (!blocks) return unpackLz4Raw(packed, output);
  let length = 0;
  for (const block of blocks) length += unpackLz4Raw(block, output.subarray(length));
  return length;
}

/** The blocks of a page; undefined unless their stated sizes add up to the page's. */
function hadoopBlocks(packed: Uint8Array, size: number): Uint8Array[] | undefined {
  const view = viewOf(packed);
  const blocks: Uint8Array[] = [];
  let unpacked = 0;
  let at = 0;
  while (at + BLOCK_HEADER_BYTES <= packed.length) {
    unpacked += view.getUint32(at);
    const start = at + BLOCK_HEADER_BYTES;
    at = start + view.getUint32(at + 4);
    blocks.push(packed.subarray(start, at));
  }
  return at === packed.length && unpacked === size ? blocks : undefined;
}
