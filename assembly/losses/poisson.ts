import { exp, expm1, log } from "../simd/elementary";
import { addProduct, addTo, at, sumLanes, weightPair } from "../simd/lanes";
import { Frame } from "./frame";

/** The mean stops growing at this η, far past any count, so that sums of means stay finite. */
const GREATEST_ETA: f64 = 300;

/** Half the Poisson deviance, μ - y - y log(μ / y), with μ = e^η. See `addLosses`. */
export function addPoissonLosses(
  frame: Frame,
  first: i32,
  rows: i32,
  intercepts: usize,
  interceptGradient: usize,
): f64 {
  const outcomes = at(frame.outcomes, first);
  const weights = at(frame.weights, first);
  const intercept = v128.load64_splat(intercepts);
  let losses = f64x2.splat(0);
  let gradientSum = f64x2.splat(0);
  for (let i = 0; i < rows; i += 2) {
    const weight = weightPair(weights, i, rows);
    const count = v128.load(at(outcomes, i));
    const eta = f64x2.pmin(f64x2.add(v128.load(at(frame.linearPredictors, i)), intercept), f64x2.splat(GREATEST_ETA));
    const mean = inline.always(exp(eta));
    // With d = log(μ / y) the loss is y (e^d - 1 - d), which keeps its digits where large counts are fitted closely.
    const isPositive = f64x2.gt(count, f64x2.splat(0));
    const divisor = v128.bitselect(count, f64x2.splat(1), isPositive);
    const logRatio = f64x2.sub(eta, inline.always(log(divisor)));
    const relativeLoss = f64x2.sub(expm1(logRatio, f64x2.div(mean, divisor)), logRatio);
    losses = addProduct<f64>(losses, weight, v128.bitselect(f64x2.mul(count, relativeLoss), mean, isPositive));
    const gradient = f64x2.mul(weight, f64x2.sub(mean, count));
    v128.store(at(frame.gradients, i), gradient);
    v128.store(at(frame.curvatures, i), f64x2.mul(weight, mean));
    gradientSum = f64x2.add(gradientSum, gradient);
  }
  addTo(interceptGradient, sumLanes<f64>(gradientSum));
  return sumLanes<f64>(losses);
}
