import type { Input, Predictors } from "../../design/design.js";
import { encoderOf } from "../../design/encoder.js";
import { buildMatrix, type Selection } from "../../design/matrix.js";
import type { Matrix } from "../../matrix/matrix.js";
import { DesignRows } from "../contrasts/design-rows.js";
import type { SparseVector } from "../contrasts/directions.js";

/** The part of a design that depends on some of its variables. */
export interface ChangedTerms {
  /** Its columns in the design matrix. */
  columns: Int32Array;
  /** Whether its terms have no other variable. */
  areAlone: boolean;
  /** Makes a function that gives a row's values in those columns, or nothing if one of its inputs is missing. */
  rowReader(inputs: Input[]): (row: number) => SparseVector | undefined;
  /** Those columns for some rows. */
  matrix(inputs: Input[], selection: Selection): Matrix;
}

/** The terms that have any of some variables, given by their indices. */
export function changedTerms(design: Predictors, changed: readonly number[]): ChangedTerms {
  const rows = new DesignRows(design);
  const indices = [...design.terms.keys()].filter((term) => design.terms[term].some(([k]) => changed.includes(k)));
  const part = { ...design, terms: indices.map((term) => design.terms[term]) };
  const columns = Int32Array.from(indices.flatMap((term) => [...rows.columnsOf(term)]));
  return {
    columns,
    areAlone: part.terms.every((components) => components.every(([k]) => changed.includes(k))),
    rowReader(inputs) {
      const encoder = encoderOf(part, inputs);
      return (row) => {
        const length = encoder.read(row);
        if (length < 0) return undefined;
        return {
          indices: Array.from({ length }, (_, k) => columns[encoder.indices[k]]),
          values: Array.from({ length }, (_, k) => encoder.values[k]),
        };
      };
    },
    matrix: (inputs, selection) => buildMatrix(part, inputs, selection),
  };
}
