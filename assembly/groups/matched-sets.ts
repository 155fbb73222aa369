// The conditional likelihood of matched sets: Π over the events of r, over the sum of that product for all subsets of as
// many rows, with r = e^η.
//
// Given their number, a set's events are a Markov chain along its rows, whose state is the number of events still to
// come (Chen, Dempster and Liu 1994). With B(i, a) the sum over the subsets of `a` rows from row i on, the odds against an
// event in row i are B(i + 1, a) / (r B(i + 1, a - 1)). Only such ratios are kept, so nothing overflows in a large set.
import { addRows, Block } from "../products/block";
import { expAll, log1p } from "../simd/elementary";
import { addTo, at, integerAt, sumLanes } from "../simd/lanes";
import { addOuterProduct, Groups, OuterProducts } from "./groups";

/** The arrays of one block, all f64 but `events`. In each set the events come first. */
@unmanaged
export class MatchedSets {
  /** i32: the number of events in each set, which is at least 1 and below its number of rows. */
  events: usize = 0;
  /** In: for each row, and one more. They are overwritten. */
  linearPredictors: usize = 0;
  /** 0 where there are none. */
  offsets: usize = 0;
  /** Out: each row's probability of being an event, less its outcome. */
  residuals: usize = 0;
  /** Scratch for each row, and one more: the odds against an event along the observed path. */
  observedOdds: usize = 0;
  /** Scratch for each of a set's events × (others + 1) states: the odds against an event, and the variance that it adds. */
  odds: usize = 0;
  variances: usize = 0;
  /** Scratch: one number, and one row of the matrix, for each count of events from 0 up; and one more row. */
  byCount: usize = 0;
  means: usize = 0;
  difference: usize = 0;
}

/** A row this far from the boundary between the likeliest events and the others is on its side for certain. */
const FARTHEST: f64 = 300;

/** A state that is less likely than this adds nothing to the Hessian. Most states of a large set are. */
const NEGLIGIBLE: f64 = 1e-30;

/** The `rank`th largest of some values, by insertion into a list of the largest. */
function nthLargest(values: usize, length: i32, rank: i32, list: usize): f64 {
  for (let k = 0; k < rank; k++) store<f64>(at(list, k), -Infinity);
  for (let i = 0; i < length; i++) {
    const value = load<f64>(at(values, i));
    let k = rank - 1;
    if (!(value > load<f64>(at(list, k)))) continue;
    for (; k > 0 && value > load<f64>(at(list, k - 1)); k--) store<f64>(at(list, k), load<f64>(at(list, k - 1)));
    store<f64>(at(list, k), value);
  }
  return load<f64>(at(list, rank - 1));
}

/** Shifts a set's η to that boundary, and bounds them. Returns the loss that the bounds take away. */
function centre(eta: usize, rows: i32, events: i32, scratch: usize): f64 {
  const boundary = nthLargest(eta, rows, events, scratch);
  let lost: f64 = 0;
  for (let i = 0; i < rows; i++) {
    let value = load<f64>(at(eta, i)) - boundary;
    if (!(abs(value) <= FARTHEST)) {
      lost += max((i < events ? -value : value) - FARTHEST, 0);
      value = copysign(FARTHEST, value);
    }
    store<f64>(at(eta, i), value);
  }
  return lost;
}

/** The index of the state in which `left` events are to come in the last `remaining` rows. */
function stateOf(events: i32, remaining: i32, left: i32): i32 {
  return (remaining - left) * events + left - 1;
}

/** From the last row back. `byCount[a]` holds B(i + 1, a) / B(i + 1, a - 1). */
function writeOdds(sets: MatchedSets, risks: usize, rows: i32, events: i32): void {
  const ratios = sets.byCount;
  const table = sets.odds;
  for (let a = 1; a <= events; a++) store<f64>(at(ratios, a), 0);
  for (let i = rows - 1; i >= 0; i--) {
    const risk = load<f64>(at(risks, i));
    const most = min(events, rows - i);
    // The chance of no event in this row, with one event fewer to come.
    let passes: f64 = 1;
    for (let a = max(1, events - i); a <= most; a++) {
      const ratio = load<f64>(at(ratios, a));
      store<f64>(at(table, stateOf(events, rows - i, a)), ratio / risk);
      store<f64>(at(ratios, a), (risk + ratio) * passes);
      passes = ratio / (risk + ratio);
    }
  }
}

/** From the first row on. `byCount[a]` holds the probability that `a` events are still to come. */
function writeResiduals(sets: MatchedSets, first: i32, rows: i32, events: i32): void {
  const chances = sets.byCount;
  for (let a = 0; a <= events; a++) store<f64>(at(chances, a), a == events ? 1 : 0);
  for (let i = 0; i < rows; i++) {
    const most = min(events, rows - i);
    let asEvent: f64 = 0;
    let asOther: f64 = 0;
    for (let a = max(1, events - i); a <= most; a++) {
      const state = stateOf(events, rows - i, a);
      const odds = load<f64>(at(sets.odds, state));
      const event = 1 / (1 + odds);
      const known = load<f64>(at(chances, a));
      const chance = known > NEGLIGIBLE ? known : 0;
      const other = chance * (odds * event);
      addTo(at(chances, a - 1), chance * event);
      store<f64>(at(chances, a), other);
      store<f64>(at(sets.variances, state), other * event);
      asEvent += chance * event;
      asOther += other;
    }
    const isEvent = i < events;
    store<f64>(at(sets.residuals, first + i), isEvent ? -asOther : asEvent);
    const observed = isEvent ? load<f64>(at(sets.odds, stateOf(events, rows - i, events - i))) : 0;
    store<f64>(at(sets.observedOdds, first + i), observed);
  }
}

/**
 * The Hessian is the variance of the sum of the events' rows. Each step of the chain adds its own variance times d dᵀ,
 * where d is what an event there changes in the expected sum. No term is negative, so nothing cancels.
 * `means[a]` holds the expected sum of the rows after row i, with `a` events among them.
 */
function addVariance(sets: MatchedSets, x: usize, rows: i32, events: i32, hessian: OuterProducts): void {
  const columns = hessian.length;
  const pitch = (columns + 1) & ~1;
  const difference = sets.difference;
  for (let j = 0; j < (events + 1) * pitch; j += 2) v128.store(at(sets.means, j), f64x2.splat(0));
  for (let i = rows - 1; i >= 0; i--) {
    const row = at(x, i * columns);
    const fewest = max(1, events - i);
    for (let a = min(events, rows - i); a >= fewest; a--) {
      const state = stateOf(events, rows - i, a);
      const event = f64x2.splat(1 / (1 + load<f64>(at(sets.odds, state))));
      const fewer = at(sets.means, (a - 1) * pitch);
      const same = at(fewer, pitch);
      for (let j = 0; j < columns; j += 2) {
        const values = j + 1 < columns ? v128.load(at(row, j)) : v128.load64_zero(at(row, j));
        const mean = v128.load(at(same, j));
        const change = f64x2.sub(f64x2.add(values, v128.load(at(fewer, j))), mean);
        v128.store(at(difference, j), change);
        v128.store(at(same, j), f64x2.add(mean, f64x2.mul(event, change)));
      }
      addOuterProduct(hessian, difference, at(sets.variances, state));
    }
  }
}

/**
 * Adds the loss of a block of dense f64 rows to the f64 at `loss`, and writes its residuals. Adds its Hessian too, unless
 * that is 0.
 */
export function addMatchedSets(block: Block, groups: Groups, sets: MatchedSets, hessian: usize, loss: usize): void {
  const length = integerAt(groups.starts, groups.count);
  const eta = sets.linearPredictors;
  for (let i = 0; sets.offsets && i < length; i++) addTo(at(eta, i), load<f64>(at(sets.offsets, i)));
  for (let g = 0; g < groups.count; g++) {
    const first = integerAt(groups.starts, g);
    const rows = integerAt(groups.starts, g + 1) - first;
    addTo(loss, centre(at(eta, first), rows, integerAt(sets.events, g), sets.byCount));
  }
  store<f64>(at(eta, length), 0);
  expAll(eta, (length + 1) & ~1, sets.observedOdds);

  for (let g = 0; g < groups.count; g++) {
    const first = integerAt(groups.starts, g);
    const rows = integerAt(groups.starts, g + 1) - first;
    const events = integerAt(sets.events, g);
    writeOdds(sets, at(eta, first), rows, events);
    writeResiduals(sets, first, rows, events);
    if (hessian)
      addVariance(sets, at(block.values, first * block.columns), rows, events, changetype<OuterProducts>(hessian));
    if (groups.scores)
      addRows(block, first, rows, at(sets.residuals, first), 0, 1, at(groups.scores, g * groups.parameters));
  }

  const one = f64x2.splat(1);
  let losses = f64x2.splat(0);
  store<f64>(at(sets.observedOdds, length), 0);
  for (let i = 0; i < length; i += 2) {
    const odds = v128.load(at(sets.observedOdds, i));
    losses = f64x2.add(losses, log1p(odds, f64x2.div(one, f64x2.add(one, odds))));
  }
  addTo(loss, sumLanes<f64>(losses));
}
