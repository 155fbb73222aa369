// The textbook solvers: gradient ascent on the log-likelihood, in batches of any size.
import { FastlogitError } from "../core/error.js";
import { seededRandom, shuffle } from "../core/random.js";
import { largest, range } from "../core/vectors.js";
import { runEpoch } from "../objectives/epoch.js";
import type { Objective } from "../objectives/glm.js";
import { lassoValue } from "./lasso.js";
import type { Recorder } from "./trace.js";

export interface Schedule {
  /** All rows for batch gradient ascent. */
  batchSize: number;
  /** A safe step for one row, from which the steps are chosen. With 0, `rate` and `decay` give them. */
  rowStep: number;
  rate: number;
  decay: number;
  epochs: number;
  shuffle: boolean;
  seed: number;
  lasso: Float64Array | undefined;
  /** The run ends once the objective is this low. */
  enough: number | undefined;
  recorder: Recorder | undefined;
  /** Takes the points that are recorded to the user's columns. */
  toUser(point: Float64Array): Float64Array;
}

/** The rows over which a chosen stochastic step starts to fall as 1 / √rows. */
const WARM_ROWS = 300;

/** Runs the epochs. A chosen step is halved, and its epoch taken back, whenever that epoch did harm. */
export async function descend(
  objective: Objective,
  start: Float64Array,
  schedule: Schedule,
): Promise<{ point: Float64Array; value: number; epochs: number; updates: number }> {
  const { rowStep, rate, decay, lasso, enough, recorder, toUser } = schedule;
  const { rows } = objective.dataset.matrix;
  const batchSize = Math.min(schedule.batchSize, rows);
  const batches = Math.ceil(rows / batchSize);
  const random = seededRandom(schedule.seed);
  const order = schedule.shuffle && batches > 1 ? range(rows) : undefined;
  const valueAt = async (point: Float64Array): Promise<number> =>
    (await objective.evaluate(point, true)).value + lassoValue(lasso, point);
  const isChosen = rowStep > 0;
  const watches = isChosen || enough !== undefined;
  // A batch's curvature is near that of its strongest direction, not the sum of all, so it starts bolder.
  let chosen = (rowStep * Math.min(batchSize, objective.columns + 1)) / batchSize;
  let point = start;
  let value = watches ? await valueAt(start) : NaN;
  const startValue = value;
  let epoch = 0;
  let updates = 0;
  recorder?.note(() => ({ epoch, update: 0, point: toUser(point) }));

  for (; epoch < schedule.epochs && !(enough !== undefined && value <= enough); epoch++) {
    const fading = (batch: number): number =>
      batches === 1 ? 1 : Math.sqrt(1 + (epoch * batches + batch) / Math.max(WARM_ROWS, batchSize));
    const next = await runEpoch(objective, point, {
      batchSize,
      order: order && shuffle(order, random),
      lasso,
      stepOf: (batch) => (isChosen ? chosen / fading(batch) : rate + decay / (1 + epoch + batch)),
      stretch: () => (recorder?.unit === "update" ? recorder.untilNext + 1 : batches),
      visit(count, current) {
        updates += count;
        if (recorder?.unit === "update")
          recorder.note(() => ({ epoch: updates / batches, update: updates, point: toUser(current()) }), count);
      },
    });
    const nextValue = watches ? await valueAt(next) : NaN;
    if (isChosen && !(nextValue <= (batches === 1 ? value : Math.min(1.05 * value, startValue)))) chosen /= 2;
    else if (largest(next) < Infinity) [point, value] = [next, nextValue];
    else {
      throw new FastlogitError(
        "diverged",
        `The weights overflowed in epoch ${epoch + 1}. Lower rate and decay, or leave them out for a safe step.`,
      );
    }
    if (recorder?.unit === "epoch") recorder.note(() => ({ epoch: epoch + 1, update: updates, point: toUser(point) }));
    objective.monitor.report(epoch + 1, watches ? value : undefined, (epoch + 1) / schedule.epochs);
  }
  return { point, value: watches ? value : await valueAt(point), epochs: epoch, updates };
}
