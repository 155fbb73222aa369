import type { Input, Predictors, Rows } from "../../design/design.js";
import { encoderOf } from "../../design/encoder.js";
import { DesignRows } from "../contrasts/design-rows.js";

/** The part of a design that depends on some of its variables. */
export interface ChangedTerms {
  /** Its columns in the design matrix. */
  columns: Int32Array;
  /** Whether its terms have no other variable. */
  areAlone: boolean;
  /** Its values under some inputs. An index counts among its columns. */
  encode(inputs: Input[]): Rows;
}

/** The terms that have any of some variables, given by their indices. */
export function changedTerms(design: Predictors, changed: readonly number[]): ChangedTerms {
  const rows = new DesignRows(design);
  const indices = [...design.terms.keys()].filter((term) => design.terms[term].some(([k]) => changed.includes(k)));
  const terms = indices.map((term) => design.terms[term]);
  return {
    columns: Int32Array.from(indices.flatMap((term) => [...rows.columnsOf(term)])),
    areAlone: terms.every((components) => components.every(([k]) => changed.includes(k))),
    encode: (inputs) => encoderOf({ variables: design.variables, terms }, inputs),
  };
}
