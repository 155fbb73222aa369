// Minimises a block's objective: one Newton step for all the rows so far, or with a lasso a few on its active set.
import { cholesky, solve } from "../linalg/cholesky";
import { flushRows, presentRow, solutionOf, variancesOf } from "./block";
import { matrixRow, Vector, vector, writeObjective } from "./objective";
import { softThreshold } from "./penalty";
import { discountStale } from "./staleness";
import { Doubles, Learner } from "./state";

/** Added to the diagonal of the factor alone, in proportion: an aliased direction then stays where it is. */
const DAMPING: f64 = 1e-13;
/** The lasso alternates coordinate sweeps, which find the signs, with a linear solve. */
const SWEEPS = 3;
const MOST_ROUNDS = 12;

/** A step may close a gap between thresholds by this share, but not to nothing. It is repeated until none changes by the second. */
const MOST_CLOSING: f64 = 0.75;
const SETTLED_GAP: f64 = 0.1;
const LEAST_GAP: f64 = 1e-10;

function factorRow(learner: Learner, j: i32): Doubles {
  return matrixRow(learner, learner.size + j);
}

/** δ[j] += change. */
function move(learner: Learner, delta: Doubles, j: i32, change: f64): void {
  if (change == 0) return;
  const residual = vector(learner, Vector.Residual);
  const row = matrixRow(learner, j);
  delta[j] += change;
  // The residual has a spare lane, and the next row follows the last element of this one.
  for (let k = 0; k < learner.size; k += 2)
    v128.store(
      residual.at(k),
      f64x2.sub(v128.load(residual.at(k)), f64x2.mul(f64x2.splat(change), v128.load(row.at(k)))),
    );
}

function moveToZero(learner: Learner, delta: Doubles, j: i32): void {
  const start = vector(learner, Vector.Start)[j];
  move(learner, delta, j, -start - delta[j]);
  delta[j] = -start;
}

function sweepCoordinates(learner: Learner, delta: Doubles): void {
  for (let j = 0; j < learner.size; j++) {
    const diagonal = matrixRow(learner, j)[j];
    if (!(diagonal > 0)) continue;
    const coefficient = vector(learner, Vector.Start)[j] + delta[j];
    const pull = vector(learner, Vector.Residual)[j] + diagonal * coefficient;
    const shrunk = softThreshold(pull, vector(learner, Vector.Lasso)[j]);
    if (shrunk == 0) moveToZero(learner, delta, j);
    else move(learner, delta, j, shrunk / diagonal - coefficient);
  }
}

/** Newton's step on the coefficients that the lasso leaves free, as far as their signs hold. Returns whether all did. */
function newtonStep(learner: Learner, delta: Doubles): bool {
  const size = learner.size;
  const starts = vector(learner, Vector.Start);
  const lassos = vector(learner, Vector.Lasso);
  const floors = vector(learner, Vector.Floor);
  const moves = vector(learner, Vector.Move);
  memory.copy(factorRow(learner, 0).at(0), matrixRow(learner, 0).at(0), (size * size) << 3);
  for (let j = 0; j < size; j++) {
    const row = factorRow(learner, j);
    const coefficient = starts[j] + delta[j];
    floors[j] = lassos[j] > 0 && coefficient == 0 ? Infinity : (DAMPING / 2) * row[j];
    row[j] *= 1 + DAMPING;
    moves[j] = vector(learner, Vector.Residual)[j] - copysign(lassos[j], coefficient);
  }
  cholesky(factorRow(learner, 0).at(0), size, floors.at(0));
  solve(factorRow(learner, 0).at(0), size, moves.at(0), size, size);
  let share: f64 = 1;
  let crossing = -1;
  for (let j = 0; j < size; j++) {
    const reach = -(starts[j] + delta[j]) / moves[j];
    if (!(lassos[j] > 0 && reach > 0 && reach < share)) continue;
    share = reach;
    crossing = j;
  }
  for (let j = 0; j < size; j++) {
    if (j == crossing) moveToZero(learner, delta, j);
    else move(learner, delta, j, share * moves[j]);
  }
  return crossing < 0;
}

/** Whether no coefficient at zero is pulled harder than its lasso holds it. */
function zerosHold(learner: Learner, delta: Doubles): bool {
  for (let j = 0; j < learner.size; j++) {
    const lasso = vector(learner, Vector.Lasso)[j];
    const isZero = lasso > 0 && vector(learner, Vector.Start)[j] + delta[j] == 0;
    if (isZero && abs(vector(learner, Vector.Residual)[j]) > lasso) return false;
  }
  return true;
}

/** Moves `delta` to the minimum of the objective as it is expanded there. */
function minimizeQuadratic(learner: Learner, c: i32, delta: Doubles): void {
  const earlier = vector(learner, Vector.Earlier);
  memory.copy(earlier.at(0), delta.at(0), learner.size << 3);
  writeObjective(learner, c, delta);
  for (let j = 0; j < learner.size; j++) {
    delta[j] = 0;
    move(learner, delta, j, earlier[j]);
  }
  for (let round = 0; round < MOST_ROUNDS; round++) {
    for (let sweep = 0; learner.totals.l1 > 0 && sweep < SWEEPS; sweep++) sweepCoordinates(learner, delta);
    if (newtonStep(learner, delta) && zerosHold(learner, delta)) return;
  }
}

/** Takes back as much of the last move as leaves each gap a share of its size. Returns whether all gaps have settled. */
function limitGaps(learner: Learner, delta: Doubles): bool {
  const earlier = vector(learner, Vector.Earlier);
  let share: f64 = 1;
  let hasSettled = true;
  for (let j = 1; j <= learner.gaps; j++) {
    const gap = learner.gapAt(j, earlier);
    const closing = earlier[j] - delta[j];
    if (abs(closing) > SETTLED_GAP * gap) hasSettled = false;
    if (closing > 0) share = min(share, max(MOST_CLOSING * gap - LEAST_GAP, 0) / closing);
  }
  for (let j = 0; share < 1 && j < learner.size; j++) delta[j] = earlier[j] + share * (delta[j] - earlier[j]);
  return hasSettled || share == 0;
}

/** Writes the δ that minimises block c, to `delta`, which may be its own solution. No rows may be waiting. */
function minimizeBlock(learner: Learner, c: i32, delta: Doubles): void {
  memory.copy(delta.at(0), solutionOf(learner, c).at(0), learner.size << 3);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    minimizeQuadratic(learner, c, delta);
    if (limitGaps(learner, delta)) return;
  }
}

/** Solves block c for the rows that follow, and returns the variance that it gives the present row's linear predictor. */
export function renewSolution(learner: Learner, c: i32): f64 {
  const totals = learner.totals;
  const block = learner.block(c);
  const size = learner.size;
  const solution = solutionOf(learner, c);
  flushRows(learner);
  minimizeBlock(learner, c, solution);
  const variances = variancesOf(learner, c);
  for (let j = 0; j < size; j++) {
    const diagonal = matrixRow(learner, j)[j];
    variances[j] = diagonal > 0 ? 1 / diagonal : 0;
  }
  block.weight += totals.weight - block.solvedAt;
  discountStale(learner, c, (totals.weight - block.solvedAt) / (totals.weight + totals.fitWeight));
  block.solvedAt = totals.weight;
  block.leverage = 0;

  const whitened = vector(learner, Vector.Move);
  memory.copy(whitened.at(0), presentRow(learner).at(0), size << 3);
  solve(factorRow(learner, 0).at(0), size, whitened.at(0), size, 0);
  let variance: f64 = 0;
  for (let j = 0; j < size; j++) variance += whitened[j] * whitened[j];
  return variance;
}

/** Writes each block's δ after all the rows so far, `width` apart. It changes no state. */
export function solveBlocks(learner: Learner, out: Doubles): void {
  for (let c = 0; c < learner.predictors; c++)
    minimizeBlock(learner, c, changetype<Doubles>(out.at(c * learner.width)));
}
