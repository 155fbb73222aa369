// Finds the table in parsed JSON, in any of the shapes in which programs write one.
import { refuse } from "../../core/error.js";
import { once } from "../../core/once.js";
import { isObject } from "../../core/schema.js";
import { isTooSparse, MOST_CELLS_PER_VALUE } from "../../core/table.js";
import { column, type Mention, phrase, quote, rowAt } from "../../core/wording.js";
import { toRawCell } from "../cells/cell.js";
import { readColumn } from "../cells/column.js";
import { findConventions } from "../cells/context.js";
import { arrayGrid } from "../grid/grid.js";
import { readGrid } from "../grid/read-grid.js";
import { checkShape } from "../limits.js";
import type { ReadOptions } from "../options.js";
import { refuseEmpty } from "../refusals.js";
import { createTable, type FileTable, markLists } from "../table.js";
import { hasRowsOutside } from "./orientation.js";
import { isJsonObject, type JsonObject, parseJson } from "./parse.js";

/** The values of each column, by its name. */
type JsonColumns = Map<string, unknown[]>;

/** Objects that are nested deeper become text. */
const DEEPEST_NESTING = 10;
/** How many rows show the file's decimal mark. */
const SAMPLE_ROWS = 200;

/** Reads JSON or JSON Lines: rows as objects or arrays, or an object of columns. */
export function readJson(text: string, options: ReadOptions): FileTable {
  const parsed = parseJson(text);
  if ("lines" in parsed) return fromRows(parsed.values, options, parsed.lines);
  const { document } = parsed;
  if (!Array.isArray(document)) return fromObject(document as JsonObject, options);
  const isOneRow = document.length > 0 && !document.some(isObject);
  return fromRows(isOneRow ? [document] : document, options);
}

function fromObject(object: JsonObject, options: ReadOptions): FileTable {
  const { columns: names, data } = object;
  // Pandas' "split" form.
  if (Array.isArray(names) && Array.isArray(data) && data.every(Array.isArray)) {
    return fromRows([names, ...data], { ...options, header: true });
  }
  const keys = Object.keys(object);
  const values = Object.values(object);
  const rowLists = keys.filter((_, k) => Array.isArray(values[k]) && values[k].length > 0 && values[k].every(isObject));
  // A list of arrays with a sibling of its length is a column of vectors or tags, and not the rows.
  for (const key of rowLists) {
    const list = object[key] as unknown[];
    const parallel = keys.filter((_, k) => Array.isArray(values[k]) && values[k].length === list.length);
    if (parallel.length === 1 || !list.every(Array.isArray)) continue;
    if (parallel.length === keys.length) return fromColumns(new Map(Object.entries(object)) as JsonColumns, options);
    const sibling = parallel.find((other) => other !== key);
    const odd = keys.find((other) => !parallel.includes(other));
    refuse(
      "invalid-file",
      `In the JSON file, ${quote(key)} may be the rows, or a column beside ${quote(sibling)}. But ${quote(odd)} is no column of that length.`,
      "keep only the columns",
      "keep only the list of rows",
    );
  }
  if (rowLists.length > 1) {
    const problem = `The JSON file has lists of rows under both ${quote(rowLists[0])} and ${quote(rowLists[1])}.`;
    refuse("invalid-file", problem, "keep one of them");
  }
  if (rowLists.length === 1) {
    const rows = object[rowLists[0]] as JsonObject[];
    checkNoColumnBeside(object, rowLists[0], rows);
    return fromRows(hasUnnamedIndex(object) ? rows.map(({ index: _, ...cells }) => cells) : rows, options);
  }
  if (keys.length === 0) refuseEmpty();
  if (values.every(Array.isArray)) return fromColumns(new Map(keys.map((key, k) => [key, values[k]])), options);
  if (!values.every(isJsonObject)) return fromRows([object], options);
  if (hasRowsOutside(object as Record<string, JsonObject>, options)) return fromRows(values, options);
  return fromColumns(alignByRowLabel(keys, values), options);
}

/** Refuses a list with a value for each row, such as the outcomes, which would be lost. A list of the rows' keys is none. */
function checkNoColumnBeside(object: JsonObject, key: string, rows: JsonObject[]): void {
  const names = once(() => new Set<unknown>(rows.flatMap(Object.keys)));
  const isKey = (value: unknown): boolean => names().has(value);
  const isColumn = (values: unknown): boolean =>
    Array.isArray(values) && values !== rows && values.length === rows.length && !values.every(isKey);
  const sibling = rows.length > 1 ? Object.keys(object).find((other) => isColumn(object[other])) : undefined;
  if (sibling === undefined) return;
  refuse(
    "invalid-file",
    `In the JSON file, ${quote(sibling)} has a value for each of the rows in ${quote(key)}, and may be one of their columns.`,
    "move its values into the rows",
    "keep only the list of rows",
  );
}

/** Whether a document is in pandas' "table" form, with the row numbers of an unnamed index as a field. */
function hasUnnamedIndex({ schema }: JsonObject): boolean {
  return isJsonObject(schema) && "pandas_version" in schema && String(schema.primaryKey) === "index";
}

/** The columns of pandas' default form, in which each is an object of cells by row label. */
function alignByRowLabel(names: readonly string[], columns: readonly JsonObject[]): JsonColumns {
  const labelOfEachValue = columns.flatMap(Object.keys);
  const labels = [...new Set(labelOfEachValue)];
  checkDensity(labels.length, names.length, labelOfEachValue.length);
  const align = (cells: JsonObject): unknown[] => labels.map((key) => (Object.hasOwn(cells, key) ? cells[key] : null));
  return new Map(names.map((name, k) => [name, align(columns[k])]));
}

/** Refuses a table that is almost all absent keys, since its columns would take memory out of all proportion. */
function checkDensity(rows: number, columns: number, values: number): void {
  checkShape(rows, columns);
  if (!isTooSparse(rows * columns, values)) return;
  refuse(
    "limit",
    `The ${rows} rows of the JSON file have ${columns} different keys, so under 1 in ${MOST_CELLS_PER_VALUE} cells has a value.`,
    "give every row the same keys",
    "save sparse data in LIBSVM format",
  );
}

function locator(lines: Uint32Array | undefined): (row: number) => Mention {
  return lines ? (row) => ({ line: lines[row] }) : rowAt;
}

function fromRows(rows: unknown[], options: ReadOptions, lines?: Uint32Array): FileTable {
  const locate = locator(lines);
  const kind = Array.isArray(rows[0]) ? "array" : "object";
  const other = rows.findIndex((row) => !(kind === "array" ? Array.isArray(row) : isJsonObject(row)));
  if (other >= 0) {
    refuse("invalid-file", phrase`The JSON file has no ${kind} in ${locate(other)}.`, `write every row as an ${kind}`);
  }
  if (kind === "object") return fromColumns(columnsOfObjects(rows as JsonObject[], locate), options, lines);
  const gridRows = (rows as unknown[][]).map((row, k) => ({ cells: row.map(toRawCell), line: lines?.[k] ?? k + 1 }));
  const grid = arrayGrid(gridRows, { hasNull: true, locate: (line) => (lines ? { line } : { row: line }) });
  return readGrid(grid, options);
}

function columnsOfObjects(objects: readonly JsonObject[], locate: (row: number) => Mention): JsonColumns {
  // The fullest row sets the order, so that a key absent from the first row does not become the last column.
  const sizes = objects.map((object) => Object.keys(object).length);
  const fullest = sizes.reduce((best, size, row) => (size > sizes[best] ? row : best), 0);
  const names = new Set<string>();
  let values = 0;
  for (const object of [objects[fullest] ?? {}, ...objects]) {
    visitCells(object, (name) => {
      names.add(name);
      values++;
    });
  }
  checkDensity(objects.length, names.size, values);
  const columns: JsonColumns = new Map(Array.from(names, (name) => [name, new Array<unknown>(objects.length)]));
  objects.forEach((object, row) => {
    visitCells(object, (name, value) => {
      const cells = columns.get(name) as unknown[];
      if (cells[row] !== undefined) {
        refuse("invalid-file", phrase`Two values are named ${column(name)} in ${locate(row)}.`, "rename one of them");
      }
      cells[row] = value;
    });
  });
  return columns;
}

/** Visits the values of a row. Those of a nested object get names such as `address.city`. */
function visitCells(object: JsonObject, visit: (name: string, value: unknown) => void, prefix = "", depth = 0): void {
  for (const key of Object.keys(object)) {
    const value = object[key];
    if (isJsonObject(value) && depth < DEEPEST_NESTING) visitCells(value, visit, `${prefix}${key.trim()}.`, depth + 1);
    else visit(prefix + key.trim(), value);
  }
}

function fromColumns(byName: JsonColumns, options: ReadOptions, lines?: Uint32Array): FileTable {
  const columns = Array.from(byName, ([name, values]) => ({ name, values }));
  const rows = columns[0]?.values.length ?? 0;
  const other = columns.find(({ values }) => values.length !== rows);
  if (other) {
    refuse(
      "invalid-file",
      phrase`Column ${column(columns[0].name)} has ${rows} values, but ${column(other.name)} has ${other.values.length}.`,
      "give every column one value for each row",
    );
  }
  checkShape(rows, columns.length);
  const sample = columns.flatMap(({ values }) => values.slice(0, SAMPLE_ROWS));
  const context = { ...findConventions(sample, options, { defaultMark: ".", hasNull: true }), locate: locator(lines) };
  const typed = columns.map(({ name, values }) =>
    markLists(readColumn(name.trim(), Array.from(values, toRawCell), context), values),
  );
  return createTable(typed, lines);
}
