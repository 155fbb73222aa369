// Views of the bytes of a binary file.

/** A `DataView` of exactly these bytes. */
export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** A view of a part of a file. Throws if that is not within the bytes. */
export function partOf(bytes: Uint8Array, start: number, length: number): Uint8Array {
  if (!(start >= 0 && length >= 0 && start + length <= bytes.length)) throw new Error("a part lies outside it");
  return bytes.subarray(start, start + length);
}
