// The steps shared by `fit`, `fitPath` and `crossValidate`: from their arguments to a problem, and the cleaning up after.

import { FastlogitError, refuseData } from "../core/error.js";
import { Monitor } from "../core/monitor.js";
import { checkOptions } from "../core/options.js";
import { refuseOutOfMemory } from "../core/out-of-memory.js";
import type { TableInput } from "../core/table.js";
import { quote } from "../core/wording.js";
import { refuseFormula } from "../design/formula/parser.js";
import { toMatrix } from "../matrix/input.js";
import { startWorkersFor } from "../matrix/summation.js";
import { arrayReader } from "../problem/array-batches.js";
import { type Arrays, checkKeys, scanPredictors } from "../problem/arrays.js";
import type { BatchReader } from "../problem/batches.js";
import { firstPass } from "../problem/first-pass.js";
import { checkCombinations, checkForShape } from "../problem/option-rules.js";
import { type FitOptions, fitOptions } from "../problem/options.js";
import { type Problem, problemOf } from "../problem/problem.js";
import { arrayRows, tableRows, withFileWeights } from "../problem/rows.js";
import { type BatchSource, passesOver } from "../problem/source.js";
import { streamedProblem } from "../problem/streamed.js";
import { tableReader } from "../problem/table-batches.js";
import { NonFiniteData } from "../solvers/solver.js";
import { releaseMemory } from "../wasm/workspace-pool.js";
import { watchForChanges } from "./unchanged.js";

/** What `fit`, `fitPath` and `crossValidate` take. */
export type FitArguments =
  | [data: Arrays | BatchSource<Arrays>, options?: FitOptions]
  | [formula: string, table: TableInput | BatchSource<TableInput>, options?: FitOptions];

/** What is done with a problem. `isSingleFit` is false for paths and cross-validation. */
export interface Job<T> {
  run(problem: Problem): Promise<T>;
  isSingleFit: boolean;
}

/**
 * A scan for missing values would cost a large fit a fifth of its time or more, and the first pass shows at no cost
 * whether there are any. So the job runs on the predictors as they are, and runs again on clean ones only if it fails.
 */
async function runOnArrays<T>(data: Arrays, options: FitOptions, monitor: Monitor, job: Job<T>): Promise<T> {
  checkKeys(data);
  const matrix = toMatrix(data.x);
  startWorkersFor(matrix, monitor);
  try {
    return await job.run(problemOf(arrayRows(data, matrix, options), options, monitor));
  } catch (error) {
    const isAboutData = error instanceof FastlogitError && error.code !== "aborted" && error.code !== "worker";
    const scan = isAboutData || error instanceof NonFiniteData ? scanPredictors(matrix) : undefined;
    if (!scan?.cells) throw error;
    return job.run(problemOf(arrayRows(data, matrix, options, scan), options, monitor));
  }
}

async function runOnBatches<Data, T>(
  source: BatchSource<Data>,
  reader: BatchReader<Data>,
  options: FitOptions,
  monitor: Monitor,
  job: Job<T>,
): Promise<T> {
  const passes = passesOver(source, reader, monitor, options.signal);
  const first = await firstPass(passes, options, job.isSingleFit);
  // The copies of the held rows are let go once they are joined.
  const held = reader.join(first.held.splice(0));
  return job.run(await streamedProblem(held, first, passes, options, monitor));
}

/** Checks a call's arguments, and runs a job on the problem that they describe. */
export async function withProblem<T>([first, second, third]: FitArguments, job: Job<T>): Promise<T> {
  const hasFormula = typeof first === "string";
  if (!hasFormula && third !== undefined)
    refuseFormula(`The formula is ${quote(first)}.`, 'give it as text, such as "y ~ a + b"');
  const given = checkOptions(fitOptions, hasFormula ? third : second);
  const options = hasFormula ? withFileWeights(given, second) : given;
  checkCombinations(options, job.isSingleFit);
  checkForShape(options, hasFormula);
  const monitor = new Monitor(options.signal, options.onProgress, options.threads);
  const checkUnchanged = watchForChanges(hasFormula ? second : first);
  try {
    if (typeof first === "function") return await runOnBatches(first, arrayReader(options), options, monitor, job);
    if (!hasFormula) return await runOnArrays(first, options, monitor, job);
    if (typeof second === "function")
      return await runOnBatches(second, tableReader(first, options, job.isSingleFit), options, monitor, job);
    return await job.run(problemOf(tableRows(first, second as TableInput, options, job.isSingleFit), options, monitor));
  } catch (error) {
    if (!(error instanceof NonFiniteData)) refuseOutOfMemory(error);
    refuseData("The loss overflows even without predictors.", "rescale the outcome, the offset or the largest columns");
  } finally {
    releaseMemory();
    if (!options.signal?.aborted) checkUnchanged();
  }
}
