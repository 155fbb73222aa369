import * as v from "valibot";
import { seededRandom } from "../../core/random.js";
import { finite, wholeFrom } from "../../core/schema.js";
import { tabulate } from "../../core/vectors.js";
import { codeValues } from "../codes.js";
import type { Columns } from "../columns.js";
import type { Input, Variable } from "../design.js";
import { LONGEST_VECTOR, vectorsOf } from "../lists.js";
import type { LearntVariable, Term, TrainingRows } from "./term.js";

type Vector = Variable & { value: string; dimensions: number };
type Vectors = (ArrayLike<number> | null)[];

/** A column whose cells are arrays of numbers, such as an embedding. Each position has a column. */
export const vectorTerm: Term = {
  functions: [],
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
  open({ name, value }, { table }, { missing }) {
    const vectors = vectorsOf(table, value as string);
    const dimensions = lengthOf(vectors);
    const learn = (training: TrainingRows): LearntVariable => {
      const variable = { name, value, dimensions, ...(missing === "mean" && { means: meanOf(vectors, training) }) };
      return { variable, input: inputOf(variable as Vector, vectors, true) };
    };
    return { warnings: [], learn, codes: () => codesOf(vectors) };
  },
  start: ({ name, value }, { table }) => ({ name, value, dimensions: lengthOf(vectorsOf(table, value as string)) }),
  extend: (variable: Vector, { table }) => ({ input: read(variable, table, true) }),
  read: (variable: Vector, table, { fillsZeros }) => read(variable, table, fillsZeros),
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
  labels: ({ dimensions }: Vector) => Array.from({ length: dimensions }, (_, k) => String(k + 1)),
  isNewFormat: () => true,
};

const lengthOf = (vectors: Vectors): number => vectors.find((vector) => vector)?.length ?? 0;

function inputOf({ dimensions, means }: Vector, vectors: Vectors, fills: boolean): Input {
  const fill = fills && vectors.includes(null) ? (means ?? new Float64Array(dimensions)) : null;
  return (row) => vectors[row] ?? fill;
}

function read(variable: Vector, table: Columns, fills: boolean): Input {
  return inputOf(variable, vectorsOf(table, variable.value, variable.dimensions), fills);
}

/** The weighted mean of the training rows that have a vector. */
function meanOf(vectors: Vectors, { rows, weights }: TrainingRows): number[] {
  const totals = new Float64Array(lengthOf(vectors));
  let mass = 0;
  for (let k = 0; k < (rows ?? vectors).length; k++) {
    const vector = vectors[rows ? rows[k] : k];
    if (!vector) continue;
    const weight = weights ? weights[k] : 1;
    for (let j = 0; j < totals.length; j++) totals[j] += weight * vector[j];
    mass += weight;
  }
  return Array.from(totals, (total) => total / (mass || 1));
}

/** One product with random numbers stands for a whole vector. */
function codesOf(vectors: Vectors): Int32Array {
  const probe = tabulate(lengthOf(vectors), seededRandom(1));
  const products = vectors.map((vector) => vector && probe.reduce((total, factor, j) => total + factor * vector[j], 0));
  return codeValues(products).codes;
}
