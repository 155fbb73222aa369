import { readFileSync } from "node:fs";
import * as fastlogit from "fastlogit";
import { parseColumns } from "../data/csv.js";
import { type DenseMatrix, rowOf } from "../data/matrix.js";
import { readDataset } from "../data/store.js";
import type { Answer } from "../race/objective.js";
import { loader, type Request, serve, timed } from "./protocol.js";

type Model = Awaited<ReturnType<typeof fastlogit.fit>>;

const dataset = loader(readDataset);
const table = loader((path) => parseColumns(readFileSync(path, "utf8")));

/** Only the options that the request holds, so that the library's defaults apply to the rest. */
function optionsOf({ model, l1, l2, tolerance, threads, options }: Request): object {
  const all = Object.entries({ model, l1, l2, tolerance, threads, ...options });
  return Object.fromEntries(all.filter(([, value]) => value !== undefined));
}

function pathOptionsOf(request: Request): object {
  return { ...optionsOf(request), l1: "auto", cv: { grid: request.penalties, folds: 5 } };
}

function answerOf(model: Model): Answer {
  return { coefficients: Array.from(model.coefficients), intercepts: Array.from(model.intercepts) };
}

function fitting(request: Request, data = dataset(request)) {
  const options = optionsOf(request);
  return () => fastlogit.fit(data, options);
}

function columnsOf({ data, rows, columns }: DenseMatrix): Record<string, Float64Array> {
  const column = (j: number) => new Float64Array(rows).map((_, row) => data[row * columns + j]);
  return Object.fromEntries(Array.from({ length: columns }, (_, j) => [`x${j + 1}`, column(j)]));
}

/** On Linux `maxRSS` starts at the parent's peak, so the kernel's mark for this program is read instead. */
function peakBytes(): number {
  if (process.platform !== "linux") return 1024 * process.resourceUsage().maxRSS;
  return 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))?.[1]);
}

await serve({
  fit: (request) => timed(fitting(request), answerOf),

  rows(request) {
    const { x, y } = dataset(request);
    const rows = Array.from(y, (_, row) => Array.from(rowOf(x, row)));
    return timed(() => fastlogit.fit({ x: rows, y }, optionsOf(request)));
  },

  columns(request) {
    const { x, y } = dataset(request);
    const columns = { ...columnsOf(x), y };
    return timed(() => fastlogit.fit("y ~ .", columns, optionsOf(request)));
  },

  table(request) {
    const columns = table(request);
    return timed(
      async () => (await fastlogit.fit(String(request.formula), columns, optionsOf(request))).summary(),
      (summary) => summary.logLik,
    );
  },

  async probabilities(request) {
    const model = await fitting(request)();
    const { x } = dataset(request);
    return timed(() => model.predictProba(x, { flat: true }));
  },

  async "one-row"(request) {
    const model = await fitting(request)();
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

  "chosen-penalty": (request) => timed(fitting(request), (model) => model.summary().penalty?.l2),

  "extra-memory"(request) {
    const { x, y } = dataset(request);
    const before = process.memoryUsage.rss();
    const shareOfInput = () => (peakBytes() - before) / (x.data.byteLength + y.byteLength);
    return timed(fitting(request), shareOfInput);
  },
});
