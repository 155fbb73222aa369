import type { Label, MatrixInput } from "../core/data.js";
import { FastlogitError, refuseData } from "../core/error.js";
import { checkOptions } from "../core/options.js";
import { checkShape } from "../core/rows.js";
import type { TableInput } from "../core/table.js";
import { range, tabulate } from "../core/vectors.js";
import { type Design, encoderOf, type Input, widthOf } from "../design/design.js";
import { outcomeOfFormula } from "../design/formula/expansion.js";
import { checkWidth } from "../design/matrix.js";
import { isDeclaredFactor } from "../design/predictors.js";
import type { Parameters } from "../model/parameters.js";
import { encodedProducts, matrixProducts, type Slopes } from "../model/products.js";
import { saveParameters } from "../model/saved-parameters.js";
import { Scorer } from "../model/scorer.js";
import { checkForKind, checkForShape } from "../problem/option-rules.js";
import { type Examples, readArrays } from "./array-batch.js";
import { type Batch, checkSizes } from "./batch.js";
import { checkOutcomes, firstKind, targetOf } from "./classes.js";
import { markColumns, placesUnder, roomFor, sizesOf } from "./layout.js";
import { type LearnerOptions, learnerOptions } from "./options.js";
import { packState, type SavedLearner, type Start, startFrom } from "./saved.js";
import { emptyLine, emptyState, moveColumns, type State } from "./state.js";
import { Descent } from "./step.js";
import { firstDesign, readTableBatch } from "./table-batch.js";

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
  private descent: Descent | undefined;
  /** The room for each variable's levels or words in the state's columns. */
  private room: number[] = [];
  /** The slopes in the state's layout. Only those that a prediction needs are brought up to date. */
  private buffer = new Float64Array(0);

  constructor({ options, state, design }: Start) {
    const { formula, factors, model = "binary" } = options;
    super({ kind: model, levels: [] as readonly Label[], intercepts: new Float64Array(0) } as Parameters);
    this.options = options;
    this.isFactorOutcome = formula !== undefined && isDeclaredFactor(outcomeOfFormula(formula), factors);
    // Slopes are gathered on demand, or every update would cost as much as all columns.
    Object.defineProperty(this.parameters, "coefficients", { enumerable: true, get: () => this.allSlopes() });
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
    const [design, intercept] = known ? [known, options.intercept] : firstDesign(formula, table, options);
    return this.learn(readTableBatch(table, design, options, this.isFactorOutcome), intercept);
  }

  /** The saved learner. `createLearner` resumes it to the same bits, and `loadModel` scores with it. */
  toJSON(): SavedLearner {
    const options = structuredClone(this.options);
    if (!this.descent) return { format: 1, learner: { options } };
    const state = packState(this.laidOut(this.descent.state, sizesOf(this.parameters.design)));
    return { ...saveParameters(this.parameters), learner: { options, state } };
  }

  protected override multiplyMatrix(x: MatrixInput, width: number): Float64Array {
    const slopes = this.slopes();
    checkShape(x);
    if ("indices" in x) this.refresh(x.indices, x.indices.length);
    else this.refresh(undefined, slopes.columns);
    return matrixProducts(x, slopes, width);
  }

  protected override multiplyTable(design: Design, inputs: Input[], rows: number, width: number): Float64Array {
    const slopes = this.slopes();
    const encoder = encoderOf(design, inputs, this.parameters.design && this.room);
    const read = (row: number): number => {
      const count = encoder.read(row);
      this.refresh(encoder.indices, count);
      return count;
    };
    return encodedProducts({ ...encoder, read }, rows, slopes, width);
  }

  /** `intercept` is what the formula says of it, which the first table settles. */
  private learn(batch: Batch, intercept?: boolean): UpdateResult {
    const { y, weights, offsets, dropped, design } = batch;
    const { options } = this;
    if (y.length) {
      const checked = this.check(batch);
      if (design && !this.descent) options.intercept = intercept;
      const descent = this.withRoom(this.descent ?? this.adopt(checked, design));
      const read = batch.open(descent, this.room);
      const classWeights = new Map(Object.entries(options.classWeights ?? {}));
      for (let i = 0; i < y.length; i++) {
        const weight = (weights?.[i] ?? 1) * (classWeights.size ? (classWeights.get(String(y[i])) ?? 1) : 1);
        descent.step(read(i), targetOf(y[i], descent.state, options), weight, offsets?.[i] ?? 0);
      }
      this.publish(descent.state);
    }
    return { used: y.length, dropped };
  }

  /** The last refusals. Returns the state, which is a new one for the first batch. */
  private check(batch: Batch): State {
    const { y, weights, offsets, columns, place, design } = batch;
    const { options, descent } = this;
    const needsOffset = !design && !!offsets;
    const state = descent?.state ?? { ...emptyState(firstKind(batch, options), 0), needsOffset };
    try {
      if (design) checkWidth(columns);
      checkSizes("The weight", place, weights);
      checkSizes("The offset", place, offsets);
      checkSizes("The outcome", place, y);
      checkOutcomes(batch, state, options);
    } catch (error) {
      batch.undo?.();
      throw error;
    }
    if (state.needsOffset !== needsOffset)
      refuseData(`The learner has had ${needsOffset ? "no" : "an"} offset so far; give one always or never.`);
    if (descent) return state;
    // Only now is it known that the columns are few enough to make room for.
    const lines = state.kind === "multinomial" ? [] : [emptyLine(columns, Boolean(options.l1))];
    return { ...emptyState(state.kind, columns), needsOffset, lines };
  }

  /** Goes on from a state whose columns have this much room. */
  private adopt(state: State, design: Design | undefined, room = sizesOf(design)): Descent {
    this.parameters.design = design;
    this.room = room;
    const isText = design && markColumns(design, room, (v) => design.variables[v].words);
    this.descent = new Descent(state, this.options, isText);
    return this.descent;
  }

  /** The descent, or a new one if the design has outgrown its columns. */
  private withRoom(descent: Descent): Descent {
    const { design } = this.parameters;
    const room = roomFor(sizesOf(design), this.room);
    return room.some((size, v) => size !== this.room[v])
      ? this.adopt(this.laidOut(descent.state, room), design, room)
      : descent;
  }

  /** The state with another amount of room for each variable. */
  private laidOut(state: State, room: number[]): State {
    const { design } = this.parameters;
    if (!design) return state;
    const places = placesUnder(design, this.room, room);
    return moveColumns(state, places, widthOf(design.terms, room), Boolean(this.options.l1));
  }

  /** Shows the scorer the state, but for the slopes. */
  private publish({ kind, link, levels, event, needsOffset, lines, counts }: State): void {
    const { design } = this.parameters;
    Object.assign(this.parameters, {
      // A softmax over one class says all that is known so far.
      kind: levels.length === 1 ? "multinomial" : kind,
      link,
      levels,
      event,
      columns: design ? widthOf(design.terms, sizesOf(design)) : counts.length,
      intercepts: Float64Array.from(lines, (line) => line.intercept),
      needsOffset,
      fillsZeros: this.options.missing === "zero",
    } satisfies Omit<Parameters, "coefficients">);
  }

  private slopes(): Slopes {
    if (!this.descent) throw new FastlogitError("invalid-model", "The learner has seen no rows; call update first.");
    const { lines, counts } = this.descent.state;
    if (this.buffer.length !== lines.length * counts.length)
      this.buffer = new Float64Array(lines.length * counts.length);
    return { columns: counts.length, coefficients: this.buffer, fillsZeros: this.parameters.fillsZeros };
  }

  private refresh(columns: ArrayLike<number> | undefined, count: number): void {
    const descent = this.descent as Descent;
    const { lines, counts } = descent.state;
    for (let c = 0; c < lines.length; c++) {
      for (let k = 0; k < count; k++) {
        const column = columns ? columns[k] : k;
        this.buffer[c * counts.length + column] = descent.slope(lines[c], column);
      }
    }
  }

  private allSlopes(): Float64Array {
    const { descent } = this;
    if (!descent) return new Float64Array(0);
    const { columns, design } = this.parameters;
    const { lines } = descent.state;
    const places = design ? placesUnder(design, sizesOf(design), this.room) : range(columns);
    return tabulate(lines.length * columns, (k) => descent.slope(lines[Math.floor(k / columns)], places[k % columns]));
  }
}

/** Starts a learner from options, or goes on from a saved learner or a fitted model, as an object or as JSON text. */
export function createLearner<L extends Label = Label>(from?: LearnerOptions | string | object): Learner<L> {
  if (typeof from === "string" || (typeof from === "object" && from && ("format" in from || "toJSON" in from))) {
    return new Learner<L>(startFrom(from));
  }
  const options = structuredClone(checkOptions(learnerOptions, from));
  checkForShape(options, options.formula !== undefined);
  checkForKind(options, options.model ?? "binary", { hasOffset: false, intercept: true, outcomeName: "" });
  return new Learner<L>({ options });
}
