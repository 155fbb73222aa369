// The penalties that a path or a cross-validation tries.
import { exp, log } from "../core/elementary.js";
import type { PenalizedLoss } from "../estimators/penalized-loss.js";
import { type Penalty, penaltyOf } from "../estimators/penalty.js";
import type { Problem } from "../problem/problem.js";
import { rangeOf } from "./penalty-range.js";

/** Values from largest to smallest, and the penalty that each stands for. */
export interface Grid {
  values: number[];
  penaltyAt(value: number): Penalty;
  /** Whether values above the first, or below the last, may be added. */
  widens: { up: boolean; down: boolean };
  /** Whether the last values may be left untried, since nobody asked for them. */
  mayEndEarly?: boolean;
}

/** Without a count, a grid has this many values for each factor of ten. */
const LASSO_STEPS = 5;
const RIDGE_STEPS = 2;
const MOST_VALUES = 60;

/** A share of a step. */
const ROUNDING = 1e-9;

/** `varies` names the penalties that move; where both do, they are equal but for the outcome's unit. The other stays as the options have it. */
export async function gridOf(
  { options, weighting }: Problem,
  loss: PenalizedLoss,
  varies: { l1: boolean; l2: boolean },
  defaultCount?: number,
): Promise<Grid> {
  const fixed = penaltyOf(options);
  const { family, nullLoss } = loss.basis.objective;
  // A lasso has the unit of a numeric outcome, and a ridge has none.
  const outcomeUnit = varies.l1 && family.estimatesDispersion ? Math.sqrt(2 * nullLoss) || 1 : 1;
  const penaltyAt = (value: number): Penalty => ({
    l1: varies.l1 ? value : fixed.l1,
    l2: varies.l2 ? value / outcomeUnit : fixed.l2,
  });
  const wanted = options.cv?.grid ?? defaultCount;
  if (typeof wanted === "object")
    return { values: [...new Set(wanted)].sort((a, b) => b - a), penaltyAt, widens: { up: false, down: false } };

  let { top, bottom } = await rangeOf(loss, weighting.cases, varies.l1);
  // No column varies, so all penalties give the same model.
  if (!(top > 0 && top < Infinity && bottom > 0)) [top, bottom] = [1, 0.1];
  else if (varies.l1) bottom = fixed.l1 || bottom;
  if (bottom >= top) return { values: [bottom], penaltyAt, widens: { up: false, down: false } };
  const step = Math.LN10 / (varies.l1 ? LASSO_STEPS : RIDGE_STEPS);
  const steps = Math.max(Math.ceil(log(top / bottom) / step - ROUNDING), 1);
  // Which of two nearly collinear columns sets the bottom depends on their order, and that of words on the rows'. So the
  // range is a whole number of steps, and its values follow from the top alone. A lasso that the user gave stays its end.
  if (bottom !== fixed.l1) bottom = top * exp(-steps * step);
  const span = log(top / bottom);
  const count = wanted ?? Math.min(1 + steps, MOST_VALUES);
  const values = Array.from({ length: count }, (_, k) =>
    k === count - 1 ? bottom : top * exp((-span * k) / (count - 1)),
  );
  return { values, penaltyAt, widens: { up: !varies.l1, down: true }, mayEndEarly: wanted === undefined };
}
