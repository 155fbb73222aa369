// Classes that come late, and what they do to the linear predictors.

import type { Label } from "../core/data.js";
import { log1p } from "../core/elementary.js";
import { findOutcome } from "../design/level-index.js";
import { sortLevels } from "../design/levels.js";
import { defaultEvent } from "../families/default-event.js";
import type { LearnerOptions } from "./options.js";
import { BLOCK, BlockLayout, COEFFICIENT, expire, type LearnerState, RecordLayout, TOTALS } from "./state.js";

/** The curvature that a late class's intercept starts with, for each row so far; and at most that of sixteen rows in doubt. */
const LATE_CURVATURE = { perRow: 1 / 25, most: 4 };

/** The index of a binary model's event among its levels. While there is one level, its role is a guess. */
export function eventOf(levels: readonly Label[], { positive }: LearnerOptions): number {
  if (positive !== undefined) return findOutcome(levels, positive) === 0 ? 0 : 1;
  if (levels.length === 2) return defaultEvent(levels);
  return levels[0] === true || levels[0] === 1 ? 0 : 1;
}

/** Adds a class to the state. */
export function addClass(state: LearnerState, label: Label, options: LearnerOptions): void {
  const before = state.levels;
  // An order that a fit was given stays, and new classes follow it.
  const isSorted = sortLevels(before).every((level, k) => level === before[k]);
  const levels = isSorted ? sortLevels([...before, label]) : [...before, label];
  state.levels = levels;
  if (state.model === "binary" && levels.length <= 2) {
    const wasEvent = state.event === 0;
    state.event = eventOf(levels, options);
    if (before.length && wasEvent !== (levels[state.event] === before[0])) multiplyPredictor(state, 0, -1);
    return;
  }
  if (state.model === "binary") {
    // The same probabilities as a softmax: half of the linear predictor for the event, and half against it for the other.
    state.model = "multinomial";
    arrangePredictors(state, [0, 0]);
    for (const c of [0, 1]) multiplyPredictor(state, c, c === state.event ? 0.5 : -0.5);
  }
  const sources = levels.map((level) => before.indexOf(level));
  arrangePredictors(state, sources);
  startPredictor(state, levels.indexOf(label));
}

/** Puts the classes in another order, which changes no probability. */
export function orderClasses(state: LearnerState, levels: readonly Label[]): void {
  if (state.model === "binary") state.event = levels.indexOf(state.levels[state.event]);
  if (state.model === "multinomial")
    arrangePredictors(
      state,
      levels.map((level) => state.levels.indexOf(level)),
    );
  state.levels = [...levels];
}

/** Linear predictor c becomes a copy of the present one `sources[c]`, or a blank if that is -1. */
function arrangePredictors(state: LearnerState, sources: number[]): void {
  const { records, blocks, columns } = state;
  const from = RecordLayout.of(state);
  const to = new RecordLayout(state, sources.length);
  const arranged = new Float64Array(columns * to.length);
  for (let j = 0; j < columns; j++) {
    for (let k = 0; k < to.coefficientsAt; k++) arranged[j * to.length + k] = records[j * from.length + k];
    for (let c = 0; c < sources.length; c++) {
      for (let k = 0; sources[c] >= 0 && k < to.coefficientLength; k++)
        arranged[to.coefficient(j, c) + k] = records[from.coefficient(j, sources[c]) + k];
    }
  }
  const { length } = BlockLayout.of(state);
  state.records = arranged;
  state.blocks = sources.map((source, c) =>
    source < 0 ? new Float64Array(length) : sources.indexOf(source) < c ? blocks[source].slice() : blocks[source],
  );
}

function multiplyPredictor(state: LearnerState, c: number, factor: number): void {
  const record = RecordLayout.of(state);
  const { solution, barriers } = BlockLayout.of(state);
  const block = state.blocks[c];
  block[BLOCK.start] *= factor;
  for (let k = solution; k < barriers; k++) block[k] *= factor;
  for (let j = 0; j < state.columns; j++) {
    state.records[record.coefficient(j, c) + COEFFICIENT.linear] *= factor;
    if (state.hasStart) state.records[record.coefficient(j, c) + COEFFICIENT.start] *= factor;
  }
}

/**
 * A new class starts at the mean of the other linear predictors, which is never the highest, so it claims no row. It
 * has one row among all so far, and its first steps must not make it common.
 */
function startPredictor(state: LearnerState, added: number): void {
  const { blocks, records, totals } = state;
  const record = RecordLayout.of(state);
  const layout = BlockLayout.of(state);
  const block = blocks[added];
  const others = blocks.length - 1;
  for (const [c, other] of blocks.entries()) {
    if (c === added) continue;
    block[BLOCK.start] += (other[BLOCK.start] + other[layout.solution]) / others;
    for (let j = 0; state.hasStart && j < state.columns; j++)
      records[record.coefficient(j, added) + COEFFICIENT.start] +=
        records[record.coefficient(j, c) + COEFFICIENT.start] / others;
  }
  const rows = totals[TOTALS.count] / totals[TOTALS.inflation];
  const weight = totals[TOTALS.weight] + totals[TOTALS.fitWeight];
  block[BLOCK.start] -= log1p(rows / (others || 1));
  block[layout.hessian(0, 0)] = rows && weight * Math.min(LATE_CURVATURE.perRow, LATE_CURVATURE.most / rows);
  expire(block);
}
