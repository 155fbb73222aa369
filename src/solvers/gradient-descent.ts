// The textbook solvers: gradient ascent on the log-likelihood, in batches of any size.

import { refuse } from "../core/error.js";
import { seededRandom, shuffle } from "../core/random.js";
import { largest, range } from "../core/vectors.js";
import { option, phrase } from "../core/wording.js";
import { runEpoch } from "../objectives/epoch.js";
import type { GlmObjective } from "../objectives/glm.js";
import { lassoValue } from "./lasso.js";
import type { TraceRecorder } from "./trace.js";
import { GRADIENT_DESCENT } from "./tuning.js";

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
  target: number | undefined;
  recorder: TraceRecorder | undefined;
  /** Takes the points that are recorded to the user's columns. */
  toUser(point: Float64Array): Float64Array;
}

/** Runs the epochs. A chosen step is halved, and its epoch taken back, whenever that epoch did harm. */
export async function gradientDescent(
  objective: GlmObjective,
  start: Float64Array,
  schedule: Schedule,
): Promise<{ point: Float64Array; value: number; epochs: number; updates: number }> {
  const { rowStep, rate, decay, lasso, target, recorder, toUser } = schedule;
  const { rows } = objective.shape;
  const batchSize = Math.min(schedule.batchSize, rows);
  const batches = Math.ceil(rows / batchSize);
  const random = seededRandom(schedule.seed);
  const order = schedule.shuffle && batches > 1 ? range(rows) : undefined;
  const valueAt = async (point: Float64Array): Promise<number> =>
    (await objective.evaluate(point, true)).value + lassoValue(lasso, point);
  const isChosen = rowStep > 0;
  const tracksValue = isChosen || target !== undefined;
  // A batch's curvature is near that of its strongest direction, not the sum of all, so its step starts longer.
  let chosen = (rowStep * Math.min(batchSize, objective.shape.columns + 1)) / batchSize;
  let point = start;
  let value = tracksValue ? await valueAt(start) : NaN;
  const startValue = value;
  let epoch = 0;
  let updates = 0;
  recorder?.note(() => ({ epoch, update: 0, point: toUser(point) }));

  for (; epoch < schedule.epochs && !(target !== undefined && value <= target); epoch++) {
    const decayOf = (batch: number): number =>
      batches === 1 ? 1 : Math.sqrt(1 + (epoch * batches + batch) / Math.max(GRADIENT_DESCENT.warmUpRows, batchSize));
    const next = await runEpoch(objective, point, {
      batchSize,
      order: order && shuffle(order, random),
      lasso,
      stepOf: (batch) => (isChosen ? chosen / decayOf(batch) : rate + decay / (1 + epoch + batch)),
      batchesBeforeVisit: () => (recorder?.unit === "update" ? recorder.untilNext + 1 : batches),
      visit(count, current) {
        updates += count;
        if (recorder?.unit === "update")
          recorder.note(() => ({ epoch: updates / batches, update: updates, point: toUser(current()) }), count);
      },
    });
    const nextValue = tracksValue ? await valueAt(next) : NaN;
    if (isChosen && !(nextValue <= (batches === 1 ? value : Math.min(1.05 * value, startValue)))) chosen /= 2;
    else if (largest(next) < Infinity) {
      point = next;
      value = nextValue;
    } else {
      refuse(
        "diverged",
        `The weights overflowed in epoch ${epoch + 1}.`,
        phrase`lower ${option("rate")} and ${option("decay")}`,
        {
          advice: ["leave them out for a safe step"],
          fix: { omit: ["rate", "decay"] },
        },
      );
    }
    if (recorder?.unit === "epoch") recorder.note(() => ({ epoch: epoch + 1, update: updates, point: toUser(point) }));
    objective.monitor.report(epoch + 1, tracksValue ? value : undefined, (epoch + 1) / schedule.epochs);
  }
  return { point, value: tracksValue ? value : await valueAt(point), epochs: epoch, updates };
}
