// Numbers in as few bytes as hold them exactly.

/** Each number is its `digits` over `scale`, except in the rows of the exceptions, such as the missing ones. */
export interface Packed {
  digits: Int8Array | Int16Array | Int32Array | Float64Array;
  scale: number;
  exceptionRows: Uint32Array;
  exceptionValues: Float64Array;
}

/** Packs numbers, most of which have no more than `decimals` digits after the point. */
export function pack(values: Float64Array | Uint32Array, decimals = 0): Packed {
  const scale = Number(`1e${decimals}`);
  const digits = new Int32Array(values.length);
  const exceptions: number[] = [];
  let largest = 0;
  for (let row = 0; row < values.length; row++) {
    const whole = Math.round(values[row] * scale) | 0;
    if (Object.is(whole / scale, values[row])) {
      digits[row] = whole;
      largest = Math.max(largest, Math.abs(whole));
      continue;
    }
    exceptions.push(row);
    // An exception takes 12 bytes beside its 4 of digits, so from a third of the rows on, plain doubles are smaller.
    if (3 * exceptions.length > values.length) return asDoubles(values);
  }
  return {
    digits: narrowed(digits, largest),
    scale,
    exceptionRows: new Uint32Array(exceptions),
    exceptionValues: new Float64Array(exceptions.map((row) => values[row])),
  };
}

function asDoubles(values: ArrayLike<number>): Packed {
  const digits = new Float64Array(values);
  return { digits, scale: 1, exceptionRows: new Uint32Array(), exceptionValues: new Float64Array() };
}

function narrowed(digits: Int32Array, largest: number): Packed["digits"] {
  if (largest < 2 ** 7) return new Int8Array(digits);
  return largest < 2 ** 15 ? new Int16Array(digits) : digits;
}

/** The numbers that were packed, to the bit. */
export function unpack({ digits, scale, exceptionRows, exceptionValues }: Packed): Float64Array {
  const values = new Float64Array(digits);
  if (scale !== 1) {
    for (let row = 0; row < values.length; row++) values[row] /= scale;
  }
  for (let k = 0; k < exceptionRows.length; k++) values[exceptionRows[k]] = exceptionValues[k];
  return values;
}
