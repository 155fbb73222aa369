// Which rows of a table a formula can use, and of what type its columns are.

import { foldName, nameFinder } from "../core/column-names.js";
import type { Cell, Label } from "../core/data.js";
import { parseIsoDate } from "../core/dates.js";
import { refuse, refuseData } from "../core/error.js";
import { memoized } from "../core/once.js";
import { isMatrixInput } from "../core/rows.js";
import { isObject } from "../core/schema.js";
import { editDistance, nearest } from "../core/spelling.js";
import type { TableInput } from "../core/table.js";
import { indicesWhere, pick } from "../core/vectors.js";
import { impliedWeightKind, type WeightKind } from "../core/weight-kind.js";
import { column, type Phrase, phrase, quote, quoteList, useOption } from "../core/wording.js";
import type { CaseCounts } from "../results/summary.js";
import { adviceFor, codeCells, isClean, isLabel, labelOf } from "./cells.js";
import { type Coded, renameLevels } from "./codes.js";
import { type ColumnScan, type ColumnType, scanColumn, selectScan } from "./column-scan.js";
import { type Columns, isTable, type OpenTable, openTable, type Reading } from "./columns.js";
import type { Design, Variable } from "./design.js";
import { DroppedRows } from "./dropped-rows.js";
import { cellsOf, columnsIn, columnsOf, type Named } from "./expression.js";
import { keyOf } from "./level-index.js";
import { numbersOf } from "./numbers.js";
import type { DesignOptions } from "./options.js";
import { checkUnambiguous, refuseCell } from "./refusals.js";
import { checkRowObjects, keysOf } from "./row-objects.js";

export type { ColumnType } from "./column-scan.js";

/** Longer names are compared by their beginnings. */
const LONGEST_COMPARED = 100;

/** The usable rows of a table. */
export interface Cases {
  /** Those rows alone. Under `missing: "zero"`, their missing numbers read as 0. */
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
  /** What a used column holds in all rows; or, if that is mixed, in the usable ones. */
  typeOf(name: string): ColumnType;
  /** If a used column holds dates: their days, with NaN where missing. */
  daysOf(name: string): Float64Array | undefined;
  /** A used column in the usable rows. */
  scanOf(name: string): ColumnScan | undefined;
}

/** A predictor, as a formula asks for it or as it was learnt. */
type Predictor = Pick<Variable, "name" | "value" | "tokenizer">;

/** The names of a table's columns. Row objects need not all have the same keys. */
export function namesOf(data: TableInput): readonly string[] {
  if (!isObject(data) || (Array.isArray(data) ? data.length > 0 && isMatrixInput(data) : isFlatMatrix(data))) {
    refuseData("A formula needs a table: an array of row objects, an object of columns, or what readTable returns.");
  }
  if (!Array.isArray(data)) return isTable(data) ? data.names : Object.keys(data);
  checkRowObjects(data);
  return keysOf(data);
}

/** Whether an object is a dense or sparse matrix, and not one row that has a number named `columns`. */
export function isFlatMatrix(data: object): boolean {
  return isMatrixInput(data) && "data" in data;
}

/** Refuses a name that is not a column, in any case. `user` says who asks for it, as in `The formula`. */
export function checkColumns(
  wanted: readonly (string | false | undefined)[],
  names: readonly string[],
  user: string | Phrase,
): void {
  const find = nameFinder(names);
  for (const name of wanted) {
    if (typeof name !== "string" || find(name) !== undefined) continue;
    refuse("unknown-column", phrase`${user} names ${column(name)}, which is not a column. ${hintAt(name, names)}`);
  }
}

/** The name that was probably meant, or all of them if none is alike. */
function hintAt(name: string, names: readonly string[]): string {
  if (names.length === 0) return "The table has no columns.";
  const near = nearest(name, names);
  const [wanted, found] = [name, near].map((text) => foldName(text.slice(0, LONGEST_COMPARED)));
  const isAlike = found.includes(wanted) || 2 * editDistance(wanted, found) <= Math.max(wanted.length, found.length);
  return isAlike ? `Did you mean ${quote(near)}?` : `The columns are ${quoteList(names)}.`;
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

/** Leaves out the rows with a gap in a used column, and those of weight 0. `design` is the model that knows the columns. */
export function selectCases(
  data: TableInput,
  outcome: Named,
  predictors: Predictor[],
  options: DesignOptions,
  design?: Reading["design"],
): Cases {
  const { missing = "drop", cluster, group, time, identifiers = [], missingValues } = options;
  const weightName = options.weights || undefined;
  const required = [...columnsIn(outcome.value), weightName, cluster, ...identifiers].filter(
    (name) => name !== undefined,
  );
  const names = [...new Set([...required, ...columnsOf(predictors)])];
  const modelled = new Set(columnsOf([outcome, ...predictors]));
  const exempt = [weightName, cluster, group, time, ...identifiers].filter(
    (name) => name !== undefined && !modelled.has(name),
  ) as string[];
  const all = openTable(data, { names: [...names, ...exempt], design, missingValues, exempt });
  const notText = new Set([...required, ...columnsOf(predictors.filter(({ tokenizer }) => !tokenizer))]);
  const scans = new Map(names.map((name) => [name, notText.has(name) ? scanColumn(all, name) : scanText(all, name)]));
  const fillsZeros = missing === "zero";

  const weights = weightName === undefined ? undefined : all.numbers(weightName);
  const negative = weights?.findIndex((weight) => weight < 0) ?? -1;
  if (negative >= 0) refuseCell(all, weightName as string, negative, "use a weight of zero or more");
  const weightKind = weights && (options.weightKind ?? impliedWeightKind(weights));

  const gapsByColumn = new Map<string, ArrayLike<number>>();
  for (const [name, { gaps }] of scans) {
    if (missing === "error" && gaps.length) {
      refuse(
        "missing-value",
        phrase`Column ${column(name)} is missing in ${all.locate(gaps[0])}.`,
        "fill it in",
        useOption("missing", "drop"),
      );
    }
    if (gaps.length > 0 && (!fillsZeros || required.includes(name))) gapsByColumn.set(name, gaps);
  }
  const isDropped = new Uint8Array(all.rows);
  let dropped = 0;
  for (const gaps of gapsByColumn.values()) {
    for (let k = 0; k < gaps.length; k++) {
      dropped += 1 - isDropped[gaps[k]];
      isDropped[gaps[k]] = 1;
    }
  }
  const counts: Cases["counts"] = { used: all.rows - dropped, dropped };
  if (fillsZeros) {
    counts.filled = 0;
    for (const { gaps } of scans.values())
      for (let k = 0; k < gaps.length; k++) counts.filled += 1 - isDropped[gaps[k]];
  }

  const kept =
    dropped || weights?.includes(0)
      ? indicesWhere(all.rows, (row) => !isDropped[row] && weights?.[row] !== 0)
      : undefined;
  const keptWeights = weights && kept ? pick(weights, kept) : weights;
  const isCounted = weightKind === "frequency";
  return {
    ...usableColumns(all, scans, kept, fillsZeros),
    source: all,
    names,
    weights: keptWeights,
    weightKind,
    frequencies: isCounted ? keptWeights : undefined,
    rowIndices: kept,
    counts,
    dropped: DroppedRows.of(gapsByColumn, isDropped, isCounted ? weights : undefined),
  };
}

/** The usable rows of a table for a design that has been learnt or begun. */
export function casesOfDesign(design: Design, data: TableInput, options: DesignOptions): Cases {
  return selectCases(data, design.outcome, [...design.variables, ...design.offsets], options, design);
}

/** The kept rows of some scanned columns. */
function usableColumns(
  all: Columns,
  scans: Map<string, ColumnScan>,
  kept: Int32Array | undefined,
  fillsZeros: boolean,
): Pick<Cases, "table" | "typeOf" | "daysOf" | "scanOf"> {
  const table: Columns = {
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
function checkDatesAlone(table: Columns, name: string): void {
  const cells = Array.from(table.cells(name));
  if (table.recordOf?.(name) || table.isUnrecorded || !cells.some(isDateCell)) return;
  const stray = cells.findIndex((cell) => labelOf(cell) !== null && !isDateCell(cell));
  if (stray >= 0) refuseCell(table, name, stray, "use a date as in other rows, with null for a missing value");
}

/** The type of a variable that is not declared a factor or text. Refuses a column whose type would be a guess. */
export function plainType({ value }: Named, { table, typeOf }: Cases): Exclude<ColumnType, "mixed"> {
  if (typeof value !== "string") return "number";
  checkUnambiguous(table, value);
  const type = typeOf(value);
  if (type !== "mixed") return type;
  checkDatesAlone(table, value);
  const labels = Array.from(table.cells(value), labelOf);
  const hasNumbers = labels.some(Number.isFinite);
  const row = labels.findIndex((label) => label !== null && typeof label !== (hasNumbers ? "number" : "string"));
  refuseCell(
    table,
    value,
    row,
    `use ${hasNumbers ? "a number" : "text"} as in other rows`,
    useOption("missingValues", { [value]: [labels[row]] }, "if it means missing"),
    { advice: ["write factor() around it for categories"], fix: { column: value, as: "factor" } },
  );
}

/** A variable's cells as codes into labels of one type, with `null` where missing. A date that is text stays text. */
export function codedLabelsOf(named: Named, { table, scanOf }: Cases): Coded {
  const scan = scanOf(named.value as string);
  const coded = scan?.labels ?? renameLevels(codeCells(cellsOf(named, table)), labelOf);
  return scan?.type === "mixed" ? renameLevels(coded, keyOf) : coded;
}

/** The same, row by row. */
export function cellLabelsOf(named: Named, cases: Cases): ArrayLike<Label | null> {
  const scan = cases.scanOf(named.value as string);
  if (scan?.numbers && !scan.labels && scan.gaps.length === 0) return scan.numbers;
  if (!scan?.labels) {
    const cells = cellsOf(named, cases.table);
    return isClean(cells) ? cells : Array.from(cells, labelOf);
  }
  const { levels, codes } = codedLabelsOf(named, cases);
  return pick(levels, codes);
}

/** The labels of a column that has no gaps, such as the outcome or the clusters. Dates are their days. */
export function labelsOf(named: Named, cases: Cases): ArrayLike<Label | null> {
  const scan = cases.scanOf(named.value as string);
  return scan?.numbers && scan.gaps.length === 0 ? scan.numbers : cellLabelsOf(named, cases);
}

/** The outcome of each usable row. Unless it is declared a factor, its values must be of one type. */
export function outcomeValues(outcome: Named, cases: Cases, isFactor: boolean): ArrayLike<Label> {
  if (!isFactor || cases.table.info?.[outcome.name]?.ambiguousMissing) plainType(outcome, cases);
  return labelsOf(outcome, cases) as ArrayLike<Label>;
}
