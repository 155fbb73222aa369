import { addProduct, addTo, at, sumLanes, weightPair } from "../simd/lanes";
import { Frame } from "./frame";
import { bend, hazard, Link, logTail, mirror, setLogitTail, setTail } from "./links";

/** -log F(score) for an event, and -log(1 - F(score)) otherwise. See `addLosses`. */
export function addBinaryLosses(frame: Frame, first: i32, rows: i32, intercepts: usize, gradient: usize): f64 {
  const outcomes = at(frame.outcomes, first);
  const weights = at(frame.weights, first);
  const link = frame.link;
  const intercept = v128.load64_splat(intercepts);
  let logLikelihood = f64x2.splat(0);
  let slopeSum = f64x2.splat(0);
  for (let i = 0; i < rows; i += 2) {
    const isEvent = f64x2.ne(v128.load(at(outcomes, i)), f64x2.splat(0));
    const signFlip = v128.andnot(f64x2.splat(-0.0), isEvent);
    const margin = v128.xor(f64x2.add(v128.load(at(frame.scores, i)), intercept), signFlip);
    if (link == Link.Logit) inline.always(setLogitTail(margin));
    else setTail(link, margin);
    let rowLog = logTail;
    let rowHazard = hazard;
    let rowBend = bend;
    if (mirror(link) != link) {
      setTail(mirror(link), margin);
      rowLog = v128.bitselect(rowLog, logTail, isEvent);
      rowHazard = v128.bitselect(rowHazard, hazard, isEvent);
      rowBend = v128.bitselect(rowBend, bend, isEvent);
    }
    const weight = weightPair(weights, i, rows);
    const slope = f64x2.neg(v128.xor(f64x2.mul(weight, rowHazard), signFlip));
    v128.store(at(frame.slopes, i), slope);
    v128.store(at(frame.curvatures, i), f64x2.mul(weight, rowBend));
    logLikelihood = addProduct<f64>(logLikelihood, weight, rowLog);
    slopeSum = f64x2.add(slopeSum, slope);
  }
  addTo(gradient, sumLanes<f64>(slopeSum));
  return -sumLanes<f64>(logLikelihood);
}
