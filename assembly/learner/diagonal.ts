// The columns outside the block, each with a step size of its own: FTRL-Proximal (McMahan and others 2013). A
// coefficient follows from its record and the totals, so the penalty reaches it without any work in rows that lack it.
import { addPairTo, addProduct, sumLanes } from "../simd/lanes";
import { anchorPrecision, penaltyFactor, penaltyGradient, softThreshold } from "./penalty";
import { Coefficient, Column, Doubles, Integers, Learner } from "./state";

/** The prior's precision for an effect, in rows: BASE + PER_ROOT × √(values in a row), times the shrinkage. */
const PRIOR_BASE: f64 = 0.25;
const PRIOR_PER_ROOT: f64 = 0.2;
/** Precisions gain only this share of the curvature, to make up for directions that are flatter than one column. */
export const CURVATURE_SHARE: f64 = 0.28;
/** The shrinkage's steps: their length in Newton steps, their first curvature in rows, and the longest as a share. */
const SHRINKAGE_RATE: f64 = 2;
const SHRINKAGE_CURVATURE: f64 = 5;
const LONGEST_SHRINKAGE_STEP: f64 = 0.1;
const LEAST_SHRINKAGE: f64 = 0.6;
const MOST_SHRINKAGE: f64 = 100;

/** Each entry's coefficient less its start, in linear predictor c. Their variances, which size their steps, follow. */
function changesOf(learner: Learner, c: i32): Doubles {
  return changetype<Doubles>(learner.steps.at(2 * c * (learner.entries + 1)));
}

function variancesOf(learner: Learner, c: i32): Doubles {
  return changetype<Doubles>(changesOf(learner, c).at(learner.entries + 1));
}

/** The precision of a coefficient's prior, over its squared scale. */
export function priorPrecision(learner: Learner): f64 {
  return learner.unit * learner.totals.shrinkage * (PRIOR_BASE + PRIOR_PER_ROOT * sqrt(learner.valuesOutside));
}

/** A coefficient less its start, and its variance. */
function solveColumn(learner: Learner, column: Column, coefficient: Coefficient, prior: f64): v128 {
  const totals = learner.totals;
  const start = learner.hasStart ? coefficient.start : 0;
  let precision = coefficient.precision + prior * column.scale * column.scale;
  if (learner.hasStart && coefficient.anchor > 0) {
    const likeNew = ((totals.fitWeight / totals.weight) * coefficient.precision) / CURVATURE_SHARE;
    precision += likeNew + (column.role ? anchorPrecision(learner, coefficient, likeNew) : 0);
  }
  const factor = penaltyFactor(learner, column);
  const weight = totals.weight + totals.fitWeight;
  const ridge = weight * totals.l2 * factor * factor;
  const pull = coefficient.linear + totals.fitWeight * penaltyGradient(learner, factor, start);
  const shrunk = softThreshold(pull + precision * start, weight * totals.l1 * factor);
  const variance = 1 / (precision + ridge);
  // A coefficient that the lasso holds at 0 gives no way.
  return f64x2(shrunk * variance - start, shrunk == 0 && totals.l1 > 0 ? 0 : variance);
}

function firstLanes(first: v128, second: v128): v128 {
  return v128.shuffle<f64>(first, second, 0, 2);
}

function secondLanes(first: v128, second: v128): v128 {
  return v128.shuffle<f64>(first, second, 1, 3);
}

/** Gives a linear predictor these columns' part of it, and its variance. Entries go in pairs. */
export function multiplyDiagonal(learner: Learner, c: i32, prior: f64): void {
  const totals = learner.totals;
  const records = learner.entryRecords;
  const deviations = learner.entryDeviations;
  const changes = changesOf(learner, c);
  const variances = variancesOf(learner, c);
  const count = learner.entries;
  const offset = learner.coefficientsAt + (c as usize) * learner.coefficientBytes;
  const isPlain = !learner.hasStart && !learner.momentsAt && totals.l1 == 0;
  const priors = f64x2.splat(prior);
  const ridge = f64x2.splat(totals.weight * totals.l2);
  const one = f64x2.splat(1);
  let eta = f64x2.splat(0);
  let total = eta;
  let shrunk = eta;
  records[count] = records[count - 1];
  deviations[count] = 0;
  if (!isPlain) {
    for (let k = 0; k <= count; k++) {
      const column = learner.entryColumn(k);
      const solved = solveColumn(learner, column, learner.coefficient(column, c), prior);
      changes[k] = f64x2.extract_lane(solved, 0);
      variances[k] = f64x2.extract_lane(solved, 1);
    }
  }
  for (let k = 0; k < count; k += 2) {
    const first = records[k] as usize;
    const second = records[k + 1] as usize;
    const scale = v128.load64_lane(second, v128.load64_zero(first), 1);
    const square = f64x2.mul(scale, scale);
    let change: v128;
    let variance: v128;
    if (isPlain) {
      const ofFirst = v128.load(first + offset);
      const ofSecond = v128.load(second + offset);
      variance = f64x2.div(one, addProduct<f64>(f64x2.add(secondLanes(ofFirst, ofSecond), ridge), priors, square));
      change = f64x2.mul(firstLanes(ofFirst, ofSecond), variance);
      v128.store(changes.at(k), change);
      v128.store(variances.at(k), variance);
    } else {
      change = v128.load(changes.at(k));
      variance = v128.load(variances.at(k));
    }
    const deviation = v128.load(deviations.at(k));
    const part = f64x2.mul(change, deviation);
    eta = f64x2.add(eta, part);
    total = addProduct<f64>(total, f64x2.mul(variance, deviation), deviation);
    shrunk = addProduct<f64>(shrunk, part, f64x2.mul(square, variance));
  }
  const term = learner.term(c);
  term.eta += sumLanes<f64>(eta);
  term.diagonalVariance = sumLanes<f64>(total);
  term.byShrinkage = -prior * sumLanes<f64>(shrunk);
}

/** Takes a step with this gradient by the linear predictor, and adds to the precisions. */
export function updateDiagonal(learner: Learner, c: i32, gradient: f64, curvature: f64): void {
  const records = learner.entryRecords;
  const deviations = learner.entryDeviations;
  const changes = changesOf(learner, c);
  const variances = variancesOf(learner, c);
  const offset = learner.coefficientsAt + (c as usize) * learner.coefficientBytes;
  const gradients = f64x2.splat(gradient);
  const curvatures = f64x2.splat(CURVATURE_SHARE * curvature);
  for (let k = 0, count = learner.entries; k < count; k += 2) {
    const deviation = v128.load(deviations.at(k));
    const push = f64x2.mul(gradients, deviation);
    const gain = f64x2.mul(f64x2.mul(curvatures, deviation), deviation);
    const change = f64x2.sub(v128.load(changes.at(k)), f64x2.mul(push, v128.load(variances.at(k))));
    const linear = f64x2.sub(f64x2.mul(gain, change), push);
    addPairTo((records[k] as usize) + offset, firstLanes(linear, gain));
    addPairTo((records[k + 1] as usize) + offset, secondLanes(linear, gain));
  }
}

/** One Newton step on the log of the prior's precision, by the loss of a row that has not been learnt yet. */
export function adaptShrinkage(learner: Learner, weight: f64): void {
  const totals = learner.totals;
  let gradient: f64 = 0;
  for (let c = 0; c < learner.predictors; c++) gradient += learner.term(c).gradient * learner.term(c).byShrinkage;
  if (!(weight > 0)) return;
  totals.shrinkageCurvature += (gradient * gradient) / weight;
  const change = (-SHRINKAGE_RATE * gradient) / (totals.shrinkageCurvature + SHRINKAGE_CURVATURE * learner.unit);
  totals.shrinkage = min(
    max(totals.shrinkage * (1 + min(max(change, -LONGEST_SHRINKAGE_STEP), LONGEST_SHRINKAGE_STEP)), LEAST_SHRINKAGE),
    MOST_SHRINKAGE,
  );
}

/** Writes the coefficients of `count` records less their starts, one linear predictor after another. It changes no state. */
export function solveDiagonal(learner: Learner, indices: Integers, count: i32, out: Doubles): void {
  const prior = priorPrecision(learner);
  for (let j = 0; j < count; j++) {
    const column = changetype<Column>(learner.records + (indices[j] as usize) * learner.recordBytes);
    for (let c = 0; column.scale > 0 && c < learner.predictors; c++)
      out[c * count + j] = f64x2.extract_lane(solveColumn(learner, column, learner.coefficient(column, c), prior), 0);
  }
}
