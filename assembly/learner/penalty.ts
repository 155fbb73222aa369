// What holds a coefficient besides its rows: the penalty, and the model that the learner began with.
import { Coefficient, Column, Learner } from "./state";

/** What a column's coefficient is multiplied by before it is penalised: its standard deviation, or 1. */
export function penaltyFactor(learner: Learner, column: Column): f64 {
  if (!learner.momentsAt) return 1;
  const moments = learner.moments(column);
  if (moments.isStandardized == 0) return 1;
  const mean = moments.sum / learner.totals.weight;
  return sqrt(max(moments.squares / learner.totals.weight - mean * mean, 0));
}

/** The penalty's derivative by a coefficient. At a fit's optimum, the mean loss has the opposite one. */
export function penaltyGradient(learner: Learner, factor: f64, coefficient: f64): f64 {
  const totals = learner.totals;
  return factor * (totals.l2 * factor * coefficient + (coefficient == 0 ? 0 : copysign(totals.l1, coefficient)));
}

export function softThreshold(value: f64, threshold: f64): f64 {
  return copysign(max(abs(value) - threshold, 0), value);
}

/**
 * New rows may span far less of a column than the model's did, as with a timestamp, and `likeNew`, the precision that
 * the model's rows would give if they were like the new ones, is then too low. This adds the model's own precision,
 * up to that of a column whose range grows with the rows.
 */
export function anchorPrecision(learner: Learner, coefficient: Coefficient, likeNew: f64): f64 {
  const ratio = learner.totals.fitWeight / learner.totals.weight;
  return min(coefficient.anchor * learner.totals.fitWeight, ratio * ratio * likeNew);
}
