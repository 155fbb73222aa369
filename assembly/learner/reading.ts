// Turns a row's values into deviations, and sorts those into the block's row and the entries outside the block.
import { presentRow } from "./block";
import { meetExcess, observe, STALE_SCALE } from "./scales";
import { Column, Doubles, Integers, Learner } from "./state";

// In memory, since V8 would build these anew in each turn of a loop.
const ONE_MORE = memory.data<i64>([0x100000000]);
const STALE_SCALES = memory.data<f64>([STALE_SCALE]);

function addEntry(learner: Learner, column: Column, deviation: f64): void {
  if (deviation == 0) return;
  learner.entryRecords[learner.entries] = changetype<i32>(column);
  learner.entryDeviations[learner.entries++] = deviation;
}

function readValue(learner: Learner, column: Column, value: f64): void {
  if (column.role > 0) learner.values[column.role - 1] = value;
  else {
    // This may add the waiting rows to the blocks, which moves the present one.
    const deviation = observe(learner, column, value);
    if (column.role < 0) presentRow(learner)[-1 - column.role] = deviation;
    else addEntry(learner, column, deviation);
  }
}

/**
 * Makes entries of the values from k on, two at a time, as long as both are outside the block and near their scales.
 * `observe` would only count such values and end their runs. Returns where that stops.
 */
function readUsualPairs(learner: Learner, values: Doubles, indices: Integers, k: i32, count: i32): i32 {
  const records = learner.records;
  const recordBytes = learner.recordBytes;
  const entryRecords = changetype<Integers>(changetype<usize>(learner.entryRecords) + ((learner.entries - k) << 2));
  const entryDeviations = changetype<Doubles>(learner.entryDeviations.at(learner.entries - k));
  // A 64-bit lane holds a role, a count and a run.
  const oneMore = v128.load64_splat(ONE_MORE);
  const limits = i64x2.splat((learner.mostCount as i64) << 32);
  const staleScale = v128.load64_splat(STALE_SCALES);
  const start = k;
  for (; k + 1 < count; k += 2) {
    const first = records + (indices[k] as usize) * recordBytes;
    const second = records + (indices[k + 1] as usize) * recordBytes;
    const pair = v128.load(values.at(k));
    const sizes = f64x2.abs(pair);
    const scales = v128.shuffle<f64>(v128.load(first), v128.load(second), 0, 2);
    const integers = v128.shuffle<f64>(v128.load(first), v128.load(second), 1, 3);
    const isFar = v128.or(f64x2.lt(scales, sizes), f64x2.le(f64x2.mul(sizes, staleScale), scales));
    if (v128.any_true(v128.or(isFar, i64x2.shl(integers, 32)))) break;
    const counted = i16x8.min_u(i16x8.add(integers, oneMore), limits);
    v128.store64_lane(first, counted, 0, 8);
    v128.store64_lane(second, counted, 1, 8);
    entryRecords[k] = first as i32;
    entryRecords[k + 1] = second as i32;
    v128.store(entryDeviations.at(k), pair);
  }
  learner.entries += k - start;
  return k;
}

/** Reads the values that a sparse row stores, and leaves those of centred columns in the learner's `values`. */
export function readSparse(learner: Learner, values: Doubles, indices: Integers, count: i32): void {
  for (let k = 0; k < learner.centred; k++) learner.values[k] = 0;
  for (let k = 0; k < count; k++) {
    let column = changetype<Column>(learner.records + (indices[k] as usize) * learner.recordBytes);
    if (column.role == 0) {
      k = readUsualPairs(learner, values, indices, k, count);
      if (k == count) return;
      column = changetype<Column>(learner.records + (indices[k] as usize) * learner.recordBytes);
    }
    readValue(learner, column, values[k]);
  }
}

/** Reads the values of the centred columns. Their arrays have a spare lane. */
export function readCentred(learner: Learner, values: Doubles): void {
  const count = learner.centred;
  const centres = learner.centres;
  const scales = learner.scales;
  const highest = learner.highest;
  const lowest = learner.lowest;
  const deviations = learner.deviations;
  let isPast = f64x2.splat(0);
  for (let k = 0; k < count; k += 2) {
    const value = v128.load(values.at(k));
    const deviation = f64x2.sub(value, v128.load(centres.at(k)));
    v128.store(deviations.at(k), deviation);
    v128.store(highest.at(k), f64x2.pmax(v128.load(highest.at(k)), value));
    v128.store(lowest.at(k), f64x2.pmin(v128.load(lowest.at(k)), value));
    isPast = v128.or(isPast, f64x2.gt(f64x2.abs(deviation), v128.load(scales.at(k))));
  }
  if (v128.any_true(isPast)) {
    for (let k = 0; k < count; k++)
      if (abs(deviations[k]) > scales[k])
        deviations[k] = meetExcess(learner, learner.centredColumn(k), values[k], deviations[k]);
  }
  const row = presentRow(learner);
  const positions = learner.centredPositions;
  const records = learner.centredRecords;
  const entryRecords = learner.entryRecords;
  const entryDeviations = learner.entryDeviations;
  let entries = learner.entries;
  for (let k = 0; k < count; k++) {
    if (positions[k] >= 0) row[positions[k]] = deviations[k];
    else if (deviations[k] != 0) {
      entryRecords[entries] = records[k];
      entryDeviations[entries++] = deviations[k];
    }
  }
  learner.entries = entries;
}

/** Takes the row into the recent means of the centred columns, by Welford's update. */
export function addToMeans(learner: Learner, values: Doubles, curvature: f64): void {
  if (!(curvature > 0)) return;
  learner.totals.recentCurvature += curvature;
  const share = f64x2.splat(curvature / learner.totals.recentCurvature);
  const means = learner.means;
  for (let k = 0, count = learner.centred; k < count; k += 2) {
    const mean = v128.load(means.at(k));
    v128.store(means.at(k), f64x2.add(mean, f64x2.mul(share, f64x2.sub(v128.load(values.at(k)), mean))));
  }
}

function addDeviation(learner: Learner, column: Column, deviation: f64, weight: f64): void {
  const moments = learner.moments(column);
  moments.sum += weight * deviation;
  moments.squares += weight * deviation * deviation;
}

/** Takes the row into the moments by which columns are standardised. */
export function addToMoments(learner: Learner, weight: f64): void {
  const row = presentRow(learner);
  for (let j = 1 + learner.gaps; j < learner.size; j++) addDeviation(learner, learner.jointColumn(j), row[j], weight);
  for (let k = 0; k < learner.entries; k++)
    addDeviation(learner, learner.entryColumn(k), learner.entryDeviations[k], weight);
}
