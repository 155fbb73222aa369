// A block sums its rows' second-order Taylor expansions: δᵀHδ / 2 - bᵀδ, where δ is its parameters less their starts.
// After the `Block` come the solution, b, the barriers of gaps, the reciprocals of the diagonal at the last solve, and H.
import { addProduct, sumLanes } from "../simd/lanes";
import { Block, Doubles, Learner } from "./state";

/** Rows enter H this many at a time, so that each of its elements is loaded and stored once for all of them. */
const GROUP = 4;
/** They wait this many bytes apart, whatever the block's width, so that one pointer serves all. */
const PITCH = 1344;
/** More leverage than any block waits for. */
const EXPIRED: f64 = 1e9;

function part(learner: Learner, c: i32, index: i32): Doubles {
  return changetype<Doubles>(changetype<usize>(learner.block(c)) + offsetof<Block>() + ((index * learner.width) << 3));
}

/** The δ of the last solve, at which rows are expanded. */
export function solutionOf(learner: Learner, c: i32): Doubles {
  return part(learner, c, 0);
}

export function linearOf(learner: Learner, c: i32): Doubles {
  return part(learner, c, 1);
}

export function barriersOf(learner: Learner, c: i32): Doubles {
  return part(learner, c, 2);
}

export function variancesOf(learner: Learner, c: i32): Doubles {
  return part(learner, c, 3);
}

/** Row j of H's lower triangle. Rows 2i and 2i + 1 both have 2i + 2 elements. */
export function hessianRow(learner: Learner, c: i32, j: i32): Doubles {
  return changetype<Doubles>(part(learner, c, 4).at((j * (j + 2) + (j & 1)) >> 1));
}

/** Where the present row's values in the block are written. */
export function presentRow(learner: Learner): Doubles {
  return changetype<Doubles>(learner.pendingRows.at(0) + learner.pending * PITCH);
}

/** Gives a linear predictor the block's part of it, and its variance if the block's columns were uncorrelated. */
export function multiplyBlock(learner: Learner, c: i32): void {
  const row = presentRow(learner).at(0);
  const solution = solutionOf(learner, c).at(0);
  const variances = variancesOf(learner, c).at(0);
  let eta = f64x2.splat(0);
  let variance = f64x2.splat(0);
  for (let j: usize = 0, end = (learner.width << 3) as usize; j < end; j += 16) {
    const values = v128.load(row + j);
    eta = addProduct<f64>(eta, values, v128.load(solution + j));
    variance = addProduct<f64>(variance, values, f64x2.mul(values, v128.load(variances + j)));
  }
  const term = learner.term(c);
  term.blockEta = sumLanes<f64>(eta);
  term.blockVariance = sumLanes<f64>(variance);
}

/** H will gain curvature × xxᵀ, and b response × x, for the present row x. */
export function setFactors(learner: Learner, c: i32, curvature: f64, response: f64): void {
  learner.pendingFactors[2 * GROUP * c + learner.pending] = curvature;
  learner.pendingFactors[2 * GROUP * c + GROUP + learner.pending] = response;
}

/** Ends the present row, once every linear predictor has its factors. */
export function queueRow(learner: Learner): void {
  if (++learner.pending == GROUP) flushRows(learner);
}

/** Adds the waiting rows to the blocks, and keeps the present one. Each sum takes its rows in order, so the bits do not depend on when. */
export function flushRows(learner: Learner): void {
  const pending = learner.pending;
  if (!pending) return;
  for (let c = 0; c < learner.predictors; c++) {
    for (learner.pending = pending; learner.pending < GROUP; learner.pending++) setFactors(learner, c, 0, 0);
    addGroup(learner, c);
  }
  learner.pending = 0;
  if (pending < GROUP)
    memory.copy(learner.pendingRows.at(0), learner.pendingRows.at(0) + pending * PITCH, learner.width << 3);
}

function addGroup(learner: Learner, c: i32): void {
  const bytes = (learner.width << 3) as usize;
  const rows = learner.pendingRows.at(0);
  const factors = learner.pendingFactors.at(2 * GROUP * c);
  const linear = linearOf(learner, c).at(0);
  let pair = hessianRow(learner, c, 0).at(0);
  for (let j: usize = 0; j < bytes; j += 16) {
    let upper = pair;
    let lower = pair + j + 16;
    pair = lower + j + 16;
    const x0 = v128.load(rows + j);
    const x1 = v128.load(rows + j, PITCH);
    const x2 = v128.load(rows + j, 2 * PITCH);
    const x3 = v128.load(rows + j, 3 * PITCH);
    // Most levels of a factor are in none of the rows.
    if (v128.any_true(v128.or(v128.or(x0, x1), v128.or(x2, x3)))) {
      let sum = addProduct<f64>(v128.load(linear + j), x0, v128.load64_splat(factors, 32));
      sum = addProduct<f64>(sum, x1, v128.load64_splat(factors, 40));
      sum = addProduct<f64>(sum, x2, v128.load64_splat(factors, 48));
      v128.store(linear + j, addProduct<f64>(sum, x3, v128.load64_splat(factors, 56)));

      const h0 = f64x2.mul(x0, v128.load64_splat(factors));
      const h1 = f64x2.mul(x1, v128.load64_splat(factors, 8));
      const h2 = f64x2.mul(x2, v128.load64_splat(factors, 16));
      const h3 = f64x2.mul(x3, v128.load64_splat(factors, 24));
      const upper0 = v128.shuffle<f64>(h0, h0, 0, 0);
      const upper1 = v128.shuffle<f64>(h1, h1, 0, 0);
      const upper2 = v128.shuffle<f64>(h2, h2, 0, 0);
      const upper3 = v128.shuffle<f64>(h3, h3, 0, 0);
      const lower0 = v128.shuffle<f64>(h0, h0, 1, 1);
      const lower1 = v128.shuffle<f64>(h1, h1, 1, 1);
      const lower2 = v128.shuffle<f64>(h2, h2, 1, 1);
      const lower3 = v128.shuffle<f64>(h3, h3, 1, 1);
      for (let row = rows, last = rows + j; row <= last; row += 16, upper += 16, lower += 16) {
        let x = v128.load(row);
        let above = addProduct<f64>(v128.load(upper), upper0, x);
        let below = addProduct<f64>(v128.load(lower), lower0, x);
        x = v128.load(row, PITCH);
        above = addProduct<f64>(above, upper1, x);
        below = addProduct<f64>(below, lower1, x);
        x = v128.load(row, 2 * PITCH);
        above = addProduct<f64>(above, upper2, x);
        below = addProduct<f64>(below, lower2, x);
        x = v128.load(row, 3 * PITCH);
        v128.store(upper, addProduct<f64>(above, upper3, x));
        v128.store(lower, addProduct<f64>(below, lower3, x));
      }
    }
  }
}

/** Makes it as if the rows so far had had `factor` times their values at one position, and the same residuals. */
export function narrowPosition(learner: Learner, position: i32, factor: f64): void {
  flushRows(learner);
  for (let c = 0; c < learner.predictors; c++) {
    const linear = linearOf(learner, c);
    const row = hessianRow(learner, c, position);
    const lost = (1 - factor) * solutionOf(learner, c)[position];
    for (let j = 0; j < learner.size; j++)
      linear[j] -= lost * (j < position ? row[j] : hessianRow(learner, c, j)[position]);
    linear[position] *= factor;
    for (let k = 0; k <= position; k++) row[k] *= factor;
    for (let j = position; j < learner.size; j++) {
      const below = hessianRow(learner, c, j);
      below[position] *= factor;
    }
  }
  expireSolutions(learner);
}

/** Has every block solved before it is next used. */
function expireSolutions(learner: Learner): void {
  for (let c = 0; c < learner.predictors; c++) learner.block(c).leverage = EXPIRED;
}

/** Multiplies the solutions at one position by a factor. */
export function scaleSolutions(learner: Learner, position: i32, factor: f64): void {
  for (let c = 0; c < learner.predictors; c++) {
    const solution = solutionOf(learner, c);
    solution[position] *= factor;
  }
  expireSolutions(learner);
}
