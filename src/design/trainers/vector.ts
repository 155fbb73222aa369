import { seededRandom } from "../../core/random.js";
import { tabulate } from "../../core/vectors.js";
import { codeValues } from "../codes.js";
import { vectorsOf } from "../lists.js";
import { inputOf, readVectors, type Vector, type Vectors, vectorTerm } from "../terms/vector.js";
import type { LearntVariable, TermTrainer, TrainingRows } from "./trainer.js";

/** Learns a vector's length, and the mean that fills its gaps. */
export const vectorTrainer: TermTrainer = {
  term: vectorTerm,
  functions: [],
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
  extend: (variable: Vector, { table }) => ({ input: readVectors(variable, table, true) }),
};

const lengthOf = (vectors: Vectors): number => vectors.find((vector) => vector)?.length ?? 0;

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
