import { decompressBlock } from "lz4js";
import { viewOf } from "../bytes.js";

const MAGIC = 0x184d2204;
const HAS_BLOCK_CHECKSUMS = 0x10;
const HAS_CONTENT_SIZE = 0x08;

/** Unpacks an LZ4 frame, and returns its length. The library's own reader follows a block's size past the input's end. */
export function unpackLz4Frame(packed: Uint8Array, output: Uint8Array): number {
  const view = viewOf(packed);
  if (view.getUint32(0, true) !== MAGIC) throw new Error("a part is not in LZ4 format");
  const flags = packed[4];
  let length = 0;
  // The frame's header has 7 bytes, and 8 more if it states the content's size.
  let at = flags & HAS_CONTENT_SIZE ? 15 : 7;
  while (true) {
    // The top bit marks a block that is stored as it is.
    const header = view.getInt32(at, true);
    if (header === 0) return length;
    const size = header & 0x7fffffff;
    at += 4;
    if (at + size > packed.length) throw new Error("a block is longer than its part");
    if (header < 0) {
      output.set(packed.subarray(at, at + size), length);
      length += size;
    } else {
      length = decompressBlock(packed, output, at, size, length);
    }
    at += size + (flags & HAS_BLOCK_CHECKSUMS ? 4 : 0);
  }
}
