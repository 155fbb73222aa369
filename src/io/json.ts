import { FastlogitError } from "../core/error.js";
import { printable, quote } from "../core/wording.js";
import { type RawCell, toRawCell } from "./cells/cell.js";
import { countedRows, type FileContext, readColumn } from "./cells/column.js";
import { shownMark } from "./cells/numbers.js";
import { arrayGrid } from "./grid/grid.js";
import { readGrid } from "./grid/read-grid.js";
import { checkShape } from "./limits.js";
import type { ReadOptions } from "./options.js";
import { refuseEmpty } from "./refusals.js";
import { createTable, type FileTable } from "./table.js";

type JsonObject = Record<string, unknown>;

// Python writes NaN and Infinity, which JSON lacks, and JSON.parse rounds long whole numbers.
const FRAGILE_VALUE = String.raw`(?<=[:,[]\s{0,200})(?:NaN|-?Infinity|-?\d{16,})(?=\s*[,\]}])`;
const DEEPEST_NESTING = 10;

/** Whether text begins like JSON, even under a comment, and not like a header such as `[mg],[ml]`. */
export function isJson(text: string): boolean {
  return /^\s*(?:(?:\/\/|```).*\n\s*)?(?:\{\s*["}']|\[\s*(?:[[{\]"]|(?:-?\d[\d.eE+-]*|null|true|false)\s*,))/.test(
    text,
  );
}

/** Reads JSON or JSON Lines: rows as objects or arrays, or an object of columns. */
export function readJson(text: string, options: ReadOptions): FileTable {
  const { values, lines } = parse(quoteFragileValues(text));
  if (lines) return fromRows(values, options, Uint32Array.from(lines));
  const [value] = values;
  if (Array.isArray(value)) return fromRows(value.some(isContainer) || value.length === 0 ? value : values, options);
  return fromObject(value as JsonObject, options);
}

function quoteFragileValues(text: string): string {
  if (!/NaN|Infinity|(?<![\d.])\d{16}/.test(text)) return text;
  // Strings are matched too, to the end of the line if unclosed, so that nothing inside one is touched.
  const pattern = new RegExp(String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|(?=[NI\d-])${FRAGILE_VALUE}`, "g");
  return text.replace(pattern, (token) => (token[0] === '"' ? token : token === "NaN" ? "null" : `"${token}"`));
}

function parse(text: string): { values: unknown[]; lines?: number[] } {
  let fault: unknown;
  try {
    return { values: [JSON.parse(text)] };
  } catch (error) {
    fault = error;
  }
  const values: unknown[] = [];
  const lines: number[] = [];
  text.split("\n").forEach((line, index) => {
    if (line.trim() === "") return;
    try {
      values.push(JSON.parse(line));
      lines.push(index + 1);
    } catch (error) {
      // If not even the first line stands alone, the file is one broken document.
      const [place, cause] = values.length > 0 ? [`Line ${index + 1}`, error] : ["The file", fault];
      const reason = printable((cause as Error).message.slice(0, 200));
      throw new FastlogitError("invalid-file", `${place} is not valid JSON (${reason}). Correct it or save it again.`);
    }
  });
  return { values, lines };
}

function isContainer(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function isObject(value: unknown): value is JsonObject {
  return isContainer(value) && !Array.isArray(value);
}

function fromObject(object: JsonObject, options: ReadOptions): FileTable {
  const { columns: names, data } = object;
  // Pandas' "split" form.
  if (Array.isArray(names) && Array.isArray(data) && data.every(Array.isArray)) {
    return fromRows([names, ...data], { ...options, header: true });
  }
  const entries = Object.entries(object);
  const wrapped = entries.filter(([, value]) => Array.isArray(value) && value.length > 0 && value.every(isContainer));
  if (wrapped.length === 1) return fromRows(wrapped[0][1] as unknown[], options);
  if (wrapped.length > 1) {
    const message = `The JSON file has lists of rows under both ${quote(wrapped[0][0])} and ${quote(wrapped[1][0])}. Keep one.`;
    throw new FastlogitError("invalid-file", message);
  }
  if (entries.length === 0) refuseEmpty();
  if (entries.every(([, value]) => Array.isArray(value))) return fromColumns(entries as [string, unknown[]][], options);
  if (!entries.every(([, value]) => isObject(value))) return fromRows([object], options);
  // Pandas' "index" form has rows by their number, and its default form has columns of cells by row.
  if (entries.every(([key]) => /^\d+$/.test(key))) return fromRows(Object.values(object), options);
  const keys = [...new Set(entries.flatMap(([, column]) => Object.keys(column as JsonObject)))];
  checkShape(keys.length, entries.length);
  return fromColumns(
    entries.map(([name, column]) => [name, keys.map((key) => own(column as JsonObject, key))]),
    options,
  );
}

function own(object: JsonObject, key: string): unknown {
  return Object.hasOwn(object, key) ? object[key] : null;
}

function fromRows(rows: unknown[], options: ReadOptions, lines?: Uint32Array): FileTable {
  const place = lines ? "line" : "row";
  const asArrays = Array.isArray(rows[0]);
  const odd = rows.findIndex((row) => !(asArrays ? Array.isArray(row) : isObject(row)));
  if (odd >= 0) {
    const message = `The JSON file has no ${asArrays ? "array" : "object"} in ${place} ${lines?.[odd] ?? odd + 1}. Write every row as one.`;
    throw new FastlogitError("invalid-file", message);
  }
  if (asArrays) {
    const cells = (rows as unknown[][]).map((row) => row.map(toRawCell));
    return readGrid(arrayGrid(cells, lines), options);
  }
  const objects = rows as JsonObject[];
  // The fullest row sets the order, so that a key absent from the first row does not become the last column.
  const sizes = objects.map((object) => Object.keys(object).length);
  const fullest = sizes.reduce((best, size, row) => (size > sizes[best] ? row : best), 0);
  const names = new Set<string>();
  for (const object of [objects[fullest] ?? {}, ...objects]) visitCells(object, (name) => names.add(name));
  checkShape(rows.length, names.size);
  const columns = new Map(Array.from(names, (name) => [name, new Array<unknown>(rows.length)]));
  objects.forEach((object, row) => {
    visitCells(object, (name, value) => {
      const column = columns.get(name) as unknown[];
      if (column[row] !== undefined) {
        const message = `Two values are named ${quote(name)} in ${place} ${lines?.[row] ?? row + 1}. Rename one.`;
        throw new FastlogitError("invalid-file", message);
      }
      column[row] = value;
    });
  });
  return fromColumns([...columns], options, lines);
}

/** Visits the values of a row. Those of a nested object get names such as `address.city`. */
function visitCells(object: JsonObject, visit: (name: string, value: unknown) => void, prefix = "", depth = 0): void {
  for (const key of Object.keys(object)) {
    const value = object[key];
    if (isObject(value) && depth < DEEPEST_NESTING) visitCells(value, visit, `${prefix}${key.trim()}.`, depth + 1);
    else visit(prefix + key.trim(), value);
  }
}

function fromColumns(columns: [string, unknown[]][], options: ReadOptions, lines?: Uint32Array): FileTable {
  const odd = columns.find(([, values]) => values.length !== columns[0][1].length);
  if (odd) {
    const [first, second] = [columns[0], odd].map(([name, values]) => `${quote(name)} has ${values.length} values`);
    throw new FastlogitError("invalid-file", `Column ${first}, but ${second}. Give every column one for each row.`);
  }
  checkShape(columns[0]?.[1].length ?? 0, columns.length);
  const context: FileContext = countedRows(options);
  context.mark = options.decimal ?? shownMark(columns.flatMap(([, values]) => values.slice(0, 200))) ?? context.mark;
  if (lines) context.locate = (row) => `line ${lines[row]}`;
  const typed = columns.map(([name, values]) =>
    readColumn(name.trim(), Array.from<unknown, RawCell>(values, toRawCell), context),
  );
  return createTable(typed, lines);
}
