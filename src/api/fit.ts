import type { Label } from "../core/data.js";
import { refuseOption } from "../core/error.js";
import type { TableInput } from "../core/table.js";
import { pick } from "../core/vectors.js";
import { estimateByAscent } from "../estimators/gradient-descent.js";
import {
  type Estimation,
  estimateUnpenalized,
  observerFor,
  penalizedEstimation,
} from "../estimators/maximum-likelihood.js";
import { goalOf, Penalizer, type Penalty, penaltyOf } from "../estimators/penalized.js";
import type { Model } from "../model/model.js";
import type { TracePoint } from "../model/record.js";
import { userOrder } from "../models/layout.js";
import { plainBasis } from "../objectives/basis.js";
import type { Arrays } from "../problem/arrays.js";
import type { FitOptions } from "../problem/options.js";
import type { Problem } from "../problem/problem.js";
import type { BatchSource } from "../problem/source.js";
import type { CrossValidation } from "../results/summary.js";
import { lassoValue } from "../solvers/lasso.js";
import { Recorder, type Visit } from "../solvers/trace.js";
import { searchGrid } from "../validation/cross-validation.js";
import { gridOf } from "../validation/grid.js";
import { assemble } from "./assemble.js";
import { type FitArguments, withProblem } from "./call.js";

/** A trace has at most 1,000 points, and fewer where their losses would read, or their weights hold, more than this. */
const TRACE_LIMITS = { points: 1000, valuesRead: 2e9, weights: 2e6 };

function recorderFor({ options, objective }: Problem): Recorder | undefined {
  const { points, valuesRead, weights } = TRACE_LIMITS;
  const most = Math.min(points, valuesRead / objective.dataset.matrix.stored, weights / objective.parameterCount);
  return options.trace && new Recorder(options.trace, 2 * Math.max(4, Math.floor(most / 2)));
}

async function traceOf(
  { objective: loss }: Problem,
  penalizer: Penalizer,
  penalty: Penalty,
  visits: Visit[],
): Promise<TracePoint[]> {
  const { objective, lasso } = penalizer.apply(penalty, plainBasis(loss));
  const order = userOrder(objective);
  const trace: TracePoint[] = [];
  for (const { epoch, update, point } of visits) {
    const value = (await objective.evaluate(point, true)).value + lassoValue(lasso, point);
    if (Number.isFinite(value)) trace.push({ epoch, update, weights: Array.from(pick(point, order)), loss: value });
  }
  return trace;
}

async function fitProblem(problem: Problem): Promise<Model> {
  const { options, objective, table } = problem;
  const varies = { l1: options.l1 === "auto", l2: options.l2 === "auto" };
  const isAuto = varies.l1 || varies.l2;
  if (options.cv && !isAuto) refuseOption('Option cv needs l1 or l2 to be "auto"; or call crossValidate.');
  const goal = goalOf(objective, options, problem.weightScale);
  const recorder = recorderFor(problem);
  const isDefault = (options.solver ?? "auto") === "auto";
  if (isDefault && !options.l1 && !options.l2 && !recorder)
    return assemble(problem, await estimateUnpenalized(problem, goal));

  const penalizer = await Penalizer.of(objective, options.standardize, table?.encoding);
  let crossValidation: Omit<CrossValidation, "warnings"> | undefined;
  if (isAuto) {
    const { warnings, ...found } = await searchGrid(problem, await gridOf(penalizer, options, varies));
    problem.warnings.push(...warnings);
    crossValidation = found;
  }
  const penalty = crossValidation?.best ?? penaltyOf(options);
  let estimation: Estimation;
  if (!isDefault) estimation = await estimateByAscent(problem, penalizer, penalty, recorder);
  else if (!penalty.l1 && !penalty.l2) estimation = await estimateUnpenalized(problem, goal, recorder);
  else {
    const observe = observerFor(recorder, (point) => penalizer.toUser(point));
    estimation = penalizedEstimation(problem, penalizer, penalty, await penalizer.solve(penalty, { ...goal, observe }));
  }
  const { iterations, updates = iterations, point } = estimation;
  const trace =
    recorder &&
    (await traceOf(problem, penalizer, penalty, recorder.finish({ epoch: iterations, update: updates, point })));
  return assemble(problem, estimation, { crossValidation, trace });
}

/** The type of a label, without the literal values that an array of them may have been inferred with. */
export type Widened<L extends Label> = L extends number ? number : L extends boolean ? boolean : L;

/** Fits a model to unnamed predictors. The arrays are borrowed until the promise settles, and never changed. */
export function fit<L extends Label>(
  data: Arrays<L> | BatchSource<Arrays<L>>,
  options?: FitOptions,
): Promise<Model<Widened<L>>>;
/** Fits a model to a table, by a formula in R's notation. */
export function fit<L extends Label = Label>(
  formula: string,
  table: TableInput | BatchSource<TableInput>,
  options?: FitOptions,
): Promise<Model<L>>;
export function fit(...call: FitArguments): Promise<Model> {
  return withProblem(call, fitProblem, true);
}
