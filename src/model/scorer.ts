import type { Label, MatrixInput } from "../core/data.js";
import { refuseData, refuseOption } from "../core/error.js";
import { checkOptions } from "../core/options.js";
import { isList, isMatrixInput } from "../core/rows.js";
import type { TableInput } from "../core/table.js";
import type { MatrixLike } from "../core/tensor.js";
import { addScaled } from "../core/vectors.js";
import { omitOption, option, phrase } from "../core/wording.js";
import { withAverageLevels } from "../design/average-levels.js";
import { openTable } from "../design/columns.js";
import type { Input, Predictors } from "../design/design.js";
import { sumOffsets } from "../design/encoder.js";
import { groupModes } from "../design/group-modes.js";
import { isFlatMatrix } from "../design/table-names.js";
import type { FamilyName } from "../families/registry.js";
import { explanationsOf } from "./explain/explain.js";
import { type ExplainOptions, type Explanation, explainOptions } from "./explain/explanation.js";
import { handOut } from "./hand-out.js";
import type { ModelParameters } from "./parameters.js";
import { checkPredictOptions, fittedValuesOf, predictedLabels, predictedLevels } from "./predictions.js";
import { matrixProducts, tableProducts } from "./products.js";
import type { Prediction, Scores, SingleLabelFamily } from "./result-types.js";
import { type FlatOptions, flatOptions, type PredictOptions, type ScoringOptions } from "./scoring-options.js";
import { matrixOf, readForScoring, widenedCoefficients } from "./table-scoring.js";

/** Rows to score: unnamed predictors, a tensor or a table; or one row, as an object or a typed array. */
export type ScoringInput = MatrixLike | TableInput | object;

function rowsOf<T>(flat: Float64Array, width: number, rowAt: (start: number) => T): T[] {
  const rows = new Array<T>(flat.length / width);
  for (let row = 0; row < rows.length; row++) rows[row] = rowAt(row * width);
  return rows;
}

function nested(flat: Float64Array, width: number): number[][] {
  // A literal is made in one piece, in half the time.
  if (width === 2) return rowsOf(flat, width, (start) => [flat[start], flat[start + 1]]);
  return rowsOf(flat, width, (start) => {
    const row = new Array<number>(width);
    for (let c = 0; c < width; c++) row[c] = flat[start + c];
    return row;
  });
}

/** A model that scores rows. Everything on it is synchronous. */
export class Scorer<L extends Label = Label, F extends FamilyName = SingleLabelFamily> {
  /** The library's own view of the model. It is no part of the interface, and must not be changed. */
  declare readonly parameters: ModelParameters;

  constructor(parameters: ModelParameters) {
    Object.defineProperty(this, "parameters", { value: parameters });
  }

  /** The outcome's values, in order. Empty for a numeric outcome. */
  get levels(): readonly L[] {
    return [...this.parameters.levels] as L[];
  }

  /**
   * The coefficients on the columns' own scale; one row of them for each level of a multinomial model. With nominal or
   * scale terms, one row for each threshold and a last for the scale. Like `levels` and `intercepts`, it is a copy.
   */
  get coefficients(): Float64Array {
    return handOut(this.parameters.coefficients);
  }

  /** One; one for each level of a multinomial model; or the thresholds of an ordinal one. */
  get intercepts(): Float64Array {
    return handOut(this.parameters.intercepts);
  }

  /** Each row's likeliest level or its labels, or `null` if a predictor is missing. For a numeric outcome, its mean or NaN. */
  predict(data: ScoringInput, options?: PredictOptions): Prediction<L, F>[];
  predict(data: ScoringInput, options?: PredictOptions): (L | L[] | null)[] {
    const { parameters } = this;
    const { threshold, ...scoring } = checkPredictOptions(parameters, options);
    const eta = this.linearPredictors(data, scoring);
    const fitted = (): Float64Array => fittedValuesOf(parameters, eta, scoring);
    const levels = parameters.levels as readonly L[];
    if (levels.length === 0) return Array.from(fitted()) as L[];
    if (parameters.family.isMultiLabel) {
      const isPredicted = predictedLabels(fitted(), threshold);
      return rowsOf(eta, levels.length, (start) =>
        Number.isNaN(eta[start]) ? null : levels.filter((_, c) => isPredicted[start + c]),
      );
    }
    const indices = predictedLevels(parameters, eta, fitted, threshold);
    const labels = new Array<L | null>(indices.length);
    for (let row = 0; row < labels.length; row++) labels[row] = indices[row] < 0 ? null : levels[indices[row]];
    return labels;
  }

  /** For each row, the probability of each of `levels`; NaN if a predictor is missing. */
  predictProba(data: ScoringInput, options: FlatOptions & { flat: true }): Float64Array;
  predictProba(data: ScoringInput, options?: FlatOptions & { flat?: false | undefined }): number[][];
  predictProba(data: ScoringInput, options?: FlatOptions): number[][] | Float64Array;
  predictProba(data: ScoringInput, options?: FlatOptions): number[][] | Float64Array {
    const { model, family } = this.parameters;
    if (family.levels === 0) refuseOption(`A ${model} model has no probabilities.`, "use predict");
    const { flat, ...scoring } = checkOptions(flatOptions, options);
    const probabilities = this.fittedValues(data, scoring);
    return flat ? probabilities : nested(probabilities, family.levels);
  }

  /** The linear predictors: for each row, one for each row of `coefficients`. Thresholds are left out. */
  predictScores(data: ScoringInput, options: FlatOptions & { flat: true }): Float64Array;
  predictScores(data: ScoringInput, options?: FlatOptions & { flat?: false | undefined }): Scores<F>;
  predictScores(data: ScoringInput, options?: FlatOptions): Scores<F> | Float64Array;
  predictScores(data: ScoringInput, options?: FlatOptions): number[] | number[][] | Float64Array {
    const { flat, ...scoring } = checkOptions(flatOptions, options);
    const { predictors, isMultiLabel } = this.parameters.family;
    const eta = this.linearPredictors(data, scoring);
    if (flat) return eta;
    return predictors > 1 || isMultiLabel ? nested(eta, predictors) : rowsOf(eta, 1, (row) => eta[row]);
  }

  /** What each term, and each word of a text, adds to one row's linear predictor, against the average training row. */
  explain(row: ScoringInput, options?: ExplainOptions<L>): Explanation<L> {
    const isValues = isList(row) && row.length > 0 && !(typeof row[0] === "object" && row[0] !== null);
    const explanations = this.explainRows((isValues ? [row] : row) as ScoringInput, options);
    if (explanations.length === 1) return explanations[0];
    refuseData(`explain takes one row, and was given ${explanations.length}.`, {
      advice: ["use explainRows"],
      fix: { call: "explainRows" },
    });
  }

  /** `explain` for each row. */
  explainRows(data: ScoringInput, options?: ExplainOptions<L>): Explanation<L>[] {
    const checked = checkOptions(explainOptions, options);
    const eta = this.linearPredictors(data, checked);
    const x = matrixOf(data, this.parameters);
    const rows = x ? { x } : { table: data as TableInput };
    return explanationsOf(this.parameters, rows, eta, checked) as Explanation<L>[];
  }

  /** What `console.log` shows in Node, Deno and Bun. */
  [Symbol.for("nodejs.util.inspect.custom")](
    _: number,
    options: object,
    inspect: (value: unknown, options: object) => string,
  ): string {
    const { model, family, design } = this.parameters;
    const shown = {
      model,
      link: family.link.name,
      ...(family.levels > 0 && { levels: this.levels }),
      ...(design && { variables: design.variables.map(({ name }) => name) }),
      intercepts: this.intercepts,
      coefficients: this.coefficients,
    };
    return `${this.constructor.name} ${inspect(shown, options)}`;
  }

  /** The rows of unnamed predictors times the coefficients, `width` products for each row. */
  protected multiplyMatrix(x: MatrixInput, width: number): Float64Array {
    return matrixProducts(x, this.parameters, width);
  }

  /** A quicker way from unnamed predictors to their probabilities. It may decline. */
  protected matrixProbabilities?(x: MatrixInput): Float64Array | undefined;

  /** The rows of a table times the coefficients. */
  protected multiplyTable(design: Predictors, inputs: Input[], rows: number, width: number): Float64Array {
    return tableProducts(design, { inputs }, rows, this.parameters, width);
  }

  private linearPredictors(data: ScoringInput, options: ScoringOptions): Float64Array {
    const { family, intercepts, design } = this.parameters;
    const width = family.predictors;
    let eta: Float64Array;
    let offsets: Float64Array | undefined;
    const x = Array.isArray(data) && data.length === 0 ? data : matrixOf(data, this.parameters);
    if (x) {
      if (!design && options.missingValues)
        refuseOption(
          phrase`Option ${option("missingValues")} is for a table.`,
          "put NaN or null where a value is missing",
        );
      eta = this.multiplyMatrix(x, width);
    } else {
      if (design && (Array.isArray(data) ? isMatrixInput(data) : isList(data) || isFlatMatrix(data)))
        refuseData("The model has a formula.", "use a table");
      if (isList(data) && typeof data[0] === "number") refuseData("Give an array of rows; one row is [[1, 2]].");
      ({ eta, offsets } = this.scoreTable(data as TableInput, options));
    }
    offsets = this.givenOffsets(options, eta.length / width) ?? offsets;
    if (!family.hasThresholds) {
      for (let start = 0; start < eta.length; start += width)
        for (let c = 0; c < width; c++) eta[start + c] += intercepts[c];
    }
    if (offsets) {
      const withOffset = family.hasScale ? width - 1 : width;
      for (let i = 0; i < offsets.length; i++) for (let c = 0; c < withOffset; c++) eta[i * width + c] += offsets[i];
    }
    return eta;
  }

  /** A table's rows times the coefficients, and the sums of the formula's offsets. */
  private scoreTable(
    data: TableInput,
    options: ScoringOptions,
  ): { eta: Float64Array; offsets: Float64Array | undefined } {
    const { parameters } = this;
    const { family, design, levelCounts } = parameters;
    const { predictors, table, inputs } = readForScoring(data, parameters, options);
    const wider = withAverageLevels(predictors, inputs, (variable) => levelCounts?.[variable]);
    const eta = wider
      ? tableProducts(predictors, wider, table.rows, widenedCoefficients(wider, parameters), family.predictors)
      : this.multiplyTable(predictors, inputs, table.rows, family.predictors);
    const modes = groupModes(design, data, options);
    if (modes) addScaled(eta, 1, modes);
    return { eta, offsets: sumOffsets(predictors.offsets, table) };
  }

  /** The option `offset`, which a model needs exactly if it was fitted with an array of them. */
  private givenOffsets({ offset }: ScoringOptions, rows: number): Float64Array | undefined {
    if (!this.parameters.needsOffset) {
      if (offset)
        refuseOption(
          phrase`Option ${option("offset")} is only for a model that was fitted with an array of offsets.`,
          omitOption("offset"),
        );
      return undefined;
    }
    if (offset?.length !== rows)
      refuseOption("The model has an offset.", "use { offset } with one number for each row");
    return openTable({ offset }).numbers("offset");
  }

  /** For each row, the probability of each of `levels`, or the mean. */
  private fittedValues(data: ScoringInput, options: ScoringOptions): Float64Array {
    const x =
      this.parameters.needsOffset || options.offset || options.missingValues
        ? undefined
        : matrixOf(data, this.parameters);
    const known = x && this.matrixProbabilities?.(x);
    return known || fittedValuesOf(this.parameters, this.linearPredictors(data, options), options);
  }
}
