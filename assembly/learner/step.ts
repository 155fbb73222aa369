// One step for each row: read it, take the family's loss, and add its quadratic to the block and to the other columns.
import { exp } from "../simd/elementary";
import { flushRows, multiplyBlock, presentRow, queueRow, setFactors } from "./block";
import { adaptShrinkage, multiplyDiagonal, priorPrecision, updateDiagonal } from "./diagonal";
import { differentiate, expandLoss } from "./loss";
import { addToMeans, addToMoments, readCentred, readSparse } from "./reading";
import { copyScales, outlierWeight, raiseScales } from "./scales";
import { renewSolution } from "./solve";
import { Doubles, Integers, Learner } from "./state";
import { addGapLoss, writeGapValues, writeThresholds } from "./thresholds";

/** Some rows. `counts` and `offsets` may be 0, for counts of 1 and no offsets. */
@unmanaged
export class Rows {
  values: Doubles;
  /** 0 for dense rows, whose columns are the centred ones. */
  indices: Integers;
  starts: Integers;
  weights: Doubles;
  outcomes: Doubles;
  /** How many repeated rows each stands for. Its weight allows for that already. */
  counts: Doubles;
  offsets: Doubles;
}

/** A block is solved again once the rows since have this much leverage, or this share of the weight. */
const DUE_LEVERAGE: f64 = 2;
const DUE_GROWTH: f64 = 1.0 / 8;
/** It is solved at once for a row that may move its own linear predictor this far. */
const HEAVY_MOVE: f64 = 0.25;
/** A row whose gradient is below this, for each unit of weight, is predicted as well as can be, and raises no scale. */
const NEGLIGIBLE_GRADIENT: f64 = 1e-3;

function hasArray(array: Doubles): bool {
  return changetype<usize>(array) != 0;
}

/** Counts a row, and returns its weight beside the earlier ones. */
function countRow(learner: Learner, weight: f64, count: f64): f64 {
  const totals = learner.totals;
  if (totals.forgetting > 0)
    totals.inflation *= f64x2.extract_lane(exp(f64x2.splat(min(totals.forgetting * count, 20))), 0);
  totals.count += totals.inflation * count;
  totals.weight += totals.inflation * weight;
  return totals.inflation * weight;
}

/** The linear predictor of the model that the learner began with. It takes the values as they are, not centred. */
function startingPredictor(learner: Learner, c: i32, centredValues: Doubles): f64 {
  let eta = learner.block(c).start;
  if (!learner.hasStart) return eta;
  for (let k = 0; k < learner.centred; k++)
    eta += learner.coefficient(learner.centredColumn(k), c).start * centredValues[k];
  for (let j = 1 + learner.gaps; j < learner.size; j++) {
    const column = learner.jointColumn(j);
    if (column.role < 0) eta += learner.coefficient(column, c).start * presentRow(learner)[j];
  }
  for (let k = 0; k < learner.entries; k++) {
    const column = learner.entryColumn(k);
    if (!column.role) eta += learner.coefficient(column, c).start * learner.entryDeviations[k];
  }
  return eta;
}

function solveForRow(learner: Learner, c: i32): void {
  const term = learner.term(c);
  const variance = renewSolution(learner, c);
  term.eta -= term.blockEta;
  multiplyBlock(learner, c);
  term.eta += term.blockEta;
  term.blockVariance = variance;
  term.isSolved = 1;
  if (learner.gaps) writeThresholds(learner);
}

/** Whether enough has come since the block was solved for its solution to have moved. */
function isDue(learner: Learner, c: i32): bool {
  const block = learner.block(c);
  const totals = learner.totals;
  return (
    block.leverage > DUE_LEVERAGE || totals.weight - block.solvedAt > DUE_GROWTH * (block.solvedAt + totals.fitWeight)
  );
}

function learnRow(learner: Learner, centredValues: Doubles, fullWeight: f64, offset: f64): void {
  const predictors = learner.predictors;
  const weight = learner.excesses ? fullWeight * outlierWeight(learner) : fullWeight;
  presentRow(learner)[0] = learner.hasIntercept;
  learner.totals.stored += fullWeight * (learner.entries as f64);
  if (learner.momentsAt) addToMoments(learner, weight);
  const prior = learner.entries ? priorPrecision(learner) : 0;
  for (let c = 0; c < predictors; c++) {
    const term = learner.term(c);
    multiplyBlock(learner, c);
    term.eta = startingPredictor(learner, c, centredValues) + offset + term.blockEta;
    term.direction = 0;
    term.isSolved = 0;
    term.diagonalVariance = 0;
    if (learner.entries) multiplyDiagonal(learner, c, prior);
    if (isDue(learner, c)) solveForRow(learner, c);
  }
  differentiate(learner, weight, 0);

  // A row that may move a block far needs its true variance there.
  let hasMoved = false;
  for (let c = 0; c < predictors; c++) {
    const term = learner.term(c);
    const pull = learner.isQuadratic ? term.curvature : max(term.curvature, abs(term.gradient));
    if (term.isSolved || !(pull * term.blockVariance > HEAVY_MOVE)) continue;
    solveForRow(learner, c);
    hasMoved = true;
  }
  if (hasMoved) differentiate(learner, weight, 0);

  let pull: f64 = 0;
  for (let c = 0; c < predictors; c++) pull += abs(learner.term(c).gradient) + learner.term(c).curvature;
  if (learner.entries && !learner.isQuadratic) adaptShrinkage(learner, weight);
  expandLoss(learner, weight);
  if (learner.gaps) learner.term(0).blockEta += writeGapValues(learner);

  let curvature: f64 = 0;
  for (let c = 0; c < predictors; c++) {
    const term = learner.term(c);
    // The block gets what is left of the row's pull once the other columns have given way, and they likewise.
    const rest = 1 / (1 + term.curvature * term.diagonalVariance);
    setFactors(learner, c, rest * term.curvature, rest * (term.curvature * term.blockEta - term.gradient));
    learner.block(c).leverage += min(
      rest * max(term.curvature, learner.isQuadratic ? 0 : abs(term.gradient)) * term.blockVariance,
      2 * DUE_LEVERAGE,
    );
    curvature += term.curvature;
    if (!learner.entries) continue;
    const left = 1 / (1 + term.curvature * (term.diagonalVariance + term.blockVariance));
    updateDiagonal(learner, c, left * term.gradient, term.curvature);
  }
  queueRow(learner);
  if (learner.gaps) addGapLoss(learner, weight);
  addToMeans(learner, centredValues, curvature);
  if (learner.excesses && pull > NEGLIGIBLE_GRADIENT * weight) raiseScales(learner);
}

/** Learns from `count` rows, in order. Their values must be finite, and no row may have a column twice. */
export function learnRows(learner: Learner, rows: Rows, count: i32): void {
  const isSparse = changetype<usize>(rows.indices) != 0;
  if (learner.gaps) writeThresholds(learner);
  copyScales(learner);
  for (let i = 0; i < count; i++) {
    const weight = countRow(learner, rows.weights[i], hasArray(rows.counts) ? rows.counts[i] : 1);
    const row = presentRow(learner);
    for (let j = 0; j < learner.width; j += 2) v128.store(row.at(j), f64x2.splat(0));
    learner.entries = 0;
    learner.excesses = 0;
    const centredValues = isSparse ? learner.values : changetype<Doubles>(rows.values.at(i * learner.centred));
    if (isSparse) {
      const first = rows.starts[i];
      const indices = changetype<Integers>(changetype<usize>(rows.indices) + (first << 2));
      readSparse(learner, changetype<Doubles>(rows.values.at(first)), indices, rows.starts[i + 1] - rows.starts[i]);
    }
    readCentred(learner, centredValues);
    store<f64>(learner.frame.outcomes, rows.outcomes[i]);
    learnRow(learner, centredValues, weight, hasArray(rows.offsets) ? rows.offsets[i] : 0);
  }
  flushRows(learner);
}
