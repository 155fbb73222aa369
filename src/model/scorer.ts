import type { Label, MatrixInput } from "../core/data.js";
import { refuseData, refuseOption } from "../core/error.js";
import { isList, isMatrixInput } from "../core/rows.js";
import type { TableInput } from "../core/table.js";
import { quote, quoteList } from "../core/wording.js";
import { openTable } from "../design/columns.js";
import { type Design, encoderOf, type Input } from "../design/design.js";
import { evaluate } from "../design/expression.js";
import { inputOf, type UnseenLevels } from "../design/inputs.js";
import { writeProbabilities } from "../scoring/probabilities.js";
import type { Parameters } from "./parameters.js";
import { encodedProducts, matrixProducts } from "./products.js";

/** Rows to score: unnamed predictors, a table, or one row object. */
export type ScoringInput = MatrixInput | TableInput | Readonly<Record<string, unknown>>;

/** What every predict method takes. */
export interface ScoringOptions {
  /** One number for each row, for a model that was fitted with an `offset` array. */
  offset?: ArrayLike<number | null | undefined> | undefined;
  /** What a level that the model never saw does. By default it throws. */
  unseenLevels?: UnseenLevels | undefined;
}

/** The options of `predict`. */
export interface PredictOptions extends ScoringOptions {
  /** A binary model predicts the event when its probability is above this. Default: 0.5. */
  threshold?: number | undefined;
}

/** The options of `predictProba` and `predictScores`. */
export interface FlatOptions extends ScoringOptions {
  /** Return one row-major `Float64Array`. */
  flat?: boolean | undefined;
}

/** `own` is the option that only some methods or models take. */
function checkOptions(options: PredictOptions & FlatOptions, needsOffset: boolean, own: string | false): void {
  if (typeof options !== "object" || !options) refuseOption("The options must be an object.");
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined) continue;
    const names = ["unseenLevels", own, needsOffset && "offset"].filter(Boolean);
    if (name === "threshold" && !names.includes(name))
      refuseOption("Option threshold is only for predict on a binary model; use predictProba for other rules.");
    if (!names.includes(name)) refuseOption(`Unknown option ${quote(name)} here; use ${quoteList(names)}.`);
    const choices: unknown[] = name === "flat" ? [true, false] : ["error", "missing", "zero"];
    const isShare = typeof value === "number" && value >= 0 && value <= 1;
    if (name === "threshold" ? !isShare : name !== "offset" && !choices.includes(value)) {
      const wanted = name === "threshold" ? "a number from 0 to 1" : `one of ${quoteList(choices)}`;
      refuseOption(`Option ${quote(name)} is ${quote(value)}; use ${wanted}.`);
    }
  }
}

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

/** A table stands in for unnamed predictors through its columns x1, x2 and so on. */
function numberedDesign(columns: number): Design {
  const variables = Array.from({ length: columns }, (_, j) => ({ name: "", value: `x${j + 1}` }));
  return { variables, terms: variables.map((_, j) => [[j, -1]]), offsets: [] as Design["offsets"] } as Design;
}

/** A model that scores rows. Everything on it is synchronous. */
export class Scorer<L extends Label = Label> {
  constructor(readonly parameters: Parameters) {}

  /** The outcome's values, in order. Empty for a linear model. */
  get levels(): readonly L[] {
    return this.parameters.levels as readonly L[];
  }

  /**
   * The slopes on the columns' own scale; one row of them for each level of a multinomial model. With nominal or scale terms,
   * one row for each threshold and a last for the scale.
   */
  get coefficients(): Float64Array {
    return this.parameters.coefficients;
  }

  /** One; one for each level of a multinomial model; or the thresholds of an ordinal one. */
  get intercepts(): Float64Array {
    return this.parameters.intercepts;
  }

  /** Each row's likeliest level, or `null` if a predictor is missing. For a linear model, its value or NaN. */
  predict(data: ScoringInput, options: PredictOptions = {}): (L | null)[] {
    const { kind, event, needsOffset } = this.parameters;
    const { levels } = this;
    checkOptions(options, needsOffset, kind === "binary" && "threshold");
    const merits =
      kind === "linear" || kind === "multinomial" ? this.scores(data, options) : this.probabilities(data, options);
    if (kind === "linear") return rowsOf(merits, 1, (row) => merits[row] as L);
    const { threshold = 0.5 } = options;
    return rowsOf(merits, levels.length, (start) => {
      let best = 0;
      if (kind === "binary") best = merits[start + event] > threshold ? event : 1 - event;
      else for (let c = 1; c < levels.length; c++) if (merits[start + c] > merits[start + best]) best = c;
      return Number.isNaN(merits[start]) ? null : levels[best];
    });
  }

  /** For each row, the probability of each of `levels`; NaN if a predictor is missing. */
  predictProba(data: ScoringInput, options: FlatOptions & { flat: true }): Float64Array;
  predictProba(data: ScoringInput, options?: FlatOptions & { flat?: false | undefined }): number[][];
  predictProba(data: ScoringInput, options?: FlatOptions): number[][] | Float64Array;
  predictProba(data: ScoringInput, options: FlatOptions = {}): number[][] | Float64Array {
    if (this.parameters.kind === "linear") refuseOption("A linear model has no probabilities; use predict.");
    checkOptions(options, this.parameters.needsOffset, "flat");
    const probabilities = this.probabilities(data, options);
    return options.flat ? probabilities : nested(probabilities, this.levels.length);
  }

  /** The linear predictors: for each row, one for each row of `coefficients`. Thresholds are left out. */
  predictScores(data: ScoringInput, options: FlatOptions & { flat: true }): Float64Array;
  predictScores(data: ScoringInput, options?: FlatOptions & { flat?: false | undefined }): number[] | number[][];
  predictScores(data: ScoringInput, options?: FlatOptions): number[] | number[][] | Float64Array;
  predictScores(data: ScoringInput, options: FlatOptions = {}): number[] | number[][] | Float64Array {
    checkOptions(options, this.parameters.needsOffset, "flat");
    const scores = this.scores(data, options);
    if (options.flat) return scores;
    return this.width > 1 ? nested(scores, this.width) : rowsOf(scores, 1, (row) => scores[row]);
  }

  /** The scores of one row. */
  private get width(): number {
    const { kind, levels, isFlexible } = this.parameters;
    return kind === "multinomial" || isFlexible ? levels.length : 1;
  }

  /** The rows of unnamed predictors times the slopes. */
  protected multiplyMatrix(x: MatrixInput, width: number): Float64Array {
    return matrixProducts(x, this.parameters, width);
  }

  /** A quicker way from unnamed predictors to a binary logit's or a softmax's probabilities. It may decline. */
  protected logitProbabilities?(x: MatrixInput, width: number): Float64Array | undefined;

  /** The rows of a table times the slopes. */
  protected multiplyTable(design: Design, inputs: Input[], rows: number, width: number): Float64Array {
    return encodedProducts(encoderOf(design, inputs), rows, this.parameters, width);
  }

  private scores(data: ScoringInput, options: ScoringOptions): Float64Array {
    const { kind, intercepts, design, columns, needsOffset, fillsZeros } = this.parameters;
    const { width } = this;
    let scores: Float64Array;
    let offsets: Float64Array[] = [];
    if (isMatrixInput(data)) {
      if (design && (data as unknown[]).length !== 0) refuseData("The model has a formula; use a table.");
      scores = this.multiplyMatrix(data, width);
    } else {
      if (typeof (data as unknown[])[0] === "number") refuseData("Give an array of rows; one row is [[1, 2]].");
      const table = openTable(data as TableInput, fillsZeros);
      const used = design ?? numberedDesign(columns);
      const inputs = used.variables.map((variable) => inputOf(variable, table, fillsZeros, options.unseenLevels));
      scores = this.multiplyTable(used, inputs, table.rows, width);
      offsets = used.offsets.map((offset) => evaluate(offset, table));
    }
    if (needsOffset) {
      const { offset } = options;
      if (!isList(offset) || offset.length !== scores.length) {
        refuseOption("The model has an offset; use { offset } with one number for each row.");
      }
      offsets.push(openTable({ offset }).numbers("offset"));
    }
    for (let k = 0; kind !== "ordinal" && k < scores.length; )
      for (let c = 0; c < width; c++) scores[k++] += intercepts[c];
    // The last of several scores is the scale's, which takes no offset.
    for (const offset of offsets) {
      for (let c = 0; c < (width - 1 || 1); c++)
        for (let i = 0; i < offset.length; i++) scores[i * width + c] += offset[i];
    }
    return scores;
  }

  private probabilities(data: ScoringInput, options: ScoringOptions): Float64Array {
    const { kind, link, levels, event, intercepts, isFlexible, design, needsOffset } = this.parameters;
    const isPlainLogit = link === "logit" && kind !== "ordinal" && !design && !needsOffset;
    const known = isPlainLogit && isMatrixInput(data) && this.logitProbabilities?.(data, this.width);
    if (known) return known;
    const scores = this.scores(data, options);
    const own = new Float64Array(this.width);
    const out = own.length === levels.length ? scores : new Float64Array(scores.length * levels.length);
    for (let k = 0, at = 0; k < scores.length; at += levels.length) {
      for (let c = 0; c < own.length; c++) own[c] = scores[k++];
      writeProbabilities(kind, link, own, intercepts, out, at);
      if (kind === "binary" && !event) [out[at], out[at + 1]] = [out[at + 1], out[at]];
      if (!isFlexible || !own.some((_, c) => out[at + c] < 0)) continue;
      if (options.unseenLevels !== "missing") {
        refuseData(
          `Nominal terms give row ${k / own.length} a negative probability; remove it, or set unseenLevels to "missing".`,
        );
      }
      out.fill(NaN, at, k);
    }
    return out;
  }
}
