import type { Label, MatrixInput } from "../core/data.js";
import { refuseData, refuseOption } from "../core/error.js";
import { likeliest } from "../core/metrics.js";
import { checkOptions } from "../core/options.js";
import { isMatrixInput } from "../core/rows.js";
import type { TableInput } from "../core/table.js";
import { omitOption, option, phrase, rowAt, useOption } from "../core/wording.js";
import { openTable } from "../design/columns.js";
import { type Input, numberedPredictors, type Predictors } from "../design/design.js";
import { encoderOf, readInputs, sumOffsets } from "../design/encoder.js";
import type { ModelParameters } from "./parameters.js";
import { encodedProducts, matrixProducts } from "./products.js";
import {
  type FlatOptions,
  flatOptions,
  type PredictOptions,
  predictOptions,
  type ScoringOptions,
} from "./scoring-options.js";

/** Rows to score: unnamed predictors, a table, or one row object. */
export type ScoringInput = MatrixInput | TableInput | Readonly<Record<string, unknown>>;

function rowsOf<T>(flat: Float64Array, width: number, rowAt: (start: number) => T): T[] {
  const rows = new Array<T>(flat.length / width);
  for (let row = 0; row < rows.length; row++) rows[row] = rowAt(row * width);
  return rows;
}

function nested(flat: Float64Array, width: number): number[][] {
  return rowsOf(flat, width, (start) => {
    const row = new Array<number>(width);
    for (let c = 0; c < width; c++) row[c] = flat[start + c];
    return row;
  });
}

/** A model that scores rows. Everything on it is synchronous. */
export class Scorer<L extends Label = Label> {
  constructor(readonly parameters: ModelParameters) {}

  /** The outcome's values, in order. Empty for a numeric outcome. */
  get levels(): readonly L[] {
    return this.parameters.levels as readonly L[];
  }

  /**
   * The coefficients on the columns' own scale; one row of them for each level of a multinomial model. With nominal or
   * scale terms, one row for each threshold and a last for the scale.
   */
  get coefficients(): Float64Array {
    return this.parameters.coefficients;
  }

  /** One; one for each level of a multinomial model; or the thresholds of an ordinal one. */
  get intercepts(): Float64Array {
    return this.parameters.intercepts;
  }

  /** Each row's likeliest level, or `null` if a predictor is missing. For a numeric outcome, its mean or NaN. */
  predict(data: ScoringInput, options?: PredictOptions): (L | null)[] {
    const { family, event } = this.parameters;
    const levels = this.parameters.levels as readonly L[];
    const { threshold, ...scoring } = checkOptions(predictOptions, options);
    if (threshold !== undefined && event === undefined) {
      refuseOption(phrase`Option ${option("threshold")} is only for a binary model.`, omitOption("threshold"), {
        advice: ["use predictProba for other rules"],
        fix: { call: "predictProba" },
      });
    }
    // A softmax ranks the levels as their linear predictors do.
    const merits = family.isShiftInvariant ? this.linearPredictors(data, scoring) : this.fittedValues(data, scoring);
    if (levels.length === 0) return rowsOf(merits, 1, (row) => merits[row] as L);
    return rowsOf(merits, levels.length, (start) => {
      if (Number.isNaN(merits[start])) return null;
      if (event !== undefined) return levels[merits[start + event] > (threshold ?? 0.5) ? event : 1 - event];
      return levels[likeliest(merits, levels.length, start / levels.length)];
    });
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
  predictScores(data: ScoringInput, options?: FlatOptions & { flat?: false | undefined }): number[] | number[][];
  predictScores(data: ScoringInput, options?: FlatOptions): number[] | number[][] | Float64Array;
  predictScores(data: ScoringInput, options?: FlatOptions): number[] | number[][] | Float64Array {
    const { flat, ...scoring } = checkOptions(flatOptions, options);
    const { predictors } = this.parameters.family;
    const eta = this.linearPredictors(data, scoring);
    if (flat) return eta;
    return predictors > 1 ? nested(eta, predictors) : rowsOf(eta, 1, (row) => eta[row]);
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
    return encodedProducts(encoderOf(design, inputs), rows, this.parameters, width);
  }

  private linearPredictors(data: ScoringInput, options: ScoringOptions): Float64Array {
    const { family, intercepts, design, columns, fillsZeros } = this.parameters;
    const width = family.predictors;
    let eta: Float64Array;
    let offsets: Float64Array | undefined;
    if (isMatrixInput(data)) {
      if (design && (data as unknown[]).length !== 0) refuseData("The model has a formula.", "use a table");
      eta = this.multiplyMatrix(data, width);
    } else {
      if (typeof (data as unknown[])[0] === "number") refuseData("Give an array of rows; one row is [[1, 2]].");
      const table = openTable(data as TableInput, fillsZeros);
      const predictors = design ?? numberedPredictors(columns);
      const inputs = readInputs(predictors, table, { fillsZeros, unseenLevels: options.unseenLevels });
      eta = this.multiplyTable(predictors, inputs, table.rows, width);
      offsets = sumOffsets(predictors.offsets, table);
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
    const { family, event, intercepts, design, needsOffset } = this.parameters;
    const known = !design && !needsOffset && !options.offset && isMatrixInput(data) && this.matrixProbabilities?.(data);
    if (known) return known;
    const all = this.linearPredictors(data, options);
    const rows = all.length / family.predictors;
    const width = family.levels || 1;
    const eta = new Float64Array(family.predictors);
    const fitted = eta.length === width ? all : new Float64Array(rows * width);
    for (let row = 0; row < rows; row++) {
      for (let c = 0; c < eta.length; c++) eta[c] = all[row * eta.length + c];
      const start = row * width;
      family.writeFitted(eta, intercepts, fitted, start);
      if (event === 0) [fitted[start], fitted[start + 1]] = [fitted[start + 1], fitted[start]];
    }
    if (family.hasScale) dropNegativeProbabilities(fitted, width, options);
    return fitted;
  }
}

/** Where the lines of nominal terms have crossed, a row is refused, or made missing if the options say so. */
function dropNegativeProbabilities(
  probabilities: Float64Array,
  levels: number,
  { unseenLevels }: ScoringOptions,
): void {
  for (let k = 0; k < probabilities.length; k++) {
    if (!(probabilities[k] < 0)) continue;
    const row = Math.floor(k / levels);
    if (unseenLevels !== "missing") {
      refuseData(
        phrase`Nominal terms give ${rowAt(row)} a negative probability.`,
        "remove it",
        useOption("unseenLevels", "missing"),
      );
    }
    probabilities.fill(NaN, row * levels, (row + 1) * levels);
  }
}
