// The one way from a table's cells to the values of a design's columns.

import { addScaled } from "../core/vectors.js";
import type { Columns } from "./column-types.js";
import { componentWidth, type Input, type Predictors, type Rows, type TermComponent, type Variable } from "./design.js";
import { evaluateExpression, type Named } from "./expression.js";
import { sizeOf, termOf } from "./terms/registry.js";
import type { ReadPolicy, RowValues } from "./terms/term.js";

/** Turns one row at a time into its values and their rising column numbers. */
export interface Encoder extends Rows {
  indices: number[];
  values: number[];
}

/** The data of each of a design's variables in a table. */
export function readInputs({ variables }: Pick<Predictors, "variables">, table: Columns, policy: ReadPolicy): Input[] {
  return variables.map((variable) => termOf(variable).read(variable, table, policy));
}

/** The sum of a design's offsets in each row, if it has any. */
export function sumOffsets(offsets: Named[], table: Columns): Float64Array | undefined {
  if (offsets.length === 0) return undefined;
  const total = new Float64Array(table.rows);
  for (const offset of offsets) addScaled(total, 1, evaluateExpression(offset, table));
  return total;
}

/** Multiplies out the terms. `sizes` may be larger than the variables, to leave room for levels and words to come. */
export function encoderOf(
  { variables, terms }: Pick<Predictors, "variables" | "terms">,
  inputs: Input[],
  sizes = variables.map(sizeOf),
): Encoder {
  const indices: number[] = [];
  const values: number[] = [];
  const part: RowValues = { indices: [], values: [] };
  const encoders = variables.map((variable, k) => termOf(variable).encoder(variable, inputs[k], part));

  /** Writes one component's values to `part`, without its omitted level. */
  const encodeComponent = (component: TermComponent, row: number): number => {
    const count = encoders[component[0]](row);
    const omitted = component[1];
    if (omitted < 0 || count <= 0) return count;
    if (part.indices[0] === omitted) return 0;
    if (part.indices[0] > omitted) part.indices[0]--;
    return count;
  };

  const read = (row: number): number => {
    let count = 0;
    let firstColumn = 0;
    for (const term of terms) {
      let length = 1;
      let stride = 1;
      indices[count] = firstColumn;
      values[count] = 1;
      for (const component of term) {
        const factors = encodeComponent(component, row);
        if (factors < 0) return -1;
        // The products so far are replaced by their products with each of the component's values.
        for (let k = count; k < count + length; k++) {
          const index = indices[k];
          const value = values[k];
          for (let j = 0; j < factors; j++) {
            indices[k + j * length] = index + part.indices[j] * stride;
            values[k + j * length] = value * part.values[j];
          }
        }
        length *= factors;
        stride *= componentWidth(component, sizes);
      }
      count += length;
      firstColumn += stride;
    }
    return count;
  };
  return { indices, values, read };
}

/** The encoder of one term alone. Its cost does not grow with the variables that the term lacks. */
export function termEncoder(variables: Variable[], term: TermComponent[], inputs: Input[], sizes: number[]): Encoder {
  const ofTerm = <T>(values: T[]): T[] => term.map(([index]) => values[index]);
  const components = term.map(([, omitted], k): TermComponent => [k, omitted]);
  return encoderOf({ variables: ofTerm(variables), terms: [components] }, ofTerm(inputs), ofTerm(sizes));
}
