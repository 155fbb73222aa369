import type { Label, MatrixInput } from "../core/data.js";
import { refuse } from "../core/error.js";
import { once } from "../core/once.js";
import { predictorColumns } from "../design/reading.js";
import { logit } from "../families/links/logit.js";
import type { FamilyName } from "../families/registry.js";
import type { PredictionInterval } from "../results/questions.js";
import type { Estimate, Summary, Test, TracePoint } from "../results/summary.js";
import { bulkScores } from "./bulk-scoring.js";
import { type CompactOptions, compacted } from "./compact.js";
import { type Covariance, namedCovariance, refuseWithoutCovariance } from "./covariance.js";
import { forEachListed, qualifiedName } from "./listing.js";
import type { ModelParameters } from "./parameters.js";
import { checkPredictOptions } from "./predictions.js";
import { printedText } from "./printed.js";
import { withoutUnusedWords } from "./pruning.js";
import { type ContrastRow, contrastRows } from "./questions/contrast.js";
import { predictionIntervals } from "./questions/intervals.js";
import { jointTest } from "./questions/joint-test.js";
import type { FitRecord, SavedRecord } from "./record.js";
import type { SingleLabelFamily } from "./result-types.js";
import { type SavedModel, saveParameters } from "./saved-form.js";
import { parseSaved, restoreParameters } from "./saved-parameters.js";
import { restoreRecord, saveRecord } from "./saved-record.js";
import { Scorer, type ScoringInput } from "./scorer.js";
import type { IntervalOptions } from "./scoring-options.js";
import { summaryOf } from "./summarize.js";

/** A fitted model. Everything on it is synchronous, and works the same after `loadModel`. */
export class Model<L extends Label = Label, F extends FamilyName = SingleLabelFamily> extends Scorer<L, F> {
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

  /** The columns of a table that a prediction reads. Empty for a model of unnamed predictors. */
  get predictorColumns(): string[] {
    const { design } = this.parameters;
    return design ? [...predictorColumns(design)] : [];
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
    forEachListed(this.parameters, record, (parameter) => {
      parameters.push({ index: parameter.index, name: qualifiedName(parameter) });
    });
    return namedCovariance(record.covariance, parameters);
  }

  /**
   * For each row, the probability of a binary model's event, or the mean, with its confidence interval. An ordinal or
   * multinomial model gives a list for each row, in the order of `levels`.
   */
  predictInterval<
    Row extends PredictionInterval | PredictionInterval[] = [F] extends ["ordinal" | "multinomial"]
      ? PredictionInterval[]
      : PredictionInterval,
  >(data: ScoringInput, options?: IntervalOptions): Row[] {
    return predictionIntervals(this, data, options) as Row[];
  }

  /**
   * Row `a` against row `b`, as a row of `coefficients`. The rows need only the columns that the difference depends on.
   * A multinomial or multi-label model, or one with nominal or scale terms, gives a list.
   */
  contrast<Result extends Estimate | Estimate[] = [F] extends ["multinomial" | "multilabel"] ? Estimate[] : Estimate>(
    a: ContrastRow,
    b: ContrastRow,
  ): Result {
    return contrastRows(this, a, b) as Result;
  }

  /** The joint Wald test that some terms, or single coefficients, are all 0. A linear model has F. */
  test(terms: string | readonly string[]): Test {
    return jointTest(this, terms);
  }

  /** The printed tables. */
  override toString(): string {
    return printedText(this);
  }

  /** @internal What the tables, the report and the plots read. They never change it. */
  fitRecord(): FitRecord {
    return this.#record;
  }

  /** A copy that predicts the event above this probability, unless `predict` is given another threshold. It is saved. */
  withThreshold(threshold: number): Model<L, F> {
    // Without a number, the model's own would pass the check.
    const checked = checkPredictOptions(this.parameters, { threshold: threshold ?? NaN });
    return modelOf({ ...this.parameters, threshold: checked.threshold }, this.#record);
  }

  /** A copy that saves only what scoring needs, with the coefficients of wide terms in about a byte each, or in four. */
  compact(options?: CompactOptions): Model<L, F> {
    return modelOf(...compacted(this.parameters, this.#record, options));
  }

  /** The saved model. It holds no training rows, and no word without a coefficient. */
  toJSON(): SavedModel & SavedRecord {
    const [parameters, record] = withoutUnusedWords(this.parameters, this.#record) ?? [this.parameters, this.#record];
    return { ...saveParameters(parameters), ...saveRecord(record) };
  }

  protected override multiplyMatrix(x: MatrixInput, width: number): Float64Array {
    return bulkScores(x, this.parameters, width, false) ?? super.multiplyMatrix(x, width);
  }

  protected override matrixProbabilities(x: MatrixInput): Float64Array | undefined {
    const { link, hasThresholds, isMultiLabel, predictors } = this.parameters.family;
    // A binary logit is a softmax too.
    return link === logit && !hasThresholds && !isMultiLabel
      ? bulkScores(x, this.parameters, predictors, true)
      : undefined;
  }
}

/** A class that names itself in its own body is renamed by the bundler, and `console.log` would show that name. */
function modelOf<L extends Label, F extends FamilyName>(parameters: ModelParameters, record: FitRecord): Model<L, F> {
  return new Model(parameters, record);
}

/** Opens what `toJSON()` gave, as text or as an object. Nothing in it is ever run. */
export function loadModel<L extends Label = Label, F extends FamilyName = SingleLabelFamily>(
  source: string | object,
): Model<L, F> {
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
