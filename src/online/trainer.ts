// A learner's state with its design: what an update changes, and the coefficients that follow from it.
import { range, tabulate } from "../core/vectors.js";
import { type Design, widthOf } from "../design/design.js";
import { findLevel, findOutcome } from "../design/level-index.js";
import type { Family } from "../families/family.js";
import { levelCode } from "../families/levels.js";
import type { LearnerBatch } from "./batch.js";
import { addClass } from "./classes.js";
import { indicesUnder, markStandardized, roomFor, sizesOf, treatmentsOf } from "./layout.js";
import { startNewLevels } from "./new-levels.js";
import type { LearnerOptions } from "./options.js";
import type { Classes } from "./outcome.js";
import type { Subject } from "./resident.js";
import { type ColumnTreatments, learnSteps } from "./schedule.js";
import { Solution } from "./solution.js";
import { familyOf, type LearnerState, moveColumns } from "./state.js";
import { type Responses, stepsOf } from "./steps.js";

/** Learns batches that have been checked. */
export class Trainer implements Subject {
  family: Family;
  localIndices: Int32Array | undefined;
  /** The room for each variable's levels or words in the state's columns. */
  room: number[];
  private treatments: ColumnTreatments | undefined;
  private solved: Solution | undefined;
  private all: Float64Array | undefined;

  /** The state has a column for each of the design's. */
  constructor(
    public state: LearnerState,
    public design: Design | undefined,
    readonly options: LearnerOptions,
  ) {
    this.family = familyOf(state);
    this.room = sizesOf(design);
  }

  /** The model after all rows so far. */
  get solution(): Solution {
    this.solved ??= new Solution(this);
    return this.solved;
  }

  /** The coefficients of the design's columns, without the spare room. */
  coefficients(): Float64Array {
    const { design, room, state } = this;
    this.all ??= this.solution.coefficients(
      design ? indicesUnder(design, sizesOf(design), room) : range(state.columns),
    );
    return this.all;
  }

  /** The state without the spare room. */
  compactState(): LearnerState {
    return this.laidOut(sizesOf(this.design));
  }

  learn(batch: LearnerBatch, classes: Classes | undefined): void {
    this.solved = undefined;
    this.all = undefined;
    this.prepareColumns(batch);
    const responses = this.responsesOf(batch, classes);
    let first = 0;
    const learnUpTo = (end: number): void => {
      if (classes) this.numberClasses(classes, responses.outcomes, first, end);
      if (first < end)
        for (const steps of stepsOf(batch, this.room, responses, [first, end], this.state))
          learnSteps(this, steps, this.treatments);
      first = end;
    };
    for (const [code, label] of classes?.labels.entries() ?? []) {
      if (this.state.levels.includes(label)) continue;
      learnUpTo((classes as Classes).firstRows[code]);
      addClass(this.state, label, this.options);
      this.family = familyOf(this.state);
    }
    learnUpTo(batch.y.length);
  }

  /** Makes room for the batch's levels and words, and notes how each column is learnt. */
  private prepareColumns({ design, inferred, firstBlanks, hasNewKinds }: LearnerBatch): void {
    const room = roomFor(sizesOf(design), this.room);
    const hasGrown = room.some((size, v) => size !== this.room[v]);
    if (hasGrown) {
      this.state = this.laidOut(room);
      this.room = room;
      this.localIndices = undefined;
      startNewLevels(this.state, design as Design, room);
    }
    this.design = design;
    if (inferred) this.state.inferred = inferred;
    const isNew = hasGrown || hasNewKinds || !this.state.rows;
    if (isNew) markStandardized(this.state, design, room, this.options.standardize);
    if (design && (isNew || !this.treatments)) this.treatments = treatmentsOf(design, room, firstBlanks);
  }

  private laidOut(room: number[]): LearnerState {
    const { design, state } = this;
    return design ? moveColumns(state, indicesUnder(design, this.room, room), widthOf(design.terms, room)) : state;
  }

  private responsesOf({ y, weights, offsets }: LearnerBatch, classes: Classes | undefined): Responses {
    const { weightKind, classWeights } = this.options;
    const [frequencies, shares] = weightKind === "frequency" ? [weights, undefined] : [undefined, weights];
    const outcomes = classes ? new Float64Array(y.length) : new Float64Array(y as ArrayLike<number>);
    if (!classes || !classWeights) return { outcomes, weights: shares, frequencies, offsets };
    const named = Object.keys(classWeights);
    const ofClasses = classes.labels.map((label) => {
      const index = this.options.similarLevels === "keep" ? findLevel(named, label) : findOutcome(named, label);
      return index < 0 ? 1 : classWeights[named[index]];
    });
    const weighted = tabulate(y.length, (row) => (shares ? shares[row] : 1) * ofClasses[classes.codes[row]]);
    return { outcomes, weights: weighted, frequencies, offsets };
  }

  /** Writes the family's number for the class of each row from `first` up to `end`. */
  private numberClasses({ labels, codes }: Classes, outcomes: Float64Array, first: number, end: number): void {
    const { model, levels, event } = this.state;
    const numbers = labels.map((label) =>
      levelCode({ event: model === "binary" ? event : undefined }, levels.indexOf(label)),
    );
    for (let row = first; row < end; row++) outcomes[row] = numbers[codes[row]];
  }
}
