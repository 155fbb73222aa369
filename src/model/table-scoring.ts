// From the rows that are to be scored to the data of a model's variables, with the model's own rules and those of the call.

import type { MatrixInput } from "../core/data.js";
import { isMatrixInput } from "../core/rows.js";
import type { TableInput } from "../core/table.js";
import { asMatrix } from "../core/tensor.js";
import { option, phrase } from "../core/wording.js";
import type { Widened } from "../design/average-levels.js";
import { type OpenTable, openTable } from "../design/columns.js";
import type { Input, Predictors } from "../design/design.js";
import { readInputs } from "../design/encoder.js";
import { columnsOf } from "../design/expression.js";
import type { CellOptions } from "../design/options.js";
import { predictorColumns } from "../design/reading.js";
import { checkHasPredictor } from "../design/row-objects.js";
import { checkColumns, isFlatMatrix, namesOf } from "../design/table-names.js";
import { type Coefficients, type ModelParameters, predictorsOf } from "./parameters.js";

/** The data as unnamed predictors, unless they are a table, or the model takes only tables. */
export function matrixOf(data: object, { design, isPositional }: ModelParameters): MatrixInput | undefined {
  if (design && !isPositional) return undefined;
  const x = asMatrix(data);
  return isMatrixInput(x) && (!design || Array.isArray(x) || isFlatMatrix(x)) ? x : undefined;
}

/** Opens a table for a model, and reads the data of each of its variables. */
export function readForScoring(
  data: TableInput,
  parameters: ModelParameters,
  { missingValues, similarLevels, unseenLevels }: CellOptions,
): { predictors: Predictors; table: OpenTable; inputs: Input[] } {
  const { design, fillsZeros } = parameters;
  const predictors = predictorsOf(parameters);
  const names = predictorColumns(predictors);
  const table = openTable(data, { names, design, missingValues, similarLevels, fillsZeros });
  if (table.rowObjects) checkHasPredictor(table.rowObjects, names);
  if (missingValues && !Array.isArray(missingValues)) {
    const known = [...names, ...columnsOf(design ? [design.outcome] : []), ...namesOf(data)];
    checkColumns(Object.keys(missingValues), known, phrase`Option ${option("missingValues")}`);
  }
  return { predictors, table, inputs: readInputs(predictors, table, { fillsZeros, unseenLevels, similarLevels }) };
}

/** The last widening of each array of coefficients. A learner's array is new whenever it has changed. */
const lastWidened = new WeakMap<Float64Array, { factors: string; coefficients: Float64Array }>();

/** A model's coefficients with those of the average levels, which are worked out once for a run of like rows. */
export function widenedCoefficients(
  wider: Widened,
  { coefficients, family, fillsZeros }: ModelParameters,
): Coefficients {
  const factors = wider.factors.join();
  let last = lastWidened.get(coefficients);
  if (last?.factors !== factors) {
    last = { factors, coefficients: wider.widen(coefficients, family.predictors) };
    lastWidened.set(coefficients, last);
  }
  return { columns: wider.columns, coefficients: last.coefficients, fillsZeros };
}
