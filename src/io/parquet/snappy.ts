import { snappyUncompress } from "hyparquet";

/** The bytes after the tag of each kind of element: a literal, and three kinds of copy. */
const OFFSET_BYTES = [0, 1, 2, 4];
/** A tag holds a literal's length, less one, below this. From here on it says how many bytes hold that. */
const LONG_LITERAL = 60;

/** Fills `output` from a Snappy block, and returns its length. The library would follow a negative length in a circle. */
export function unpackSnappy(packed: Uint8Array, output: Uint8Array): number {
  // The block begins with its unpacked size, seven bits to a byte.
  let at = packed.findIndex((byte) => byte < 128) + 1;
  while (at < packed.length) {
    const tag = packed[at++];
    if (tag % 4 > 0) at += OFFSET_BYTES[tag % 4];
    else if (tag / 4 < LONG_LITERAL) at += tag / 4 + 1;
    else {
      const lengthBytes = packed.subarray(at, at + tag / 4 - LONG_LITERAL + 1);
      at += lengthBytes.length + lengthBytes.reduceRight((length, byte) => 256 * length + byte, 0) + 1;
    }
  }
  if (at > packed.length) throw new Error("a block is longer than its part");
  snappyUncompress(packed, output);
  return output.length;
}
