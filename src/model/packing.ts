// Coefficients in fewer bytes, as `compact()` saves them. docs/saved-format.md describes the layout.

import * as v from "valibot";
import { indicesWhere } from "../core/vectors.js";

/** How a compact model keeps its coefficients: in one byte each, or in four. */
export type Precision = "int8" | "f32";

/** The coefficients of some columns, column by column, in base 64. */
export interface PackedCoefficients {
  precision: Precision;
  /** The lengths of the runs of columns that are left out and that are packed, in turn, as LEB128 numbers. */
  runs: string;
  values: string;
}

/** @internal */
export const packedSchema = v.object({
  precision: v.picklist(["int8", "f32"]),
  runs: v.string(),
  values: v.string(),
});

/** Under `int8`, so many coefficients follow each byte that gives their unit, a power of 2. */
const BLOCK = 32;
const MOST_UNITS = 127;

/** 2 to the power of a signed byte. */
function unitOf(exponent: number): number {
  const bits = new DataView(new ArrayBuffer(8));
  bits.setUint16(0, (exponent + 1023) << 4);
  return bits.getFloat64(0);
}

const UNITS = Array.from({ length: 256 }, (_, k) => unitOf(k - 128));

/** A larger coefficient fits neither precision. */
export const LARGEST_PACKED = 1e38;

function toBase64(bytes: Uint8Array): string {
  let text = "";
  for (let start = 0; start < bytes.length; start += 8192)
    text += String.fromCharCode(...bytes.subarray(start, start + 8192));
  return btoa(text);
}

function fromBase64(text: string): Uint8Array | undefined {
  try {
    const characters = atob(text);
    const bytes = new Uint8Array(characters.length);
    for (let k = 0; k < bytes.length; k++) bytes[k] = characters.charCodeAt(k);
    return bytes;
  } catch {
    return undefined;
  }
}

function encodeRuns(isPacked: Uint8Array): Uint8Array {
  const bytes: number[] = [];
  for (let start = 0, state = 0; start < isPacked.length; state ^= 1) {
    let length = 0;
    for (; start < isPacked.length && isPacked[start] === state; start++) length++;
    for (; length > 127; length >>>= 7) bytes.push(128 | (length & 127));
    bytes.push(length);
  }
  return Uint8Array.from(bytes);
}

/** The packed columns, or nothing if the runs do not add up to all. */
function decodeRuns(bytes: Uint8Array, columns: number): Int32Array | undefined {
  const isPacked = new Uint8Array(columns);
  let start = 0;
  for (let k = 0, state = 0; k < bytes.length; state ^= 1) {
    let length = 0;
    let factor = 1;
    for (; bytes[k] > 127; factor *= 128) length += (bytes[k++] & 127) * factor;
    length += bytes[k++] * factor;
    isPacked.fill(state, start, start + length);
    start += length;
  }
  return start === columns ? indicesWhere(columns, (column) => isPacked[column] === 1) : undefined;
}

function byteLength(count: number, precision: Precision): number {
  return precision === "f32" ? 4 * count : count + Math.ceil(count / BLOCK);
}

function encodeValues(values: Float64Array, precision: Precision): Uint8Array {
  const bytes = new DataView(new ArrayBuffer(byteLength(values.length, precision)));
  if (precision === "f32") for (const [k, value] of values.entries()) bytes.setFloat32(4 * k, value, true);
  for (let start = 0, at = 0; precision === "int8" && start < values.length; start += BLOCK) {
    const block = values.subarray(start, start + BLOCK);
    const largest = block.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    const index = UNITS.findIndex((unit) => largest <= MOST_UNITS * unit);
    bytes.setInt8(at++, index - 128);
    // Halves go away from 0, so that opposite coefficients stay opposite.
    for (const value of block) bytes.setInt8(at++, Math.sign(value) * Math.round(Math.abs(value) / UNITS[index]));
  }
  return new Uint8Array(bytes.buffer);
}

/** Packs the marked columns of some coefficients, which are `isPacked.length` for each linear predictor. */
export function packCoefficients(
  coefficients: Float64Array,
  isPacked: Uint8Array,
  precision: Precision,
): PackedCoefficients {
  const columns = isPacked.length;
  const predictors = coefficients.length / columns;
  const packed = indicesWhere(columns, (column) => isPacked[column] === 1);
  const values = new Float64Array(packed.length * predictors);
  for (let k = 0; k < values.length; k++)
    values[k] = coefficients[(k % predictors) * columns + packed[Math.floor(k / predictors)]];
  return { precision, runs: toBase64(encodeRuns(isPacked)), values: toBase64(encodeValues(values, precision)) };
}

/** Calls `set` with the index and the value of each packed coefficient. Returns false if they are damaged. */
export function unpackCoefficients(
  { precision, runs, values }: PackedCoefficients,
  { columns, predictors }: { columns: number; predictors: number },
  set: (index: number, value: number) => void,
): boolean {
  const [runBytes, valueBytes] = [fromBase64(runs), fromBase64(values)];
  const packed = runBytes && decodeRuns(runBytes, columns);
  if (!packed || valueBytes?.length !== byteLength(packed.length * predictors, precision)) return false;
  const bytes = new DataView(valueBytes.buffer);
  for (let k = 0; k < packed.length * predictors; k++) {
    const block = Math.floor(k / BLOCK);
    const value =
      precision === "f32"
        ? bytes.getFloat32(4 * k, true)
        : bytes.getInt8(k + block + 1) * UNITS[bytes.getInt8(block * (BLOCK + 1)) + 128];
    if (!Number.isFinite(value)) return false;
    set((k % predictors) * columns + packed[Math.floor(k / predictors)], value + 0);
  }
  return true;
}
