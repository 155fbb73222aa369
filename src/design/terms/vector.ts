import * as v from "valibot";
import { finite, wholeFrom } from "../../core/schema.js";
import type { Columns } from "../column-types.js";
import type { Input, Variable } from "../design.js";
import { LONGEST_VECTOR, vectorsOf } from "../lists.js";
import type { Term } from "./term.js";

/** A learnt column of vectors. */
export type Vector = Variable & { value: string; dimensions: number };
/** Each row's vector, or `null` if it is missing. */
export type Vectors = (ArrayLike<number> | null)[];

/** A column whose cells are arrays of numbers, such as an embedding. Each position has a column. */
export const vectorTerm: Term = {
  key: "dimensions",
  schema: v.pipe(
    v.object({
      value: v.string(),
      dimensions: v.pipe(wholeFrom(1), v.maxValue(LONGEST_VECTOR)),
      means: v.optional(v.array(finite)),
    }),
    v.check(({ dimensions, means }) => !means || means.length === dimensions, "a mean for each dimension"),
  ),
  variation: "vector",
  read: (variable: Vector, table, { fillsZeros }) => readVectors(variable, table, fillsZeros),
  encoder:
    (_, input, { indices, values }) =>
    (row) => {
      const vector = (input as (row: number) => Vectors[number])(row);
      if (!vector) return -1;
      for (let k = 0; k < vector.length; k++) {
        indices[k] = k;
        values[k] = vector[k];
      }
      return vector.length;
    },
  size: ({ dimensions }: Vector) => dimensions,
  storedValues: ({ dimensions }: Vector) => dimensions,
  label: (_, index) => String(index + 1),
  isNewFormat: () => true,
};

/** Each row's vector. With `fills`, a missing one is the mean or zeros. */
export function inputOf({ dimensions, means }: Vector, vectors: Vectors, fills: boolean): Input {
  const fill = fills && vectors.includes(null) ? (means ?? new Float64Array(dimensions)) : null;
  return (row) => vectors[row] ?? fill;
}

/** A table's vectors, which must have the learnt length. */
export function readVectors(variable: Vector, table: Columns, fills: boolean): Input {
  return inputOf(variable, vectorsOf(table, variable.value, variable.dimensions), fills);
}
