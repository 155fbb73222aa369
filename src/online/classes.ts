// The outcome of a learner: which model it asks for, and classes that come late.
import type { Label } from "../core/data.js";
import { log1p } from "../core/elementary.js";
import { refuse, refuseData } from "../core/error.js";
import { addScaled, scale } from "../core/vectors.js";
import { option, type Phrase, phrase, quote, quoteList, useOption } from "../core/wording.js";
import { MOST_COEFFICIENTS } from "../design/design.js";
import { sortLevels } from "../design/levels.js";
import type { LearnerBatch } from "./batch.js";
import type { LearnerOptions } from "./options.js";
import { emptyPredictor, type LearnerState, type PredictorState, priorRows } from "./state.js";

const MOST_CLASSES = 10_000;

/** The most curvature that a late class starts with: that of sixteen rows in doubt. */
const LATE_CURVATURE = 4;

const isFraction = (label: Label): boolean => typeof label === "number" && !Number.isInteger(label);

/** The model that the first batch starts. */
export function firstKind(
  { y, isFactorOutcome }: LearnerBatch,
  { model, positive }: LearnerOptions,
): LearnerState["kind"] {
  const mayBeLinear = positive === undefined && !isFactorOutcome;
  return model ?? (mayBeLinear && Array.from(y).some(isFraction) ? "linear" : "binary");
}

/** Refuses a batch whose outcomes the learner cannot take. Changes nothing. */
export function checkOutcomes(batch: LearnerBatch, state: LearnerState, options: LearnerOptions): void {
  const { y, locate, offsets, columns } = batch;
  const { kind, link } = state;
  const { model, positive } = options;
  const levels = new Set(state.levels);
  const type = kind === "linear" ? "number" : typeof (state.levels[0] ?? y[0]);
  const isOpen = model === undefined && positive === undefined;
  if (offsets && kind === "multinomial") refuseData("A multinomial model takes no offset.", "leave it out");
  for (let row = 0; row < y.length; row++) {
    const label = y[row];
    const found = (): Phrase => phrase`The outcome is ${quote(label)} in ${locate(row)}`;
    if (typeof label !== type) refuseData(phrase`${found()}.`, `use a ${type}, as the ${kind} model has so far`);
    if (kind === "linear" || levels.has(label)) continue;
    levels.add(label);
    if (kind === "binary") {
      if (isOpen && type === "number" && !batch.isFactorOutcome && (levels.size > 2 || isFraction(label))) {
        refuse(
          "ambiguous-model",
          phrase`${found()}, so it may be a class or a quantity.`,
          useOption("model", "multinomial", "for classes"),
          useOption("model", "linear", "for amounts"),
        );
      }
      if (levels.size > 2 && (!isOpen || link !== "logit" || offsets)) {
        refuseData(
          phrase`${found()}, a third class.`,
          `use ${quoteList([...levels].slice(0, 2))}`,
          useOption("model", "multinomial"),
        );
      }
      if (levels.size === 2 && positive !== undefined && ![...levels].map(String).includes(String(positive))) {
        refuseData(
          phrase`${found()}, so neither class is the positive one, ${quote(positive)}.`,
          phrase`correct ${option("positive")}`,
        );
      }
    }
  }
  if (levels.size > MOST_CLASSES || (levels.size > 2 ? levels.size : 1) * columns >= MOST_COEFFICIENTS) {
    refuse(
      "limit",
      `${levels.size} classes and ${columns} columns are too many for a learner.`,
      "merge classes",
      "drop columns",
    );
  }
}

/** What the loss compares a row's scores with. A new class is added on the way. */
export function targetOf(label: Label, state: LearnerState, options: LearnerOptions): number {
  if (state.kind === "linear") return label as number;
  if (!state.levels.includes(label)) addClass(label, state, options);
  const index = state.levels.indexOf(label);
  return state.kind === "binary" ? Number(index === state.event) : index;
}

function addClass(label: Label, state: LearnerState, { positive, l1 }: LearnerOptions): void {
  const before = state.levels;
  // An order that a fit was given stays, and new classes follow it.
  const isSorted = sortLevels(before).every((level, k) => level === before[k]);
  const levels = isSorted ? sortLevels([...before, label]) : [...before, label];
  state.levels = levels;
  if (state.kind === "binary" && levels.length <= 2) {
    const wasEvent = state.event === 0;
    const isFirst =
      positive === undefined
        ? !before.length && (label === true || label === 1)
        : String(levels[0]) === String(positive);
    state.event = isFirst ? 0 : 1;
    // With one class, its role was a guess.
    if (levels.length === 2 && wasEvent !== (levels[state.event] === before[0])) multiplyPredictor(state.lines[0], -1);
    return;
  }
  if (state.kind === "binary") {
    // The same probabilities as a softmax: half of the score for the event, and half against it for the other.
    state.kind = "multinomial";
    state.lines.push(structuredClone(state.lines[0]));
    for (const c of [0, 1]) multiplyPredictor(state.lines[c], c === state.event ? 0.5 : -0.5);
  }
  // The mean of the other lines never has the top score, so the new class starts without claiming any row.
  const line = emptyPredictor(state.counts.length, Boolean(l1));
  for (const other of state.lines) {
    line.intercept += other.intercept / before.length;
    addScaled(line.slopes, 1 / before.length, other.slopes);
  }
  // It has one row among all so far, and its first steps must not make it common.
  const rows = state.rows + priorRows(state);
  line.intercept -= log1p(rows / (before.length || 1));
  line.curvature = Math.min(rows / 25, LATE_CURVATURE);
  state.lines = levels.map((level) => state.lines[before.indexOf(level)] ?? line);
}

function multiplyPredictor(line: PredictorState, factor: number): void {
  line.intercept *= factor;
  for (const values of [line.slopes, line.start, line.applied]) scale(values, factor);
  scale(line.due, Math.abs(factor));
}
