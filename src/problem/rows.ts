// The two forms that data come in, as checked rows.

import { nameFinder } from "../core/column-names.js";
import type { Cell } from "../core/data.js";
import { refuseData } from "../core/error.js";
import { extended } from "../core/extended.js";
import { checkNotTransferred } from "../core/rows.js";
import { isObject } from "../core/schema.js";
import type { TableInput } from "../core/table.js";
import { pick } from "../core/vectors.js";
import { impliedWeightKind } from "../core/weight-kind.js";
import { labelOf } from "../design/cells.js";
import { isTable } from "../design/columns.js";
import { numberedName } from "../design/design.js";
import { type Cause, DROPPED, DroppedRows } from "../design/dropped-rows.js";
import { columnsOf } from "../design/expression.js";
import { unmatchedWarnings } from "../design/matches.js";
import { type ModelFrame, modelFrame } from "../design/model-frame.js";
import type { DesignOptions } from "../design/options.js";
import type { Matrix } from "../matrix/matrix.js";
import { type Arrays, checkLength, cleanRows, type Gaps, type PredictorScan } from "./arrays.js";
import { checkDesign } from "./designs.js";
import { asksForGradientDescent } from "./option-rules.js";
import type { FitOptions } from "./options.js";
import type { CheckedRows } from "./problem.js";
import { timesOf } from "./times.js";

/** The options with a file's own weight variable, unless they name another or none. In SPSS, weights are frequencies. */
export function withFileWeights(options: FitOptions, data: unknown): FitOptions {
  if (!isObject(data) || !isTable(data) || options.weights === false) return options;
  const weights = options.weights === undefined ? data.weights : nameFinder(data.names)(options.weights);
  if (weights === undefined) return options;
  const isSpssWeight = weights === data.weights && options.style === "spss";
  return { ...options, weights, weightKind: options.weightKind ?? (isSpssWeight ? "frequency" : undefined) };
}

/**
 * The options of `fit` that bear on a table, where `cv.group` and `cluster` are known to be names. `isSingleFit` is false
 * for a path and for cross-validation, which choose a penalty if none is given.
 */
export function designOptionsOf(options: FitOptions, isSingleFit = true): DesignOptions {
  const { cv, cluster, l1, l2, surveyStrata, weightKind } = options;
  return {
    ...options,
    group: cv?.group as string | undefined,
    time: cv?.time as string | undefined,
    cluster: cluster as string | undefined,
    weightKind: weightKind ?? (surveyStrata === undefined ? undefined : "sampling"),
    isPenalized: !isSingleFit || !!(l1 || l2),
    isReadByRows: asksForGradientDescent(options),
  };
}

/** For a formula and a table. If it holds only usable rows of some batches, `ofBatches` has what all their rows showed. */
export function tableRows(
  formula: string,
  data: TableInput,
  options: FitOptions,
  isSingleFit = true,
  ofBatches?: Pick<ModelFrame, "dropped" | "unmatched">,
): CheckedRows {
  const frame = { ...modelFrame(formula, data, designOptionsOf(options, isSingleFit)), ...ofBatches };
  checkDesign(frame, options, isSingleFit);
  const encoding = frame.learn();
  const predictors = new Set(columnsOf(encoding.design.variables));
  const warnings = [
    ...frame.warnings,
    ...unmatchedWarnings(frame.unmatched()),
    ...frame.dropped.warnings((name) => predictors.has(name)),
  ];
  const time = options.cv?.time as string | undefined;
  const times = time === undefined ? undefined : timesOf(data, time, frame.rowIndices, options.missingValues);
  return { ...frame, warnings, times, matrix: encoding.matrix, encoding, table: { frame, encoding } };
}

/** Which rows of arrays lack what. `scan` has the rows whose predictors have gaps, where those are not filled. */
export function droppedFromArrays(
  data: Arrays,
  matrix: Matrix,
  options: FitOptions,
  scan: PredictorScan | undefined,
): DroppedRows {
  const gaps = new Map<string, number[]>();
  const fates = new Uint8Array(matrix.rows);
  const add = (name: string, row: number): void => {
    if (!gaps.get(name)?.push(row)) gaps.set(name, [row]);
    fates[row] = DROPPED;
  };
  const { read, values, indices } = matrix.reader();
  for (const row of options.missing === "zero" ? [] : (scan?.gaps.keys() ?? [])) {
    for (let k = read(row) - 1; k >= 0; k--) if (Number.isNaN(values[k])) add(numberedName(indices?.[k] ?? k), row);
  }
  const { y, weights, offset } = data;
  for (const [name, cells] of Object.entries({
    y,
    weights,
    offset,
    cluster: options.cluster as ArrayLike<Cell> | undefined,
  })) {
    for (let row = 0; cells && row < matrix.rows; row++) if (labelOf(cells[row]) === null) add(name, row);
  }
  const causes = [...gaps].map(([column, rows]): Cause => ({ reason: "missing", column, rows }));
  return DroppedRows.of(causes, fates, weightKindOf(data, options) === "frequency" ? weights : undefined);
}

/** The kind of the weights of arrays: as stated, or as all of them imply. */
export function weightKindOf({ weights }: Arrays, options: FitOptions): CheckedRows["weightKind"] {
  return weights && (options.weightKind ?? impliedWeightKind(weights));
}

/** For arrays. With a `scan` of the predictors, their missing values are dealt with too. */
export function arrayRows(data: Arrays, matrix: Matrix, options: FitOptions, scan?: PredictorScan): CheckedRows {
  const cluster = options.cluster as ArrayLike<Cell> | undefined;
  const groups = options.cv?.group as ArrayLike<unknown> | undefined;
  for (const name of ["y", "weights", "offset"] as const) checkNotTransferred(data[name], `The array ${name}`);
  if (cluster) checkLength(cluster, "cluster", matrix.rows);
  if (groups) checkLength(groups, "cv.group", matrix.rows);
  const time = options.cv?.time as ArrayLike<Cell> | undefined;
  if (time) checkLength(time, "cv.time", matrix.rows);
  const clusters = cluster && Array.from(cluster, labelOf);
  const gaps: Gaps = new Map();
  for (const [row, label] of clusters?.entries() ?? []) if (label === null) gaps.set(row, "cluster");
  const { kept, ...usable } = cleanRows(data, matrix, { missing: options.missing, scan, gaps, takesLabelSets: true });
  if (usable.matrix.rows === 0)
    refuseData(matrix.rows ? "Every row has a missing value or a weight of 0." : "x has no rows.");
  return extended(usable, {
    weightKind: weightKindOf(data, options),
    rowIndices: kept,
    warnings: usable.cases.dropped ? droppedFromArrays(data, matrix, options, scan).warnings() : [],
    outcomeName: "y",
    isFactorOutcome: false,
    intercept: options.intercept ?? true,
    groups: groups && kept ? pick(groups, kept) : groups,
    times: time && timesOf({ "cv.time": time }, "cv.time", kept),
    clusters: clusters && kept ? pick(clusters, kept) : clusters,
  });
}
