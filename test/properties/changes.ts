// Changes of a problem that must not matter. Each gives the data to fit, and may change the probes and options to match.
import { tableFromArrays, tableToIPC } from "@uwdata/flechette";
import { parquetWriteBuffer } from "hyparquet-writer";
import { seededRandom, shuffle } from "../../src/core/random.js";
import { range } from "../../src/core/vectors.js";
import { readTable } from "../../src/io/index.js";
import { times } from "../fit/support.js";
import { workbook } from "../io/support.js";

const eachRow = (change) => (problem) => ({
  ...problem,
  rows: problem.rows.map(change),
  probes: problem.probes.map(change),
});
const unlessNull = (value, change) => (value === null ? null : change(value));
const columnsOf = (rows) =>
  Object.fromEntries(Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])]));
const listAsText = (value) => (Array.isArray(value) ? JSON.stringify(value) : value);
const textOf = (value) => (value instanceof Date ? value.toISOString().slice(0, 10) : listAsText(value));
const quoted = (cell) => (typeof cell === "string" && cell.startsWith("[") ? `"${cell.replaceAll('"', '""')}"` : cell);
const cellsOf = (rows) => [Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map(textOf))];
const delimited = (separator) => (rows) =>
  cellsOf(rows)
    .map((cells) => cells.map(quoted).join(separator))
    .join("\n");

const FILES = {
  CSV: delimited(","),
  TSV: delimited("\t"),
  JSON: (rows) => JSON.stringify(rows),
  xlsx: (rows) => workbook({ data: cellsOf(rows) }),
  Arrow: (rows) => tableToIPC(tableFromArrays(columnsOf(rows)), { format: "file" }),
  Parquet: (rows) =>
    parquetWriteBuffer({
      columnData: Object.entries(columnsOf(rows)).map(([name, data]) => ({ name, data })),
    }),
};

/** Names that sort the other way round. */
const reversed = (name) =>
  Array.from(name, (letter) => String.fromCharCode(0x4e00 + 500 - letter.charCodeAt(0))).join("");

export const CHANGES = {
  "renaming the predictors' levels": eachRow((row) => ({ ...row, g: unlessNull(row.g, reversed), h: reversed(row.h) })),

  "renaming the outcome's levels": (problem) => {
    if (typeof problem.probes[0].y !== "string") return undefined;
    const order = problem.options.order?.map(reversed);
    const renamed = eachRow((row) => ({ ...row, y: unlessNull(row.y, reversed) }))(problem);
    const positive = problem.options.model === "binary" ? reversed("yes") : undefined;
    return { ...renamed, options: { ...problem.options, order, positive }, nameOf: reversed };
  },

  "typing levels and headers otherwise": eachRow(({ a, g, ...row }, i) => ({
    ...row,
    A: a,
    G: unlessNull(g, (name) => [name, ` ${name}`, name.replace("level", "ｌｅｖｅｌ")][i % 3]),
  })),

  "shifting and rescaling columns": (problem) => ({
    ...eachRow((row) => ({ ...row, a: unlessNull(row.a, (a) => -1e-6 * a), b: 1e3 * row.b + 1e8 }))(problem),
    unitOfB: 1e3,
  }),

  "shuffling the rows": (problem) => {
    const order = shuffle(range(problem.rows.length), seededRandom(1));
    return { ...problem, rows: Array.from(order, (i) => problem.rows[i]) };
  },

  "giving columns in place of rows": (problem) => {
    return { ...problem, rows: columnsOf(problem.rows), probes: columnsOf(problem.probes) };
  },

  "giving the rows in batches": (problem) => {
    const { rows, options } = problem;
    const source = () => times(Math.ceil(rows.length / 37), (k) => rows.slice(37 * k, 37 * (k + 1)));
    return { ...problem, rows: source, options: problem.isPenalized ? options : { ...options, inference: "full" } };
  },

  "a round trip through JSON": eachRow((row) => JSON.parse(JSON.stringify(row))),

  ...Object.fromEntries(
    Object.entries(FILES).map(([format, write]) => [
      `a round trip through a file of ${format}`,
      async (problem) => {
        const through = (rows) => readTable(new Blob([write(rows)]));
        return { ...problem, rows: await through(problem.rows), probes: await through(problem.probes) };
      },
    ]),
  ),
};

/** The same cases as rows with counts, and as repeated rows. */
export function countedAndRepeated(problem) {
  return [
    { ...problem, options: { ...problem.options, weights: "n", weightKind: "frequency" } },
    { ...problem, rows: problem.rows.flatMap((row) => times(row.n, () => row)) },
  ];
}
