// How well a model predicts some rows: which of them can be judged, and the measures that follow.
import type { Label } from "../core/data.js";
import { refuse, refuseData } from "../core/error.js";
import {
  confusion,
  errorRate,
  logLoss,
  meanAuc,
  meanOver,
  meanSquaredError,
  type Observed,
  varianceOf,
} from "../core/metrics.js";
import { once } from "../core/once.js";
import { present } from "../core/present.js";
import { checkShape, isMatrixInput } from "../core/rows.js";
import type { TableInput } from "../core/table.js";
import { indicesWhere, pick, sum, tabulate } from "../core/vectors.js";
import { leftOut } from "../core/warning.js";
import { phrase, quote, quoteList, rowAt, useOption } from "../core/wording.js";
import { openTable } from "../design/columns.js";
import { spelledAsLevels } from "../design/level-index.js";
import { hasColumn, readOutcome } from "../design/reading.js";
import type { Family } from "../families/family.js";
import type { Scorer, ScoringInput } from "../model/scorer.js";
import type { PredictOptions } from "../model/scoring-options.js";
import { type Arrays, checkKeys, usableRows } from "../problem/arrays.js";
import type { Evaluation } from "../results/summary.js";
import { rankingKeys } from "./ranking.js";

/** A model or a learner. */
type Predictor = Pick<Scorer, "parameters" | "predict" | "predictProba" | "predictScores"> & {
  weightsColumn?: string | undefined;
};

/** Rows to predict, and what is known of each. */
interface Truth extends Omit<Arrays, "x"> {
  x: ScoringInput;
}

/** The rows that have an outcome, a prediction and a weight above 0. Classes are given by their indices. */
export interface Judged extends Observed {
  cases: Evaluation["cases"];
  predictedAt(row: number): number;
  /** Row by row. Empty for a numeric outcome. */
  probabilities: Float64Array;
  /** For a classifier: what ranks the rows for a level. */
  keysOf(level: number): Float64Array;
}

function truthOf(
  { parameters: { design }, weightsColumn }: Predictor,
  data: Arrays | TableInput,
  options: PredictOptions,
): Truth {
  const arrays = data as Arrays;
  if (!Array.isArray(data) && isMatrixInput(arrays?.x) && (!design || (arrays.x as unknown[]).length !== 0)) {
    checkKeys(arrays);
    usableRows(arrays, checkShape(arrays.x).rows, "drop");
    return arrays;
  }
  const table = data as TableInput;
  const isWeighted = weightsColumn !== undefined && hasColumn(table, weightsColumn);
  const columns = openTable(table, { names: isWeighted ? [weightsColumn] : [], design });
  const weights = isWeighted ? columns.numbers(weightsColumn) : undefined;
  const negative = weights?.findIndex((weight) => weight < 0) ?? -1;
  if (negative >= 0)
    refuseData(phrase`Weight in ${columns.locate(negative)} is ${quote(weights?.[negative])}.`, "use zero or more");
  return { x: table, y: design ? readOutcome(design, table, options) : (columns.cells("y") as Truth["y"]), weights };
}

const isKnown = (value: unknown): boolean => value != null && value !== "" && !Number.isNaN(value);

/** Predicts the rows, and pairs them with their outcomes. A refusal counts `earlierRows` before the first. */
export function judgeRows(
  model: Predictor,
  data: Arrays | TableInput,
  options: PredictOptions,
  earlierRows = 0,
): Judged {
  const { levels, model: familyName } = model.parameters;
  const width = levels.length;
  const { unseenLevels = "error" } = options;
  const { x, y: outcomes, weights, offset = options.offset } = truthOf(model, data, options);
  const y = spelledAsLevels(outcomes, levels);
  const labels = model.predict(x, { ...options, offset });
  const indices = new Map(levels.map((level, index) => [String(level), index]));
  const numberOf = (label: unknown): number => (width ? (indices.get(String(label)) ?? -1) : Number(label));
  const usable = indicesWhere(labels.length, (i) => {
    if (!isKnown(y[i]) || !isKnown(labels[i]) || (weights && !isKnown(weights[i]))) return false;
    if (weights?.[i] === 0 || (width ? numberOf(y[i]) >= 0 : typeof y[i] !== "string")) return true;
    if (width && unseenLevels !== "error") return false;
    const found = phrase`The outcome in ${rowAt(earlierRows + i)} is ${quote(y[i])}`;
    if (!width) refuseData(phrase`${found}; a ${familyName} model needs a number.`);
    refuse(
      "unseen-level",
      phrase`${found}, but the model knows only ${quoteList(levels)}.`,
      "correct it",
      useOption("unseenLevels", "missing", "to leave such rows out"),
    );
  });
  // As in a fit, a row of weight 0 counts as used and has no other effect.
  const rows = usable.filter((i) => weights?.[i] !== 0);
  const { threshold: _, ...scoring } = { ...options, offset, flat: true as const };
  const ofRows = (all: Float64Array): Float64Array => {
    const each = all.length / labels.length;
    if (rows.length === labels.length) return all;
    return tabulate(rows.length * each, (k) => all[rows[Math.floor(k / each)] * each + (k % each)]);
  };
  const probabilities = width ? ofRows(model.predictProba(x, scoring)) : new Float64Array(0);
  const linearPredictors = once(() => ofRows(model.predictScores(x, scoring)));
  return {
    cases: { used: usable.length, dropped: labels.length - usable.length },
    outcomes: tabulate(rows.length, (k) => numberOf(y[rows[k]])),
    weights: weights && Float64Array.from(pick(weights, rows)),
    predictedAt: (k) => numberOf(labels[rows[k]]),
    probabilities,
    keysOf: (level) => rankingKeys(model.parameters, { probabilities, linearPredictors: linearPredictors() }, level),
  };
}

/** Refuses data in which no row could be judged. */
export function refuseUnjudged(): never {
  refuseData("No row has both an outcome and a prediction to evaluate.");
}

/** The mean deviance of some rows, for a family whose deviance is not the squared error. NaN outside its domain. */
export function meanDeviance({ loss, isQuadratic }: Family, judged: Judged): number | undefined {
  return loss && !isQuadratic
    ? 2 * meanOver(judged, (i) => loss(judged.outcomes[i], judged.predictedAt(i)))
    : undefined;
}

/** The measures of a numeric outcome, from its mean squared error, its variance and any mean deviance. */
export function regressionMeasures(
  error: number,
  variance: number,
  deviance: number | undefined,
): Omit<Evaluation, "cases"> {
  const hasDeviance = Number.isFinite(deviance);
  return {
    rmse: Math.sqrt(error),
    ...(variance > 0 && { rSquared: 1 - error / variance }),
    ...(hasDeviance && { deviance }),
    warnings: present([
      !(variance > 0) && leftOut("R squared", "the outcome does not vary"),
      deviance !== undefined && !hasDeviance && leftOut("The deviance", "an outcome is impossible under the model"),
    ]),
  };
}

/** A classifier's measures, from its confusion matrix, its log loss, which may be infinite, and its AUC or NaN. */
export function classMeasures(
  levels: readonly Label[],
  table: number[][],
  loss: number,
  area: number,
): Omit<Evaluation, "cases"> {
  const supports = table.map(sum);
  const classes = levels.map((level, c) => {
    const hits = table[c][c];
    const support = supports[c];
    const called = sum(table.map((row) => row[c]));
    return {
      level,
      support,
      ...(called > 0 && { precision: hits / called }),
      ...(support > 0 && { recall: hits / support }),
      ...(support + called > 0 && { f1: (2 * hits) / (support + called) }),
    };
  });
  return {
    errorRate: errorRate(table),
    baselineErrorRate: (sum(supports) - Math.max(...supports)) / sum(supports),
    ...(loss < Infinity && { logLoss: loss }),
    ...(area >= 0 && { auc: area }),
    levels: [...levels],
    confusion: table,
    classes,
    warnings: present([
      loss === Infinity && leftOut("The log loss", "a row's own class has a probability of 0"),
      Number.isNaN(area) && leftOut("The AUC", "all rows have the same class"),
    ]),
  };
}

/**
 * How well a model or a learner predicts `{ x, y, weights?, offset? }`, or a table that has its outcome. Rows with a
 * missing value are left out and counted.
 */
export function evaluate(model: Predictor, data: Arrays | TableInput, options: PredictOptions = {}): Evaluation {
  if (typeof model?.predict !== "function") refuseData("evaluate takes a model first, and then the data.");
  const { levels } = model.parameters;
  const judged = judgeRows(model, data, options);
  const { cases, outcomes, predictedAt, probabilities } = judged;
  if (!outcomes.length) refuseUnjudged();
  const measures = levels.length
    ? classMeasures(
        levels,
        confusion(judged, levels.length, predictedAt),
        logLoss(judged, probabilities, levels.length),
        meanAuc(judged, probabilities, levels.length, judged.keysOf),
      )
    : regressionMeasures(
        meanSquaredError(judged, predictedAt),
        varianceOf(judged),
        meanDeviance(model.parameters.family, judged),
      );
  return { cases, ...measures };
}
