// The average training row, as much of it as an explanation needs.

import { dot } from "../core/vectors.js";
import { type Design, termStarts } from "../design/design.js";
import { sizeOf } from "../design/terms/registry.js";
import type { ModelParameters } from "./parameters.js";

/**
 * A model's `averages`, from the means of its columns. A formula's model keeps, for each linear predictor in turn, the mean
 * of each term's part of it, so a vocabulary adds nothing to the saved size.
 */
export function averagesOf(
  { design, family, columns, coefficients }: ModelParameters,
  means: Float64Array,
): Float64Array | undefined {
  const averages = design ? termAverages(design, coefficients, family.predictors, means) : means.slice(0, columns);
  // Adding 0 turns -0 into 0, which is all that JSON can hold.
  return averages.every(Number.isFinite) ? averages.map((value) => value + 0) : undefined;
}

function termAverages(
  design: Design,
  coefficients: Float64Array,
  predictors: number,
  means: Float64Array,
): Float64Array {
  const { terms, variables } = design;
  const starts = termStarts(terms, variables.map(sizeOf));
  const averages = new Float64Array(predictors * terms.length);
  for (let t = 0; t < terms.length; t++) {
    const [start, end] = [starts[t], starts[t + 1]];
    for (let c = 0; c < predictors; c++)
      averages[c * terms.length + t] = dot(means.subarray(start), coefficients, end - start, c * means.length + start);
  }
  return averages;
}

/** Where a saved model lists only some coefficients of unnamed predictors, it has the means of only their columns. */
function savedColumns(places: readonly number[], columns: number): Int32Array {
  return Int32Array.from(new Set(places.map((place) => place % columns))).sort();
}

/** The `averages` of a saved model that lists the coefficients at `places`, or all. */
export function saveAverages({ averages, design, columns }: ModelParameters, places?: number[]): number[] | undefined {
  if (!averages || design || !places) return averages && Array.from(averages);
  return Array.from(savedColumns(places, columns), (column) => averages[column]);
}

/** The reverse of `saveAverages`, or nothing if there are too many or too few. */
export function restoreAverages(
  saved: readonly number[],
  { design, columns, family }: Pick<ModelParameters, "design" | "columns" | "family">,
  places?: number[],
): Float64Array | undefined {
  const size = design ? family.predictors * design.terms.length : columns;
  const listed = places && !design ? savedColumns(places, columns) : undefined;
  if (saved.length !== (listed?.length ?? size)) return undefined;
  const averages = new Float64Array(size);
  for (const [k, value] of saved.entries()) averages[listed ? listed[k] : k] = value;
  return averages;
}
