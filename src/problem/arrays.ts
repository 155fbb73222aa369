// Checks `{ x, y, weights, offset }`, and finds its usable rows.

import type { Label } from "../core/data.js";
import { refuse, refuseData } from "../core/error.js";
import { extended } from "../core/extended.js";
import { countMissing, isList } from "../core/rows.js";
import type { MatrixLike } from "../core/tensor.js";
import { dot, indicesWhere, pick } from "../core/vectors.js";
import { phrase, quote, rowAt, useOption } from "../core/wording.js";
import type { Matrix } from "../matrix/matrix.js";
import type { CaseCounts } from "../results/summary.js";
import type { FitOptions } from "./options.js";

/** Unnamed predictors, and what belongs to each of their rows. */
export interface Arrays<L extends Label | readonly string[] = Label> {
  /** An array of rows, a flat or a sparse matrix, or a tensor. */
  x: MatrixLike;
  /** Each row's outcome, or its array of labels. `null`, `undefined` and `NaN` are missing. */
  y: ArrayLike<L | null | undefined>;
  /** Each row's weight, from 0 up. */
  weights?: ArrayLike<number> | undefined;
  /** A number that is added to each row's linear predictor. */
  offset?: ArrayLike<number> | undefined;
}

/** The rows of `Arrays` that can be used. */
export interface UsableRows {
  /** Left out where all can. */
  kept: Int32Array | undefined;
  y: ArrayLike<Label>;
  weights: Float64Array | undefined;
  offsets: Float64Array | undefined;
  cases: CaseCounts;
}

/** Refuses what is not `{ x, y, weights, offset }`. */
export function checkKeys(data: Arrays): void {
  if (typeof data !== "object" || data === null || !("x" in data && "y" in data)) {
    refuseData(
      'Give { x, y }, a function that returns batches of them, or a formula and a table, as in fit("y ~ a + b", rows).',
    );
  }
  const unknown = Object.keys(data).find((key) => !["x", "y", "weights", "offset"].includes(key));
  if (unknown)
    refuseData(
      `The data has ${quote(unknown)}, but takes only x, y, weights and offset.`,
      "put options in the second argument",
    );
}

/** Refuses what is not an array with a value for each row. */
export function checkLength(values: unknown, name: string, rows: number): void {
  if (!isList(values)) refuseData(`${name} is ${quote(values)}.`, "give an array with one value for each row");
  if (values.length !== rows) refuseData(`${name} has ${values.length} values, but x has ${rows} rows.`);
}

/** Rows that lack a value, each with what it lacks first. */
export type Gaps = Map<number, string>;

function numbersOf(
  values: ArrayLike<number> | undefined,
  name: "weights" | "offset",
  rows: number,
  gaps: Gaps,
): Float64Array | undefined {
  if (values === undefined) return undefined;
  checkLength(values, name, rows);
  const noun = name === "weights" ? "Weight" : "Offset";
  const numbers = new Float64Array(rows);
  for (let i = 0; i < rows; i++) {
    const value = values[i] ?? NaN;
    if (Number.isNaN(value)) gaps.set(i, noun.toLowerCase());
    else if (!Number.isFinite(value))
      refuseData(phrase`${noun} in ${rowAt(i)} is ${quote(value)}.`, "use a finite number");
    else if (value < 0 && name === "weights")
      refuseData(phrase`Weight in ${rowAt(i)} is ${value}.`, "use zero or more");
    numbers[i] = value;
  }
  return numbers;
}

function checkLabels(y: Arrays["y"], gaps: Gaps, takesLabelSets: boolean | undefined): void {
  if (y instanceof Float64Array && Number.isFinite(dot(y, y))) return;
  let type: string | undefined;
  for (let i = 0; i < y.length; i++) {
    const value = y[i];
    if (type === "number" && Number.isFinite(value)) continue;
    if (value == null || value === "" || Number.isNaN(value)) {
      gaps.set(i, "y");
      continue;
    }
    if (!type && isList(value) && !takesLabelSets)
      refuseData(
        phrase`y in ${rowAt(i)} is an array. Only a multi-label model takes that, and only from rows in memory.`,
      );
    type ??= isList(value) ? "list" : typeof value;
    // The labels are checked where they are coded.
    if (type === "list") continue;
    if (typeof value !== type)
      refuseData(
        phrase`y in ${rowAt(i)} is ${quote(value)}, but earlier rows hold a ${type}.`,
        "use one type throughout",
      );
    if (!(type === "string" || type === "boolean" || Number.isFinite(value))) {
      refuseData(phrase`y in ${rowAt(i)} is ${quote(value)}.`, "use a finite number, a string or a boolean");
    }
  }
}

/** The rows with a missing predictor, and the number of missing cells. */
export interface PredictorScan {
  gaps: Gaps;
  cells: number;
}

/** Looks at every value, and refuses infinite ones. */
export function scanPredictors(matrix: Matrix): PredictorScan {
  const reader = matrix.reader();
  const gaps: Gaps = new Map();
  let cells = 0;
  for (let i = 0; i < matrix.rows; i++) {
    const missing = countMissing(reader, reader.read(i), i);
    if (!missing) continue;
    const first = reader.values.findIndex(Number.isNaN);
    gaps.set(i, `column x${(reader.indices?.[first] ?? first) + 1}`);
    cells += missing;
  }
  return { gaps, cells };
}

/** Checks all but `x`, and leaves out the rows with gaps, and those of weight 0, which count as used. */
export function usableRows(
  data: Arrays,
  rows: number,
  missing: FitOptions["missing"],
  predictorGaps?: Gaps,
  takesLabelSets?: boolean,
): UsableRows {
  const gaps: Gaps = new Map(predictorGaps);
  checkLength(data.y, "y", rows);
  checkLabels(data.y, gaps, takesLabelSets);
  const weights = numbersOf(data.weights, "weights", rows, gaps);
  const offsets = numbersOf(data.offset, "offset", rows, gaps);
  const [firstGap] = gaps;
  if (missing === "error" && firstGap) {
    const [row, what] = firstGap;
    refuse(
      "missing-value",
      phrase`${rowAt(row)} has no value for ${what}.`,
      "fill it in",
      useOption("missing", "drop"),
    );
  }
  const cases = { used: rows - gaps.size, dropped: gaps.size };
  const y = data.y as ArrayLike<Label>;
  const kept =
    gaps.size || weights?.includes(0) ? indicesWhere(rows, (i) => !gaps.has(i) && weights?.[i] !== 0) : undefined;
  if (!kept) return { kept, y, weights, offsets, cases };
  return {
    kept,
    y: pick(y, kept),
    weights: weights && pick(weights, kept),
    offsets: offsets && pick(offsets, kept),
    cases,
  };
}

/** The usable rows with their predictors. `scan` says which of those are missing, and `gaps` which other rows to leave out. */
export function cleanRows(
  data: Arrays,
  matrix: Matrix,
  {
    missing,
    scan,
    gaps = new Map(),
    takesLabelSets,
  }: { missing: FitOptions["missing"]; scan: PredictorScan | undefined; gaps?: Gaps; takesLabelSets?: boolean },
): UsableRows & { matrix: Matrix } {
  const fills = missing === "zero";
  const usable = usableRows(
    data,
    matrix.rows,
    missing,
    scan && !fills ? new Map([...scan.gaps, ...gaps]) : gaps,
    takesLabelSets,
  );
  if (fills) usable.cases.filled = scan?.cells ?? 0;
  const whole = fills && scan ? matrix.zeroFilled() : matrix;
  return extended(usable, { matrix: usable.kept ? whole.selectRows(usable.kept) : whole });
}
