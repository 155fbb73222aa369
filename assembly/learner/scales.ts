// Each column's scale: its largest deviation, as in normalised online learning (Ross, Mineiro and Langford 2013). No
// outlier may set it for good. One that comes late loses weight, and one that came early is drawn in afterwards.
import { flushRows, hessianRow, narrowPosition, scaleSolutions } from "./block";
import { CURVATURE_SHARE } from "./diagonal";
import { Column, Doubles, Learner } from "./state";

/** A column's first values set its scale freely. */
const YOUNG_VALUES: u16 = 8;
/** After those, a value that is further out than this many scales is an outlier. */
const MOST_GROWTH: f64 = 4;
/** An outlier is cut off at this many scales, so that its products stay finite. */
const FURTHEST: f64 = 1e30;
/** A scale that grows by this factor has the blocks solved again. */
const NOTABLE_GROWTH: f64 = 1.5;
/** A scale that is this many times all recent deviations came from outliers. They must be at least this many. */
export const STALE_SCALE: f64 = 16;
const SHORTEST_RUN: u16 = 4;
/** A difference below this share of a value is rounding, and one below the least has a square that could underflow. */
const ROUNDING: f64 = 1e-14;
const LEAST_DEVIATION: f64 = 1e-100;

/** The column's position in the block, or -1. */
function positionOf(learner: Learner, column: Column): i32 {
  return column.role > 0 ? learner.centredPositions[column.role - 1] : -1 - column.role;
}

/** Fills the learner's `scales` from the records. */
export function copyScales(learner: Learner): void {
  for (let k = 0; k < learner.centred; k++) learner.scales[k] = learner.centredColumn(k).scale;
  learner.scales[learner.centred] = Infinity;
}

function raise(learner: Learner, column: Column, scale: f64): void {
  const position = positionOf(learner, column);
  // What was learnt while a column seemed narrow is too steep once it proves wide.
  if (scale > NOTABLE_GROWTH * column.scale && position >= 0) scaleSolutions(learner, position, column.scale / scale);
  if (column.role > 0) learner.scales[column.role - 1] = scale;
  column.scale = scale;
}

/** Makes it as if the column's deviations so far had been `factor` times as large, so that they hold its coefficient less. */
function narrow(learner: Learner, column: Column, factor: f64): void {
  column.scale *= factor;
  if (learner.momentsAt) {
    const moments = learner.moments(column);
    moments.sum *= factor;
    moments.squares = moments.squares * factor * factor;
  }
  for (let c = 0; c < learner.predictors; c++) {
    const coefficient = learner.coefficient(column, c);
    coefficient.linear = coefficient.linear * factor * factor;
    coefficient.precision = coefficient.precision * factor * factor;
  }
  const position = positionOf(learner, column);
  if (position >= 0) narrowPosition(learner, position, factor);
}

/** For a deviation past the column's scale. Returns the deviation, or 0 if it is too small to count. */
export function meetExcess(learner: Learner, column: Column, value: f64, deviation: f64): f64 {
  const size = abs(deviation);
  if (size < max(ROUNDING * abs(value), LEAST_DEVIATION)) return 0;
  if (column.scale == 0 || (column.role > 0 ? learner.isYoung : column.count < YOUNG_VALUES))
    raise(learner, column, size);
  else {
    learner.excessRecords[learner.excesses] = changetype<i32>(column);
    deviation = copysign(min(size, FURTHEST * column.scale), deviation);
    learner.excessSizes[learner.excesses++] = abs(deviation);
  }
  return deviation;
}

/** Takes any value of a column that is not centred into its record. Returns the value, or 0 if it is too small to count. */
export function observe(learner: Learner, column: Column, value: f64): f64 {
  const size = abs(value);
  if (size < LEAST_DEVIATION) return 0;
  if (size > column.scale) value = meetExcess(learner, column, value, value);
  if ((column.count as i32) < learner.mostCount) column.count++;
  column.run = STALE_SCALE * size < column.scale ? column.run + 1 : 0;
  if (column.run >= SHORTEST_RUN && 2 * (column.run as i32) >= (column.count as i32)) {
    narrow(learner, column, (MOST_GROWTH * size) / column.scale);
    column.run = 0;
  }
  return value;
}

/**
 * Narrows the centred columns whose recent values have varied, but only far inside their scales. Those values must be
 * near the earlier centres too, or a burst of timestamps would pass for the end of an outlier.
 */
export function reviewScales(learner: Learner, earlierCentres: Doubles): void {
  for (let k = 0; k < learner.centred; k++) {
    const column = learner.centredColumn(k);
    const highest = learner.highest[k];
    const lowest = learner.lowest[k];
    const recent = max(highest, earlierCentres[k]) - min(lowest, earlierCentres[k]);
    const varies = highest - lowest > max(ROUNDING * abs(highest), LEAST_DEVIATION);
    if (varies && STALE_SCALE * recent < 2 * column.scale) narrow(learner, column, recent / (2 * column.scale));
  }
}

/** The share of its weight that the row keeps: with an outlier, it gives the column no more than a row at its scale would. */
export function outlierWeight(learner: Learner): f64 {
  let ratio: f64 = 1;
  for (let k = 0; k < learner.excesses; k++) {
    const scale = changetype<Column>(learner.excessRecords[k]).scale;
    if (learner.excessSizes[k] > MOST_GROWTH * scale) ratio = min(ratio, scale / learner.excessSizes[k]);
  }
  return ratio * ratio;
}

/** The curvature that the column has had, in rows at its scale. */
function supportOf(learner: Learner, column: Column): f64 {
  const position = positionOf(learner, column);
  let curvature: f64 = 0;
  flushRows(learner);
  for (let c = 0; c < learner.predictors; c++)
    curvature +=
      position < 0
        ? learner.coefficient(column, c).precision / CURVATURE_SHARE
        : hessianRow(learner, c, position)[position];
  return curvature / (learner.unit * column.scale * column.scale);
}

/**
 * Raises the scales that the row has passed. An outlier raises one the less, the more rows stand behind it. Values that
 * keep coming are thus accepted in the end, however large, and a rare glitch never is.
 */
export function raiseScales(learner: Learner): void {
  for (let k = 0; k < learner.excesses; k++) {
    const column = changetype<Column>(learner.excessRecords[k]);
    const size = learner.excessSizes[k];
    if (size <= MOST_GROWTH * column.scale) raise(learner, column, size);
    else raise(learner, column, column.scale * (1 + (MOST_GROWTH - 1) / max(supportOf(learner, column), 1)));
  }
}
