// Pairs the predictions for some data with their outcomes, and leaves out the rows that lack either.

import type { Label } from "../core/data.js";
import { refuse, refuseData, refuseOption } from "../core/error.js";
import { checkShape, isList, isMatrixInput } from "../core/rows.js";
import type { TableInput } from "../core/table.js";
import { asMatrix } from "../core/tensor.js";
import { indicesWhere, pick, tabulate } from "../core/vectors.js";
import type { WeightKind } from "../core/weight-kind.js";
import { omitOption, option, phrase, quote, quoteList, rowAt, useOption } from "../core/wording.js";
import { codeValues } from "../design/codes.js";
import { openTable } from "../design/columns.js";
import { columnsOf } from "../design/expression.js";
import { findOutcome } from "../design/level-index.js";
import { parsedLists } from "../design/lists.js";
import { predictorColumns, readOutcome, readWeights } from "../design/reading.js";
import { splitTrials, trialCounts } from "../design/trials.js";
import { type SubsetOptions, type TablePart, withinSubset } from "../design/within-subset.js";
import type { FamilyName } from "../families/registry.js";
import { checkPredictOptions, fittedValuesOf, predictedLevels } from "../model/predictions.js";
import type { FitRecord } from "../model/record.js";
import type { Scorer, ScoringInput } from "../model/scorer.js";
import type { PredictOptions } from "../model/scoring-options.js";
import { type Arrays, checkKeys, usableRows } from "../problem/arrays.js";
import type { Evaluation } from "../results/summary.js";
import type { Classified } from "./class-measures.js";
import { rankingKeys } from "./ranking.js";

/** A model or a learner. */
export type Predictor = Pick<Scorer<Label, FamilyName>, "parameters" | "predict" | "predictProba" | "predictScores"> & {
  weightsColumn?: string | undefined;
  /** @internal */
  fitRecord?(): FitRecord;
};

/** Rows to predict, and what is known of each. */
interface Truth extends Omit<Arrays, "x"> {
  x: ScoringInput;
  /** For cbind(events, others): each row's two counts. Its `y` then only says whether they are known. */
  trials?: Float64Array[];
}

/** The rows that have an outcome, a prediction and a weight above 0. Classes are given by their indices. */
export interface Judged extends Classified {
  cases: Evaluation["cases"];
  /** Each one's index in the data. */
  dataRows(): Int32Array;
}

function truthOf(
  { parameters: { design, family, isPositional }, weightsColumn }: Predictor,
  data: Arrays | TableInput,
  options: PredictOptions,
): Truth {
  const arrays = data as Arrays;
  // A table may have a column named x, and its cells may be vectors or lists of tags.
  const x = Array.isArray(data) || isList(arrays?.x) ? arrays.x : asMatrix(arrays?.x);
  const isColumn = Array.isArray(x) && design && !isPositional && predictorColumns(design).includes("x");
  if (!isColumn && isMatrixInput(x) && (!design || (x as unknown[]).length !== 0)) {
    checkKeys(arrays);
    usableRows(arrays, checkShape(x).rows, "drop", undefined, family.isMultiLabel);
    return arrays;
  }
  const table = data as TableInput;
  const weights = readWeights(design, table, weightsColumn, options);
  if (design && family.isMultiLabel) {
    const name = design.outcome.value as string;
    const cells = openTable(table, { names: [name, ...predictorColumns(design)], design }).cells(name);
    return { x: table, y: parsedLists(cells) as Truth["y"], weights };
  }
  if (design?.outcome.isTrials) {
    const { outcome } = design;
    const names = columnsOf([outcome]);
    const trials = trialCounts(outcome, openTable(table, { names, design, missingValues: options.missingValues }));
    return { x: table, y: trials[0].map((others, row) => 0 * (others + trials[1][row])), weights, trials };
  }
  return {
    x: table,
    y: design ? readOutcome(design, table, options) : (openTable(table).cells("y") as Truth["y"]),
    weights,
  };
}

const isKnown = (value: unknown): boolean => value != null && value !== "" && !Number.isNaN(value);

/** The outcome of a row that has a value which the model cannot have. */
const UNKNOWN = Infinity;

/** Each row's outcome as the index of its level, or as a number if there are none. NaN where missing. */
function outcomeNumbers(y: Truth["y"], levels: readonly Label[]): Float64Array {
  if (levels.length === 0)
    return tabulate(y.length, (i) => (!isKnown(y[i]) ? NaN : typeof y[i] === "string" ? UNKNOWN : Number(y[i])));
  const coded = codeValues(y);
  const numbers = Float64Array.from(coded.levels, (label) => {
    const index = isKnown(label) ? findOutcome(levels, label as Label) : NaN;
    return index < 0 ? UNKNOWN : index;
  });
  return pick(numbers, coded.codes);
}

function refuseOutcome({ levels, model }: Predictor["parameters"], value: unknown, row: number): never {
  const found = phrase`The outcome in ${rowAt(row)} is ${quote(value)}`;
  if (levels.length === 0) refuseData(phrase`${found}; a ${model} model needs a number.`);
  refuse(
    "unseen-level",
    phrase`${found}, but the model knows only ${quoteList(levels)}.`,
    "correct it",
    useOption("unseenLevels", "missing", "to leave such rows out"),
  );
}

/** The rows in the subset, with their outcomes and linear predictors, and the checked options. */
interface ScoredRows {
  truth: Truth;
  eta: Float64Array;
  part: TablePart | undefined;
  options: PredictOptions;
}

/** Checks the options and the outcomes, and scores the rows in the subset. */
export function scoreRows(
  model: Predictor,
  data: Arrays | TableInput,
  { subset, ...given }: PredictOptions & SubsetOptions,
): ScoredRows {
  const { parameters, weightsColumn } = model;
  const { design } = parameters;
  if (!design && subset)
    refuseOption(phrase`Option ${option("subset")} needs a model with a formula.`, omitOption("subset"));
  const part = design && withinSubset(design, data as TableInput, { ...given, subset }, [weightsColumn]);
  const options = checkPredictOptions(parameters, given);
  const { threshold: _, ...scoring } = options;
  const truth = truthOf(model, part?.table ?? data, scoring);
  const eta = model.predictScores(truth.x, { ...scoring, offset: truth.offset ?? scoring.offset, flat: true });
  return { truth, eta, part, options };
}

/** Predicts the rows, and pairs them with their outcomes. A refusal counts `earlierRows` before the first. */
export function judgeRows(
  model: Predictor,
  data: Arrays | TableInput,
  given: PredictOptions & SubsetOptions,
  earlierRows = 0,
): Judged {
  const { parameters } = model;
  const hasLevels = parameters.levels.length > 0;
  const { truth, eta, part, options } = scoreRows(model, data, given);
  const { y, weights, trials } = truth;
  const { threshold, ...scoring } = options;
  const fitted = fittedValuesOf(parameters, eta, scoring);
  const predicted = hasLevels ? predictedLevels(parameters, eta, () => fitted, threshold) : fitted;
  const outcomes = outcomeNumbers(y, parameters.levels);
  const { length } = predicted;
  const fittedWidth = fitted.length / length;
  let used = 0;
  const whole = indicesWhere(length, (i) => {
    if (Number.isNaN(outcomes[i]) || Number.isNaN(fitted[i * fittedWidth]) || (weights && !isKnown(weights[i])))
      return false;
    // As in a fit, a row of weight 0 counts as used and has no other effect.
    const isWeighed = weights?.[i] !== 0;
    if (isWeighed && outcomes[i] === UNKNOWN) {
      if (hasLevels && (scoring.unseenLevels ?? "error") !== "error") return false;
      refuseOutcome(parameters, y[i], earlierRows + (part ? part.rows[i] : i));
    }
    used++;
    return isWeighed;
  });
  const parts = trials && splitTrials(trials.map((counts) => pick(counts, whole)));
  const rows = parts ? pick(whole, parts.rows) : whole;
  const rowWeights = weights && Float64Array.from(pick(weights, rows));
  const ofRows = (all: Float64Array): Float64Array => {
    const each = all.length / length;
    if (rows.length === length && !parts) return all;
    return tabulate(rows.length * each, (k) => all[rows[Math.floor(k / each)] * each + (k % each)]);
  };
  const probabilities = hasLevels ? ofRows(fitted) : new Float64Array(0);
  const linearPredictors = ofRows(eta);
  return {
    cases: { used, dropped: length - used, ...(part && { outsideSubset: part.outside }) },
    outcomes: parts ? Float64Array.from(parts.outcomes) : ofRows(outcomes),
    weights: parts ? parts.counts.map((count, k) => count * (rowWeights?.[k] ?? 1)) : rowWeights,
    dataRows: () => (part ? pick(part.rows, rows) : rows),
    predictedAt: (k) => predicted[rows[k]],
    probabilities,
    keysOf: (level) => rankingKeys(parameters, { probabilities, linearPredictors }, level),
  };
}

/** Refuses data in which no row could be judged. */
export function refuseUnjudged({ used, dropped, outsideSubset }: Evaluation["cases"]): never {
  if (outsideSubset && used + dropped === 0)
    refuseData("No row is in the subset.", useOption("subset", false, "to evaluate all rows"));
  refuseData("No row has both an outcome and a prediction to evaluate.");
}

/** What the weights of some judged rows mean, unless only their values can tell. */
export function knownWeightKind(model: Predictor, { weights }: Judged): WeightKind | undefined {
  if (!weights || model.parameters.design?.outcome.isTrials) return "frequency";
  return model.fitRecord?.().summary.weights?.kind;
}
