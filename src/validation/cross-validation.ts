// The search for a penalty by cross-validation.

import { refuseData } from "../core/error.js";
import { sum, tabulate } from "../core/vectors.js";
import { type Warning, warning } from "../core/warning.js";
import { option, phrase } from "../core/wording.js";
import type { HeldOut } from "../design/encoding.js";
import { PenalizedLoss } from "../estimators/penalized-loss.js";
import { standardizationOf } from "../estimators/standardization.js";
import { FAMILIES } from "../families/registry.js";
import type { Matrix } from "../matrix/matrix.js";
import { inMemory } from "../matrix/streamed.js";
import { crossedFor, selectResponses } from "../objectives/dataset.js";
import { GlmObjective } from "../objectives/glm.js";
import { type Problem, solverOptionsOf } from "../problem/problem.js";
import { CROSS_VALIDATION, refuseStream } from "../problem/stream-limits.js";
import type { Candidate, PenaltySearch } from "../results/summary.js";
import type { Solution } from "../solvers/solver.js";
import type { WarmStart } from "../solvers/warm-start.js";
import { asLoss, measure } from "./fold-metrics.js";
import { splitsOf } from "./folds.js";
import type { Grid } from "./grid.js";
import type { OutOfFold } from "./out-of-fold.js";
import type { RowSubset, Split } from "./splits.js";

/** A fold's fit need only be good enough to rank the penalties. */
const FOLD_OPTIONS = { tolerance: 1e-4, maxIterations: 1000 };

/** A grid widens by this many values at a time, at most this often, and only while the metric moves by this share. */
const WIDENING = 3;
const MOST_WIDENINGS = 8;
const NOTICEABLE = 1e-4;

/** A share of the null model's objective. */
const SATURATED = 0.02;

/**
 * Whether a fit with more columns than rows has learnt those by heart. Smaller penalties then hardly turn the
 * coefficients, and only lengthen them (Rosset, Zhu and Hastie 2004). They are tried only if the grid has to widen.
 */
function isSaturated({ basis: { objective } }: PenalizedLoss, { value }: Solution): boolean {
  return objective.shape.columns > objective.shape.rows && value < SATURATED * objective.nullLoss;
}

/** The weights of a subset's rows. */
function weightsIn(weights: Float64Array | undefined, { rows, shares }: RowSubset): Float64Array | undefined {
  return weights && tabulate(rows.length, (k) => weights[rows[k]] * (shares ? shares[k] : 1));
}

/** Held-out rows, and their objective's point from that of the training rows. */
interface TestSet {
  objective: GlmObjective;
  pointFor?: HeldOut["pointFor"] | undefined;
}

/** Learns the encoding and the scaling from a split's training rows alone. The tests are all held rows, then each part. */
async function prepare(
  problem: Problem,
  { training, test, parts }: Split,
): Promise<{ loss: PenalizedLoss; tests: TestSet[] }> {
  const { dataset, settings } = problem.objective;
  const encoding = problem.table?.frame.learn(training.rows, weightsIn(problem.weighting.ofRows, training));
  const objectiveOf = (subset: RowSubset, encoded: Matrix | undefined): GlmObjective => {
    const matrix = encoded ? crossedFor(encoded, settings.family) : inMemory(dataset.matrix).selectRows(subset.rows);
    const weights = weightsIn(dataset.weights, subset);
    return new GlmObjective({ ...selectResponses(dataset, subset.rows), weights, matrix }, settings);
  };
  return {
    loss: await PenalizedLoss.of(objectiveOf(training, encoding?.matrix), standardizationOf(problem), encoding),
    tests: [test, ...parts].map((subset) => {
      const heldOut = encoding?.encodeHeldOut(subset.rows);
      return { objective: objectiveOf(subset, heldOut?.matrix), pointFor: heldOut?.pointFor };
    }),
  };
}

/** The folds' mean and its standard error. A holdout's first measure is of all its rows, and the others of its parts. */
function meanAndError(measures: number[], isHoldout: boolean): { mean: number; se: number } {
  const known = measures.slice(Number(isHoldout)).filter((value) => !Number.isNaN(value));
  const mean = sum(known) / known.length;
  const squares = sum(known.map((value) => (value - mean) * (value - mean)));
  return {
    mean: isHoldout ? measures[0] : mean,
    se: known.length > 1 ? Math.sqrt(squares / (known.length - 1) / known.length) : 0,
  };
}

/** The point of held-out rows for a solution on the training rows. */
function pointOf({ objective, pointFor }: TestSet, point: Float64Array): Float64Array {
  return pointFor?.(point, objective.family.predictors) ?? point;
}

/** The values that carry a falling grid on past one of its ends, largest first. */
function valuesBeyond(values: number[], edge: "up" | "down"): number[] {
  const ratio = Math.max(values[0] / values[1], 1.5);
  let value = edge === "up" ? values[0] : values[values.length - 1];
  return Array.from({ length: WIDENING }, () => {
    value = edge === "up" ? value * ratio : value / ratio;
    return value;
  }).sort((a, b) => b - a);
}

/**
 * Tries each penalty of a grid on each split, and widens the grid while the best lies on its edge. `outOfFold` is given
 * the predictions at the best, from fits that are as exact as any other.
 */
export async function searchGrid(problem: Problem, grid: Grid, outOfFold?: OutOfFold): Promise<PenaltySearch> {
  const { options, objective } = problem;
  if (objective.shape.isStreamed) refuseStream(CROSS_VALIDATION);
  const warnings: Warning[] = [];
  const metric = options.cv?.metric ?? FAMILIES[problem.outcome.model].metrics[0];
  const splits = await splitsOf(problem, warnings);
  const isHoldout = splits[0].parts.length > 0;
  // A lone candidate is the best, so its fits serve for the predictions too.
  const predictsAtOnce = outOfFold !== undefined && grid.values.length === 1;
  const solverOptions = predictsAtOnce
    ? solverOptionsOf(problem)
    : { ...FOLD_OPTIONS, tolerance: options.tolerance ?? FOLD_OPTIONS.tolerance };
  const predict = async (split: Split, test: TestSet, point: Float64Array): Promise<void> =>
    outOfFold?.add(split.test, (await test.objective.fittedValues(pointOf(test, point))).means);
  const ends: (WarmStart | undefined)[] = [];

  // One split's rows are held at a time. `ends` keeps where each split's path has got to. The first may cut `values` short.
  const tryValues = async (values: number[], continues: boolean, mayEndEarly = false): Promise<Candidate[]> => {
    const measures = values.map((): number[] => []);
    for (const [fold, split] of splits.entries()) {
      const { loss, tests } = await prepare(problem, split);
      const begin = (k: number): void =>
        objective.monitor.beginTask("cross-validation", fold * values.length + k, splits.length * values.length);
      const earlier = continues ? ends[fold] : undefined;
      for await (const { index: k, solution } of loss.solvePath(
        values.map(grid.penaltyAt),
        solverOptions,
        begin,
        earlier,
      )) {
        const point = loss.toUser(solution.point);
        for (const test of tests) measures[k].push(await measure(test.objective, pointOf(test, point), metric));
        if (predictsAtOnce) await predict(split, tests[0], point);
        if (continues) ends[fold] = { point: solution.point, gradient: solution.gradient };
        if (mayEndEarly && fold === 0 && k > 0 && isSaturated(loss, solution)) {
          values.length = k + 1;
          break;
        }
      }
    }
    return values.map((value, k) => ({ ...grid.penaltyAt(value), ...meanAndError(measures[k], isHoldout) }));
  };

  const lossOf = ({ mean }: Candidate): number => asLoss(metric, mean);
  const bestOf = (list: Candidate[]): Candidate =>
    list.reduce((best, other) => (lossOf(other) < lossOf(best) ? other : best));
  const values = [...grid.values];
  const candidates = await tryValues(values, true, grid.mayEndEarly);
  const edgeOfBest = (): "up" | "down" | undefined => {
    const best = bestOf(candidates);
    const inner = best === candidates[0] ? candidates[1] : best === candidates.at(-1) ? candidates.at(-2) : undefined;
    if (!inner || lossOf(inner) - lossOf(best) <= NOTICEABLE * Math.abs(best.mean)) return undefined;
    return best === candidates[0] ? "up" : "down";
  };
  for (let k = 0, edge = edgeOfBest(); edge && grid.widens[edge] && k < MOST_WIDENINGS; k++, edge = edgeOfBest()) {
    const more = valuesBeyond(values, edge);
    const tried = await tryValues(more, edge === "down");
    values.splice(edge === "up" ? 0 : Infinity, 0, ...more);
    candidates.splice(edge === "up" ? 0 : Infinity, 0, ...tried);
  }
  objective.monitor.beginTask("fit", 0, 1);
  if (edgeOfBest() === "down" || (edgeOfBest() && !grid.widens.down)) {
    warnings.push(
      warning(
        "grid-edge",
        "The best penalty is at the end of those tried.",
        phrase`try more with ${option("cv.grid")}`,
      ),
    );
  }

  const best = bestOf(candidates);
  if (lossOf(best) === Infinity)
    refuseData(`No fold gives a finite ${metric}.`, phrase`choose another ${option("cv.metric")}`, "use fewer folds");
  for (const split of outOfFold && !predictsAtOnce ? splits : []) {
    const { loss, tests } = await prepare(problem, { ...split, parts: [] });
    const { point } = await loss.solve(best, solverOptionsOf(problem));
    await predict(split, tests[0], loss.toUser(point));
  }
  const oneStandardError = candidates.find((other) => lossOf(other) <= lossOf(best) + best.se) as Candidate;
  return {
    metric,
    folds: splits.length,
    candidates: candidates.filter((other) => lossOf(other) < Infinity),
    best,
    oneStandardError,
    standardize: standardizationOf(problem),
    warnings,
  };
}
