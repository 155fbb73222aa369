// What tags and hashes share: a row is some indices of columns.

import { codeValues } from "../codes.js";
import type { Input } from "../design.js";
import type { RowValues } from "./term.js";

/** A row's rising indices, or `null` if it is missing. */
export type IndicesOf = (row: number) => ArrayLike<number> | null;

/** An encoder whose value for an index is the number of times that the row has it, up to `most`. */
export function countingEncoder(
  input: Input,
  { indices, values }: RowValues,
  most = Infinity,
): (row: number) => number {
  return (row) => {
    const found = (input as IndicesOf)(row);
    if (!found) return -1;
    let count = 0;
    for (let k = 0; k < found.length; k++) {
      if (k > 0 && found[k] === found[k - 1]) values[count - 1] = Math.min(values[count - 1] + 1, most);
      else {
        indices[count] = found[k];
        values[count++] = 1;
      }
    }
    return count;
  };
}

/** A number for each row, equal where an encoder gives equal values. */
export function patternCodes(rows: number, encoderInto: (out: RowValues) => (row: number) => number): Int32Array {
  const out: RowValues = { indices: [], values: [] };
  const encode = encoderInto(out);
  const keys = Array.from({ length: rows }, (_, row) => {
    const count = encode(row);
    return `${out.indices.slice(0, count)} ${out.values.slice(0, count)}`;
  });
  return codeValues(keys).codes;
}

/** Sorts a short list of indices in place. */
export function sortedIndices(indices: number[]): number[] {
  return indices.length > 1 ? indices.sort((a, b) => a - b) : indices;
}
