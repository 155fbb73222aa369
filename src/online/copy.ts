// Copies between a learner's arrays and its workspace, which are often only a few values long.

/** Below this length a loop is quicker than making a view. */
const SHORT = 100;

/** Copies part of an array to the start of another. */
export function copyPart(target: Float64Array | Int32Array, source: ArrayLike<number>, from: number, to: number): void {
  if (to - from > SHORT && ArrayBuffer.isView(source)) target.set((source as Float64Array).subarray(from, to));
  else for (let k = from; k < to; k++) target[k - from] = source[k];
}
