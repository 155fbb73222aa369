import { addProduct, addTo, at, sumLanes, weightPair } from "../simd/lanes";
import { Frame } from "./frame";

/** Half the squared error. See `addLosses`. */
export function addLinearLosses(frame: Frame, first: i32, rows: i32, intercepts: usize, interceptGradient: usize): f64 {
  const outcomes = at(frame.outcomes, first);
  const weights = at(frame.weights, first);
  const intercept = v128.load64_splat(intercepts);
  let squares = f64x2.splat(0);
  let gradientSum = f64x2.splat(0);
  for (let i = 0; i < rows; i += 2) {
    const weight = weightPair(weights, i, rows);
    const error = f64x2.add(v128.load(at(frame.linearPredictors, i)), f64x2.sub(intercept, v128.load(at(outcomes, i))));
    const gradient = f64x2.mul(weight, error);
    v128.store(at(frame.gradients, i), gradient);
    v128.store(at(frame.curvatures, i), weight);
    squares = addProduct<f64>(squares, gradient, error);
    gradientSum = f64x2.add(gradientSum, gradient);
  }
  addTo(interceptGradient, sumLanes<f64>(gradientSum));
  return sumLanes<f64>(squares) / 2;
}
