import type { Label, MatrixInput, TableInput } from "../core/data.js";
import { FastlogitError, refuseOption } from "../core/error.js";
import { checkOptions } from "../core/options.js";
import { checkShape, refuseData } from "../core/rows.js";
import { indicesWhere, range } from "../core/vectors.js";
import { checkWidth } from "../formula/matrix.js";
import { isDeclaredFactor } from "../formula/predictors.js";
import { outcomeOfFormula } from "../formula/terms.js";
import { type Design, encoderOf, type Input, widthOf } from "../scoring/design.js";
import type { Parameters } from "../scoring/parameters.js";
import { saveParameters } from "../scoring/saved.js";
import { Scorer } from "../scoring/scorer.js";
import { encodedProducts, matrixProducts, type Slopes } from "../scoring/scores.js";
import { type Batch, checkSizes, type Examples, readArrays } from "./batch.js";
import { checkOutcomes, firstKind, targetOf } from "./classes.js";
import { Descent, type Row } from "./descent.js";
import { markColumns, placesUnder, roomFor, sizesOf } from "./layout.js";
import { MOST_WHITENED } from "./moments.js";
import { type LearnerOptions, learnerOptions } from "./options.js";
import { packState, type SavedLearner, type Start, startFrom } from "./saved.js";
import { emptyLine, emptyState, moveColumns, type State } from "./state.js";
import { firstDesign, readTableBatch } from "./tables.js";

export type { Examples, LearnerOptions, SavedLearner };

/** What one update did with its rows. Rows of weight 0 count as neither. */
export interface UpdateResult {
  used: number;
  /** Left out for a missing value. */
  dropped: number;
}

/** A model that learns from rows as they come, and predicts at any time. Everything on it is synchronous. */
export class Learner<L extends Label = Label> extends Scorer<L> {
  private options: LearnerOptions;
  private readonly isFactorOutcome: boolean;
  private design: Design | undefined;
  /** The room for each variable's levels or words in the state's columns. */
  private room: number[];
  private descent: Descent | undefined;
  /** The slopes in the state's layout. Only those that a prediction needs are brought up to date. */
  private buffer = new Float64Array(0);

  constructor({ options, state, design }: Start) {
    super({ levels: [] as readonly Label[] } as Parameters);
    const { formula, factors } = options;
    this.options = options;
    this.isFactorOutcome = formula !== undefined && isDeclaredFactor(outcomeOfFormula(formula), factors);
    this.design = design;
    this.room = sizesOf(design);
    // Slopes are gathered on demand, or every update would cost as much as all columns.
    Object.defineProperty(this.parameters, "coefficients", { enumerable: true, get: () => this.allSlopes() });
    Object.assign(this.parameters, { kind: options.model ?? "binary", intercepts: new Float64Array(0) });
    if (state) this.adopt(state);
    this.publish();
  }

  /** Learns from one row or a batch: `{ x, y }`, or with a formula a table. A batch that is refused changes nothing. */
  update(data: Examples<L> | TableInput | Readonly<Record<string, unknown>>): UpdateResult {
    const { formula } = this.options;
    const batch = formula === undefined ? this.learnArrays(data) : this.learnTable(formula, data as TableInput);
    this.publish();
    return { used: batch?.y.length ?? 0, dropped: batch?.dropped ?? 0 };
  }

  /** The saved learner. `createLearner` resumes it to the same bits, and `loadModel` scores with it. */
  toJSON(): SavedLearner {
    const options = structuredClone(this.options);
    if (!this.descent) return { format: 1, learner: { options } };
    const state = packState(this.laidOut(this.descent.state, sizesOf(this.design)));
    return { ...structuredClone(saveParameters(this.parameters)), learner: { options, state } };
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
    const encoder = encoderOf(design, inputs, this.design && this.room);
    const read = (row: number): number => {
      const count = encoder.read(row);
      this.refresh(encoder.indices, count);
      return count;
    };
    return encodedProducts({ ...encoder, read }, rows, slopes, width);
  }

  private learnArrays(data: unknown): Batch {
    const batch = readArrays(data, this.descent?.state.counts.length, this.options);
    if (!batch.y.length) return batch;
    const { columns } = batch;
    const state = this.check(batch, columns);
    if (this.descent && state.needsOffset !== (batch.offsets !== undefined)) {
      refuseData(`The learner has had ${state.needsOffset ? "an" : "no"} offset so far; give one always or never.`);
    }
    const descent = this.started(state.kind, columns);
    descent.state.needsOffset = batch.offsets !== undefined;
    this.learn(descent, batch, (i) => {
      const row = batch.read(i);
      // A narrow sparse matrix is treated as dense. In a wide one, only columns that every row stores are centred.
      const stored = columns > MOST_WHITENED ? row.indices : undefined;
      if (!descent.state.rows) descent.begin(Array.from(stored ?? range(columns)).slice(0, stored && row.count));
      else if (stored) descent.narrowTo(row);
      return row;
    });
    return batch;
  }

  private learnTable(formula: string, data: TableInput): Batch | undefined {
    if (Array.isArray(data) && !data.length) return undefined;
    const [design, intercept] = this.design
      ? [this.design, this.options.intercept]
      : firstDesign(formula, data, this.options);
    const batch = readTableBatch(data, design, this.options, this.isFactorOutcome);
    if (!batch.y.length) return batch;
    let kind: State["kind"];
    try {
      const columns = widthOf(design.terms, sizesOf(design));
      checkWidth(columns);
      kind = this.check(batch, columns).kind;
    } catch (error) {
      batch.undo();
      throw error;
    }
    if (!this.descent) {
      this.options = { ...this.options, intercept };
      this.design = design;
      this.room = sizesOf(design);
    }
    let descent = this.started(kind, widthOf(design.terms, this.room));
    const room = roomFor(design, this.room);
    if (room.some((size, v) => size !== this.room[v])) {
      const state = this.laidOut(descent.state, room);
      this.room = room;
      descent = this.adopt(state);
    }
    if (!descent.state.rows) {
      const isSparse = markColumns(design, room, ["levels", "words"]);
      descent.begin([...indicesWhere(isSparse.length, (column) => !isSparse[column])]);
    }
    this.learn(descent, batch, batch.open(room));
    return batch;
  }

  /** The last refusals. Returns the state, or a stand-in without columns before the first row. */
  private check(batch: Batch, columns: number): State {
    const state = this.descent?.state ?? emptyState(firstKind(batch, this.options), 0);
    checkSizes(batch);
    checkOutcomes(batch, state, this.options, columns);
    return state;
  }

  private learn(descent: Descent, { y, weights, offsets }: Batch, read: (row: number) => Row): void {
    const classWeights = new Map(Object.entries(this.options.classWeights ?? {}));
    for (let i = 0; i < y.length; i++) {
      const weight = (weights?.[i] ?? 1) * (classWeights.size ? (classWeights.get(String(y[i])) ?? 1) : 1);
      descent.step(read(i), targetOf(y[i], descent, this.options), weight, offsets?.[i] ?? 0);
    }
  }

  private started(kind: State["kind"], columns: number): Descent {
    if (this.descent) return this.descent;
    const lines = kind === "multinomial" ? [] : [emptyLine(columns, Boolean(this.options.l1))];
    return this.adopt({ ...emptyState(kind, columns), lines });
  }

  private adopt(state: State): Descent {
    const isText = this.design && markColumns(this.design, this.room, ["words"]);
    this.descent = new Descent(state, this.options, (column) => isText?.[column] === 1);
    return this.descent;
  }

  /** The state with another amount of room for each variable. */
  private laidOut(state: State, room: number[]): State {
    const { design } = this;
    if (!design) return state;
    const places = placesUnder(design, this.room, room);
    return moveColumns(state, places, widthOf(design.terms, room), Boolean(this.options.l1));
  }

  /** Shows the scorer the state, but for the slopes. */
  private publish(): void {
    if (!this.descent) return;
    const { design } = this;
    const { kind, link, levels, event, needsOffset, lines, counts } = this.descent.state;
    Object.assign(this.parameters, {
      // A softmax over one class says all that is known so far.
      kind: levels.length === 1 ? "multinomial" : kind,
      link,
      levels,
      event,
      columns: design ? widthOf(design.terms, sizesOf(design)) : counts.length,
      intercepts: Float64Array.from(lines, (line) => line.intercept),
      design,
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
    const { descent, design } = this;
    if (!descent) return new Float64Array(0);
    const { columns } = this.parameters;
    const places = design ? placesUnder(design, sizesOf(design), this.room) : range(columns);
    const slopes = new Float64Array(descent.state.lines.length * columns);
    descent.state.lines.forEach((line, c) => {
      for (let j = 0; j < columns; j++) slopes[c * columns + j] = descent.slope(line, places[j]);
    });
    return slopes;
  }
}

/** Starts a learner from options, or goes on from a saved learner or a fitted model, as an object or as JSON text. */
export function createLearner<L extends Label = Label>(from?: LearnerOptions | string | object): Learner<L> {
  if (typeof from === "string" || (typeof from === "object" && from && ("format" in from || "toJSON" in from))) {
    return new Learner<L>(startFrom(from));
  }
  const options = structuredClone(checkOptions(learnerOptions, from));
  const { formula, weights, factors, model, positive, classWeights } = options;
  if (formula === undefined && (weights !== undefined || factors)) {
    refuseOption("The options weights and factors name columns; give a formula too.");
  }
  if ((positive !== undefined && (model ?? "binary") !== "binary") || (classWeights && model === "linear")) {
    const name = positive === undefined ? "classWeights" : "positive";
    refuseOption(`A ${model} model has no use for the option ${name}; leave it out.`);
  }
  return new Learner<L>({ options });
}
