/** 0, 1, ... up to but not including `length`. */
export function range(length: number): Int32Array {
  const indices = new Int32Array(length);
  for (let i = 0; i < length; i++) indices[i] = i;
  return indices;
}

/** The indices below `length` that pass a test. */
export function indicesWhere(length: number, test: (index: number) => boolean): Int32Array {
  const indices = new Int32Array(length);
  let count = 0;
  for (let i = 0; i < length; i++) if (test(i)) indices[count++] = i;
  return indices.subarray(0, count);
}

/** A vector from a function of the index. */
export function tabulate(length: number, valueAt: (index: number) => number): Float64Array {
  const values = new Float64Array(length);
  for (let i = 0; i < length; i++) values[i] = valueAt(i);
  return values;
}

/** The elements at the given indices, in an array of the same type. */
export function pick<T extends ArrayLike<unknown>>(values: T, indices: ArrayLike<number>): T {
  const kind = (ArrayBuffer.isView(values) ? values.constructor : Array) as ArrayConstructor;
  const { length } = indices;
  const picked = new kind<unknown>(length);
  // A loop that meets many types of array is ten times as slow, so those that columns and outcomes have each get their own.
  // There, several elements at a time share the checks of the arrays, which cost more than the work.
  let i = 0;
  if (indices instanceof Int32Array && values instanceof Float64Array)
    for (; i + 3 < length; i += 4) {
      picked[i] = values[indices[i]];
      picked[i + 1] = values[indices[i + 1]];
      picked[i + 2] = values[indices[i + 2]];
      picked[i + 3] = values[indices[i + 3]];
    }
  else if (indices instanceof Int32Array && values instanceof Int32Array)
    for (; i + 3 < length; i += 4) {
      picked[i] = values[indices[i]];
      picked[i + 1] = values[indices[i + 1]];
      picked[i + 2] = values[indices[i + 2]];
      picked[i + 3] = values[indices[i + 3]];
    }
  else if (indices instanceof Int32Array && values instanceof Uint8Array)
    for (; i < length; i++) picked[i] = values[indices[i]];
  for (; i < length; i++) picked[i] = values[indices[i]];
  return picked as unknown as T;
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  // See `pick` for why the loop stands twice.
  if (values instanceof Float64Array) for (let i = 0; i < values.length; i++) total += values[i];
  else for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

/** Of the first `length` elements of `a`, with those of `b` from `start` on. Four sums keep additions from waiting. */
export function dot(a: Float64Array, b: Float64Array, length = a.length, start = 0): number {
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let i = 0;
  for (; i + 3 < length; i += 4) {
    first += a[i] * b[start + i];
    second += a[i + 1] * b[start + i + 1];
    third += a[i + 2] * b[start + i + 2];
    fourth += a[i + 3] * b[start + i + 3];
  }
  for (; i < length; i++) first += a[i] * b[start + i];
  return first + second + (third + fourth);
}

/** The largest absolute value, or 0 for no values. NaN if any is. */
export function largest(values: Float64Array): number {
  let top = 0;
  // `Math.max`, which passes on NaN, runs only where the top changes.
  for (let i = 0; i < values.length; i++) if (!(Math.abs(values[i]) <= top)) top = Math.max(top, Math.abs(values[i]));
  return top;
}

/** A vector with 1 at one index, and 0 elsewhere. */
export function unitVector(length: number, index: number): Float64Array {
  return new Float64Array(length).fill(1, index, index + 1);
}

/** target += factor * values. */
export function addScaled(target: Float64Array, factor: number, values: Float64Array): void {
  let i = 0;
  // See `pick` for why it takes four at a time.
  for (; i + 3 < values.length; i += 4) {
    target[i] += factor * values[i];
    target[i + 1] += factor * values[i + 1];
    target[i + 2] += factor * values[i + 2];
    target[i + 3] += factor * values[i + 3];
  }
  for (; i < values.length; i++) target[i] += factor * values[i];
}

/** point + factor * direction, as a new vector. */
export function moved(point: Float64Array, factor: number, direction: Float64Array): Float64Array {
  const result = point.slice();
  addScaled(result, factor, direction);
  return result;
}

/** values *= factor. Returns the values. */
export function scale(values: Float64Array, factor: number): Float64Array {
  for (let i = 0; i < values.length; i++) values[i] *= factor;
  return values;
}

/** Subtracts from each of `count` vectors, which follow each other, their mean. */
export function centreAcross(values: Float64Array, count: number): void {
  const length = values.length / count;
  const mean = new Float64Array(length);
  for (let c = 0; c < count; c++) addScaled(mean, 1 / count, values.subarray(c * length, (c + 1) * length));
  for (let c = 0; c < count; c++) addScaled(values.subarray(c * length, (c + 1) * length), -1, mean);
}
