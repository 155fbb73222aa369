import { Decompress } from "fflate";
import { checkLimit } from "./limits.js";

// Deflate expands at most about a thousandfold, so a slice this long overshoots by 16 MB at worst.
const sliceLength = 16_384;

/** Counts the bytes that one file unpacks to, and refuses the file before they pass the limit. */
export function createUnpackBudget(): (size: number) => void {
  let total = 0;
  return (size) => {
    if (!(size >= 0)) throw new Error("a part has a negative size");
    total += size;
    checkLimit("unpacked bytes", total);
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
  for (let at = 0; at < packed.length; at += sliceLength) {
    stream.push(packed.subarray(at, at + sliceLength), at + sliceLength >= packed.length);
  }
  if (length < output.length) throw new Error("a part unpacks to less than its stated size");
  return output;
}
