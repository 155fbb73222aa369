// The door of `fit`, `fitPath` and `crossValidate`: from their arguments to a problem, and the cleaning up after.

import { FastlogitError, refuseData } from "../core/error.js";
import { Monitor } from "../core/monitor.js";
import { checkOptions } from "../core/options.js";
import { refuseOutOfMemory } from "../core/out-of-memory.js";
import type { TableInput } from "../core/table.js";
import { quote } from "../core/wording.js";
import { refuseFormula } from "../design/formula/parser.js";
import { toMatrix } from "../matrix/input.js";
import { type Arrays, checkKeys, scanPredictors } from "../problem/arrays.js";
import { arrayReader, type BatchReader, tableReader } from "../problem/batches.js";
import { takeCensus } from "../problem/first-pass.js";
import { checkCombination, checkForShape, checkInference } from "../problem/option-rules.js";
import { type FitOptions, fitOptions } from "../problem/options.js";
import { arrayProblem, type Problem, tableProblem } from "../problem/problem.js";
import { type BatchSource, passesOver } from "../problem/source.js";
import { streamedProblem } from "../problem/streamed.js";
import { releaseSteps } from "../solvers/lbfgs-history.js";
import { NonFiniteData } from "../solvers/solver.js";
import { releaseMemory } from "../wasm/workspace-pool.js";

/** What `fit`, `fitPath` and `crossValidate` take. */
export type FitArguments =
  | [data: Arrays | BatchSource<Arrays>, options?: FitOptions]
  | [formula: string, table: TableInput | BatchSource<TableInput>, options?: FitOptions];

/**
 * Looking for missing values would cost as much as a third of a fit, and the first pass shows for nothing whether there
 * are any. So the job runs on the predictors as they are, and runs again on clean ones only if it fails.
 */
async function runOnArrays<T>(
  data: Arrays,
  options: FitOptions,
  monitor: Monitor,
  job: (problem: Problem) => Promise<T>,
): Promise<T> {
  checkKeys(data);
  const matrix = toMatrix(data.x);
  try {
    return await job(arrayProblem(data, matrix, options, monitor));
  } catch (error) {
    const mayBeGaps =
      error instanceof NonFiniteData ||
      (error instanceof FastlogitError && error.code !== "aborted" && error.code !== "worker");
    const scan = mayBeGaps ? scanPredictors(matrix) : undefined;
    if (!scan?.cells) throw error;
    return job(arrayProblem(data, matrix, options, monitor, scan));
  }
}

/** Checks a call's arguments, and runs a job on the problem that they describe. `isSingle` marks the job of `fit`. */
export async function withProblem<T>(
  call: FitArguments,
  job: (problem: Problem) => Promise<T>,
  isSingle = false,
): Promise<T> {
  const [first, second, third] = call;
  const hasFormula = typeof first === "string";
  if (!hasFormula && third !== undefined)
    refuseFormula(`The formula is ${quote(first)}; give it as text, such as "y ~ a + b".`);
  const options = checkOptions(fitOptions, hasFormula ? third : second);
  checkCombination(options);
  checkInference(options, isSingle);
  checkForShape(options, hasFormula);
  const monitor = new Monitor(options.signal, options.onProgress, options.threads);
  const runOnBatches = async <D>(
    source: BatchSource<D>,
    reader: BatchReader<D>,
    open: (data: D) => Problem,
  ): Promise<T> => {
    const passes = passesOver(source, reader, monitor, options.signal);
    const census = await takeCensus(passes, options, isSingle);
    return job(await streamedProblem(open(reader.join(census.held.splice(0))), census, passes));
  };
  try {
    if (hasFormula) {
      const open = (table: TableInput): Problem => tableProblem(first, table, options, monitor);
      return await (typeof second === "function"
        ? runOnBatches(second, tableReader(first, options), open)
        : job(open(second as TableInput)));
    }
    return await (typeof first === "function"
      ? runOnBatches(first, arrayReader(options), (data) => arrayProblem(data, toMatrix(data.x), options, monitor))
      : runOnArrays(first, options, monitor, job));
  } catch (error) {
    if (!(error instanceof NonFiniteData)) refuseOutOfMemory(error);
    refuseData("The loss overflows even without slopes. Rescale the outcome, the offset or the largest columns.");
  } finally {
    releaseSteps(monitor);
    releaseMemory();
  }
}
