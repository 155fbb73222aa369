// What a block minimises: its rows' quadratic, the rows of the model that it began with, a prior and the penalty.
import { barriersOf, hessianRow, linearOf, solutionOf } from "./block";
import { anchorPrecision, penaltyFactor, penaltyGradient } from "./penalty";
import { Doubles, Learner } from "./state";

/** The prior's precision for an effect, in rows: BASE + PER_ROOT × √columns. An effect is a coefficient times its scale. */
const PRIOR_BASE: f64 = 0.15;
const PRIOR_PER_ROOT: f64 = 0.05;
/** A value outside the block counts as this many columns there. */
const OUTSIDE_VALUE: f64 = 10;
/** The intercept's and the gaps' share of that precision, and the share in least squares, which cannot separate. */
const INTERCEPT_SHARE: f64 = 0.4;
const QUADRATIC_SHARE: f64 = 0.5;
/** The prior's variance grows by these multiples of the mean squared effect so far, and of the column's own (empirical Bayes). */
const POOLED_EFFECTS: f64 = 5;
const OWN_EFFECT: f64 = 1.5;
/** No more than this, so that the prior still holds a coefficient whose column has proved far wider than it seemed. */
const MOST_VARIANCE: f64 = 1e4;
/** With this many rows for each column, half of that applies. */
const TRUSTED_ROWS: f64 = 10;
/** The prior falls to a quarter once a column's curvature is that of FADING_BASE + columns rows at its scale. */
const FADING_BASE: f64 = 4;
/** In least squares each of a column's values counts as this much curvature, however heavy its tail. */
const QUADRATIC_FADING: f64 = 0.05;
/** Each gap between thresholds starts with the barrier of this many rows of its level. */
const GAP_PRIOR: f64 = 0.5;
/** A least-squares intercept has no prior. This stands for one before the first row. */
const NO_PRIOR: f64 = 1e-150;

/** The vectors of the solver's scratch. */
export enum Vector {
  /** Minus the gradient of the objective's smooth part. */
  Residual,
  Start,
  Lasso,
  IsKnown,
  Floor,
  Move,
  Earlier,
  Count,
}

export function vector(learner: Learner, which: Vector): Doubles {
  return changetype<Doubles>(learner.solver.at(which * learner.width));
}

/** Row j of the objective's Hessian. Its factor follows it. */
export function matrixRow(learner: Learner, j: i32): Doubles {
  return changetype<Doubles>(learner.solver.at(Vector.Count * learner.width + j * learner.size));
}

/** The precision of a normal prior at 0 for position j. It keeps the first rows from separating, and then fades. */
function priorAt(learner: Learner, c: i32, j: i32, squaredEffects: f64): f64 {
  const size = learner.size as f64;
  const curvature = hessianRow(learner, c, j)[j];
  if (j <= learner.gaps) {
    if (learner.isQuadratic) return NO_PRIOR * learner.unit;
    const fading = 1 + curvature / learner.unit / (FADING_BASE + size);
    return (learner.unit * INTERCEPT_SHARE * (PRIOR_BASE + PRIOR_PER_ROOT * sqrt(size))) / (fading * fading);
  }
  const column = learner.jointColumn(j);
  const columns = size + learner.valuesOutside;
  const row = learner.unit * column.scale * column.scale;
  const precision = PRIOR_BASE + PRIOR_PER_ROOT * sqrt(size + OUTSIDE_VALUE * learner.valuesOutside);
  const rows = learner.totals.count / learner.totals.inflation;
  const values = column.role > 0 ? rows : min(column.count as f64, rows);
  const fading = 1 + (learner.isQuadratic ? QUADRATIC_FADING * values : curvature / row) / (FADING_BASE + columns);
  if (learner.isQuadratic) return (row * QUADRATIC_SHARE * precision) / (fading * fading);
  const effect = solutionOf(learner, c)[j] * column.scale;
  const learnt = (POOLED_EFFECTS * squaredEffects) / (columns - learner.gaps - 1) + OWN_EFFECT * effect * effect;
  const trust = 1 / (1 + (TRUSTED_ROWS * columns) / rows);
  return row / (1 / precision + trust * min(learnt, MOST_VARIANCE)) / (fading * fading);
}

/** Writes the objective's Hessian, minus its gradient at δ = 0, and each position's start and lasso. Barriers are expanded at `delta`. */
export function writeObjective(learner: Learner, c: i32, delta: Doubles): void {
  const totals = learner.totals;
  const block = learner.block(c);
  const residual = vector(learner, Vector.Residual);
  const starts = vector(learner, Vector.Start);
  const lassos = vector(learner, Vector.Lasso);
  const isKnown = vector(learner, Vector.IsKnown);
  const weight = block.weight + (totals.weight - block.solvedAt);
  // Without their own Hessian, a model's rows are taken to have been like the learner's.
  const ratio = totals.fitWeight / totals.weight;
  let squaredEffects: f64 = 0;
  for (let j = learner.gaps + 1; j < learner.size; j++) {
    const effect = solutionOf(learner, c)[j] * learner.jointColumn(j).scale;
    squaredEffects += effect * effect;
  }
  for (let j = 0; j < learner.size; j++) {
    const hessian = hessianRow(learner, c, j);
    let diagonal: f64 = 0;
    residual[j] = linearOf(learner, c)[j];
    starts[j] = 0;
    lassos[j] = 0;
    isKnown[j] = j <= learner.gaps ? block.isFitted : 0;
    if (j <= learner.gaps) diagonal = priorAt(learner, c, j, 0);
    else if (learner.jointColumn(j).scale > 0) {
      const column = learner.jointColumn(j);
      const factor = penaltyFactor(learner, column);
      const ridge = weight * (1 + ratio) * totals.l2 * factor * factor;
      diagonal = ridge + priorAt(learner, c, j, squaredEffects);
      lassos[j] = weight * (1 + ratio) * totals.l1 * factor;
      if (learner.hasStart) {
        const coefficient = learner.coefficient(column, c);
        starts[j] = coefficient.start;
        isKnown[j] = coefficient.anchor > 0 ? 1 : 0;
        residual[j] += weight * ratio * penaltyGradient(learner, factor, starts[j]) - ridge * starts[j];
        diagonal += anchorPrecision(learner, coefficient, ratio * hessian[j]);
      }
    }
    if (j > 0 && j <= learner.gaps) {
      // The prior and the model's rows add weight × (gap / start - log(gap)), which is least at the start.
      const added = GAP_PRIOR * learner.unit + ratio * block.isFitted * barriersOf(learner, c)[j];
      const gap = learner.gapAt(j, delta);
      const push = (barriersOf(learner, c)[j] + added) / gap;
      diagonal += push / gap;
      residual[j] += push * (1 + delta[j] / gap) - added / learner.gapStarts[j - 1];
    }
    const row = matrixRow(learner, j);
    for (let k = 0; k <= j; k++) {
      row[k] = hessian[k] * (1 + ratio * isKnown[j] * isKnown[k]);
      matrixRow(learner, k)[j] = row[k];
    }
    row[j] += diagonal;
  }
}
