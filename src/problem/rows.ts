// The two forms that data come in, as checked rows.

import type { Cell } from "../core/data.js";
import { refuseData } from "../core/error.js";
import type { TableInput } from "../core/table.js";
import { pick } from "../core/vectors.js";
import { impliedWeightKind } from "../core/weight-kind.js";
import { labelOf } from "../design/columns.js";
import { modelFrame } from "../design/model-frame.js";
import type { DesignOptions } from "../design/options.js";
import type { Matrix } from "../matrix/matrix.js";
import { type Arrays, checkLength, cleanRows, type Gaps, type PredictorScan } from "./arrays.js";
import type { FitOptions } from "./options.js";
import type { CheckedRows } from "./problem.js";

/** The options of `fit` that bear on a table, where `cv.group` and `cluster` are known to be names. */
export function designOptionsOf(options: FitOptions): DesignOptions {
  return { ...options, group: options.cv?.group as string | undefined, cluster: options.cluster as string | undefined };
}

/** For a formula and a table. */
export function tableRows(formula: string, data: TableInput, options: FitOptions): CheckedRows {
  const frame = modelFrame(formula, data, designOptionsOf(options));
  const encoding = frame.learn();
  return { ...frame, matrix: encoding.matrix, encoding, table: { frame, encoding } };
}

/** The kind of the weights of arrays: as stated, or as all of them imply. */
export function weightKindOf({ weights }: Arrays, options: FitOptions): CheckedRows["weightKind"] {
  return weights && (options.weightKind ?? impliedWeightKind(weights));
}

/** For arrays. With a `scan` of the predictors, their missing values are dealt with too. */
export function arrayRows(data: Arrays, matrix: Matrix, options: FitOptions, scan?: PredictorScan): CheckedRows {
  const cluster = options.cluster as ArrayLike<Cell> | undefined;
  const groups = options.cv?.group as ArrayLike<unknown> | undefined;
  if (cluster) checkLength(cluster, "cluster", matrix.rows);
  if (groups) checkLength(groups, "cv.group", matrix.rows);
  const clusters = cluster && Array.from(cluster, labelOf);
  const gaps: Gaps = new Map();
  for (const [row, label] of clusters?.entries() ?? []) if (label === null) gaps.set(row, "cluster");
  const { kept, ...usable } = cleanRows(data, matrix, { missing: options.missing, scan, gaps });
  if (usable.matrix.rows === 0)
    refuseData(matrix.rows ? "Every row has a missing value or a weight of 0." : "x has no rows.");
  return {
    ...usable,
    weightKind: weightKindOf(data, options),
    rowIndices: kept,
    outcomeName: "y",
    isFactorOutcome: false,
    intercept: options.intercept ?? true,
    groups: groups && kept ? pick(groups, kept) : groups,
    clusters: clusters && kept ? pick(clusters, kept) : clusters,
  };
}
