// Mean predictions over rows in which some predictors have been changed, with their gradients by the parameters.
//
// The terms that a change leaves alone give their part of the linear predictors once. Only the others are encoded again,
// and only once if they are the same in every row. The gradient by the first kind is one product with the design matrix.

import type { Monitor } from "../../core/monitor.js";
import { tabulate } from "../../core/vectors.js";
import type { Rows } from "../../design/design.js";
import type { Matrix } from "../../matrix/matrix.js";
import { products, rowSums } from "../../matrix/passes.js";
import { freeCoefficient } from "../contrasts/estimates.js";
import { FittedRow, type PredictionModel } from "../contrasts/fitted-row.js";

/** The rows that are averaged over. */
export interface Population {
  matrix: Matrix;
  offsets?: Float64Array | undefined;
  monitor: Monitor;
}

/** The rows under one change. */
export interface Scenario {
  /** The values of the changed columns. An index counts among those columns. */
  rows: Rows;
  /** Whether they are the same in every row. */
  isConstant: boolean;
  /** What each row's prediction is multiplied by. */
  weights: Float64Array;
  /** In place of the population's. */
  offsets?: Float64Array | undefined;
  /** What is added to each linear predictor. */
  shifts?: Float64Array | undefined;
}

/** A weighted sum of predictions. */
export interface Average {
  estimate: number;
  /** By the free parameters, with 0 for the others. */
  gradient: Float64Array;
}

/** The row derivatives of this many linear predictors wait for one pass over the matrix. */
const VECTORS_IN_A_PASS = 16;

/** A row's prediction and derivatives in JavaScript cost about this many of the kernels' multiplications. */
const ROW_WORK = 400;

/**
 * For each list of scenarios and each of the fitted values `outcomes`: the sum over those scenarios of their weighted
 * predictions. The scenarios stand in for the matrix's columns `changed`.
 */
export async function averagesOf(
  model: PredictionModel,
  population: Population,
  changed: Int32Array,
  sums: Iterable<Scenario[]>,
  outcomes: readonly number[],
): Promise<Average[][]> {
  const { family, columns, valueAt } = model;
  const { predictors } = family;
  const { matrix, monitor } = population;
  const { rows } = matrix;
  const isChanged = new Uint8Array(columns);
  for (const column of changed) isChanged[column] = 1;
  const unchanged = tabulate(predictors * columns, (k) => (isChanged[k % columns] ? 0 : valueAt(k)));
  const rest = await products(matrix, unchanged, predictors, monitor);

  const capacity = Math.ceil(VECTORS_IN_A_PASS / predictors);
  const derivatives = new Float64Array(capacity * predictors * rows);
  const waiting: Average[] = [];
  const addUnchanged = async (): Promise<void> => {
    if (waiting.length === 0) return;
    const used = derivatives.subarray(0, waiting.length * predictors * rows);
    const totals = await rowSums(matrix, used, monitor);
    for (const [k, { gradient }] of waiting.splice(0).entries()) {
      for (let p = 0; p < predictors; p++) {
        for (let j = 0; j < columns; j++) {
          const index = isChanged[j] ? -1 : freeCoefficient(model, p, j);
          if (index >= 0) gradient[index] += totals[(k * predictors + p) * columns + j];
        }
      }
    }
    used.fill(0);
  };

  const results: Average[][] = [];
  for (const scenarios of sums) {
    const averages = outcomes.map(() => ({
      estimate: 0,
      gradient: new Float64Array(predictors * columns + family.intercepts),
    }));
    for (const [k, average] of averages.entries()) {
      const byRow = derivatives.subarray(waiting.length * predictors * rows);
      for (const scenario of scenarios) {
        const offsets = scenario.offsets ?? population.offsets;
        addScenario(average, byRow, { model, rest, changed, outcome: outcomes[k] }, { ...scenario, offsets });
        if (monitor.spend(ROW_WORK * rows * predictors)) await monitor.pause();
      }
      if (waiting.push(average) === capacity) await addUnchanged();
    }
    results.push(averages);
  }
  await addUnchanged();
  return results;
}

/** What the scenarios of one sum share. `rest` is the unchanged columns' part of each linear predictor, for all rows in turn. */
interface Setting {
  model: PredictionModel;
  rest: Float64Array;
  changed: Int32Array;
  outcome: number;
}

/** Adds all but the gradient by the unchanged columns, for which it adds each row's derivatives to `byRow`. */
function addScenario(average: Average, byRow: Float64Array, setting: Setting, scenario: Scenario): void {
  const { model, rest, changed, outcome } = setting;
  const { family, columns, valueAt } = model;
  const { predictors } = family;
  const { rows, isConstant, weights, offsets, shifts } = scenario;
  const { gradient } = average;
  const row = new FittedRow(model);
  const { eta, byPredictor, byIntercept } = row;
  const withOffset = predictors - Number(family.hasScale);
  const columnAt = (k: number): number => changed[rows.indices ? rows.indices[k] : k];
  const own = new Float64Array(predictors);
  const pending = new Float64Array(predictors);
  let count = 0;
  const readChanged = (i: number): void => {
    count = rows.read(i);
    for (let p = 0; p < predictors; p++) {
      own[p] = (family.hasThresholds ? 0 : valueAt(predictors * columns + p)) + (shifts ? shifts[p] : 0);
      for (let k = 0; k < count; k++) own[p] += rows.values[k] * valueAt(p * columns + columnAt(k));
    }
  };
  const addChanged = (): void => {
    for (let p = 0; p < predictors; p++) {
      for (let k = 0; k < count; k++) {
        const index = freeCoefficient(model, p, columnAt(k));
        if (index >= 0) gradient[index] += pending[p] * rows.values[k];
      }
      pending[p] = 0;
    }
  };
  const n = weights.length;
  for (let i = 0; i < n; i++) {
    if (i === 0 || !isConstant) readChanged(i);
    for (let p = 0; p < predictors; p++)
      eta[p] = rest[p * n + i] + own[p] + (offsets && p < withOffset ? offsets[i] : 0);
    row.predict();
    row.differentiate(outcome);
    average.estimate += weights[i] * row.fitted[outcome];
    for (let p = 0; p < predictors; p++) {
      byRow[p * n + i] += weights[i] * byPredictor[p];
      pending[p] += weights[i] * byPredictor[p];
    }
    for (let j = 0; j < byIntercept.length; j++) gradient[predictors * columns + j] += weights[i] * byIntercept[j];
    if (i === n - 1 || !isConstant) addChanged();
  }
}
