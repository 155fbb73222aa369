// Which rows of a table a formula can use, and of what type its columns are.
import type { Cell, Label } from "../core/data.js";
import { refuse, refuseData } from "../core/error.js";
import { isList, isMatrixInput } from "../core/rows.js";
import { isObject } from "../core/schema.js";
import { nearest } from "../core/spelling.js";
import type { TableInput } from "../core/table.js";
import { dot, indicesWhere, pick } from "../core/vectors.js";
import { impliedWeightKind, type WeightKind } from "../core/weight-kind.js";
import { column, type Phrase, phrase, quote, rowAt, useOption } from "../core/wording.js";
import type { CaseCounts } from "../results/summary.js";
import { type Columns, checkUnambiguous, isTable, labelOf, numbersOf, openTable, refuseCell } from "./columns.js";
import { cellsOf, columnsIn, columnsOf, type Named } from "./expression.js";
import { keyOf } from "./level-index.js";
import type { DesignOptions } from "./options.js";

/** What a column holds. `empty` has no value at all. */
export type ColumnType = "number" | "string" | "boolean" | "mixed" | "empty";

/** The usable rows of a table. */
export interface Cases {
  /** Those rows alone. Under `missing: "zero"`, their missing numbers read as 0. */
  table: Columns;
  /** The columns in use. */
  names: string[];
  weights: Float64Array | undefined;
  /** As stated, or as the whole column implies. Left out without weights. */
  weightKind: WeightKind | "unstated" | undefined;
  /** The table's rows that are usable. Left out if all are. */
  rowIndices: Int32Array | undefined;
  counts: CaseCounts;
  /** What a used column holds in all rows; or, if that is mixed, in the usable ones. */
  typeOf(name: string): ColumnType;
  /** The used column with the most missing values, if any has one. */
  emptiest: string | undefined;
}

interface ColumnScan {
  cells: ArrayLike<Cell>;
  type: ColumnType;
  gaps: number[];
  /** The cells need no further check or copy to serve as numbers. */
  isClean?: boolean;
}

/** The names of a table's columns. Row objects need not all have the same keys. */
export function namesOf(data: TableInput): readonly string[] {
  if (!isObject(data) || (isMatrixInput(data) && (data as unknown[]).length !== 0)) {
    refuseData("A formula needs a table: an array of row objects, an object of columns, or what readTable returns.");
  }
  if (!Array.isArray(data)) return isTable(data) ? data.names : Object.keys(data);
  const names = new Set<string>();
  for (let row = 0; row < data.length; row++) {
    const record = data[row];
    if (!isObject(record) || isList(record)) {
      refuseData(phrase`${rowAt(row)} of the table is ${quote(record)}; each row must be an object of named values.`);
    }
    for (const name in record) names.add(name);
  }
  return [...names];
}

/** Refuses a name that is not a column. `user` says who asks for it, as in `The formula`. */
export function checkColumns(
  wanted: readonly (string | undefined)[],
  names: readonly string[],
  user: string | Phrase,
): void {
  const known = new Set(names);
  for (const name of wanted) {
    if (name === undefined || known.has(name)) continue;
    const hint = names.length ? `Did you mean ${quote(nearest(name, names))}?` : "The table has no columns.";
    refuse("unknown-column", phrase`${user} names ${column(name)}, which is not a column. ${hint}`);
  }
}

/** Whether cells can serve as numbers as they are. A sum of squares that overflows only sends them the slow way. */
function isClean(cells: ArrayLike<Cell>): cells is Float64Array {
  return cells instanceof Float64Array && Number.isFinite(dot(cells, cells));
}

function scanColumn(table: Columns, name: string): ColumnScan {
  const cells = table.cells(name);
  const gaps: number[] = [];
  if (isClean(cells)) return { cells, type: "number", gaps, isClean: !table.info?.[name]?.problem };
  let type: ColumnType = "empty";
  for (let row = 0; row < cells.length; row++) {
    const label = labelOf(cells[row]);
    if (label === null) gaps.push(row);
    else if (!Number.isFinite(label) && typeof label !== "string" && typeof label !== "boolean")
      refuseCell(table, name, row, "use a finite number, text, a boolean, or null if missing");
    else if (typeof label !== type) type = type === "empty" ? (typeof label as ColumnType) : "mixed";
  }
  return { cells, type, gaps };
}

/** Leaves out the rows with a gap in a used column, and those of weight 0. */
export function selectCases(data: TableInput, outcome: Named, predictors: Named[], options: DesignOptions): Cases {
  const all = openTable(data);
  const { missing = "drop", weights: weightName, cluster } = options;
  const required = [...columnsIn(outcome.value), weightName, cluster].filter((name) => name !== undefined);
  const names = [...new Set([...required, ...columnsOf(predictors)])];
  const scans = new Map(names.map((name) => [name, scanColumn(all, name)]));
  const fillsZeros = missing === "zero";

  const isDropped = new Uint8Array(all.rows);
  let dropped = 0;
  let emptiest: string | undefined;
  let mostGaps = 0;
  for (const [name, { gaps }] of scans) {
    if (missing === "error" && gaps.length) {
      refuse(
        "missing-value",
        phrase`Column ${column(name)} is missing in ${all.locate(gaps[0])}.`,
        "fill it in",
        useOption("missing", "drop"),
      );
    }
    if (fillsZeros && !required.includes(name)) continue;
    if (gaps.length > mostGaps) {
      emptiest = name;
      mostGaps = gaps.length;
    }
    for (const row of gaps) {
      dropped += 1 - isDropped[row];
      isDropped[row] = 1;
    }
  }
  const counts: Cases["counts"] = { used: all.rows - dropped, dropped };
  if (fillsZeros) {
    counts.filled = 0;
    for (const { gaps } of scans.values()) for (const row of gaps) counts.filled += 1 - isDropped[row];
  }

  const weights = weightName === undefined ? undefined : all.numbers(weightName);
  const negative = weights?.findIndex((weight) => weight < 0) ?? -1;
  if (negative >= 0) refuseCell(all, weightName as string, negative, "use a weight of zero or more");
  const kept =
    dropped || weights?.includes(0)
      ? indicesWhere(all.rows, (row) => !isDropped[row] && weights?.[row] !== 0)
      : undefined;
  if (kept) for (const scan of scans.values()) scan.cells = pick(scan.cells, kept);
  const table: Columns = {
    rows: kept?.length ?? all.rows,
    info: all.info,
    locate: (row) => all.locate(kept ? kept[row] : row),
    cells: (name) => scans.get(name)?.cells ?? (kept ? pick(all.cells(name), kept) : all.cells(name)),
    numbers: (name) =>
      scans.get(name)?.isClean ? (table.cells(name) as Float64Array) : numbersOf(table, name, fillsZeros),
  };
  return {
    table,
    weights: weights && kept ? pick(weights, kept) : weights,
    weightKind: weights && (options.weightKind ?? impliedWeightKind(weights)),
    rowIndices: kept,
    names,
    counts,
    emptiest,
    typeOf(name) {
      const type = scans.get(name)?.type ?? "empty";
      return type === "mixed" ? scanColumn(table, name).type : type;
    },
  };
}

/** The type of a variable that is not declared a factor or text. Refuses a column whose type would be a guess. */
export function plainType({ value }: Named, { table, typeOf }: Cases): Exclude<ColumnType, "mixed"> {
  if (typeof value !== "string") return "number";
  checkUnambiguous(table, value);
  const type = typeOf(value);
  if (type !== "mixed") return type;
  const labels = Array.from(table.cells(value), labelOf);
  const hasNumbers = labels.some(Number.isFinite);
  refuseCell(
    table,
    value,
    labels.findIndex((label) => label !== null && typeof label !== (hasNumbers ? "number" : "string")),
    `use ${hasNumbers ? "a number" : "text"} as in other rows, with null for a missing value`,
    { advice: ["write factor() around it for categories"], fix: { column: value, as: "factor" } },
  );
}

/** A variable's labels, all of one type, with `null` where missing. */
export function labelsOf(named: Named, { table, typeOf }: Cases): ArrayLike<Label | null> {
  const cells = cellsOf(named, table);
  if (isClean(cells)) return cells;
  const labels = new Array<Label | null>(cells.length);
  for (let row = 0; row < cells.length; row++) labels[row] = labelOf(cells[row]);
  return typeOf(named.value as string) === "mixed" ? labels.map(keyOf) : labels;
}

/** The outcome of each usable row. Unless it is declared a factor, its values must be of one type. */
export function outcomeValues(outcome: Named, cases: Cases, isFactor: boolean): ArrayLike<Label> {
  if (!isFactor) plainType(outcome, cases);
  return labelsOf(outcome, cases) as ArrayLike<Label>;
}
