import type { Label, MatrixInput } from "../core/data.js";
import { FastlogitError } from "../core/error.js";
import { formatSummary } from "../present/tables/text.js";
import type { Summary } from "../results/summary.js";
import { bulkScores } from "./bulk-scoring.js";
import type { Parameters } from "./parameters.js";
import type { FitRecord, TracePoint } from "./record.js";
import { parseSaved, restoreParameters, type SavedModel, saveParameters } from "./saved-parameters.js";
import { restoreRecord } from "./saved-record.js";
import { Scorer } from "./scorer.js";
import { summaryOf } from "./summarize.js";

/** A fitted model. Everything on it is synchronous, and works the same after `loadModel`. */
export class Model<L extends Label = Label> extends Scorer<L> {
  readonly #record: FitRecord;

  constructor(parameters: Parameters, record: FitRecord) {
    super(parameters);
    this.#record = record;
  }

  /** With the `trace` option: the weights and the loss along the way. */
  get trace(): readonly TracePoint[] | undefined {
    return this.#record.trace;
  }

  /** The column that the fit took its weights from. `evaluate` uses it too, where a table has it. */
  get weightsColumn(): string | undefined {
    return this.#record.summary.weights?.name;
  }

  protected override multiplyMatrix(x: MatrixInput, width: number): Float64Array {
    return bulkScores(x, this.parameters, width, false) ?? super.multiplyMatrix(x, width);
  }

  protected override logitProbabilities(x: MatrixInput, width: number): Float64Array | undefined {
    return bulkScores(x, this.parameters, width, true);
  }

  /** Estimates, statistics and warnings, as plain data. */
  summary(): Summary {
    return summaryOf(this.parameters, this.#record);
  }

  /** The printed tables. */
  override toString(): string {
    return formatSummary(this.summary());
  }

  /** The saved model. It holds no training rows. */
  toJSON(): SavedModel & FitRecord {
    return { ...saveParameters(this.parameters), ...structuredClone(this.#record) };
  }
}

/** Opens what `toJSON()` gave, as text or as an object. Nothing in it is ever run. */
export function loadModel<L extends Label = Label>(source: string | object): Model<L> {
  const saved = parseSaved(source);
  if ("learner" in saved) {
    throw new FastlogitError(
      "invalid-model",
      "This is a saved learner. Resume it with createLearner, or score with loadModel from fastlogit/predict.",
    );
  }
  const parameters = restoreParameters(saved);
  return new Model(parameters, restoreRecord(saved, parameters));
}
