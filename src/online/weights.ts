// The learner's sums of weights: their range, and what a half-life leaves of them.
import { expm1 } from "../core/elementary.js";
import { BLOCK, BlockLayout, COEFFICIENT, expire, type LearnerState, MOMENTS, RecordLayout, TOTALS } from "./state.js";

/** Weights are kept within this factor of 1, so that their products with squared values stay finite. */
export const WEIGHT_RANGE = 2 ** 48;

/** Multiplies the weight of every row so far by a factor. */
function scaleWeights(state: LearnerState, factor: number): void {
  const { records, totals, blocks } = state;
  const record = RecordLayout.of(state);
  const layout = BlockLayout.of(state);
  for (const field of [
    TOTALS.weight,
    TOTALS.fitWeight,
    TOTALS.stored,
    TOTALS.recentCurvature,
    TOTALS.shrinkageCurvature,
  ])
    totals[field] *= factor;
  for (let column = 0; column < state.columns; column++) {
    for (let c = 0; c < blocks.length; c++) {
      records[record.coefficient(column, c) + COEFFICIENT.linear] *= factor;
      records[record.coefficient(column, c) + COEFFICIENT.precision] *= factor;
    }
    if (!state.standardizes) continue;
    records[column * record.length + MOMENTS.sum] *= factor;
    records[column * record.length + MOMENTS.squares] *= factor;
  }
  for (const block of blocks) {
    block[BLOCK.weight] *= factor;
    block[BLOCK.solvedAt] *= factor;
    for (let k = layout.linear; k < layout.length; k++) block[k] *= factor;
    expire(block);
  }
}

/** Before a row of this weight: makes it the unit of weights, if it is the first or far the heaviest. */
export function admitWeight(state: LearnerState, weight: number): void {
  if (weight <= WEIGHT_RANGE * state.weightScale) return;
  if (state.weightScale) scaleWeights(state, state.weightScale / weight);
  state.weightScale = weight;
}

/** Takes the inflation of new rows' weights back to 1, once it is large. This visits every column, but seldom. */
export function deflate(state: LearnerState): void {
  const { totals } = state;
  const inflation = totals[TOTALS.inflation];
  if (inflation < WEIGHT_RANGE) return;
  scaleWeights(state, 1 / inflation);
  totals[TOTALS.count] /= inflation;
  totals[TOTALS.inflation] = 1;
}

/** Lets the rows so far count for no more than they would have under a half-life. */
export function applyHalfLife({ totals }: LearnerState, halfLife: number): void {
  const mostRows = -1 / expm1(-Math.LN2 / halfLife);
  totals[TOTALS.inflation] = Math.max(totals[TOTALS.inflation], totals[TOTALS.count] / mostRows);
}
