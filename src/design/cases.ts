// Which rows of a table a formula can use.

import type { Cell } from "../core/data.js";
import { parseIsoDate } from "../core/dates.js";
import { refuse, refuseData } from "../core/error.js";
import { memoized } from "../core/once.js";
import { present } from "../core/present.js";
import type { TableInput } from "../core/table.js";
import { indicesWhere, pick, sum } from "../core/vectors.js";
import { impliedWeightKind, type WeightKind } from "../core/weight-kind.js";
import { column, phrase, useOption } from "../core/wording.js";
import type { CaseCounts } from "../results/summary.js";
import { NO_BAND } from "./bands.js";
import { weightsIn } from "./case-weights.js";
import { adviceFor, isLabel, labelOf } from "./cells.js";
import { type ColumnScan, type ColumnType, scanColumn, selectScan } from "./column-scan.js";
import type { Columns } from "./column-types.js";
import { type OpenTable, openTable, type Reading } from "./columns.js";
import type { Design, Variable } from "./design.js";
import type { DroppedRows } from "./dropped-rows.js";
import {
  columnsIn,
  columnsOf,
  evaluateExpression,
  isBands,
  type Named,
  numberColumnsIn,
  textMatchesIn,
  valueColumnsIn,
} from "./expression.js";
import { type Match, unmatchedTexts } from "./matches.js";
import { numbersOf } from "./numbers.js";
import type { DesignOptions } from "./options.js";
import { refuseCell } from "./refusals.js";
import { RowFilter } from "./row-filter.js";
import { subsetOf } from "./subset.js";

/** The usable rows of a table. */
export interface Cases {
  /** Those rows alone. Where gaps are filled, their missing numbers read as 0, or as a model has saved. */
  table: Columns;
  /** All rows. */
  source: OpenTable;
  /** The columns in use. */
  names: string[];
  weights: Float64Array | undefined;
  /** As stated, or as the whole column implies. Left out without weights. */
  weightKind: WeightKind | "unstated" | undefined;
  /** The weights, if each counts identical rows. */
  frequencies: Float64Array | undefined;
  /** The table's rows that are usable. Left out if all are. */
  rowIndices: Int32Array | undefined;
  counts: CaseCounts;
  dropped: DroppedRows;
  /** The columns of dates whose gaps `missing: "zero"` leaves open, since day 0 is only the calendar's origin. */
  unfilledDates: string[];
  /** The texts that a condition looks for and no row has. */
  unmatched(): Match<string>[];
  /** What a used column holds in all rows; or, if that is mixed, in the usable ones. */
  typeOf(name: string): ColumnType;
  /** If a used column holds dates: their days, with NaN where missing. */
  daysOf(name: string): Float64Array | undefined;
  /** A used column in the usable rows. */
  scanOf(name: string): ColumnScan | undefined;
}

/** A predictor, as a formula asks for it or as it was learnt. */
type Predictor = Pick<Variable, "name" | "value" | "tokenizer" | "levels" | "bits"> & {
  isOffset?: boolean;
  term?: { variation: string };
};

/** Whether a predictor computes with its cells. A factor, a hash or a set of bands has a place of its own for a blank. */
export function isComputed({ value, term, levels, bits }: Predictor): boolean {
  const variation = term?.variation ?? (levels ? "levels" : bits ? "words" : "numeric");
  return variation === "numeric" || (variation === "levels" && typeof value !== "string" && !isBands(value));
}

/** The columns that a predictor takes as numbers. */
export function computedColumns(predictor: Predictor): string[] {
  return isComputed(predictor) ? numberColumnsIn(predictor.value) : [];
}

/** The gaps of a column of `text()`. Empty text is no gap, and a file cannot tell a missing text from an empty one. */
export function isMissingText(cell: Cell, isFromFile: boolean): boolean {
  return !isFromFile && typeof cell !== "string" && labelOf(cell) === null;
}

/** Texts are long and seldom repeat, so they get no codes. */
function scanText(table: Columns, name: string): ColumnScan {
  const cells = table.cells(name);
  const isFromFile = table.info?.[name] !== undefined;
  let type: ColumnType = "empty";
  const gaps = indicesWhere(cells.length, (row) => {
    const label = labelOf(cells[row]);
    if (label === null) return isMissingText(cells[row], isFromFile);
    if (!isLabel(label)) refuseCell(table, name, row, adviceFor(label, "use text, or null if missing"));
    type = "string";
    return false;
  });
  return { type, gaps };
}

/**
 * Leaves out the rows outside the subset, those with a gap in a used column or a value in no band, and those of weight 0.
 * `design` is the model that knows the columns.
 */
export function selectCases(
  data: TableInput,
  outcome: Named,
  predictors: Predictor[],
  options: DesignOptions,
  design?: Reading["design"],
): Cases {
  const { missing = "drop", cluster, group, time, identifiers = [], missingValues, similarLevels } = options;
  const weightName = options.weights || undefined;
  const described = present([weightName, cluster, ...identifiers]);
  const names = [...new Set([...columnsIn(outcome.value), ...described, ...columnsOf(predictors)])];
  const modelled = new Set(columnsOf([outcome, ...predictors]));
  const exempt = [...described, ...present([group, time])].filter((name) => !modelled.has(name));
  const reading = { design, missingValues, similarLevels, exempt };
  const all = openTable(data, { ...reading, names: [...names, ...exempt] });
  const subset = options.subset === undefined ? undefined : subsetOf(options.subset, data, reading);
  const notText = new Set([...described, ...columnsOf([outcome, ...predictors.filter(({ tokenizer }) => !tokenizer)])]);
  const scans = new Map(names.map((name) => [name, notText.has(name) ? scanColumn(all, name) : scanText(all, name)]));

  const weights = weightName === undefined ? undefined : weightsIn(all, weightName);
  const weightKind = weights && (options.weightKind ?? impliedWeightKind(weights));

  const fills = missing === "zero" || missing === "mean";
  // An offset has no coefficient that could make up for a mean in its gaps.
  const offsets = missing === "mean" ? predictors.filter(({ isOffset }) => isOffset) : [];
  const unfilledDates =
    missing === "zero" && !all.isUnrecorded
      ? predictors
          .flatMap(computedColumns)
          .filter((name) => scans.get(name)?.isDate && all.recordOf?.(name)?.fill === undefined)
      : [];
  const required = new Set([...described, ...[outcome, ...offsets].flatMap(({ value }) => valueColumnsIn(value))]);
  const needed = new Set([...required, ...predictors.flatMap(({ value }) => valueColumnsIn(value))]);
  const filter = new RowFilter(all.rows, subset?.truth);
  for (const name of needed) {
    const gaps = filter.inSubset((scans.get(name) as ColumnScan).gaps);
    if (gaps.length === 0) continue;
    if (missing === "error") refuseGap(all, name, gaps[0]);
    if (!fills || required.has(name)) filter.drop("missing", name, gaps);
    else if (unfilledDates.includes(name) || all.recordOf?.(name)?.fill === null)
      filter.drop("missing", name, options.untyped?.includes(name) ? afterFirstValue(gaps) : gaps);
  }
  const usable = (kept: Int32Array | undefined) => ({ ...usableColumns(all, scans, kept, fills), rowIndices: kept });
  let rows = usable(filter.kept(weights));
  if (dropOutsideBands([outcome, ...predictors], rows, filter, missing === "error"))
    rows = usable(filter.kept(weights));

  const counts = filter.counts();
  if (fills) counts.filled = sum([...needed].map((name) => filter.countKept((scans.get(name) as ColumnScan).gaps)));
  const keptWeights = weights && rows.rowIndices ? pick(weights, rows.rowIndices) : weights;
  const isCounted = weightKind === "frequency";
  const matches = (): Match<string>[] => [outcome, ...predictors].flatMap(({ value }) => textMatchesIn(value));
  return {
    ...rows,
    source: all,
    names,
    weights: keptWeights,
    weightKind,
    frequencies: isCounted ? keptWeights : undefined,
    counts,
    unfilledDates,
    dropped: filter.tally(isCounted ? weights : undefined),
    unmatched: () => [...(subset?.unmatched() ?? []), ...unmatchedTexts(matches(), all)],
  };
}

/** A column's rising gaps, without those that come before its first value. */
function afterFirstValue(gaps: ArrayLike<number>): Int32Array {
  return Int32Array.from(gaps).filter((row, k) => row !== k);
}

function refuseGap(table: Columns, name: string, row: number): never {
  const problem = phrase`Column ${column(name)} is missing in ${table.locate(row)}.`;
  refuse("missing-value", problem, "fill it in", useOption("missing", "drop"));
}

/** As in R, a value in no band of `cut()` is as good as missing. Returns whether any is. */
function dropOutsideBands(
  variables: Named[],
  { table, rowIndices }: Pick<Cases, "table" | "rowIndices">,
  filter: RowFilter,
  isRefused: boolean,
): boolean {
  let isAny = false;
  for (const variable of variables.filter(({ value }) => isBands(value))) {
    const bands = evaluateExpression(variable, table);
    const outside = indicesWhere(table.rows, (row) => bands[row] === NO_BAND);
    if (outside.length === 0) continue;
    if (isRefused)
      refuseData(
        phrase`Column ${column(variable.name)} is in none of its bands in ${table.locate(outside[0])}.`,
        "widen them",
      );
    filter.drop("no-band", variable.name, rowIndices ? pick(rowIndices, outside) : outside);
    isAny = true;
  }
  return isAny;
}

/** The usable rows of a table for a design that has been learnt or begun. */
export function casesOfDesign(design: Design, data: TableInput, options: DesignOptions): Cases {
  return selectCases(data, design.outcome, [...design.variables, ...design.offsets], options, design);
}

/** The kept rows of some scanned columns. */
function usableColumns(
  all: Columns,
  scansOfAll: Map<string, ColumnScan>,
  kept: Int32Array | undefined,
  fillsZeros: boolean,
): Pick<Cases, "table" | "typeOf" | "daysOf" | "scanOf"> {
  const scans = new Map(scansOfAll);
  const table: Columns = {
    fillsGaps: fillsZeros,
    similarLevels: all.similarLevels,
    info: all.info,
    recordOf: all.recordOf,
    missingCodesOf: all.missingCodesOf,
    isUnrecorded: all.isUnrecorded,
    rows: kept?.length ?? all.rows,
    locate: (row) => all.locate(kept ? kept[row] : row),
    cells: memoized((name) => {
      const { numbers, labels } = scans.get(name) ?? {};
      if (numbers && !labels) return numbers;
      return kept ? pick(all.cells(name), kept) : all.cells(name);
    }),
    numbers: memoized((name) => {
      const scan = scans.get(name);
      if (scan?.type === "mixed") checkDatesAlone(table, name);
      return numbersOf(table, name, fillsZeros, scan);
    }),
  };
  for (const [name, scan] of kept ? scans : [])
    scans.set(name, scan.type === "mixed" ? scanColumn(table, name) : selectScan(scan, kept as Int32Array));
  return {
    table,
    scanOf: (name) => scans.get(name),
    typeOf: (name) => scans.get(name)?.type ?? "empty",
    daysOf: (name) => (scans.get(name)?.isDate ? scans.get(name)?.numbers : undefined),
  };
}

function isDateCell(cell: Cell): boolean {
  return cell instanceof Date || (typeof cell === "string" && !Number.isNaN(parseIsoDate(cell)));
}

/** Refuses a training column that has dates and other values. Nothing says what a plain number among dates counts. */
export function checkDatesAlone(table: Columns, name: string): void {
  const cells = Array.from(table.cells(name));
  if (table.recordOf?.(name) || table.isUnrecorded || !cells.some(isDateCell)) return;
  const stray = cells.findIndex((cell) => labelOf(cell) !== null && !isDateCell(cell));
  if (stray >= 0) refuseCell(table, name, stray, "use a date as in other rows, with null for a missing value");
}
