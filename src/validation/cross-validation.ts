import { refuseData } from "../core/error.js";
import { confusion, errorRate, likeliest, meanAuc, meanSquaredError } from "../core/metrics.js";
import { sum } from "../core/vectors.js";
import type { Warning } from "../core/warning.js";
import { Penalizer } from "../estimators/penalized.js";
import { refuseStream } from "../matrix/stream-refusal.js";
import { selectResponses, selectRows } from "../objectives/dataset.js";
import { fitted } from "../objectives/fitted.js";
import { Objective } from "../objectives/glm.js";
import { CROSS_VALIDATION } from "../problem/first-pass.js";
import type { Problem } from "../problem/problem.js";
import type { Candidate, CrossValidation } from "../results/summary.js";
import { NonFiniteData } from "../solvers/solver.js";
import type { LassoSolution } from "../solvers/working-set.js";
import { type Split, splitsOf } from "./folds.js";
import type { Grid } from "./grid.js";

type Metric = CrossValidation["metric"];

/** A fold's fit need only be good enough to rank the penalties. */
const FOLD_GOAL = { tolerance: 1e-4, maxIterations: 1000 };

/** A single holdout is judged whole, and again in this many parts, which gives its spread. */
const HOLDOUT_PARTS = 5;

/** A grid widens by this many values at a time, at most this often, and only while the metric moves by this share. */
const WIDENING = 3;
const MOST_WIDENINGS = 8;
const NOTICEABLE = 1e-4;

async function measure(objective: Objective, point: Float64Array, metric: Metric): Promise<number> {
  if (metric === "logLoss") {
    const { value } = await objective.evaluate(point);
    if (Number.isNaN(value)) throw new NonFiniteData();
    return value;
  }
  const {
    dataset,
    family: { levels },
  } = objective;
  const { scores, probabilities } = await fitted(objective, point);
  if (!Number.isFinite(sum(scores))) throw new NonFiniteData();
  if (metric === "rmse") return Math.sqrt(meanSquaredError(dataset, (i) => scores[i]));
  if (metric === "auc") return meanAuc(dataset, probabilities, levels);
  return errorRate(confusion(dataset, levels, (i) => likeliest(probabilities, levels, i)));
}

/** Learns the encoding and the scaling from a split's training rows alone. The tests are all held rows, then each part. */
async function prepare(
  { objective, table, options }: Problem,
  { training, test }: Split,
  parts: number,
): Promise<{ penalizer: Penalizer; tests: Objective[] }> {
  const { dataset, settings } = objective;
  const encoding = table?.frame.learn(training);
  const own = encoding
    ? { ...selectResponses(dataset, training), matrix: encoding.matrix }
    : selectRows(dataset, training);
  const pieces = Array.from({ length: Math.min(parts, test.length) }, (_, part) =>
    test.filter((_, k) => k % parts === part),
  );
  const tests = [test, ...pieces].map(
    (rows) =>
      new Objective(
        encoding ? { ...selectResponses(dataset, rows), matrix: encoding.encode(rows) } : selectRows(dataset, rows),
        settings,
      ),
  );
  return { penalizer: await Penalizer.of(new Objective(own, settings), options.standardize, encoding), tests };
}

function meanAndError(measures: number[], isHoldout: boolean): { mean: number; se: number } {
  const known = measures.slice(Number(isHoldout)).filter((value) => !Number.isNaN(value));
  const mean = sum(known) / known.length;
  const squares = sum(known.map((value) => (value - mean) * (value - mean)));
  return {
    mean: isHoldout ? measures[0] : mean,
    se: known.length > 1 ? Math.sqrt(squares / (known.length - 1) / known.length) : 0,
  };
}

/** Tries each penalty of a grid on each split, and widens the grid while the best lies on its edge. */
export async function searchGrid(problem: Problem, grid: Grid): Promise<CrossValidation> {
  const { options, objective } = problem;
  if (objective.dataset.matrix.parts) refuseStream(...CROSS_VALIDATION);
  const warnings: Warning[] = [];
  const metric = options.cv?.metric ?? (problem.kind === "linear" ? "rmse" : "logLoss");
  const splits = splitsOf(problem, warnings);
  const isHoldout = splits.length === 1;
  const goal = { ...FOLD_GOAL, tolerance: options.tolerance ?? FOLD_GOAL.tolerance };
  const ends: (LassoSolution | undefined)[] = [];

  // One split's rows are held at a time. `ends` keeps where each split's path has got to.
  const tryValues = async (values: number[], continues: boolean): Promise<Candidate[]> => {
    const measures = values.map((): number[] => []);
    for (const [fold, split] of splits.entries()) {
      const { penalizer, tests } = await prepare(problem, split, isHoldout ? HOLDOUT_PARTS : 0);
      const begin = (k: number): void =>
        objective.monitor.beginTask("cross-validation", fold * values.length + k, splits.length * values.length);
      const earlier = continues ? ends[fold] : undefined;
      for await (const [k, solution] of penalizer.solveAll(values.map(grid.penaltyAt), goal, begin, earlier)) {
        const point = penalizer.toUser(solution.point);
        for (const test of tests) measures[k].push(await measure(test, point, metric));
        if (continues) ends[fold] = solution;
      }
    }
    return values.map((value, k) => ({ ...grid.penaltyAt(value), ...meanAndError(measures[k], isHoldout) }));
  };

  const badness = ({ mean }: Candidate): number =>
    Number.isFinite(mean) ? (metric === "auc" ? -mean : mean) : Infinity;
  const bestOf = (list: Candidate[]): Candidate =>
    list.reduce((best, other) => (badness(other) < badness(best) ? other : best));
  const values = [...grid.values];
  const candidates = await tryValues(values, true);
  const edgeOfBest = (): "up" | "down" | undefined => {
    const best = bestOf(candidates);
    const inner = best === candidates[0] ? candidates[1] : best === candidates.at(-1) ? candidates.at(-2) : undefined;
    if (!inner || badness(inner) - badness(best) <= NOTICEABLE * Math.abs(best.mean)) return undefined;
    return best === candidates[0] ? "up" : "down";
  };
  for (let k = 0, edge = edgeOfBest(); edge && grid.widens[edge] && k < MOST_WIDENINGS; k++, edge = edgeOfBest()) {
    const ratio = Math.max(values[0] / values[1], 1.5);
    let value = edge === "up" ? values[0] : values[values.length - 1];
    const more = Array.from({ length: WIDENING }, () => {
      value = edge === "up" ? value * ratio : value / ratio;
      return value;
    }).sort((a, b) => b - a);
    const tried = await tryValues(more, edge === "down");
    values.splice(edge === "up" ? 0 : Infinity, 0, ...more);
    candidates.splice(edge === "up" ? 0 : Infinity, 0, ...tried);
  }
  objective.monitor.beginTask("fit", 0, 1);
  if (edgeOfBest() === "down" || (edgeOfBest() && !grid.widens.down)) {
    warnings.push({
      code: "grid-edge",
      message: "The best penalty is at the end of those tried. Set cv.grid to try more.",
    });
  }

  const best = bestOf(candidates);
  if (badness(best) === Infinity)
    refuseData(`No fold gives a finite ${metric}. Choose another cv.metric, or fewer folds.`);
  const oneStandardError = candidates.find((other) => badness(other) <= badness(best) + best.se) as Candidate;
  return {
    metric,
    folds: splits.length,
    candidates: candidates.filter((other) => badness(other) < Infinity),
    best,
    oneStandardError,
    warnings,
  };
}
