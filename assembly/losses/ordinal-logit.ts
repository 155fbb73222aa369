// The proportional-odds model. Its probability factors: σ(upper) - σ(lower) = σ(upper) σ(-lower) (1 - exp(lower - upper)).
// The first two are binary logits, and the third depends on the level alone, so a row costs a third of the general way.
import { exp, expAll, expm1, log, log1p } from "../simd/elementary";
import { addPairTo, addProduct, addTo, at, sumLanes } from "../simd/lanes";
import { Frame } from "./frame";
import { levelOf, Part, part } from "./ordinal";

/** What a level's entry in the table holds, in pairs. The last pair sums the slopes by its two thresholds. */
const UPPER_AND_MINUS_LOWER = 0;
const PULL_AND_LOSS = 16;
const SLOPES = 32;
const ENTRY = 6;

/** Stands for the bound that an end level lacks. */
const OPEN: f64 = 1e300;

/** The table lies in two arrays of the frame, and is worth making for this many rows a level. */
export const ROWS_PER_LEVEL = 4;

function writeTable(table: usize, count: i32, thresholds: usize): void {
  for (let level = 0; level <= count; level++) {
    const upper = level < count ? load<f64>(at(thresholds, level)) : OPEN;
    const lower = level > 0 ? load<f64>(at(thresholds, level - 1)) : -OPEN;
    const ratio = exp(f64x2.splat(lower - upper));
    const kept = f64x2.neg(expm1(f64x2.splat(lower - upper), ratio));
    const isValid = f64x2.extract_lane(kept, 0) > 1e-150;
    const pull = isValid ? f64x2.extract_lane(f64x2.div(ratio, kept), 0) : 0;
    const entry = at(table, ENTRY * level);
    v128.store(entry, f64x2(upper, -lower), UPPER_AND_MINUS_LOWER);
    v128.store(entry, f64x2(pull, isValid ? -f64x2.extract_lane(log(kept), 0) : Infinity), PULL_AND_LOSS);
    v128.store(entry, f64x2.splat(0), SLOPES);
  }
}

/** See `addLosses`. A vector holds one row's two margins: its upper bound, and minus its lower. */
export function addOrdinalLogitLosses(frame: Frame, first: i32, rows: i32, thresholds: usize, gradient: usize): f64 {
  const margins = part(frame, Part.Mirrored);
  const odds = part(frame, Part.NearLog);
  const scratch = part(frame, Part.NearBend);
  const table = part(frame, Part.FarHazard);
  const results = part(frame, Part.UpperSlope);
  const scores = frame.scores;
  const weights = at(frame.weights, first);
  const pitch = at(0, frame.stride);
  const one = f64x2.splat(1);
  const zero = f64x2.splat(0);
  const signs = f64x2(-1, 1);
  writeTable(table, frame.intercepts, thresholds);
  for (let i = 0; i < rows; i++) {
    const entry = at(table, ENTRY * inline.always(levelOf(frame, first + i)));
    const margin = addProduct<f64>(v128.load(entry, UPPER_AND_MINUS_LOWER), signs, v128.load64_splat(at(scores, i)));
    v128.store(at(margins, 2 * i), margin);
    v128.store(at(odds, 2 * i), f64x2.pmin(margin, f64x2.neg(margin)));
  }
  expAll(odds, 2 * rows, scratch);

  let wrongSide = zero;
  let total: f64 = 0;
  for (let i = 0; i < rows; i++) {
    const entry = at(table, ENTRY * inline.always(levelOf(frame, first + i)));
    const margin = v128.load(at(margins, 2 * i));
    const own = v128.load(at(odds, 2 * i));
    const weight = v128.load64_splat(at(weights, i));
    const larger = f64x2.div(one, f64x2.add(one, own));
    const smaller = f64x2.mul(own, larger);
    const hazard = f64x2.mul(weight, v128.bitselect(larger, smaller, f64x2.lt(margin, zero)));
    const bend = f64x2.mul(weight, f64x2.mul(smaller, larger));
    const pull = v128.load64_splat(entry, PULL_AND_LOSS);
    const weightedPull = f64x2.mul(weight, pull);
    const stiffness = addProduct<f64>(weightedPull, weightedPull, pull);
    const curvature = f64x2.add(bend, stiffness);
    const slopes = f64x2.add(hazard, weightedPull);
    const place = at(results, i);
    addPairTo(entry + SLOPES, slopes);
    store<f64>(place, -f64x2.extract_lane(slopes, 0));
    v128.store64_lane(place + pitch, slopes, 1);
    v128.store64_lane(place + 2 * pitch, curvature, 0);
    v128.store64_lane(place + 3 * pitch, curvature, 1);
    store<f64>(place + 4 * pitch, -f64x2.extract_lane(stiffness, 0));
    store<f64>(at(frame.slopes, i), f64x2.extract_lane(hazard, 0) - f64x2.extract_lane(hazard, 1));
    store<f64>(at(frame.curvatures, i), inline.always(sumLanes<f64>(bend)));
    wrongSide = addProduct<f64>(wrongSide, weight, f64x2.pmin(margin, zero));
    total += load<f64>(at(weights, i)) * load<f64>(entry, PULL_AND_LOSS + 8);
    // The two logs are that of one product, which is kept less 1 to stay exact.
    const lowerOdds = f64x2.extract_lane(own, 1);
    store<f64>(at(scratch, i), lowerOdds + f64x2.extract_lane(own, 0) * (1 + lowerOdds));
  }

  let logs = zero;
  store<f64>(at(scratch, rows), 0);
  for (let i = 0; i < rows; i += 2) {
    const product = v128.load(at(scratch, i));
    logs = addProduct<f64>(
      logs,
      v128.load(at(weights, i)),
      inline.always(log1p(product, f64x2.div(one, f64x2.add(one, product)))),
    );
  }
  for (let j = 0; j < frame.intercepts; j++)
    addTo(at(gradient, j), load<f64>(at(table, ENTRY * (j + 1)), SLOPES + 8) - load<f64>(at(table, ENTRY * j), SLOPES));
  return total + sumLanes<f64>(f64x2.sub(logs, wrongSide));
}
