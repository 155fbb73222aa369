// The quadratic that stands for one row's loss. The loss itself comes from the family's kernel.
import { addLosses } from "../losses/family";
import { Doubles, Learner } from "./state";

/** A step that moves no linear predictor further than this may use the derivatives at its start. */
const SHORT_MOVE: f64 = 0.5;
/** A row's quadratic has its minimum at most this far from where it was expanded, or else this close to η = 0. */
const LONGEST_PULL: f64 = 3;
const NEAR_ZERO: f64 = 5;
/** Where a loss grows exponentially, it goes on straight once its gradient is this many times 1 + the outcome. */
const STEEPEST: f64 = 100;
/** Further out, η would swallow the gaps between thresholds. */
const FURTHEST_ETA: f64 = 1e4;
const MOST_TRIALS = 200;

/** Sets each term's derivatives of the weighted loss, `distance` along its direction. */
export function differentiate(learner: Learner, weight: f64, distance: f64): void {
  const frame = learner.frame;
  const furthest = learner.gaps ? FURTHEST_ETA : Infinity;
  for (let c = 0; c < learner.predictors; c++) {
    const term = learner.term(c);
    changetype<Doubles>(frame.linearPredictors)[2 * c] = min(
      max(term.eta + distance * term.direction, -furthest),
      furthest,
    );
  }
  addLosses(frame, 0, 1, learner.thresholds.at(0), learner.thresholds.at(frame.intercepts));
  const steepest = learner.isQuadratic ? Infinity : STEEPEST * (1 + abs(load<f64>(frame.outcomes)));
  for (let c = 0; c < learner.predictors; c++) {
    const term = learner.term(c);
    const gradient = changetype<Doubles>(frame.gradients)[2 * c];
    const curvature = changetype<Doubles>(frame.curvatures)[2 * c];
    const isStraight = abs(gradient) > steepest;
    term.gradient = weight * (isStraight ? copysign(steepest, gradient) : gradient);
    term.curvature = isStraight ? 0 : weight * max(curvature, 0);
  }
}

/** Sets the direction of Newton's step on the row's own linear predictors, and returns the longest move. */
function setDirection(learner: Learner): f64 {
  let longest: f64 = 0;
  for (let c = 0; c < learner.predictors; c++) {
    const term = learner.term(c);
    term.direction = -term.gradient / (1 / (term.blockVariance + term.diagonalVariance) + term.curvature);
    if (term.direction != term.direction) term.direction = 0;
    longest = max(longest, abs(term.direction));
  }
  return longest;
}

/** The slope, along the direction, of the row's loss plus Σ move² / (2 variance). */
function slopeAt(learner: Learner, weight: f64, distance: f64): f64 {
  differentiate(learner, weight, distance);
  let slope: f64 = 0;
  for (let c = 0; c < learner.predictors; c++) {
    const term = learner.term(c);
    if (term.direction == 0) continue;
    slope +=
      term.direction * (term.gradient + (distance * term.direction) / (term.blockVariance + term.diagonalVariance));
  }
  return slope;
}

/** Finds about where that slope is 0, by doubling and then bisection, and leaves the derivatives there. */
function searchLine(learner: Learner, weight: f64, first: f64): f64 {
  let low: f64 = 0;
  let high = Infinity;
  let distance = first;
  for (let trial = 0; trial < MOST_TRIALS; trial++) {
    if (slopeAt(learner, weight, distance) < 0) low = distance;
    else high = distance;
    if (high - low <= SHORT_MOVE) break;
    distance = high == Infinity ? 2 * distance : (low + high) / 2;
  }
  return distance;
}

/**
 * Turns the derivatives at the linear predictors into the row's quadratic. Where the row would move them far, that is
 * the expansion at the end of the move: an implicit step (Toulis and Airoldi 2017), which cannot overshoot.
 */
export function expandLoss(learner: Learner, weight: f64): void {
  if (learner.isQuadratic) return;
  const longest = setDirection(learner);
  let distance: f64 = 0;
  if (longest > SHORT_MOVE) {
    for (let c = 0; c < learner.predictors; c++) learner.term(c).direction /= longest;
    distance = searchLine(learner, weight, min(longest, 1));
  }
  for (let c = 0; c < learner.predictors; c++) {
    const term = learner.term(c);
    // A confident mistake has no curvature, and would pull for ever.
    const pull = max(LONGEST_PULL, abs(term.eta + distance * term.direction) - NEAR_ZERO);
    term.curvature = max(term.curvature, abs(term.gradient) / pull);
    term.gradient -= term.curvature * distance * term.direction;
  }
}
