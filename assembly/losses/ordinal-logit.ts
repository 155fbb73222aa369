// The proportional-odds model. Its probability factors: σ(upper) - σ(lower) = σ(upper) σ(-lower) (1 - exp(lower - upper)).
// The first two are binary logits, and the third depends on the level alone, so a row costs a third of the general way.
import { exp, expAll, expm1, log, log1p } from "../simd/elementary";
import { addPairTo, addProduct, addTo, at, sumLanes } from "../simd/lanes";
import { Frame } from "./frame";
import { Link } from "./links";
import { levelOf, OrdinalArray, ordinalArray } from "./ordinal";

/** What a level's entry in the table holds, in pairs. The last pair sums the gradients by its two thresholds. */
const UPPER_AND_MINUS_LOWER = 0;
const GAP_TERM_AND_LOSS = 16;
const GRADIENTS = 32;
const ENTRY = 6;

/** Stands for the bound that an end level lacks. */
const OPEN: f64 = 1e300;

/** The table lies in two arrays of the frame, and is worth making for this many rows a level. */
const ROWS_PER_LEVEL = 4;

/** Whether this kernel can take the place of the general one. */
export function suitsOrdinalLogit(frame: Frame, rows: i32): bool {
  return frame.link == Link.Logit && frame.predictors == 1 && rows > ROWS_PER_LEVEL * (frame.intercepts + 1);
}

function writeTable(table: usize, count: i32, thresholds: usize): void {
  for (let level = 0; level <= count; level++) {
    const upper = level < count ? load<f64>(at(thresholds, level)) : OPEN;
    const lower = level > 0 ? load<f64>(at(thresholds, level - 1)) : -OPEN;
    const ratio = exp(f64x2.splat(lower - upper));
    const kept = f64x2.neg(expm1(f64x2.splat(lower - upper), ratio));
    const isValid = f64x2.extract_lane(kept, 0) > 1e-150;
    const gapTerm = isValid ? f64x2.extract_lane(f64x2.div(ratio, kept), 0) : 0;
    const entry = at(table, ENTRY * level);
    v128.store(entry, f64x2(upper, -lower), UPPER_AND_MINUS_LOWER);
    v128.store(entry, f64x2(gapTerm, isValid ? -f64x2.extract_lane(log(kept), 0) : Infinity), GAP_TERM_AND_LOSS);
    v128.store(entry, f64x2.splat(0), GRADIENTS);
  }
}

/** See `addLosses`. A vector holds one row's two margins: its upper bound, and minus its lower. */
export function addOrdinalLogitLosses(
  frame: Frame,
  first: i32,
  rows: i32,
  thresholds: usize,
  interceptGradient: usize,
): f64 {
  const margins = ordinalArray(frame, OrdinalArray.Mirrored);
  const odds = ordinalArray(frame, OrdinalArray.NearLog);
  const scratch = ordinalArray(frame, OrdinalArray.NearSecond);
  const table = ordinalArray(frame, OrdinalArray.FarHazard);
  const results = ordinalArray(frame, OrdinalArray.UpperGradient);
  const linearPredictors = frame.linearPredictors;
  const weights = at(frame.weights, first);
  const pitch = at(0, frame.stride);
  const one = f64x2.splat(1);
  const zero = f64x2.splat(0);
  const signs = f64x2(-1, 1);
  writeTable(table, frame.intercepts, thresholds);
  for (let i = 0; i < rows; i++) {
    const entry = at(table, ENTRY * levelOf(frame, first + i));
    const margin = addProduct<f64>(
      v128.load(entry, UPPER_AND_MINUS_LOWER),
      signs,
      v128.load64_splat(at(linearPredictors, i)),
    );
    v128.store(at(margins, 2 * i), margin);
    v128.store(at(odds, 2 * i), f64x2.pmin(margin, f64x2.neg(margin)));
  }
  expAll(odds, 2 * rows, scratch);

  let wrongSide = zero;
  let total: f64 = 0;
  for (let i = 0; i < rows; i++) {
    const entry = at(table, ENTRY * levelOf(frame, first + i));
    const margin = v128.load(at(margins, 2 * i));
    const rowOdds = v128.load(at(odds, 2 * i));
    const weight = v128.load64_splat(at(weights, i));
    const larger = f64x2.div(one, f64x2.add(one, rowOdds));
    const smaller = f64x2.mul(rowOdds, larger);
    const hazard = f64x2.mul(weight, v128.bitselect(larger, smaller, f64x2.lt(margin, zero)));
    const secondDerivative = f64x2.mul(weight, f64x2.mul(smaller, larger));
    const gapTerm = v128.load64_splat(entry, GAP_TERM_AND_LOSS);
    const weightedGapTerm = f64x2.mul(weight, gapTerm);
    const gapCurvature = addProduct<f64>(weightedGapTerm, weightedGapTerm, gapTerm);
    const curvature = f64x2.add(secondDerivative, gapCurvature);
    const gradients = f64x2.add(hazard, weightedGapTerm);
    const address = at(results, i);
    addPairTo(entry + GRADIENTS, gradients);
    store<f64>(address, -f64x2.extract_lane(gradients, 0));
    v128.store64_lane(address + pitch, gradients, 1);
    v128.store64_lane(address + 2 * pitch, curvature, 0);
    v128.store64_lane(address + 3 * pitch, curvature, 1);
    store<f64>(address + 4 * pitch, -f64x2.extract_lane(gapCurvature, 0));
    store<f64>(at(frame.gradients, i), f64x2.extract_lane(hazard, 0) - f64x2.extract_lane(hazard, 1));
    store<f64>(at(frame.curvatures, i), sumLanes<f64>(secondDerivative));
    wrongSide = addProduct<f64>(wrongSide, weight, f64x2.pmin(margin, zero));
    total += load<f64>(at(weights, i)) * load<f64>(entry, GAP_TERM_AND_LOSS + 8);
    // The two logs are that of one product, which is kept less 1 to stay exact.
    const lowerOdds = f64x2.extract_lane(rowOdds, 1);
    store<f64>(at(scratch, i), lowerOdds + f64x2.extract_lane(rowOdds, 0) * (1 + lowerOdds));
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
    addTo(
      at(interceptGradient, j),
      load<f64>(at(table, ENTRY * (j + 1)), GRADIENTS + 8) - load<f64>(at(table, ENTRY * j), GRADIENTS),
    );
  return total + sumLanes<f64>(f64x2.sub(logs, wrongSide));
}
