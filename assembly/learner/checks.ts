// Quick checks of a batch's values. What fails them is looked at again in JavaScript, which words any refusal.
import { addProduct, sumLanes } from "../simd/lanes";
import { Doubles, Integers } from "./state";

/** Σ value², which is NaN or infinite if any value is. */
export function sumSquares(values: Doubles, count: i32): f64 {
  let first = f64x2.splat(0);
  let second = first;
  let k = 0;
  for (; k + 4 <= count; k += 4) {
    const pair = v128.load(values.at(k));
    const next = v128.load(values.at(k), 16);
    first = addProduct<f64>(first, pair, pair);
    second = addProduct<f64>(second, next, next);
  }
  let sum = sumLanes<f64>(f64x2.add(first, second));
  for (; k < count; k++) sum += values[k] * values[k];
  return sum;
}

/** Whether each sparse row's indices rise, from 0 or more to below `columns`. `starts` begin with 0. */
export function indicesRise(indices: Integers, starts: Integers, rows: i32, columns: i32): bool {
  // An index may fail to rise only where a row begins, so the failures are counted, and those places taken off.
  const count = starts[rows];
  let failures = 0;
  let lanes = i32x4.splat(0);
  let k = 1;
  for (; k + 4 <= count; k += 4) {
    const address = changetype<usize>(indices) + ((k - 1) << 2);
    lanes = i32x4.sub(lanes, i32x4.ge_s(v128.load(address), v128.load(address, 4)));
  }
  for (; k < count; k++) failures += (indices[k - 1] >= indices[k]) as i32;
  failures += i32x4.extract_lane(lanes, 0) + i32x4.extract_lane(lanes, 1);
  failures += i32x4.extract_lane(lanes, 2) + i32x4.extract_lane(lanes, 3);
  for (let i = 0; i < rows; i++) {
    const first = starts[i];
    if (first == starts[i + 1]) continue;
    if (indices[first] < 0 || indices[starts[i + 1] - 1] >= columns) return false;
    if (first > 0) failures -= (indices[first - 1] >= indices[first]) as i32;
  }
  return failures == 0;
}
