// The option `trace`: the weights and the loss along a fit's way.

import { pick } from "../core/vectors.js";
import { plainBasis } from "../objectives/basis.js";
import type { Problem } from "../problem/problem.js";
import type { TracePoint } from "../results/summary.js";
import { lassoValue } from "../solvers/lasso.js";
import { TraceRecorder } from "../solvers/trace.js";
import type { Estimation, Fit } from "./estimator.js";

/** A trace has at most 1,000 points, and fewer where their losses would read, or their weights hold, more than this. */
const LIMITS = { points: 1000, valuesRead: 2e9, weights: 2e6 };

/** A recorder, if the options ask for a trace. */
export function recorderFor({ options, objective }: Problem): TraceRecorder | undefined {
  const most = Math.min(
    LIMITS.points,
    LIMITS.valuesRead / objective.shape.stored,
    LIMITS.weights / objective.layout.size,
  );
  return options.trace && new TraceRecorder(options.trace, 2 * Math.max(4, Math.floor(most / 2)));
}

/** The recorded iterates of a fit, each with its objective on all rows. */
export async function traceOf(
  { problem, penalty, penalizedLoss, recorder }: Estimation,
  fit: Fit,
): Promise<TracePoint[] | undefined> {
  if (!recorder) return undefined;
  const { objective, lasso } = (await penalizedLoss()).apply(penalty, plainBasis(problem.objective));
  const order = objective.layout.userOrder();
  const last = { epoch: fit.iterations, update: fit.updates ?? fit.iterations, point: fit.point };
  const trace: TracePoint[] = [];
  for (const { epoch, update, point } of recorder.finish(last)) {
    const loss = (await objective.evaluate(point, true)).value + lassoValue(lasso, point);
    if (Number.isFinite(loss)) trace.push({ epoch, update, weights: Array.from(pick(point, order)), loss });
  }
  return trace;
}
