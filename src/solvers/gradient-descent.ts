// The textbook solvers: gradient ascent on the log-likelihood, in batches of any size.

import { refuse } from "../core/error.js";
import { once } from "../core/once.js";
import { seededRandom } from "../core/random.js";
import { addScaled, largest, moved } from "../core/vectors.js";
import { option, phrase } from "../core/wording.js";
import { blockRowsFor } from "../matrix/passes.js";
import { inMemory } from "../matrix/streamed.js";
import { runEpoch } from "../objectives/epoch.js";
import type { GlmObjective } from "../objectives/glm.js";
import { valuesAt } from "../objectives/values.js";
import { lassoValue } from "./lasso.js";
import { rowShuffler } from "./row-order.js";
import { checkFiniteData } from "./solver.js";
import type { TraceRecorder } from "./trace.js";
import { GRADIENT_DESCENT } from "./tuning.js";

/** The objective of a run. */
export interface Landscape {
  objective: GlmObjective;
  lasso: Float64Array | undefined;
  /** What each column's steps are multiplied by, if anything. */
  stepScales?: Float64Array | undefined;
}

/** The steps of a run. */
export interface Schedule {
  /** All rows for batch gradient ascent. */
  batchSize: number;
  /** A safe step for one row, from which the steps are chosen. With 0, `rate` and `decay` give them. */
  rowStep: number;
  rate: number;
  decay: number;
  /** The run takes the epochs from `firstEpoch`, or 0, up to `epochs`. */
  firstEpoch?: number;
  epochs: number;
  shuffle: boolean;
  seed: number;
}

/** Those who follow a run. */
export interface Observers {
  /** Hears the objective before and after each epoch, and may end the run. */
  isFinished?: ((before: number, after: Reached) => Promise<boolean>) | undefined;
  /** With the way from the run's points to the user's columns. */
  trace?: { recorder: TraceRecorder; toUser(point: Float64Array): Float64Array } | undefined;
  /** For a trial, whose progress is not the one that the host follows. */
  isSilent?: boolean;
  /** Asks for a `rivalValue` at the end. */
  seeksRival?: boolean;
}

/** A point, and the objective there with any lasso. */
export interface Reached {
  point: Float64Array;
  value: number;
  /** The least objective among some other points, which the optimum cannot be above. Infinity without any. */
  rivalValue: number;
}

/** Where a run ended. */
export interface Run extends Reached {
  epochs: number;
  updates: number;
}

/** An epoch of several batches is noisy, and counts as harmful only if it multiplies the objective by this. */
const NOISE = 1.05;

/** The objective at a point, and from the same pass at any rivals. */
export async function evaluateWithLasso(
  { objective, lasso }: Landscape,
  point: Float64Array,
  rivals: Float64Array[] = [],
): Promise<Reached> {
  const points = [point, ...rivals];
  const [value, ...others] = (await valuesAt(objective, points)).map((loss, k) => loss + lassoValue(lasso, points[k]));
  return { point, value, rivalValue: Math.min(...others.filter((other) => !Number.isNaN(other))) };
}

/** The last epoch's second half is looked at this many times. */
const CHECKPOINTS = 8;

/**
 * Points that are likely to beat the end of a run. The mean of recent points does if the steps are noisy or swing (Polyak
 * and Juditsky 1992), and a point further on does if they are slow.
 */
function rivalsOf(end: Float64Array, recent: Float64Array[]): Float64Array[] {
  const back = new Float64Array(end.length);
  for (const point of recent) addScaled(back, 1 / (recent.length + 1), moved(point, -1, end));
  return [moved(end, 1, back), moved(end, -2, back)];
}

/** Runs the epochs. A chosen step is halved, and its epoch taken back, whenever that epoch did harm. */
export async function gradientDescent(
  landscape: Landscape,
  start: Float64Array,
  schedule: Schedule,
  { isFinished, trace, isSilent, seeksRival }: Observers = {},
): Promise<Run> {
  const { objective, lasso, stepScales } = landscape;
  const { rowStep, rate, decay } = schedule;
  const { shape, layout, dataset } = objective;
  const batchSize = Math.min(schedule.batchSize, shape.rows);
  const batches = Math.ceil(shape.rows / batchSize);
  const drawOrder =
    schedule.shuffle && batches > 1
      ? rowShuffler(shape, blockRowsFor(inMemory(dataset.matrix)), batchSize, seededRandom(schedule.seed))
      : undefined;
  const isChosen = rowStep > 0;
  // A batch's curvature is near that of its strongest direction, not the sum of all, so its step starts longer.
  let chosen = (rowStep * Math.min(batchSize, shape.columns + 1)) / batchSize;
  // Many columns are each met seldom, so their steps must stay long for more rows.
  const warmUp = Math.max(GRADIENT_DESCENT.warmUpRows, batchSize, Math.min(shape.columns, shape.rows / 10));
  const atStart = once(() => evaluateWithLasso(landscape, start));
  // A start without coefficients is no better than the null model, so beating that needs no pass at the start.
  const isBare = !dataset.offsets && largest(start.subarray(0, layout.coefficients)) === 0;
  const checkData = once(() => checkFiniteData(objective));
  let point = start;
  let current: Reached | undefined;
  let rivals: Float64Array[] = [];
  const isHarmless = async (value: number): Promise<boolean> => {
    if (current && !(value <= (batches === 1 ? 1 : NOISE) * current.value)) return false;
    return (isBare && value <= objective.nullLoss) || value <= (await atStart()).value;
  };
  let epoch = schedule.firstEpoch ?? 0;
  let updates = 0;
  const byUpdate = trace?.recorder.unit === "update" ? trace : undefined;
  trace?.recorder.note(() => ({ epoch, update: 0, point: trace.toUser(point) }));

  while (epoch < schedule.epochs) {
    const earlier = epoch * batches;
    const fadedStep = (batch: number): number => chosen / Math.sqrt(1 + (earlier + batch) / warmUp);
    const givenStep = (batch: number): number => rate + decay / (1 + epoch + batch);
    const isWatched = seeksRival && epoch === schedule.epochs - 1;
    const recent = batches < 2 * CHECKPOINTS ? [point] : [];
    let checkpoint = isWatched && !recent.length ? updates + batches / 2 : Infinity;
    const next = await runEpoch(objective, point, {
      batchSize,
      order: drawOrder?.(),
      lasso,
      stepScales,
      stepOf: !isChosen ? givenStep : batches === 1 ? () => chosen : fadedStep,
      batchesBeforeVisit: () => (byUpdate ? byUpdate.recorder.untilNext + 1 : batches),
      visit(count, pointNow) {
        updates += count;
        if (updates >= checkpoint) {
          recent.push(pointNow());
          checkpoint += batches / (2 * CHECKPOINTS);
        }
        byUpdate?.recorder.note(
          () => ({ epoch: updates / batches, update: updates, point: byUpdate.toUser(pointNow()) }),
          count,
        );
      },
    });
    epoch++;
    const isBounded = largest(next) < Infinity;
    if (!isBounded) await checkData();
    if (!isBounded && !isChosen) refuseOverflow(epoch);
    const before = current?.value ?? Infinity;
    if (isWatched) rivals = rivalsOf(next, recent);
    const reached = isChosen || isFinished ? await evaluateWithLasso(landscape, next, rivals) : undefined;
    const isKept = !isChosen || (isBounded && (await isHarmless(reached?.value ?? NaN)));
    if (isKept) [point, current] = [next, reached];
    else chosen /= 2;
    if (!byUpdate) trace?.recorder.note(() => ({ epoch, update: updates, point: trace.toUser(point) }));
    if (!isSilent) objective.monitor.report(epoch, current?.value, epoch / schedule.epochs);
    if (current && (await isFinished?.(before, current))) break;
  }
  current ??= await (point === start ? atStart() : evaluateWithLasso(landscape, point, rivals));
  return { ...current, epochs: epoch, updates };
}

function refuseOverflow(epoch: number): never {
  refuse(
    "diverged",
    `The steps overshoot so far that the weights overflowed in epoch ${epoch}.`,
    phrase`lower ${option("rate")} and ${option("decay")}`,
    { advice: ["leave them out for a safe step"], fix: { omit: ["rate", "decay"] } },
  );
}
