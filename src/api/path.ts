import type { Label } from "../core/data.js";
import { refuseOption } from "../core/error.js";
import type { TableInput } from "../core/table.js";
import { option, phrase } from "../core/wording.js";
import { penalizedFit } from "../estimators/penalized.js";
import type { PenalizedLoss } from "../estimators/penalized-loss.js";
import { penaltyOf } from "../estimators/penalty.js";
import { estimationOf } from "../estimators/registry.js";
import type { FamilyName } from "../families/registry.js";
import { coverageOf } from "../inference/effects/coverage.js";
import { assemble } from "../model/assemble.js";
import type { Model } from "../model/model.js";
import type { SingleLabelFamily } from "../model/result-types.js";
import type { Arrays } from "../problem/arrays.js";
import { asksForGradientDescent } from "../problem/option-rules.js";
import type { FitOptions } from "../problem/options.js";
import { type Problem, solverOptionsOf } from "../problem/problem.js";
import type { BatchSource } from "../problem/source.js";
import type { CrossValidation } from "../results/summary.js";
import { searchGrid } from "../validation/cross-validation.js";
import { type Grid, gridOf } from "../validation/grid.js";
import { OutOfFold } from "../validation/out-of-fold.js";
import { type FitArguments, withProblem } from "./call.js";
import type {
  FamilyOf,
  HeldOutOf,
  LabelOf,
  LabelsIn,
  MultiLabelOptions,
  OutcomeOf,
  TypedFitOptions,
  TypedTable,
  WithLabelSets,
} from "./call-types.js";

/** The result of `fitPath`. */
export interface Path<L extends Label = Label, F extends FamilyName = SingleLabelFamily> {
  /** The values of the penalty that varies, largest first. */
  penalties: number[];
  /** The model at each. Its summary has both penalties. */
  models: Model<L, F>[];
}

const PATH_LENGTH = 100;

function lossFor(problem: Problem): Promise<PenalizedLoss> {
  if (asksForGradientDescent(problem.options) || problem.options.trace) {
    refuseOption(phrase`A path or cross-validation takes neither ${option("solver")} nor ${option("trace")}.`, {
      advice: ["leave those out"],
      fix: { omit: ["solver", "trace"] },
    });
  }
  return estimationOf(problem).penalizedLoss();
}

async function pathOf(problem: Problem): Promise<Path> {
  const { objective, options } = problem;
  const loss = await lossFor(problem);
  const varies = { l1: options.l1 === "auto" || options.l2 !== "auto", l2: options.l2 === "auto" };
  const { values, penaltyAt } = await gridOf(problem, loss, varies, PATH_LENGTH);
  const penalties = values.map(penaltyAt);
  const onBegin = (index: number): void => objective.monitor.beginTask("path", index, values.length);
  const coverage = await coverageOf(problem);
  const models: Model[] = [];
  for await (const { index, solution } of loss.solvePath(penalties, solverOptionsOf(problem), onBegin)) {
    models.push(await assemble(await penalizedFit(problem, loss, penalties[index], solution), { coverage }));
  }
  return { penalties: values, models };
}

/** Fits a path of penalties, each from the last. The one that is `"auto"` varies; otherwise `l1` does. */
export function fitPath<
  L extends Label,
  F extends SingleLabelFamily = SingleLabelFamily,
  Terms extends string | undefined = undefined,
>(
  data: Arrays<L> | BatchSource<Arrays<L>>,
  options?: TypedFitOptions<F, Terms>,
): Promise<Path<LabelOf<L, F>, FamilyOf<L, F, Terms>>>;
/** Fits a path of penalties to unnamed predictors, with an outcome that is an array of labels in each row. */
export function fitPath(data: Arrays<readonly string[]>, options?: FitOptions): Promise<Path<string, "multilabel">>;
/** Fits a path of penalties to a table whose outcome is an array of labels in each row. */
export function fitPath(
  formula: string,
  table: TableInput,
  options: MultiLabelOptions,
): Promise<Path<string, "multilabel">>;
/** Fits a path of penalties to a table whose type says that its outcome is an array of labels. */
export function fitPath<Formula extends string, Table extends TypedTable<Table>>(
  formula: Formula,
  table: Table & WithLabelSets<Formula, Table>,
  options?: FitOptions,
): Promise<Path<string, "multilabel">>;
/** Fits a path of penalties to a table. The type of the labels is that of the outcome's column. */
export function fitPath<
  Formula extends string,
  Table extends TypedTable<Table>,
  L extends Label = LabelsIn<OutcomeOf<Formula, Table>>,
  F extends SingleLabelFamily = SingleLabelFamily,
  Terms extends string | undefined = undefined,
>(
  formula: Formula,
  table: Table,
  options?: TypedFitOptions<F, Terms>,
): Promise<Path<LabelOf<L, F>, FamilyOf<L, F, Terms>>>;
/** Fits a path of penalties to a table. */
export function fitPath<
  L extends Label = Label,
  F extends SingleLabelFamily = SingleLabelFamily,
  Terms extends string | undefined = undefined,
>(
  formula: string,
  table: TableInput | BatchSource<TableInput>,
  options?: TypedFitOptions<F, Terms>,
): Promise<Path<LabelOf<L, F>, FamilyOf<L, F, Terms>>>;
export function fitPath(...call: unknown[]): Promise<unknown> {
  return withProblem(call as FitArguments, { run: pathOf, isSingleFit: false });
}

async function crossValidateProblem(given: Problem): Promise<CrossValidation> {
  const hasPenalty = given.options.l1 !== undefined || given.options.l2 !== undefined;
  const problem: Problem = hasPenalty ? given : { ...given, options: { ...given.options, l2: "auto" } };
  const { options } = problem;
  const { l1, l2, cv } = options;
  const loss = await lossFor(problem);
  const varies = { l1: l1 === "auto", l2: l2 === "auto" };
  if (!varies.l1 && !varies.l2 && cv?.grid)
    refuseOption(phrase`Option ${option("cv.grid")} needs ${option("l1", "auto")} or ${option("l2", "auto")}.`);
  const single: Grid = { values: [1], penaltyAt: () => penaltyOf(options), widens: { up: false, down: false } };
  const outOfFold = new OutOfFold(problem);
  const result = await searchGrid(
    problem,
    varies.l1 || varies.l2 ? await gridOf(problem, loss, varies) : single,
    outOfFold,
  );
  const warnings = [...problem.warnings, ...result.warnings];
  return { ...result, levels: [...problem.outcome.levels], predictions: outOfFold.predictions(warnings), warnings };
}

/** Cross-validates the penalty that is `"auto"`; the penalties given, if they are numbers; and otherwise `l2`. */
export function crossValidate<
  L extends Label,
  F extends SingleLabelFamily = SingleLabelFamily,
  Terms extends string | undefined = undefined,
>(
  data: Arrays<L> | BatchSource<Arrays<L>>,
  options?: TypedFitOptions<F, Terms>,
): Promise<CrossValidation<HeldOutOf<L, F>>>;
/** Cross-validates on unnamed predictors, with an outcome that is an array of labels in each row. */
export function crossValidate(
  data: Arrays<readonly string[]>,
  options?: FitOptions,
): Promise<CrossValidation<number[]>>;
/** Cross-validates on a table whose outcome is an array of labels in each row. */
export function crossValidate(
  formula: string,
  table: TableInput,
  options: MultiLabelOptions,
): Promise<CrossValidation<number[]>>;
/** Cross-validates on a table whose type says that its outcome is an array of labels. */
export function crossValidate<Formula extends string, Table extends TypedTable<Table>>(
  formula: Formula,
  table: Table & WithLabelSets<Formula, Table>,
  options?: FitOptions,
): Promise<CrossValidation<number[]>>;
/** Cross-validates on a table. The type of the labels is that of the outcome's column. */
export function crossValidate<
  Formula extends string,
  Table extends TypedTable<Table>,
  L extends Label = LabelsIn<OutcomeOf<Formula, Table>>,
  F extends SingleLabelFamily = SingleLabelFamily,
  Terms extends string | undefined = undefined,
>(formula: Formula, table: Table, options?: TypedFitOptions<F, Terms>): Promise<CrossValidation<HeldOutOf<L, F>>>;
/** Cross-validates on a table. */
export function crossValidate<
  L extends Label = Label,
  F extends SingleLabelFamily = SingleLabelFamily,
  Terms extends string | undefined = undefined,
>(
  formula: string,
  table: TableInput | BatchSource<TableInput>,
  options?: TypedFitOptions<F, Terms>,
): Promise<CrossValidation<HeldOutOf<L, F>>>;
export function crossValidate(...call: unknown[]): Promise<unknown> {
  return withProblem(call as FitArguments, { run: crossValidateProblem, isSingleFit: false });
}
