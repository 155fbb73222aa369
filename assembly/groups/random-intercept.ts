// The marginal likelihood of groups whose linear predictors share a term σz, with z standard normal, by adaptive
// Gauss-Hermite quadrature (Liu and Pierce 1994). Each row's loss comes from its family's own kernel.
//
// A group's gradient is the posterior mean of its gradient at a known z. Its Hessian is the posterior mean of the Hessian,
// less the posterior variance of that gradient (Louis 1982). The parameters are the coefficients, the intercepts, and σ.
import { addLosses } from "../losses/family";
import { Frame } from "../losses/frame";
import { OrdinalArray, ordinalArray } from "../losses/ordinal";
import { addRows, Block } from "../products/block";
import { exp, log } from "../simd/elementary";
import { addPairTo, addTo, at, integerAt, sumOf, weightPair } from "../simd/lanes";
import { addOuterProduct, Groups, OuterProducts } from "./groups";

/** A rule, and the arrays of one block. All are f64. */
@unmanaged
export class Quadrature {
  /** An odd number of rising nodes t, each with its log weight + t² / 2. */
  points: i32 = 0;
  nodes: usize = 0;
  logFactors: usize = 0;
  /** In: the intercepts, and then σ. */
  intercepts: usize = 0;
  /** In: the block's responses. A group's derivatives at one node pass through it. */
  atNode: Frame = changetype<Frame>(0);
  /** In: the products of rows and coefficients. Out, with a Hessian: the posterior means of the second derivatives. */
  means: Frame = changetype<Frame>(0);
  /** Out, with a Hessian: those of z times the second derivatives. */
  moments: Frame = changetype<Frame>(0);
  /** Out: for each group, the mode of z and the standard deviation that the curvature there implies. */
  modes: usize = 0;
  /** Scratch: the gradient and the posterior weight at each node, and their mean. */
  nodeScores: usize = 0;
  nodeWeights: usize = 0;
  meanScore: usize = 0;
  /** Adds the gradient; and then the loss, and the posterior means of Σ z ∂²/∂η² and of Σ z² ∂²/∂η². */
  sums: usize = 0;
}

/** The search for a mode ends at a step of this many posterior deviations, which leaves about its square. */
const MODE_TOLERANCE: f64 = 1e-5;
const MOST_MODE_STEPS = 200;

/** A first step moves η by at most this much, since a count's loss grows exponentially. Each further one may double. */
const LONGEST_STEP: f64 = 3;

/** Outwards from the mode the integrand only falls, so a side ends at the first node that is lighter than this. */
const NEGLIGIBLE: f64 = 1e-18;

/** target += factor × values. */
function addScaled(target: usize, factor: f64, values: usize, length: i32): void {
  const factors = f64x2.splat(factor);
  let i = 0;
  for (; i + 2 <= length; i += 2) addPairTo(at(target, i), f64x2.mul(factors, v128.load(at(values, i))));
  if (i < length) addTo(at(target, i), factor * load<f64>(at(values, i)));
}

function multiplyBy(values: usize, factor: f64, length: i32): void {
  for (let i = 0; i < length; i++) store<f64>(at(values, i), factor * load<f64>(at(values, i)));
}

function sdOf(rule: Quadrature): f64 {
  return load<f64>(at(rule.intercepts, rule.atNode.intercepts));
}

/** A group's loss at z, plus z² / 2. Leaves its derivatives in `atNode`, and adds those by the intercepts to `gradient`. */
function lossAt(rule: Quadrature, first: i32, rows: i32, z: f64, gradient: usize): f64 {
  const frame = rule.atNode;
  const shift = f64x2.splat(sdOf(rule) * z);
  const products = at(rule.means.linearPredictors, first);
  const eta = frame.linearPredictors;
  for (let i = 0; i < rows; i += 2) v128.store(at(eta, i), f64x2.add(weightPair(products, i, rows), shift));
  return addLosses(frame, first, rows, rule.intercepts, gradient) + (z * z) / 2;
}

/** Newton's method within a bracket. Writes the mode and its deviation to `out`, and returns about the least loss. */
function findMode(rule: Quadrature, first: i32, rows: i32, out: usize): f64 {
  const frame = rule.atNode;
  const sd = sdOf(rule);
  let z: f64 = 0;
  let below = -Infinity;
  let above = Infinity;
  let reach = LONGEST_STEP / abs(sd);
  let lastStep = Infinity;
  let value: f64 = 0;
  let curvature: f64 = 1;
  for (let steps = 0; steps < MOST_MODE_STEPS; steps++) {
    value = lossAt(rule, first, rows, z, rule.meanScore);
    const derivative = z + sd * sumOf(frame.gradients, rows);
    // Under the Cauchy link the rows' curvature may be negative.
    curvature = 1 + sd * sd * max(sumOf(frame.curvatures, rows), 0);
    let step = -derivative / curvature;
    if (!(step * step * curvature > MODE_TOLERANCE * MODE_TOLERANCE)) {
      z += step;
      break;
    }
    if (step > 0) below = z;
    else above = z;
    if (abs(step) > reach) {
      step = copysign(reach, step);
      reach *= 2;
    }
    const isPoor = !(z + step > below && z + step < above) || abs(step) > abs(lastStep) * 0.75;
    lastStep = isPoor && above - below < Infinity ? (below + above) / 2 - z : step;
    z += lastStep;
  }
  store<f64>(out, z);
  store<f64>(out, 1 / sqrt(curvature), 8);
  return value;
}

/** The kth array of a frame's second derivatives: by η, and with thresholds then by the bounds. */
function secondDerivatives(frame: Frame, k: i32): usize {
  return k == 0 ? frame.curvatures : ordinalArray(frame, OrdinalArray.UpperCurvature + k - 1);
}

function secondDerivativeArrays(frame: Frame): i32 {
  return frame.hasThresholds ? 4 : 1;
}

/** One group. Leaves its gradient in `meanScore`, and adds all else to the sums. */
function integrate(block: Block, rule: Quadrature, first: i32, rows: i32, mode: usize, variance: usize): void {
  const frame = rule.atNode;
  const size = block.columns + frame.intercepts + 1;
  const arrays = variance ? secondDerivativeArrays(frame) : 0;
  const least = findMode(rule, first, rows, mode);
  const deviation = load<f64>(mode, 8);
  const middle = rule.points >> 1;
  let used = 0;
  let total: f64 = 0;
  let firstMoment: f64 = 0;
  let secondMoment: f64 = 0;
  for (let side = -1; side <= 1; side += 2) {
    for (let node = side < 0 ? middle : middle + 1; node >= 0 && node < rule.points; node += side) {
      const z = load<f64>(mode) + deviation * load<f64>(at(rule.nodes, node));
      const score = at(rule.nodeScores, used * size);
      for (let j = 0; j < size; j++) store<f64>(at(score, j), 0);
      const loss = lossAt(rule, first, rows, z, at(score, block.columns));
      const weight = f64x2.extract_lane(exp(f64x2.splat(load<f64>(at(rule.logFactors, node)) + least - loss)), 0);
      if (!(weight > NEGLIGIBLE && loss < Infinity)) break;
      addRows(block, first, rows, frame.gradients, 0, 1, score);
      store<f64>(at(score, size - 1), z * sumOf(frame.gradients, rows));
      store<f64>(at(rule.nodeWeights, used++), weight);
      total += weight;
      if (!variance) continue;
      const curvature = weight * z * sumOf(frame.curvatures, rows);
      firstMoment += curvature;
      secondMoment += z * curvature;
      for (let k = 0; k < arrays; k++) {
        addScaled(at(secondDerivatives(rule.means, k), first), weight, secondDerivatives(frame, k), rows);
        addScaled(at(secondDerivatives(rule.moments, k), first), weight * z, secondDerivatives(frame, k), rows);
      }
    }
  }

  const mean = rule.meanScore;
  const totals = at(rule.sums, size);
  for (let j = 0; j < size; j++) store<f64>(at(mean, j), 0);
  // No node has weight where thresholds cross.
  if (!used) {
    addTo(totals, Infinity);
    return;
  }
  addTo(totals, least - f64x2.extract_lane(log(f64x2.splat(deviation * total)), 0));
  multiplyBy(rule.nodeWeights, 1 / total, used);
  for (let k = 0; k < used; k++)
    addScaled(mean, load<f64>(at(rule.nodeWeights, k)), at(rule.nodeScores, k * size), size);
  if (!variance) return;
  addTo(at(totals, 1), firstMoment / total);
  addTo(at(totals, 2), secondMoment / total);
  for (let k = 0; k < arrays; k++) {
    multiplyBy(at(secondDerivatives(rule.means, k), first), 1 / total, rows);
    multiplyBy(at(secondDerivatives(rule.moments, k), first), 1 / total, rows);
  }
  for (let k = 0; k < used; k++) {
    const score = at(rule.nodeScores, k * size);
    addScaled(score, -1, mean, size);
    addOuterProduct(changetype<OuterProducts>(variance), score, at(rule.nodeWeights, k));
  }
}

/** For a block of f64 rows. `variance` is the `OuterProducts` of the gradients' posterior variance, or 0 for no Hessian. */
export function addRandomIntercepts(block: Block, groups: Groups, rule: Quadrature, variance: usize): void {
  const size = groups.parameters;
  const bytes = at(0, integerAt(groups.starts, groups.count));
  for (let k = 0; variance && k < secondDerivativeArrays(rule.means); k++) {
    memory.fill(secondDerivatives(rule.means, k), 0, bytes);
    memory.fill(secondDerivatives(rule.moments, k), 0, bytes);
  }
  for (let g = 0; g < groups.count; g++) {
    const first = integerAt(groups.starts, g);
    integrate(block, rule, first, integerAt(groups.starts, g + 1) - first, at(rule.modes, 2 * g), variance);
    addScaled(rule.sums, 1, rule.meanScore, size);
    if (groups.scores) addScaled(at(groups.scores, g * size), 1, rule.meanScore, size);
  }
}
