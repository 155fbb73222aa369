import { readFileSync } from "node:fs";
import * as fastlogit from "fastlogit";
import { parseColumns } from "../data/csv.js";
import { type DenseMatrix, rowOf } from "../data/matrix.js";
import { readDataset } from "../data/store.js";
import { answerOf, arrayTasks, fitting, optionsOf } from "./array-tasks.js";
import { peakBytes } from "./peak-memory.js";
import { type Request, serve } from "./protocol.js";
import { loader, type Task, type Timed, timed, timing } from "./timing.js";

const dataset = loader(readDataset);
const table = loader((path) => parseColumns(readFileSync(path, "utf8")));

function pathOptionsOf(request: Request): object {
  return { ...optionsOf(request), l1: "auto", cv: { grid: request.penalties, folds: 5 } };
}

function columnsOf({ data, rows, columns }: DenseMatrix): Record<string, Float64Array> {
  const column = (j: number) => new Float64Array(rows).map((_, row) => data[row * columns + j]);
  return Object.fromEntries(Array.from({ length: columns }, (_, j) => [`x${j + 1}`, column(j)]));
}

function rowArraysOf(x: DenseMatrix): number[][] {
  return Array.from({ length: x.rows }, (_, row) => Array.from(rowOf(x, row)));
}

function summarizing(request: Request, data: fastlogit.TableInput): Timed<fastlogit.Summary> {
  return timed(
    async () => (await fastlogit.fit(String(request.formula), data, optionsOf(request))).summary(),
    (summary) => summary.logLik,
  );
}

const tasks: Record<string, Task> = {
  ...arrayTasks(dataset),

  rows(request) {
    const { x, y } = dataset(request);
    const rows = rowArraysOf(x);
    return timed(() => fastlogit.fit({ x: rows, y }, optionsOf(request)));
  },

  "bare-loop"(request) {
    const rows = rowArraysOf(dataset(request).x);
    return timed(() => {
      let total = 0;
      for (const row of rows) for (let j = 0; j < row.length; j++) total += row[j];
      return total;
    });
  },

  columns(request) {
    const { x, y } = dataset(request);
    const columns = { ...columnsOf(x), y };
    return timed(() => fastlogit.fit("y ~ .", columns, optionsOf(request)));
  },

  table: (request) => summarizing(request, table(request)),

  "row-objects"(request) {
    const columns = Object.entries(table(request));
    const rows = Array.from(columns[0][1], (_, row) =>
      Object.fromEntries(columns.map(([name, cells]) => [name, cells[row]])),
    );
    return summarizing(request, JSON.parse(JSON.stringify(rows)));
  },

  async "table-evaluate"(request) {
    const model = await fastlogit.fit(String(request.formula), table(request), optionsOf(request));
    return timed(() => fastlogit.evaluate(model, table(request)));
  },

  "table-validate": (request) =>
    timed(
      () => fastlogit.validate(String(request.formula), table(request), optionsOf(request)),
      ({ corrected }) => corrected.auc,
    ),

  async "table-probabilities"(request) {
    const model = await fastlogit.fit(String(request.formula), table(request), optionsOf(request));
    return timed(() => model.predictProba(table(request), { flat: true }));
  },

  async probabilities(request) {
    const model = await fitting(request, dataset(request))();
    const { x } = dataset(request);
    return timed(() => model.predictProba(x, { flat: true }));
  },

  async "one-row"(request) {
    const model = await fitting(request, dataset(request))();
    const rows = [Array.from(rowOf(dataset(request).x, 0))];
    return timed(() => model.predict(rows));
  },

  path(request) {
    const data = dataset(request);
    return timed(
      () => fastlogit.fitPath(data, pathOptionsOf(request)),
      ({ models }) => answerOf(models[models.length - 1]),
    );
  },

  "cross-validation"(request) {
    const data = dataset(request);
    return timed(() => fastlogit.crossValidate(data, pathOptionsOf(request)));
  },

  "extra-memory"(request) {
    const { x, y } = dataset(request);
    const before = process.memoryUsage.rss();
    const shareOfInput = () => (peakBytes() - before) / (x.data.byteLength + y.byteLength);
    return timed(fitting(request, dataset(request)), shareOfInput);
  },
};

await serve(timing(tasks));
