import type { Label } from "../core/data.js";
import { refuseOption } from "../core/error.js";
import type { TableInput } from "../core/table.js";
import { penalizedEstimation } from "../estimators/maximum-likelihood.js";
import { goalOf, Penalizer, penaltyOf } from "../estimators/penalized.js";
import type { Model } from "../model/model.js";
import type { Arrays } from "../problem/arrays.js";
import type { FitOptions } from "../problem/options.js";
import type { Problem } from "../problem/problem.js";
import type { BatchSource } from "../problem/source.js";
import type { CrossValidation } from "../results/summary.js";
import { searchGrid } from "../validation/cross-validation.js";
import { type Grid, gridOf } from "../validation/grid.js";
import { assemble } from "./assemble.js";
import { type FitArguments, withProblem } from "./call.js";
import type { Widened } from "./fit.js";

/** The result of `fitPath`. */
export interface Path<L extends Label = Label> {
  /** The values of the penalty that varies, largest first. */
  penalties: number[];
  /** The model at each. Its summary has both penalties. */
  models: Model<L>[];
}

const PATH_LENGTH = 100;

function penalizerFor({ objective, options, table }: Problem): Promise<Penalizer> {
  if ((options.solver ?? "auto") !== "auto" || options.trace)
    refuseOption("A path or cross-validation takes neither solver nor trace; leave those out.");
  return Penalizer.of(objective, options.standardize, table?.encoding);
}

async function pathOf(problem: Problem): Promise<Path> {
  const { objective, options } = problem;
  const penalizer = await penalizerFor(problem);
  const varies = { l1: options.l1 === "auto" || options.l2 !== "auto", l2: options.l2 === "auto" };
  const { values, penaltyAt } = await gridOf(penalizer, options, varies, PATH_LENGTH);
  const goal = goalOf(objective, options, problem.weightScale);
  const models: Model[] = [];
  const penalties = values.map(penaltyAt);
  const begin = (k: number): void => objective.monitor.beginTask("path", k, values.length);
  for await (const [k, solution] of penalizer.solveAll(penalties, goal, begin))
    models.push(await assemble(problem, penalizedEstimation(problem, penalizer, penalties[k], solution)));
  return { penalties: values, models };
}

/** Fits a path of penalties, each from the last. The one that is `"auto"` varies; otherwise `l1` does. */
export function fitPath<L extends Label>(
  data: Arrays<L> | BatchSource<Arrays<L>>,
  options?: FitOptions,
): Promise<Path<Widened<L>>>;
export function fitPath<L extends Label = Label>(
  formula: string,
  table: TableInput | BatchSource<TableInput>,
  options?: FitOptions,
): Promise<Path<L>>;
export function fitPath(...call: FitArguments): Promise<Path> {
  return withProblem(call, pathOf);
}

async function validate(problem: Problem): Promise<CrossValidation> {
  const { options } = problem;
  const { l1, l2, cv } = options;
  const penalizer = await penalizerFor(problem);
  const varies = { l1: l1 === "auto", l2: l2 === "auto" || (l1 === undefined && l2 === undefined) };
  if (!varies.l1 && !varies.l2 && cv?.grid) refuseOption('Option cv.grid needs l1 or l2 to be "auto".');
  const single: Grid = { values: [1], penaltyAt: () => penaltyOf(options), widens: { up: false, down: false } };
  const result = await searchGrid(problem, varies.l1 || varies.l2 ? await gridOf(penalizer, options, varies) : single);
  return { ...result, warnings: [...problem.warnings, ...result.warnings] };
}

/** Cross-validates the penalty that is `"auto"`; the penalties given, if they are numbers; and otherwise `l2`. */
export function crossValidate(data: Arrays | BatchSource<Arrays>, options?: FitOptions): Promise<CrossValidation>;
export function crossValidate(
  formula: string,
  table: TableInput | BatchSource<TableInput>,
  options?: FitOptions,
): Promise<CrossValidation>;
export function crossValidate(...call: FitArguments): Promise<CrossValidation> {
  return withProblem(call, validate);
}
