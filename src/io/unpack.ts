import CRC32 from "crc-32";
import { Decompress } from "fflate";
import { viewOf } from "./bytes.js";
import { checkLimit } from "./limits.js";

// Deflate expands at most about a thousandfold, so a slice this long overshoots by 16 MB at worst.
const SLICE_LENGTH = 16_384;

/** Counts the bytes that one file unpacks to, and refuses the file before they pass the limit. */
export function createUnpackBudget(): (size: number) => void {
  let total = 0;
  return (size) => {
    if (!(size >= 0)) throw new Error("a part has a negative size");
    total += size;
    checkLimit("unpacked bytes", total);
  };
}

/** Unpacks a part of a file that states its own size. */
export type Unpack = (packed: Uint8Array, size: number) => Uint8Array;

/** Holds a codec to a budget and to the stated size. `fill` returns how many bytes it gave. */
export function unpacker(
  spend: (size: number) => void,
  fill: (packed: Uint8Array, output: Uint8Array) => number,
): Unpack {
  return (packed, size) => {
    spend(size);
    const output = new Uint8Array(size);
    if (fill(packed, output) !== size) throw new Error("a part does not unpack to its stated size");
    return output;
  };
}

/** Fills `output` from gzip or zlib data. Throws as soon as the data prove longer, or at the end if shorter. */
export function inflateInto(packed: Uint8Array, output: Uint8Array): Uint8Array {
  let length = 0;
  const stream = new Decompress((chunk) => {
    if (length + chunk.length > output.length) throw new Error("a part unpacks to more than its stated size");
    output.set(chunk, length);
    length += chunk.length;
  });
  for (let at = 0; at < packed.length; at += SLICE_LENGTH) {
    stream.push(packed.subarray(at, at + SLICE_LENGTH), at + SLICE_LENGTH >= packed.length);
  }
  if (length < output.length) throw new Error("a part unpacks to less than its stated size");
  if (!hasItsChecksum(packed, output)) throw new Error("a part fails its checksum");
  return output;
}

/**
 * fflate checks neither kind. zlib data end in their Adler-32 (RFC 1950). gzip data start with 0x1f, and end in the
 * CRC-32 and the length of their last member (RFC 1952).
 */
function hasItsChecksum(packed: Uint8Array, output: Uint8Array): boolean {
  const view = viewOf(packed);
  if (packed.length === 0) return true;
  if (packed[0] !== 0x1f) return view.getInt32(packed.length - 4) === adler32(output);
  const lastMember = output.subarray(output.length - view.getUint32(packed.length - 4, true));
  return view.getInt32(packed.length - 8, true) === CRC32.buf(lastMember);
}

/** The modulus of Adler-32, and a number of bytes over which its sums stay below 2³¹. */
const ADLER = { modulus: 65_521, run: 3800 };

function adler32(bytes: Uint8Array): number {
  let [low, high] = [1, 0];
  for (let start = 0; start < bytes.length; start += ADLER.run) {
    for (let k = start, end = Math.min(start + ADLER.run, bytes.length); k < end; k++) {
      low += bytes[k];
      high += low;
    }
    low %= ADLER.modulus;
    high %= ADLER.modulus;
  }
  return (high << 16) | low;
}
