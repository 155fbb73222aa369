// The state in which a learner goes on from a model's coefficients.
import { refuse } from "../core/error.js";
import { range } from "../core/vectors.js";
import { omitOption } from "../core/wording.js";
import { Cholesky } from "../linalg/cholesky.js";
import type { StoredCovariance } from "../model/covariance.js";
import type { ModelParameters } from "../model/parameters.js";
import type { FitRecord } from "../model/record.js";
import { savedLink } from "../model/saved-form.js";
import { refuseSaved } from "../model/saved-parameters.js";
import { classWeightedTotal } from "../problem/weights.js";
import { addCentres, joinBlocks, shiftBlock } from "./centring.js";
import { sizesOf, treatmentsOf } from "./layout.js";
import { checkLearnerOptions, type LearnerOptions } from "./options.js";
import { Treatment } from "./schedule.js";
import {
  BLOCK,
  BLOCK_COLUMNS,
  BlockLayout,
  COEFFICIENT,
  COLUMN,
  emptyState,
  firstColumnPosition,
  integersOf,
  type LearnerState,
  MOST_COUNT,
  MOST_ORDERED_LEVELS,
  RecordLayout,
  TOTALS,
} from "./state.js";

/** An anchor above 0 marks a coefficient as known, and JSON must hold it. */
const ANCHOR = { least: 1e-300, most: 1e250 };
/** With a pivot below this share of a variance, the covariance has too few digits left to be inverted. */
const LEAST_PIVOT = 1e-11;
/** A column's largest deviation is taken to have been this many of its standard deviations. */
const RANGE = 3;

/** What a model rests on. */
export interface Evidence {
  rows: number;
  /** The rows' mean weight, with any class weights. */
  meanWeight: number;
  /** The variance of the outcome about its mean, in a family that estimates that; and otherwise 1. */
  dispersion: number;
  errors?: (number | null)[] | undefined;
  aliasedColumns?: number[];
}

/** A state with a model's coefficients. It knows nothing of the model's rows but their number and weight. */
export function stateFrom(parameters: ModelParameters, evidence: Evidence, options: LearnerOptions): LearnerState {
  const { model, family, levels, event = 1, columns, intercepts, coefficients, needsOffset } = parameters;
  const { rows, meanWeight, dispersion, errors } = evidence;
  const { predictors, isShiftInvariant } = family;
  const shape = { model, link: savedLink(family), levels: [...levels], event, needsOffset, columns };
  const state = emptyState({ ...shape, hasStart: true, standardizes: Boolean(options.standardize) }, intercepts);
  state.startCounts = (parameters.design?.variables ?? []).map(({ levels, counts }, v) =>
    levels ? [...(counts ?? parameters.levelCounts?.[v] ?? levels.map(() => 1))] : [],
  );
  state.weightScale = meanWeight;
  state.totals[TOTALS.fitWeight] = rows;
  state.totals[TOTALS.count] = rows;
  for (const block of state.blocks) block[BLOCK.isFitted] = 1;

  const layout = RecordLayout.of(state);
  const aliased = new Set(evidence.aliasedColumns);
  for (let j = 0; j < columns; j++) {
    let mean = 0;
    // A coefficient of 0 means that the model never met the column, unless it left it out or a lasso held it.
    let isKnown = aliased.has(j) || Boolean(options.l1);
    for (let c = 0; c < predictors; c++) {
      mean += isShiftInvariant ? coefficients[c * columns + j] / predictors : 0;
      isKnown ||= coefficients[c * columns + j] !== 0;
    }
    for (let c = 0; isKnown && c < predictors; c++) {
      const start = coefficients[c * columns + j];
      // Without its standard error, a coefficient is taken to be known to within its own size.
      const error = (predictors === 1 && errors?.[j]) || start - mean;
      const anchor = dispersion / (error * error * rows);
      state.records[layout.coefficient(j, c) + COEFFICIENT.start] = start;
      state.records[layout.coefficient(j, c) + COEFFICIENT.anchor] = Math.min(
        Math.max(anchor || 0, ANCHOR.least),
        ANCHOR.most,
      );
    }
  }
  return state;
}

/** The options that a fit was made with, as far as a learner has them. */
export function optionsOfFit(
  { model, family, levels, design, fillsZeros }: ModelParameters,
  record: FitRecord,
): LearnerOptions {
  if (family.hasScale)
    refuse(
      "invalid-model",
      "A learner cannot go on from a model with nominal or scale terms.",
      omitOption("nominal"),
      omitOption("scale"),
    );
  if (family.hasThresholds && levels.length > MOST_ORDERED_LEVELS)
    refuse(
      "limit",
      `The model has ${levels.length} ordered levels, and the most for a learner is ${MOST_ORDERED_LEVELS}.`,
      "merge levels",
    );
  const { formula, penalty, weights, classWeights } = record.summary;
  return checkLearnerOptions({
    ...penalty,
    formula,
    // A binary model may still meet a third class.
    model: model === "binary" ? undefined : model,
    intercept: record.hasIntercept,
    weights: design && weights?.name,
    weightKind: weights?.kind,
    classWeights: classWeights && Object.fromEntries(levels.map((level, c) => [level, classWeights[c]])),
    missing: fillsZeros ? "zero" : undefined,
  });
}

/** The state in which a learner goes on from a fit. */
export function stateOfFit(parameters: ModelParameters, record: FitRecord, options: LearnerOptions): LearnerState {
  const { summary, errors, aliasedColumns, covariance } = record;
  const { cases, weights, classWeights, counts = [], sigma, objective = 0.5 } = summary;
  const weight = classWeightedTotal({ weight: weights?.total ?? cases.used, counts }, classWeights);
  const rows = weights?.kind === "frequency" ? weights.total : cases.used;
  if (!(rows > 0 && rows < Infinity && weight > 0 && weight < Infinity))
    refuseSaved("summary", "that of a fit, with the number of its rows");
  const dispersion = parameters.family.estimatesDispersion ? (sigma ? sigma * sigma : 2 * objective) : 1;
  const state = stateFrom(parameters, { rows, meanWeight: weight / rows, dispersion, errors, aliasedColumns }, options);
  // Only then is the covariance the inverse of the loss's Hessian.
  const isInverse = summary.status === "converged" && (summary.covariance ?? "model") === "model" && weight === rows;
  const hessian = covariance && isInverse && hessianOf(covariance, parameters, record.hasIntercept);
  if (hessian)
    adoptHessian(
      state,
      parameters,
      hessian.map((element) => element * dispersion),
    );
  return state;
}

/** The inverse of a covariance, by a block's positions; or nothing if the model does not fit into one block. */
function hessianOf(
  { indices, lower }: StoredCovariance,
  { family, columns, intercepts }: ModelParameters,
  hasIntercept: boolean,
): Float64Array | undefined {
  const first = intercepts.length;
  const size = first + columns;
  if (family.predictors > 1 || columns > BLOCK_COLUMNS || indices.length !== columns + (hasIntercept ? first : 0))
    return undefined;
  // Each position's derivatives by the model's parameters, which are the coefficients and then the intercepts.
  const derivativesOf = (position: number): [index: number, derivative: number][] => {
    if (position >= first) return [[position - first, 1]];
    if (position === 0) return hasIntercept ? [[columns, family.hasThresholds ? -1 : 1]] : [];
    return [
      [columns + position, 1],
      [columns + position - 1, -1],
    ];
  };
  const derivatives = Array.from(range(size), derivativesOf);
  const entry = (a: number, b: number): number => (a < b ? entry(b, a) : lower[(a * (a + 1)) / 2 + b]);
  const matrix = new Float64Array(size * size);
  for (let j = 0; j < size; j++) {
    for (let k = 0; k < size; k++)
      for (const [a, left] of derivatives[j])
        for (const [b, right] of derivatives[k]) matrix[j * size + k] += left * right * entry(a, b);
  }
  const factor = Cholesky.of(matrix, size, (j) => LEAST_PIVOT * matrix[j * size + j]);
  const inverse = factor.inverse();
  return factor.dropped === (hasIntercept ? 0 : 1) && inverse.every(Number.isFinite) ? inverse : undefined;
}

/** With their Hessian, a fit's rows are as good as the learner's own. */
function adoptHessian(state: LearnerState, { design }: ModelParameters, hessian: Float64Array): void {
  const { totals, records } = state;
  const columns = [...range(state.columns)];
  const treatments = design && treatmentsOf(design, sizesOf(design)).treatments;
  const centred = columns.filter((column) => !treatments || treatments[column] === Treatment.Centred);
  const first = firstColumnPosition(state);
  const rows = totals[TOTALS.fitWeight];
  joinBlocks(state, columns);
  const record = RecordLayout.of(state);
  const layout = BlockLayout.of(state);
  const { size } = layout;
  const [block] = state.blocks;
  for (let j = 0; j < size; j++) for (let k = 0; k <= j; k++) block[layout.hessian(j, k)] = hessian[j * size + k];
  const shifts = new Float64Array(size);
  if (hessian[0] > 0) for (const column of centred) shifts[first + column] = hessian[first + column] / hessian[0];
  addCentres(
    state,
    centred,
    centred.map((column) => shifts[first + column]),
  );
  shiftBlock(block, layout, shifts);

  for (const column of columns) {
    const square = block[layout.hessian(first + column, first + column)] / (hessian[0] || rows);
    const isLevel = !centred.includes(column) && square <= 1;
    records[column * record.length + COLUMN.scale] = isLevel ? 1 : RANGE * Math.sqrt(Math.max(square, 0));
    records[record.coefficient(column, 0) + COEFFICIENT.anchor] = 0;
    integersOf(state)[record.role(column) + 1] = Math.ceil(Math.min(rows, MOST_COUNT));
  }
  state.scaledRows = rows;
  block[BLOCK.isFitted] = 0;
  block[BLOCK.weight] = rows;
  block[BLOCK.solvedAt] = rows;
  totals[TOTALS.weight] = rows;
  totals[TOTALS.fitWeight] = 0;
}
