// The bands of `cut()`.

/** The limits and the names of some bands. */
export interface BandLimits {
  /** Rising. A first or last `null` is infinite. */
  breaks: (number | null)[];
  labels: string[];
  /** A band holds its lower limit, and not its upper. By default it is the reverse. */
  isLeftClosed?: true;
  /** The outermost limit that would be in no band is in the nearest. */
  holdsEnd?: true;
}

/** The index, and the label, of a value that is in no band. */
export const NO_BAND = -1;
export const NO_BAND_LABEL = "(in no band)";

/** The limits as numbers. */
export function limitsOf(breaks: BandLimits["breaks"]): Float64Array {
  return Float64Array.from(breaks, (limit, k) => limit ?? (k === 0 ? -Infinity : Infinity));
}

/** The index of each value's band, or `NO_BAND`; NaN where it is missing. */
export function bandsOf(values: Float64Array, { breaks, isLeftClosed, holdsEnd }: BandLimits): Float64Array {
  const limits = limitsOf(breaks);
  const last = limits.length - 1;
  return values.map((value) => {
    if (Number.isNaN(value)) return NaN;
    if (holdsEnd && value === limits[isLeftClosed ? last : 0]) return isLeftClosed ? last - 1 : 0;
    // A binary search for the number of limits that the value has passed.
    let passed = 0;
    for (let end = limits.length; passed < end; ) {
      const middle = (passed + end) >> 1;
      if (isLeftClosed ? value >= limits[middle] : value > limits[middle]) passed = middle + 1;
      else end = middle;
    }
    return passed === 0 || passed > last ? NO_BAND : passed - 1;
  });
}

/** The names of bands that are given by their indices, with `null` where missing. */
export function bandLabels(indices: Float64Array, { labels }: BandLimits): (string | null)[] {
  const names = new Array<string | null>(indices.length);
  for (let row = 0; row < names.length; row++)
    names[row] = indices[row] >= 0 ? labels[indices[row]] : indices[row] === NO_BAND ? NO_BAND_LABEL : null;
  return names;
}
