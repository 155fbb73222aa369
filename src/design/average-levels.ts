// A level that a model never saw gets the mean effect of the levels of its training rows.
//
// The factor gains one level, whose coefficient in each term is the weighted mean of the other levels' coefficients, with
// 0 for a reference level. A row at that level then costs no more than any other.

import { sum } from "../core/vectors.js";
import { AVERAGE_LEVEL, componentWidth, type Input, type Predictors, widthOf } from "./design.js";
import { sizeOf } from "./terms/registry.js";

/** A design in which some factors have one more level. */
export interface Widened {
  /** The factors that have it. */
  factors: number[];
  inputs: Input[];
  sizes: number[];
  columns: number;
  /** The coefficients of the wider design from those of the given one, for each linear predictor in turn. */
  widen(coefficients: Float64Array, predictors: number): Float64Array;
}

/** Each level's share of a factor's weight. Without counts, as in a learner of version 0.3.0, the shares are equal. */
function sharesOf(levels: number, counts: readonly number[] | undefined): number[] {
  const total = counts ? sum(counts) : 0;
  return counts && total > 0 ? counts.map((count) => count / total) : new Array(levels).fill(1 / levels);
}

/** Adds a slice to one axis of a term's coefficients: the sum of the others, by `shares`. The axis has this `stride`. */
function withMeanSlice(values: Float64Array, stride: number, shares: number[], blocks: number): Float64Array {
  const width = shares.length;
  const wider = new Float64Array(blocks * stride * (width + 1));
  for (let block = 0; block < blocks; block++) {
    const from = block * stride * width;
    const to = block * stride * (width + 1);
    wider.set(values.subarray(from, from + stride * width), to);
    for (let level = 0; level < width; level++) {
      for (let k = 0; k < stride; k++)
        wider[to + stride * width + k] += shares[level] * values[from + level * stride + k];
    }
  }
  return wider;
}

/**
 * The design with a level for the rows at `AVERAGE_LEVEL`, or nothing if there are none. `countsOf` gives the weights of
 * the levels of a factor that has not saved them.
 */
export function withAverageLevels(
  { variables, terms }: Pick<Predictors, "variables" | "terms">,
  inputs: Input[],
  countsOf?: (variable: number) => readonly number[] | undefined,
): Widened | undefined {
  const factors: number[] = [];
  for (const [k, { levels }] of variables.entries())
    if (levels && (inputs[k] as Float64Array).includes(AVERAGE_LEVEL)) factors.push(k);
  if (factors.length === 0) return undefined;
  const before = variables.map(sizeOf);
  const sizes = before.map((size, k) => (factors.includes(k) ? size + 1 : size));
  const [narrow, columns] = [widthOf(terms, before), widthOf(terms, sizes)];

  const widen = (coefficients: Float64Array, predictors: number): Float64Array => {
    const shares = new Map(factors.map((k) => [k, sharesOf(before[k], variables[k].counts ?? countsOf?.(k))]));
    const wider = new Float64Array(predictors * columns);
    for (let predictor = 0; predictor < predictors; predictor++) {
      let from = predictor * narrow;
      let to = predictor * columns;
      for (const term of terms) {
        let values = coefficients.subarray(from, from + widthOf([term], before));
        from += values.length;
        let stride = 1;
        for (const [position, component] of term.entries()) {
          const [variable, omitted] = component;
          const kept = shares.get(variable)?.filter((_, level) => level !== omitted);
          if (kept) values = withMeanSlice(values, stride, kept, widthOf([term.slice(position + 1)], before));
          stride *= componentWidth(component, sizes);
        }
        wider.set(values, to);
        to += values.length;
      }
    }
    return wider;
  };
  const withLevel = (input: Input, k: number): Input =>
    sizes[k] > before[k]
      ? (input as Float64Array).map((level) => (level === AVERAGE_LEVEL ? before[k] : level))
      : input;
  return { factors, inputs: inputs.map(withLevel), sizes, columns, widen };
}
