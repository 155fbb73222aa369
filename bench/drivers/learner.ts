// The driver of the learner. Batches are cut before the clock starts, and the clock covers reading the coefficients.
import { readFileSync } from "node:fs";
import { createLearner, evaluate } from "fastlogit";
import { parseColumns } from "../data/csv.js";
import { type Dataset, rowRange } from "../data/matrix.js";
import { readDataset } from "../data/store.js";
import { type Request, serve } from "./protocol.js";
import { timed, timing } from "./timing.js";

/** How a request's rows are fed. */
export type Feeding = {
  rows: number;
  batch: number;
  /** Whether each batch but the first is predicted before it is learnt. */
  predicts: boolean;
};

function rowsBetween({ x, y }: Dataset, start: number, end: number): Dataset {
  if (!("indptr" in x)) return rowRange({ x, y }, start, end);
  const [from, to] = [x.indptr[start], x.indptr[end]];
  const indptr = x.indptr.slice(start, end + 1).map((position) => position - from);
  const part = { data: x.data.subarray(from, to), indices: x.indices.subarray(from, to), indptr };
  return { x: { ...part, rows: end - start, columns: x.columns }, y: y.subarray(start, end) };
}

/** Reports the log loss of the rows that were learnt. */
function learning<Batch extends Dataset | Record<string, unknown>[]>(
  request: Request,
  cut: (start: number, end: number) => Batch,
) {
  const { rows, batch, predicts } = request.options as Feeding;
  const batches: Batch[] = [];
  for (let start = 0; start < rows; start += batch) batches.push(cut(start, Math.min(start + batch, rows)));
  const { formula, l2 } = request;
  const call = () => {
    const learner = createLearner({ formula, l2, levels: [0, 1], unseenLevels: formula ? "average" : undefined });
    for (const [k, part] of batches.entries()) {
      if (predicts && k > 0) learner.predictProba("x" in part ? part.x : part);
      learner.update(part);
    }
    return { learner, coefficients: learner.coefficients };
  };
  return timed(call, ({ learner }) => evaluate(learner, cut(0, rows) as Dataset).logLoss);
}

await serve(
  timing({
    arrays(request) {
      const dataset = readDataset(String(request.data));
      return learning(request, (start, end) => rowsBetween(dataset, start, end));
    },
    table(request) {
      const columns = Object.entries(parseColumns(readFileSync(String(request.data), "utf8")));
      const rowAt = (row: number) => Object.fromEntries(columns.map(([name, cells]) => [name, cells[row]]));
      const table = JSON.parse(JSON.stringify(Array.from(columns[0][1], (_, row) => rowAt(row))));
      return learning(request, (start, end) => table.slice(start, end));
    },
  }),
);
