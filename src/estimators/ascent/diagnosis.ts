// Why a run of gd or sgd has ended short of the optimum, and what to do about it.

import { FastlogitError } from "../../core/error.js";
import { sum } from "../../core/vectors.js";
import { type Warning, warning } from "../../core/warning.js";
import { type Advice, option, phrase, quote, type Remedy } from "../../core/wording.js";
import { columnMoments } from "../../matrix/moments.js";
import { type Problem, parameterNamer } from "../../problem/problem.js";
import {
  evaluateWithLasso,
  gradientDescent,
  type Landscape,
  type Run,
  type Schedule,
} from "../../solvers/gradient-descent.js";

/** A run, and all that went into it. */
export interface Ascent {
  problem: Problem;
  landscape: Landscape;
  schedule: Schedule;
  start: Float64Array;
  run: Run;
}

/** A trial goes on from the end of a run for this many epochs, with the same steps or with this share of them. */
const TRIAL = { epochs: 3, shorter: 0.1 };
/** Swings count if they make up this share of the gap to the optimum. */
const SWING_SHARE = 1 / 3;
/** Columns are uneven if standardising them would divide the Hessian's condition number by about this. */
const UNEVEN = 500;
/** The share of the longest stable step at which the noise of small batches is mostly bearable. */
const STOCHASTIC_SHARE = 0.1;
/** Steps are far off if they differ from the safe ones by this factor. */
const FAR_OFF = 3;

const DEFAULT_SOLVER: Remedy = {
  advice: ["use the default solver"],
  fix: { omit: ["solver", "rate", "decay", "epochs", "batchSize", "init", "shuffle"] },
};

/** A sentence on what held a run back, and its remedies. */
interface Finding {
  cause?: string;
  remedies: Advice[];
}

/** The warning of a run that is too far from the optimum, whose objective may not be known. */
export async function shortfallWarning(ascent: Ascent, optimum: number | undefined): Promise<Warning> {
  const { value } = ascent.run;
  const reached = Number.isFinite(value) ? `of ${value.toPrecision(6)}` : "too large to compute";
  const measure = ascent.landscape.lasso || ascent.landscape.objective.ridge ? "an objective" : "a loss";
  const beside = optimum === undefined ? "short of the optimum" : `but the optimum is ${optimum.toPrecision(6)}`;
  const findings = await diagnose(ascent, optimum);
  return warning(
    "far-from-optimum",
    [`The run ended with ${measure} ${reached}, ${beside}.`, ...findings.flatMap(({ cause }) => cause ?? [])].join(" "),
    ...findings.flatMap(({ remedies }) => remedies),
    DEFAULT_SOLVER,
  );
}

async function diagnose(ascent: Ascent, optimum: number | undefined): Promise<Finding[]> {
  const { problem, run, schedule } = ascent;
  if (schedule.rowStep > 0 || run.epochs === 0) return [{ remedies: [moreEpochs(run)] }];
  // The cause would take several times as long to find as such a brief run took.
  if (optimum === undefined && !(await hasDoneHarm(ascent)))
    return [{ remedies: [moreEpochs(run), phrase`change ${option("rate")}`] }];
  const { safeRate, unevenness } = await inspectColumns(ascent);
  const ofSteps = await judgeSteps(ascent, optimum, safeRate);
  if (!unevenness) return [ofSteps];
  const steps = phrase`${option("rate")}${problem.options.decay ? phrase` and ${option("decay")}` : ""}`;
  const ofColumns = {
    cause: `The columns are on very different scales, so no one rate suits all the weights: ${unevenness}.`,
    remedies: [
      { advice: phrase`leave out ${steps} to step on standardised columns`, fix: { omit: ["rate", "decay"] } },
    ],
  };
  return [ofColumns, ofSteps];
}

async function judgeSteps(ascent: Ascent, optimum: number | undefined, safeRate: number): Promise<Finding> {
  const { problem, run } = ascent;
  const { rate = 0, decay = 0 } = problem.options;
  const batches = run.updates / run.epochs;
  // The last epoch's steps are about that of its middle batch.
  const toSafe = safeRate / (rate + decay / (run.epochs + Math.floor(batches / 2)));
  const isWild = optimum === undefined || (batches > 1 && toSafe < 1 / FAR_OFF) || (await hasDoneHarm(ascent));
  const hasSwings = isWild || (await swings(ascent, optimum));
  if (isWild || (hasSwings && batches === 1)) {
    return {
      cause: "The steps overshoot: they are so long that the weights swing to and fro, and never settle.",
      remedies: [scaleSteps(problem, Math.min(toSafe, 1 / FAR_OFF))],
    };
  }
  if (hasSwings) {
    return {
      cause: "The steps have a sound length, but single rows keep pulling the weights about.",
      remedies: [scaleSteps(problem, 1 / FAR_OFF, 10 * run.epochs)],
    };
  }
  if (toSafe >= FAR_OFF) {
    return {
      cause: "The run is too slow: its steps are far shorter than these data allow.",
      remedies: [scaleSteps(problem, toSafe)],
    };
  }
  return { cause: "The steps have a sound length, and the run is still improving.", remedies: [moreEpochs(run)] };
}

function moreEpochs({ epochs }: Run): Remedy {
  return { advice: phrase`give more ${option("epochs")}`, fix: { set: { epochs: 10 * epochs || 100 } } };
}

/** Whether the run has ended worse than it began. */
export async function hasDoneHarm({ landscape, start, run }: Ascent): Promise<boolean> {
  if (run.value <= landscape.objective.nullLoss) return false;
  return !(run.value <= (await evaluateWithLasso(landscape, start)).value);
}

/** Tells swings from slow progress by trial: the same steps then raise the objective, or gain less than shorter ones. */
async function swings(ascent: Ascent, optimum: number): Promise<boolean> {
  const { value } = ascent.run;
  const same = await valuesAfter(ascent, 1);
  const shorter = Math.min(...(await valuesAfter(ascent, TRIAL.shorter)));
  const rises = same.some((next, k) => !(next <= (k ? same[k - 1] : value)));
  if (!rises && Math.min(...same) <= shorter) return false;
  const highest = Math.max(value, ...same);
  return !(highest - Math.min(shorter, ...same) <= SWING_SHARE * (value - optimum));
}

/** The objective after each of a few more epochs, whose steps are the run's times a factor. */
async function valuesAfter({ landscape, schedule, run }: Ascent, factor: number): Promise<number[]> {
  const values: number[] = [];
  const trial = {
    ...schedule,
    rate: factor * schedule.rate,
    decay: factor * schedule.decay,
    firstEpoch: run.epochs,
    epochs: run.epochs + TRIAL.epochs,
  };
  const isFinished = async (_: number, { value }: { value: number }): Promise<boolean> => {
    values.push(value);
    return false;
  };
  try {
    await gradientDescent(landscape, run.point, trial, { isFinished, isSilent: true });
  } catch (error) {
    if (!(error instanceof FastlogitError && error.code === "diverged")) throw error;
    values.push(Infinity);
  }
  return values;
}

/**
 * Steps are stable below 2 / the summed loss's greatest curvature, and that curvature is at most the Hessian's trace.
 * The flattest direction is a column with little spread, or the intercept where columns lie far from 0.
 */
async function inspectColumns({ problem, schedule }: Ascent): Promise<{ safeRate: number; unevenness?: string }> {
  const { dataset, monitor, layout, shape, totals, nullCurvature } = problem.objective;
  const { means, squares, deviations } = await columnMoments(dataset.matrix, dataset.weights, monitor);
  const squaredLength = Math.min(layout.intercepts, 1) + sum(squares);
  const batchSize = Math.min(schedule.batchSize, shape.rows);
  const batchWeight = (problem.weighting.scale * totals.weight * batchSize) / shape.rows;
  const share = Math.min(1, STOCHASTIC_SHARE * Math.sqrt(batchSize) + batchSize / shape.rows);
  const safeRate = (2 * share) / (nullCurvature.greatest * batchWeight * squaredLength);

  // A column that is mostly 0 has little spread in any unit, so only those that vary in most rows count.
  const varying = [...deviations.keys()].filter(
    (j) => deviations[j] > 0 && (!shape.isSparse || means[j] ** 2 > squares[j] / 2),
  );
  if (varying.length === 0) return { safeRate };
  const first = (rank: (j: number) => number): number => varying.reduce((best, j) => (rank(j) > rank(best) ? j : best));
  const [large, narrow] = [first((j) => squares[j]), first((j) => -deviations[j])];
  const ofNarrow = 1 / (deviations[narrow] * deviations[narrow]);
  let ofIntercept = Math.min(layout.intercepts, 1);
  for (const j of layout.intercepts ? varying : [])
    ofIntercept += (means[j] * means[j]) / (deviations[j] * deviations[j]);
  if (squaredLength * Math.max(ofNarrow, ofIntercept) < UNEVEN * (varying.length + 1)) return { safeRate };
  const nameOf = parameterNamer(problem);
  const size = `${quote(nameOf(large))} has values of about ${roughly(Math.sqrt(squares[large]), 2)}`;
  const other =
    ofNarrow > ofIntercept && narrow !== large
      ? `${quote(nameOf(narrow))} varies by about ${roughly(deviations[narrow], 2)}`
      : "the intercept's constant is 1";
  return { safeRate, unevenness: `${size}, while ${other}` };
}

const roughly = (value: number, digits: number): number => Number(value.toPrecision(digits));

/** The remedy of multiplying the rate and the decay by a factor, perhaps for more epochs. */
function scaleSteps({ options }: Problem, factor: number, epochs?: number): Remedy {
  const names = (["rate", "decay"] as const).filter((name) => options[name]);
  const set = Object.fromEntries(names.map((name) => [name, roughly(factor * Number(options[name]), 1)]));
  if (epochs) set.epochs = epochs;
  const settings = Object.entries(set).flatMap(([name, value], k) => phrase`${k ? " and " : ""}${option(name, value)}`);
  return { advice: phrase`try ${settings}`, fix: { set } };
}
