// From a table to the data of a model's variables, with the model's own rules and those of the call.

import type { TableInput } from "../core/table.js";
import { option, phrase } from "../core/wording.js";
import type { Widened } from "../design/average-levels.js";
import { type OpenTable, openTable } from "../design/columns.js";
import type { Predictors } from "../design/design.js";
import { columnsOf } from "../design/expression.js";
import { predictorColumns } from "../design/reading.js";
import { checkHasPredictor } from "../design/row-objects.js";
import { checkColumns, namesOf } from "../design/table-names.js";
import type { Coefficients, ModelParameters } from "./parameters.js";
import type { ScoringOptions } from "./scoring-options.js";

/** Opens a table for a model. `predictors` is its design, or stands in for one. */
export function openForScoring(
  data: TableInput,
  predictors: Predictors,
  { design, fillsZeros }: ModelParameters,
  { missingValues, similarLevels }: ScoringOptions,
): OpenTable {
  const names = predictorColumns(predictors);
  const table = openTable(data, { names, design, missingValues, similarLevels, fillsZeros });
  if (table.rowObjects) checkHasPredictor(table.rowObjects, names);
  if (missingValues && !Array.isArray(missingValues)) {
    const known = [...names, ...columnsOf(design ? [design.outcome] : []), ...namesOf(data)];
    checkColumns(Object.keys(missingValues), known, phrase`Option ${option("missingValues")}`);
  }
  return table;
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
