import type { Label, MatrixInput } from "../core/data.js";
import { refuse, refuseOption } from "../core/error.js";
import { once } from "../core/once.js";
import { useOption } from "../core/wording.js";
import { roleName } from "../design/names.js";
import { logit } from "../families/links/logit.js";
import type { Summary, TracePoint } from "../results/summary.js";
import { bulkScores } from "./bulk-scoring.js";
import { type Covariance, MOST_SAVED_PARAMETERS, namedCovariance } from "./covariance.js";
import { forEachListed } from "./listing.js";
import type { ModelParameters } from "./parameters.js";
import { printedText } from "./printed.js";
import type { FitRecord, SavedRecord } from "./record.js";
import { type SavedModel, saveParameters } from "./saved-form.js";
import { parseSaved, restoreParameters } from "./saved-parameters.js";
import { restoreRecord, saveRecord } from "./saved-record.js";
import { Scorer } from "./scorer.js";
import { summaryOf } from "./summarize.js";

/** A fitted model. Everything on it is synchronous, and works the same after `loadModel`. */
export class Model<L extends Label = Label> extends Scorer<L> {
  readonly #record: FitRecord;
  readonly #frozenTrace = once(() => {
    const { trace } = this.#record;
    return (
      trace &&
      Object.freeze(
        trace.map((point) => Object.freeze({ ...point, weights: Object.freeze([...point.weights]) as number[] })),
      )
    );
  });

  constructor(parameters: ModelParameters, record: FitRecord) {
    super(parameters);
    this.#record = record;
  }

  /** With the `trace` option: the weights and the loss along the way. */
  get trace(): readonly TracePoint[] | undefined {
    return this.#frozenTrace();
  }

  /** The column that the fit took its weights from. `evaluate` uses it too, where a table has it. */
  get weightsColumn(): string | undefined {
    return this.#record.summary.weights?.name;
  }

  /** Estimates, statistics and warnings, as plain data. */
  summary(): Summary {
    return summaryOf(this.parameters, this.#record);
  }

  /** The covariance matrix of the estimates that have a standard error, of the same kind as those. */
  covariance(): Covariance {
    const record = this.#record;
    if (!record.covariance) refuseWithoutCovariance(record);
    const parameters: { index: number; name: string }[] = [];
    forEachListed(this.parameters, record, ({ index, list, outcome, term }) => {
      const name = roleName(term(), list === "scale" ? "scale" : undefined);
      parameters.push({ index, name: outcome === undefined ? name : `${outcome}:${name}` });
    });
    return namedCovariance(record.covariance, parameters);
  }

  /** The printed tables. */
  override toString(): string {
    return printedText(this);
  }

  /** @internal What the tables, the report and the plots read. They never change it. */
  fitRecord(): FitRecord {
    return this.#record;
  }

  /** The saved model. It holds no training rows. */
  toJSON(): SavedModel & SavedRecord {
    return { ...saveParameters(this.parameters), ...saveRecord(this.#record) };
  }

  protected override multiplyMatrix(x: MatrixInput, width: number): Float64Array {
    return bulkScores(x, this.parameters, width, false) ?? super.multiplyMatrix(x, width);
  }

  protected override matrixProbabilities(x: MatrixInput): Float64Array | undefined {
    const { link, hasThresholds, predictors } = this.parameters.family;
    // A binary logit is a softmax too.
    return link === logit && !hasThresholds ? bulkScores(x, this.parameters, predictors, true) : undefined;
  }
}

function refuseWithoutCovariance({ errors, summary }: FitRecord): never {
  if (errors) {
    refuse(
      "invalid-model",
      `The model was saved without its covariance: it has over ${MOST_SAVED_PARAMETERS} parameters, or is from version 0.3.0 or earlier.`,
      "fit it again",
    );
  }
  if (summary.penalty)
    refuseOption("A penalised model has no covariance.", {
      advice: ["fit it without a penalty"],
      fix: { omit: ["l1", "l2"] },
    });
  const remedy =
    summary.inference === "none" && summary.status !== "stopped"
      ? useOption("inference", "coefficients", "in its fit")
      : "see its warnings";
  refuseOption("The model has no standard errors, and so no covariance.", remedy);
}

/** Opens what `toJSON()` gave, as text or as an object. Nothing in it is ever run. */
export function loadModel<L extends Label = Label>(source: string | object): Model<L> {
  const saved = parseSaved(source);
  if ("learner" in saved) {
    refuse(
      "invalid-model",
      "This is a saved learner.",
      { advice: ["resume it with createLearner"], fix: { call: "createLearner" } },
      "score with loadModel from fastlogit/predict",
    );
  }
  const parameters = restoreParameters(saved);
  return new Model(parameters, restoreRecord(saved, parameters));
}
