import type { Label, MatrixInput } from "../core/data.js";
import { refuse, refuseData } from "../core/error.js";
import { checkOptions } from "../core/options.js";
import { checkShape } from "../core/rows.js";
import type { TableInput } from "../core/table.js";
import { range, tabulate } from "../core/vectors.js";
import { type Design, type Input, type Predictors, widthOf } from "../design/design.js";
import { encoderOf } from "../design/encoder.js";
import { outcomeOfFormula } from "../design/formula/expansion.js";
import { startDesign } from "../design/growth.js";
import { checkWidth } from "../design/matrix.js";
import { isDeclaredFactor } from "../design/terms/factor.js";
import { termOf } from "../design/terms/registry.js";
import { logit } from "../families/links/logit.js";
import { LINKS } from "../families/links/registry.js";
import { FAMILIES } from "../families/registry.js";
import type { Coefficients, ModelParameters } from "../model/parameters.js";
import { encodedProducts, matrixProducts } from "../model/products.js";
import { saveParameters } from "../model/saved-form.js";
import { Scorer } from "../model/scorer.js";
import { checkForFamily, checkForShape } from "../problem/option-rules.js";
import { type Examples, readArrays } from "./array-batch.js";
import { checkSizes, type LearnerBatch } from "./batch.js";
import { checkOutcomes, firstKind, targetOf } from "./classes.js";
import { indicesUnder, markColumns, roomFor, sizesOf } from "./layout.js";
import { type LearnerOptions, learnerOptions } from "./options.js";
import { type LearnerStart, packState, type SavedLearner, startFrom } from "./saved.js";
import { emptyPredictor, emptyState, type LearnerState, moveColumns } from "./state.js";
import { Stepper } from "./step.js";
import { readTableBatch } from "./table-batch.js";

/** What one update did with its rows. Rows of weight 0 count as neither. */
export interface UpdateResult {
  used: number;
  /** Left out for a missing value. */
  dropped: number;
}

/** A model that learns from rows as they come, and predicts at any time. Everything on it is synchronous. */
export class Learner<L extends Label = Label> extends Scorer<L> {
  private readonly options: LearnerOptions;
  private readonly isFactorOutcome: boolean;
  /** Left out until the first row. */
  private stepper: Stepper | undefined;
  /** The room for each variable's levels or words in the state's columns. */
  private room: number[] = [];
  /** The coefficients in the state's layout. Only those that a prediction needs are brought up to date. */
  private buffer = new Float64Array(0);

  constructor({ options, state, design }: LearnerStart) {
    const { formula, factors, model = "binary" } = options;
    const family = FAMILIES[model].create({ levels: 2, link: logit });
    super({ model, family, levels: [] as readonly Label[], intercepts: new Float64Array(0) } as ModelParameters);
    this.options = options;
    this.isFactorOutcome = formula !== undefined && isDeclaredFactor(outcomeOfFormula(formula), factors);
    // Coefficients are gathered on demand, or every update would cost as much as all columns.
    Object.defineProperty(this.parameters, "coefficients", { enumerable: true, get: () => this.allCoefficients() });
    if (state) this.publish(this.adopt(state, design).state);
  }

  /** Learns from one row or a batch: `{ x, y }`, or with a formula a table. A batch that is refused changes nothing. */
  update(data: Examples<L> | TableInput | Readonly<Record<string, unknown>>): UpdateResult {
    const { options } = this;
    const { formula } = options;
    if (formula === undefined) return this.learn(readArrays(data, this.parameters.columns, options));
    const table = data as TableInput;
    if (Array.isArray(table) && !table.length) return { used: 0, dropped: 0 };
    const known = this.parameters.design;
    const { design, intercept } = known
      ? { design: known, intercept: options.intercept }
      : startDesign(formula, table, options);
    return this.learn(readTableBatch(table, design, options, this.isFactorOutcome), intercept);
  }

  /** The saved learner. `createLearner` resumes it to the same bits, and `loadModel` scores with it. */
  toJSON(): SavedLearner {
    const options = structuredClone(this.options);
    if (!this.stepper) return { format: 1, learner: { options } };
    const state = packState(this.laidOut(this.stepper.state, sizesOf(this.parameters.design)));
    return { ...saveParameters(this.parameters), learner: { options, state } };
  }

  protected override multiplyMatrix(x: MatrixInput, width: number): Float64Array {
    const coefficients = this.bufferedCoefficients();
    checkShape(x);
    if ("indices" in x) this.refresh(x.indices, x.indices.length);
    else this.refresh(undefined, coefficients.columns);
    return matrixProducts(x, coefficients, width);
  }

  protected override multiplyTable(design: Predictors, inputs: Input[], rows: number, width: number): Float64Array {
    const coefficients = this.bufferedCoefficients();
    const encoder = encoderOf(design, inputs, this.parameters.design && this.room);
    const read = (row: number): number => {
      const count = encoder.read(row);
      this.refresh(encoder.indices, count);
      return count;
    };
    return encodedProducts({ ...encoder, read }, rows, coefficients, width);
  }

  /** `intercept` is what the formula says of it, which the first table settles. */
  private learn(batch: LearnerBatch, intercept?: boolean): UpdateResult {
    const { y, weights, offsets, dropped, design } = batch;
    const { options } = this;
    if (y.length) {
      const checked = this.check(batch);
      if (design && !this.stepper) options.intercept = intercept;
      const stepper = this.withRoom(this.stepper ?? this.adopt(checked, design));
      const read = batch.open(stepper, this.room);
      const classWeights = new Map(Object.entries(options.classWeights ?? {}));
      for (let i = 0; i < y.length; i++) {
        const weight = (weights?.[i] ?? 1) * (classWeights.size ? (classWeights.get(String(y[i])) ?? 1) : 1);
        stepper.step(read(i), targetOf(y[i], stepper.state, options), weight, offsets?.[i] ?? 0);
      }
      this.publish(stepper.state);
    }
    return { used: y.length, dropped };
  }

  /** The last refusals. Returns the state, which is a new one for the first batch. */
  private check(batch: LearnerBatch): LearnerState {
    const { y, weights, offsets, columns, locate, design } = batch;
    const { options, stepper } = this;
    const needsOffset = !design && !!offsets;
    const state = stepper?.state ?? { ...emptyState(firstKind(batch, options), 0), needsOffset };
    try {
      if (design) checkWidth(columns);
      checkSizes("The weight", locate, weights);
      checkSizes("The offset", locate, offsets);
      checkSizes("The outcome", locate, y);
      checkOutcomes(batch, state, options);
    } catch (error) {
      batch.undo?.();
      throw error;
    }
    if (state.needsOffset !== needsOffset)
      refuseData(`The learner has had ${needsOffset ? "no" : "an"} offset so far.`, "give one always or never");
    if (stepper) return state;
    // Only now is it known that the columns are few enough to make room for.
    const lines = state.kind === "multinomial" ? [] : [emptyPredictor(columns, Boolean(options.l1))];
    return { ...emptyState(state.kind, columns), needsOffset, lines };
  }

  /** Goes on from a state whose columns have this much room. */
  private adopt(state: LearnerState, design: Design | undefined, room = sizesOf(design)): Stepper {
    this.parameters.design = design;
    this.room = room;
    const isText = design && markColumns(design, room, (v) => termOf(design.variables[v]).variation === "words");
    this.stepper = new Stepper(state, this.options, isText);
    return this.stepper;
  }

  /** The stepper, or a new one if the design has outgrown its columns. */
  private withRoom(stepper: Stepper): Stepper {
    const { design } = this.parameters;
    const room = roomFor(sizesOf(design), this.room);
    return room.some((size, v) => size !== this.room[v])
      ? this.adopt(this.laidOut(stepper.state, room), design, room)
      : stepper;
  }

  /** The state with another amount of room for each variable. */
  private laidOut(state: LearnerState, room: number[]): LearnerState {
    const { design } = this.parameters;
    if (!design) return state;
    const indices = indicesUnder(design, this.room, room);
    return moveColumns(state, indices, widthOf(design.terms, room), Boolean(this.options.l1));
  }

  /** Shows the scorer the state, but for the coefficients. */
  private publish({ kind, link, levels, event, needsOffset, lines, counts }: LearnerState): void {
    const { design } = this.parameters;
    // A softmax over one class says all that is known so far.
    const model = levels.length === 1 ? "multinomial" : kind;
    Object.assign(this.parameters, {
      model,
      family: FAMILIES[model].create({ levels: levels.length, link: LINKS[link] }),
      levels,
      event: model === "binary" ? event : undefined,
      columns: design ? widthOf(design.terms, sizesOf(design)) : counts.length,
      intercepts: Float64Array.from(lines, (line) => line.intercept),
      needsOffset,
      fillsZeros: this.options.missing === "zero",
    } satisfies Omit<ModelParameters, "coefficients">);
  }

  private bufferedCoefficients(): Coefficients {
    if (!this.stepper) refuse("invalid-model", "The learner has seen no rows.", "call update first");
    const { lines, counts } = this.stepper.state;
    if (this.buffer.length !== lines.length * counts.length)
      this.buffer = new Float64Array(lines.length * counts.length);
    return { columns: counts.length, coefficients: this.buffer, fillsZeros: this.parameters.fillsZeros };
  }

  private refresh(columns: ArrayLike<number> | undefined, count: number): void {
    const stepper = this.stepper as Stepper;
    const { lines, counts } = stepper.state;
    for (let c = 0; c < lines.length; c++) {
      for (let k = 0; k < count; k++) {
        const column = columns ? columns[k] : k;
        this.buffer[c * counts.length + column] = stepper.coefficient(lines[c], column);
      }
    }
  }

  private allCoefficients(): Float64Array {
    const { stepper } = this;
    if (!stepper) return new Float64Array(0);
    const { columns, design } = this.parameters;
    const { lines } = stepper.state;
    const indices = design ? indicesUnder(design, sizesOf(design), this.room) : range(columns);
    return tabulate(lines.length * columns, (k) =>
      stepper.coefficient(lines[Math.floor(k / columns)], indices[k % columns]),
    );
  }
}

/** Starts a learner from options, or goes on from a saved learner or a fitted model, as an object or as JSON text. */
export function createLearner<L extends Label = Label>(from?: LearnerOptions | string | object): Learner<L> {
  if (typeof from === "string" || (typeof from === "object" && from && ("format" in from || "toJSON" in from))) {
    return new Learner<L>(startFrom(from));
  }
  const options = structuredClone(checkOptions(learnerOptions, from));
  checkForShape(options, options.formula !== undefined);
  checkForFamily(options, options.model ?? "binary", { hasOffset: false, intercept: true, outcomeName: "" });
  return new Learner<L>({ options });
}
