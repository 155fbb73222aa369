import type { Label, MatrixInput } from "../core/data.js";
import { refuse, refuseData } from "../core/error.js";
import { checkShape } from "../core/rows.js";
import type { TableInput } from "../core/table.js";
import { range } from "../core/vectors.js";
import { type Input, type Predictors, widthOf } from "../design/design.js";
import { encoderOf } from "../design/encoder.js";
import { outcomeOfFormula } from "../design/formula/expansion.js";
import { checkWidth } from "../design/matrix.js";
import { isDeclaredFactor } from "../design/trainers/factor.js";
import type { Coefficients, ModelParameters } from "../model/parameters.js";
import { encodedProducts, matrixProducts } from "../model/products.js";
import { copyOfJson, type SavedModel, saveParameters } from "../model/saved-form.js";
import { Scorer } from "../model/scorer.js";
import { type Examples, readArrays } from "./array-batch.js";
import { checkSizes, type LearnerBatch } from "./batch.js";
import { eventOf } from "./classes.js";
import { blankDesign } from "./inferred-variables.js";
import { sizesOf } from "./layout.js";
import type { LearnerOptions } from "./options.js";
import { type Classes, checkForModel, checkOutcomes, declaredModel, firstModel, type OutcomeState } from "./outcome.js";
import { packState } from "./saved-state.js";
import { type LearnerStart, type SavedLearner, startFrom } from "./start.js";
import { emptyState, familyOf } from "./state.js";
import { readTableBatch } from "./table-batch.js";
import { Trainer } from "./trainer.js";

/** What one update did with its rows. Rows of weight 0, and those outside a fitted model's `subset`, count as neither. */
export interface UpdateResult {
  used: number;
  /** Left out for a missing value. */
  dropped: number;
}

/** A table's row is taken to have this many values, in judging whether to work out all coefficients for a prediction. */
const VALUES_IN_ROW = 200;

/** A model that learns from rows as they come, and predicts at any time. Everything on it is synchronous. */
export class Learner<L extends Label = Label> extends Scorer<L> {
  readonly #options: LearnerOptions;
  readonly #isFactorOutcome: boolean;
  readonly #threshold: number | undefined;
  /** Left out until the first row. */
  #trainer: Trainer | undefined;
  /** The coefficients in the state's layout. Unless it is complete, only those that a prediction needs are up to date. */
  #buffer: Float64Array = new Float64Array(0);
  #isComplete = false;

  /** @internal */
  constructor({ options, state, design, threshold }: LearnerStart) {
    const { formula, factors, link = "logit", levels = [] } = options;
    const model = declaredModel(options) ?? "binary";
    super({
      model,
      family: familyOf({ model, link, levels: [...levels] }),
      levels: [...levels],
    } as unknown as ModelParameters);
    this.#options = options;
    this.#threshold = threshold;
    this.#isFactorOutcome =
      !!options.levels || (formula !== undefined && isDeclaredFactor(outcomeOfFormula(formula), factors));
    // These are worked out on demand, or every update would cost as much as all columns.
    Object.defineProperties(this.parameters, {
      coefficients: { enumerable: true, get: () => this.#trainer?.coefficients() ?? new Float64Array(0) },
      intercepts: { enumerable: true, get: () => this.#trainer?.solution.intercepts ?? new Float64Array(0) },
    });
    if (state) this.#publish(new Trainer(state, design, options));
  }

  /** The column that the learner takes its weights from. `evaluate` uses it too, where a table has it. */
  get weightsColumn(): string | undefined {
    return this.#options.weights || undefined;
  }

  /** Learns from one row or a batch: `{ x, y }`, or with a formula a table. A batch that is refused changes nothing. */
  update(data: Examples<L> | TableInput | object): UpdateResult {
    const options = this.#options;
    const { formula } = options;
    if (formula === undefined) return this.#learn(readArrays(data, this.parameters.columns, options), options);
    const table = data as TableInput;
    if (Array.isArray(table) && !table.length) return { used: 0, dropped: 0 };
    const isFactorOutcome = this.#isFactorOutcome;
    const trainer = this.#trainer;
    if (trainer?.design) {
      const shape = { design: trainer.design, inferred: trainer.state.inferred, isFactorOutcome };
      return this.#learn(readTableBatch(table, shape, options), options);
    }
    const { intercept, ...blank } = blankDesign(formula, table, options);
    return this.#learn(readTableBatch(table, { ...blank, isFactorOutcome }, options), { ...options, intercept });
  }

  /** The saved learner. `createLearner` resumes it to the same bits, and `loadModel` scores with it. */
  toJSON(): SavedLearner {
    const options = copyOfJson(this.#options);
    if (!this.#trainer) return { format: 1, learner: { options } };
    return { ...saveParameters(this.parameters), learner: { options, state: packState(this.#trainer.compactState()) } };
  }

  protected override multiplyMatrix(x: MatrixInput, width: number): Float64Array {
    checkShape(x);
    return matrixProducts(x, this.#coefficientsFor("indices" in x ? x.indices : undefined), width);
  }

  protected override multiplyTable(design: Predictors, inputs: Input[], rows: number, width: number): Float64Array {
    const { room, state } = this.#trained();
    const encoder = encoderOf(design, inputs, this.parameters.design && room);
    if (this.#isComplete || state.columns <= VALUES_IN_ROW * rows)
      return encodedProducts(encoder, rows, this.#coefficientsFor(), width);
    const encoded = Array.from(range(rows), (row) => {
      const count = encoder.read(row);
      return { count, indices: encoder.indices.slice(0, Math.max(count, 0)), values: encoder.values.slice(0, count) };
    });
    const read = (row: number): number => Object.assign(replay, encoded[row]).count;
    const replay = { ...encoder, read };
    return encodedProducts(replay, rows, this.#coefficientsFor(encoded.flatMap(({ indices }) => indices)), width);
  }

  /** `options` have the intercept that the formula asks for, which the first table settles. */
  #learn(batch: LearnerBatch, options: LearnerOptions): UpdateResult {
    const { y, dropped } = batch;
    if (!y.length) {
      batch.undo?.();
      return { used: 0, dropped };
    }
    const { link = "logit", levels = [] } = options;
    const outcome = this.#trainer?.state ?? { model: firstModel(batch, options), link, levels: [...levels] };
    const classes = this.#check(batch, outcome, options);
    const trainer = this.#trainer ?? firstTrainer(batch, outcome, Object.assign(this.#options, options));
    trainer.learn(batch, classes);
    this.#publish(trainer);
    return { used: y.length, dropped };
  }

  /** Refuses a batch that does not suit the learner, and then undoes what reading it added. Returns its classes. */
  #check(batch: LearnerBatch, outcome: OutcomeState, options: LearnerOptions): Classes | undefined {
    const { y, weights, offsets, columns, locate, design } = batch;
    const state = this.#trainer?.state;
    try {
      if (design) checkWidth(columns);
      if (!state) checkForModel(options, outcome.model, !!offsets);
      else if (!design && state.needsOffset !== !!offsets)
        refuseData(`The learner has had ${offsets ? "no" : "an"} offset so far.`, "give one always or never");
      checkSizes("The weight", locate, weights);
      checkSizes("The offset", locate, offsets);
      checkSizes("The outcome", locate, y);
      return checkOutcomes(batch, outcome, options);
    } catch (error) {
      batch.undo?.();
      throw error;
    }
  }

  /** Shows the scorer the state, but for the coefficients and intercepts. */
  #publish(trainer: Trainer): void {
    const { design, state, family } = trainer;
    const { levels, event, needsOffset } = state;
    // A softmax over one class says all that is known so far.
    const model = levels.length === 1 ? "multinomial" : state.model;
    this.#trainer = trainer;
    this.#isComplete = false;
    Object.assign(this.parameters, {
      model,
      family: model === state.model ? family : familyOf({ ...state, model }),
      levels: [...levels],
      event: model === "binary" ? event : undefined,
      threshold: model === "binary" ? this.#threshold : undefined,
      columns: design ? widthOf(design.terms, sizesOf(design)) : state.columns,
      design,
      needsOffset,
      fillsZeros: this.#options.missing === "zero",
    } satisfies Omit<ModelParameters, "coefficients" | "intercepts">);
  }

  #trained(): Trainer {
    return this.#trainer ?? refuse("invalid-model", "The learner has seen no rows.", "call update first");
  }

  /** Coefficients in the state's layout, of which those of some columns, or all, are up to date. */
  #coefficientsFor(wanted?: ArrayLike<number>): Coefficients {
    const { solution, state } = this.#trained();
    const { columns, blocks } = state;
    if (!this.#isComplete && (!wanted || wanted.length >= columns)) {
      this.#buffer = solution.coefficients(range(columns));
      this.#isComplete = true;
    } else if (!this.#isComplete && wanted) {
      if (this.#buffer.length !== blocks.length * columns) this.#buffer = new Float64Array(blocks.length * columns);
      const values = solution.coefficients(wanted);
      for (let c = 0; c < blocks.length; c++)
        for (let k = 0; k < wanted.length; k++) this.#buffer[c * columns + wanted[k]] = values[c * wanted.length + k];
    }
    return { columns, coefficients: this.#buffer, fillsZeros: this.parameters.fillsZeros };
  }
}

/** The trainer that a first batch starts, with every class as likely as any other. */
function firstTrainer(
  { columns, design, offsets }: LearnerBatch,
  outcome: OutcomeState,
  options: LearnerOptions,
): Trainer {
  const family = familyOf(outcome);
  const intercepts = family.hasThresholds
    ? family.interceptsFor(new Float64Array(family.levels).fill(1 / family.levels))
    : new Float64Array(family.intercepts);
  const shape = {
    ...outcome,
    event: eventOf(outcome.levels, options),
    needsOffset: !design && !!offsets,
    columns,
    hasStart: false,
    standardizes: Boolean(options.standardize),
  };
  return new Trainer(emptyState(shape, intercepts), design, options);
}

/**
 * Starts a learner from options, or goes on from a fitted model or a saved learner, as an object or as JSON text.
 * Options may follow either of those.
 */
export function createLearner<L extends Label = Label>(options?: LearnerOptions<L>): Learner<L>;
export function createLearner<L extends Label = Label>(
  from: Scorer<L> | SavedModel | SavedLearner | string,
  options?: LearnerOptions<L>,
): Learner<L>;
export function createLearner<L extends Label = Label>(from?: unknown, options?: unknown): Learner<L> {
  return new Learner<L>(startFrom(from, options));
}
