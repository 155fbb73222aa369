// Splits a file's rows for `--test`, as cross-validation would.
import { withProblem } from "../api/call.js";
import { refuseData, refuseOption } from "../core/error.js";
import { indicesWhere } from "../core/vectors.js";
import { option, phrase } from "../core/wording.js";
import type { FitOptions } from "../problem/options.js";
import type { Problem } from "../problem/problem.js";
import { holdoutOf } from "../validation/folds.js";
import { takeRows } from "./arrays.js";
import type { Data } from "./input.js";

/** The rows to fit, and a share of the usable ones to test. Groups and clusters stay whole, and counts are divided. */
export async function holdOut(
  data: Data,
  formula: string,
  share: number,
  options: FitOptions,
): Promise<{ training: Data; test: Data }> {
  const rows = "x" in data ? data.x.rows : data.rows;
  const run = async (problem: Problem): Promise<{ training: Data; test: Data }> => {
    if (problem.table?.frame.isTrials || problem.survey || problem.grouping?.kind === "sets") {
      refuseOption(
        phrase`${option("test", share)} cannot split cbind(), matched sets or a survey's design.`,
        phrase`give ${option("test")} a file of its own`,
      );
    }
    const test = await holdoutOf(problem, share);
    if (!test) refuseData(phrase`${option("test", share)} holds out none of the ${rows} rows.`, "give a larger share");
    const heldShares = new Float64Array(rows);
    for (const [k, row] of test.rows.entries()) heldShares[problem.rowIndices?.[row] ?? row] = test.shares?.[k] ?? 1;
    const counts = test.shares && problem.weighting.summary?.name;
    return {
      training: partOf(
        data,
        heldShares.map((held) => 1 - held),
        counts,
      ),
      test: partOf(data, heldShares, counts),
    };
  };
  return withProblem("x" in data ? [data, options] : [formula, data, options], { run, isSingleFit: true });
}

/** The rows that have a share. The column of `counts`, if any, is multiplied by it. */
function partOf(data: Data, shares: Float64Array, counts: string | undefined): Data {
  const rows = indicesWhere(shares.length, (row) => shares[row] > 0);
  if ("x" in data) return { x: takeRows(data.x, rows), y: Float64Array.from(rows, (row) => data.y[row]) };
  const part = data.filter((_, row) => shares[row] > 0);
  const values = counts === undefined ? undefined : (part.columns[counts] as Float64Array);
  values?.forEach((count, k) => {
    values[k] = Number.isInteger(count) ? Math.round(count * shares[rows[k]]) : count * shares[rows[k]];
  });
  return part;
}
