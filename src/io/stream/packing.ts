// Numbers in as few bytes as hold them exactly.

/** Each number is its `digits` over `scale`, except in the odd rows, such as the missing ones. */
export type Packed = [
  digits: Int8Array | Int16Array | Int32Array | Float64Array,
  scale: number,
  oddRows: Uint32Array,
  oddValues: Float64Array,
];

/** Packs numbers, most of which have no more than `decimals` digits after the point. */
export function pack(values: Float64Array | Uint32Array, decimals = 0): Packed {
  const scale = Number(`1e${decimals}`);
  const digits = new Int32Array(values.length);
  const odd: number[] = [];
  let largest = 0;
  for (let row = 0; row < values.length; row++) {
    const whole = Math.round(values[row] * scale) | 0;
    if (Object.is(whole / scale, values[row])) {
      digits[row] = whole;
      largest = Math.max(largest, Math.abs(whole));
    } else if (3 * odd.push(row) > values.length) {
      return [new Float64Array(values), 1, new Uint32Array(), new Float64Array()];
    }
  }
  const narrowest = largest < 128 ? new Int8Array(digits) : largest < 32_768 ? new Int16Array(digits) : digits;
  return [narrowest, scale, new Uint32Array(odd), new Float64Array(odd.map((row) => values[row]))];
}

/** The numbers that were packed, to the bit. */
export function unpack([digits, scale, oddRows, oddValues]: Packed): Float64Array {
  const values = new Float64Array(digits);
  if (scale !== 1) for (let row = 0; row < values.length; row++) values[row] /= scale;
  for (let k = 0; k < oddRows.length; k++) values[oddRows[k]] = oddValues[k];
  return values;
}
