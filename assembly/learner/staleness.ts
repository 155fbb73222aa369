// A row's Taylor expansion is only as good as the coefficients that it was taken at, and the first were poor. So a
// block lets its older rows count less, which changes the length of later steps but not where they lead.
import { addProduct } from "../simd/lanes";
import { barriersOf, hessianRow, linearOf, solutionOf } from "./block";
import { Vector, vector } from "./objective";
import { Learner } from "./state";

/** Row t counts as t to this power; and to the second where other columns move what the block has to explain. */
const AGE_POWER: f64 = 0.3;
const AGE_POWER_BESIDE_OTHERS: f64 = 0.5;
/** Along the coefficients themselves the power is up to this much higher: half of it where η has this variance. */
const STEEPNESS_POWER: f64 = 8;
const STEEP_VARIANCE: f64 = 4;

/** Discounts block c, once the rows have grown by this share of them. Least squares in one block is exact, and stays. */
export function discountStale(learner: Learner, c: i32, growth: f64): void {
  if (!(hessianRow(learner, c, 0)[0] > 0 && growth > 0)) return;
  if (!learner.isQuadratic) loosenSteepness(learner, c, growth);
  const power = learner.totals.stored > 0 ? AGE_POWER_BESIDE_OTHERS : learner.isQuadratic ? 0 : AGE_POWER;
  const factor = 1 / (1 + power * growth);
  const linear = linearOf(learner, c);
  const barriers = barriersOf(learner, c);
  learner.block(c).weight *= factor;
  for (let j = 0; j < learner.size; j++) linear[j] *= factor;
  for (let j = 1; j <= learner.gaps; j++) barriers[j] *= factor;
  const end = hessianRow(learner, c, learner.width).at(0);
  for (let address = hessianRow(learner, c, 0).at(0); address < end; address += 16)
    v128.store(address, f64x2.mul(v128.load(address), f64x2.splat(factor)));
}

/**
 * Directional forgetting (Kulhavý 1987). Where classes are far apart, rows that were expanded under flat coefficients
 * hold them flat. With v the direction that scales the linear predictor about its mean, H loses a share of
 * Hv (Hv)ᵀ / vᵀHv, and b as much as keeps the gradient at the solution.
 */
function loosenSteepness(learner: Learner, c: i32, growth: f64): void {
  const size = learner.size;
  const solution = solutionOf(learner, c);
  const direction = vector(learner, Vector.Floor);
  const product = vector(learner, Vector.Move);
  const curvature = hessianRow(learner, c, 0)[0];
  direction[0] = 0;
  for (let j = 1; j < size; j++) {
    direction[j] = j <= learner.gaps ? learner.gapAt(j, solution) : solution[j];
    direction[0] -= (hessianRow(learner, c, j)[0] * direction[j]) / curvature;
  }
  for (let j = 0; j < size; j++) {
    const row = hessianRow(learner, c, j);
    let sum = row[j] * direction[j];
    for (let k = 0; k < j; k++) {
      sum += row[k] * direction[k];
      product[k] += row[k] * direction[j];
    }
    product[j] = sum;
  }
  let square: f64 = 0;
  let along: f64 = 0;
  for (let j = 0; j < size; j++) {
    square += product[j] * direction[j];
    along += product[j] * solution[j];
  }
  // The share of vᵀHv that is lost is rate / (1 + rate), with rate = STEEPNESS_POWER × growth × vᵀHv / steep.
  const steep = max(square, 0) + STEEP_VARIANCE * curvature;
  const share = (STEEPNESS_POWER * growth) / (steep + STEEPNESS_POWER * growth * max(square, 0));
  const linear = linearOf(learner, c);
  if (size < learner.width) product[size] = 0;
  for (let j = 0; j < size; j++) {
    const row = hessianRow(learner, c, j);
    const factor = f64x2.splat(-share * product[j]);
    linear[j] -= share * along * product[j];
    for (let k = 0; k <= j; k += 2)
      v128.store(row.at(k), addProduct<f64>(v128.load(row.at(k)), factor, v128.load(product.at(k))));
  }
}
