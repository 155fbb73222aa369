import type { Label, TableInput } from "../core/data.js";
import { FastlogitError, quote, quoteList } from "../core/error.js";
import { checkShape, isMatrixInput, refuseData } from "../core/rows.js";
import type { Evaluation, Warning } from "../core/summary.js";
import { indicesWhere, pick, sum, tabulate } from "../core/vectors.js";
import { namesOf } from "../formula/cases.js";
import { readOutcome } from "../formula/names.js";
import { leftOut } from "../inference/goodness.js";
import {
  confusion,
  errorRate,
  logLoss,
  meanAuc,
  meanOver,
  meanSquaredError,
  type Observed,
} from "../inference/metrics.js";
import { openTable } from "../scoring/columns.js";
import type { PredictOptions, Scorer, ScoringInput } from "../scoring/scorer.js";
import { type Arrays, checkKeys, usableRows } from "./arrays.js";

type Judge = Pick<Scorer, "parameters" | "predict" | "predictProba"> & { weightsColumn?: string | undefined };
type Measures = Omit<Evaluation, "cases" | "warnings">;

interface Truth {
  x: ScoringInput;
  y: ArrayLike<Label | null | undefined>;
  weights?: ArrayLike<number> | undefined;
  offset?: ArrayLike<number> | undefined;
}

function truthOf({ parameters: { design }, weightsColumn }: Judge, data: Arrays | TableInput): Truth {
  const arrays = data as Arrays;
  if (!Array.isArray(data) && isMatrixInput(arrays?.x) && (!design || (arrays.x as unknown[]).length !== 0)) {
    checkKeys(arrays);
    usableRows(arrays, checkShape(arrays.x).rows, "drop");
    return arrays;
  }
  const table = data as TableInput;
  const columns = openTable(table);
  const isWeighted = weightsColumn !== undefined && namesOf(table).includes(weightsColumn);
  const weights = isWeighted ? columns.numbers(weightsColumn) : undefined;
  const negative = weights?.findIndex((weight) => weight < 0) ?? -1;
  if (negative >= 0) refuseData(`Weight in ${columns.place(negative)} is ${weights?.[negative]}; use zero or more.`);
  return { x: table, y: design ? readOutcome(design, table) : (columns.cells("y") as Truth["y"]), weights };
}

function regressionMeasures(observed: Observed, predicted: number[], warnings: Warning[]): Measures {
  const error = meanSquaredError(observed, (i) => predicted[i]);
  const mean = meanOver(observed, (i) => observed.outcomes[i]);
  const variance = meanSquaredError(observed, () => mean);
  if (variance > 0) return { rmse: Math.sqrt(error), rSquared: 1 - error / variance };
  warnings.push(leftOut("R squared", "the outcome does not vary"));
  return { rmse: Math.sqrt(error) };
}

function classMeasures(
  observed: Observed,
  levels: readonly Label[],
  predicted: number[],
  probabilities: Float64Array,
  warnings: Warning[],
): Measures {
  const table = confusion(observed, levels.length, (i) => predicted[i]);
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
  const undefinedFor = classes
    .filter((row) => row.precision === undefined || row.recall === undefined)
    .map((row) => row.level);
  if (undefinedFor.length)
    warnings.push(
      leftOut(
        `Precision or recall of ${quoteList(undefinedFor)}`,
        "no row is predicted to have that class, or none has it",
      ),
    );
  const loss = logLoss(observed, probabilities, levels.length);
  const area = meanAuc(observed, probabilities, levels.length);
  if (loss === Infinity) warnings.push(leftOut("The log loss", "a row's own class has a probability of 0"));
  if (Number.isNaN(area)) warnings.push(leftOut("The AUC", "all rows have the same class"));
  return {
    errorRate: errorRate(table),
    baselineErrorRate: (sum(supports) - Math.max(...supports)) / sum(supports),
    ...(loss < Infinity && { logLoss: loss }),
    ...(area >= 0 && { auc: area }),
    levels: [...levels],
    confusion: table,
    classes,
  };
}

/**
 * How well a model or a learner predicts `{ x, y, weights?, offset? }`, or a table that has its outcome. Rows with a
 * missing value are left out and counted.
 */
export function evaluate(model: Judge, data: Arrays | TableInput, options: PredictOptions = {}): Evaluation {
  if (typeof model?.predict !== "function") refuseData("evaluate takes a model first, and then the data.");
  const { kind, levels } = model.parameters;
  const { x, y, weights, offset = options.offset } = truthOf(model, data);
  const labels = model.predict(x, { ...options, offset });
  const isKnown = (value: unknown): boolean => value != null && value !== "" && !Number.isNaN(value);
  const places = new Map(levels.map((level, place) => [String(level), place]));
  const skipsUnseen = (options.unseenLevels ?? "error") !== "error";
  const usable = indicesWhere(labels.length, (i) => {
    if (!isKnown(y[i]) || !isKnown(labels[i]) || (weights && !isKnown(weights[i]))) return false;
    if (weights?.[i] === 0) return true;
    if (kind === "linear" && typeof y[i] === "string")
      refuseData(`The outcome in row ${i + 1} is ${quote(y[i])}; a linear model needs a number.`);
    if (kind === "linear" || places.has(String(y[i]))) return true;
    if (skipsUnseen) return false;
    throw new FastlogitError(
      "unseen-level",
      `The outcome in row ${i + 1} is ${quote(y[i])}, but the model knows only ${quoteList(levels)}. Correct it, or set unseenLevels to leave such rows out.`,
    );
  });
  // As in a fit, a row of weight 0 counts as used and has no other effect.
  const rows = weights ? usable.filter((i) => weights[i] !== 0) : usable;
  if (!rows.length) refuseData("No row has both an outcome and a prediction to evaluate.");

  const numberOf = (label: Label | null | undefined): number =>
    kind === "linear" ? Number(label) : (places.get(String(label)) as number);
  const observed = {
    outcomes: tabulate(rows.length, (k) => numberOf(y[rows[k]])),
    weights: weights && Float64Array.from(pick(weights, rows)),
  };
  const predicted = pick(labels, rows).map(numberOf);
  const cases = { used: usable.length, dropped: labels.length - usable.length };
  const warnings: Warning[] = [];
  if (kind === "linear") return { cases, ...regressionMeasures(observed, predicted, warnings), warnings };
  const all = model.predictProba(x, { unseenLevels: options.unseenLevels, offset, flat: true });
  const probabilities = tabulate(
    rows.length * levels.length,
    (k) => all[rows[Math.floor(k / levels.length)] * levels.length + (k % levels.length)],
  );
  return { cases, ...classMeasures(observed, levels, predicted, probabilities, warnings), warnings };
}
