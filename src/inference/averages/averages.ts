// Mean predictions over rows in which some predictors have been changed, with their gradients by the parameters.
//
// The columns that a change leaves alone give their part of a block's linear predictors once. Changes that are the same
// in every row then only shift those, so one pass serves many of them.

import type { Monitor } from "../../core/monitor.js";
import { pick, tabulate } from "../../core/vectors.js";
import { type Matrix, openProducts } from "../../matrix/matrix.js";
import { blockRowsFor } from "../../matrix/passes.js";
import { sumBlocks } from "../../matrix/summation.js";
import { Frame } from "../../objectives/frame.js";
import { NONE } from "../../wasm/kernels.js";
import type { SparseVector } from "../contrasts/directions.js";
import { freeCoefficient } from "../contrasts/estimates.js";
import type { PredictionModel } from "../contrasts/fitted-row.js";

/** The rows that are averaged over. */
export interface Population {
  matrix: Matrix;
  /** What each row's prediction is multiplied by. */
  weights: Float64Array;
  offsets?: Float64Array | undefined;
  monitor: Monitor;
}

/** Changes to those rows. */
export interface Scenarios {
  /** The columns that are set to 0, or to those of `replacement`. */
  replaced: Int32Array;
  replacement?: Matrix | undefined;
  /** For each scenario, what is then added to every row. Default: one scenario, which adds nothing. */
  additions?: readonly SparseVector[] | undefined;
}

/** A weighted sum of predictions. */
export interface Average {
  estimate: number;
  /** By the free parameters, with 0 for the others. */
  gradient: Float64Array;
}

/** One fitted value under one scenario. */
interface Target {
  addition: SparseVector;
  outcome: number;
}

/** A pass sums the rows' derivatives by about this many linear predictors. */
const VECTORS_IN_A_PASS = 32;

/** For each scenario in turn, the weighted sum of each of the fitted values `outcomes`. */
export async function* averagesOf(
  model: PredictionModel,
  population: Population,
  scenarios: Scenarios,
  outcomes: readonly number[],
): AsyncGenerator<Average[]> {
  const { additions = [{ indices: [], values: [] }] } = scenarios;
  const targets = additions.flatMap((addition) => outcomes.map((outcome) => ({ addition, outcome })));
  const capacity = Math.ceil(VECTORS_IN_A_PASS / model.family.predictors);
  const found: Average[] = [];
  for (let first = 0; first < targets.length; first += capacity) {
    found.push(...(await sumTargets(model, population, scenarios, targets.slice(first, first + capacity))));
    while (found.length >= outcomes.length) yield found.splice(0, outcomes.length);
  }
}

function sumTargets(
  model: PredictionModel,
  { matrix, weights, offsets, monitor }: Population,
  { replaced, replacement }: Scenarios,
  targets: Target[],
): Promise<Average[]> {
  const { family, columns, valueAt } = model;
  const { predictors } = family;
  const isReplaced = new Uint8Array(columns);
  for (const column of replaced) isReplaced[column] = 1;
  const coefficients = tabulate(predictors * columns, valueAt);
  const ofKept = coefficients.map((value, k) => (isReplaced[k % columns] ? 0 : value));
  const ofReplaced = pick(
    coefficients,
    Int32Array.from({ length: predictors * replaced.length }, (_, k) => {
      return Math.floor(k / replaced.length) * columns + replaced[k % replaced.length];
    }),
  );
  const shiftOf = ({ indices, values }: SparseVector, p: number): number =>
    indices.reduce((total, column, k) => total + values[k] * coefficients[p * columns + column], 0);
  const blockRows = blockRowsFor(matrix, undefined, predictors);

  return sumBlocks({ matrix }, monitor, predictors * (1 + 2 * targets.length), () => (workspace) => {
    const open = (rows: Matrix, vectors: Float64Array) => {
      const window = openProducts(rows, workspace, { blockRows, exact: true });
      return { window, vectors: window.vectors(vectors, predictors) };
    };
    const sources = [open(matrix, ofKept), ...(replacement ? [open(replacement, ofReplaced)] : [])];
    const frame = new Frame(workspace, family, { weights, offsets }, blockRows);
    const products = sources.map(() => workspace.doubles(predictors * frame.stride).address);
    const intercepts = workspace.copy(tabulate(family.intercepts, (k) => valueAt(coefficients.length + k))).address;
    const states = targets.map((target) => ({
      ...target,
      shifts: workspace.copy(tabulate(predictors, (p) => shiftOf(target.addition, p))).address,
      sums: workspace.sums(1 + predictors + family.intercepts),
      rowSums: sources.map(({ window }) => window.rowSums(predictors)),
    }));

    const add = (first: number, count: number): void => {
      frame.load(first, count);
      sources[1]?.window.load(first, count);
      for (const [k, { window, vectors }] of sources.entries())
        window.multiply(vectors, predictors, products[k], frame.stride);
      const [kept, more = NONE] = products;
      for (const { shifts, outcome, sums, rowSums } of states) {
        workspace.kernels.addFittedSums(frame.address, count, kept, more, shifts, intercepts, outcome, sums.address);
        for (const sum of rowSums) sum.add(frame.gradients.address, frame.stride);
      }
    };

    const finish = (): Average[] =>
      states.map(({ addition, sums: { values: sums }, rowSums }) => {
        const [byKept, byReplaced] = rowSums.map((sum) => sum.read());
        const gradient = new Float64Array(coefficients.length + family.intercepts);
        for (let p = 0; p < predictors; p++) {
          const addTo = (column: number, derivative: number): void => {
            const index = freeCoefficient(model, p, column);
            if (index >= 0) gradient[index] += derivative;
          };
          for (let j = 0; j < columns; j++) if (!isReplaced[j]) addTo(j, byKept[p * columns + j]);
          if (byReplaced) for (const [k, j] of replaced.entries()) addTo(j, byReplaced[p * replaced.length + k]);
          for (const [k, j] of addition.indices.entries()) addTo(j, addition.values[k] * sums[1 + p]);
        }
        gradient.set(sums.subarray(1 + predictors), coefficients.length);
        return { estimate: sums[0], gradient };
      });

    return { window: sources[0].window, add, finish };
  });
}
