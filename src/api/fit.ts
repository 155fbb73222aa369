import type { Label } from "../core/data.js";
import { refuseOption } from "../core/error.js";
import { extended } from "../core/extended.js";
import type { TableInput } from "../core/table.js";
import { option, phrase, useOption } from "../core/wording.js";
import type { Estimation } from "../estimators/estimator.js";
import { estimate, estimationOf } from "../estimators/registry.js";
import { recorderFor, traceOf } from "../estimators/trace.js";
import { assemble } from "../model/assemble.js";
import { Model } from "../model/model.js";
import { withoutUnusedWords } from "../model/pruning.js";
import type { SingleLabelFamily } from "../model/result-types.js";
import type { Arrays } from "../problem/arrays.js";
import type { FitOptions } from "../problem/options.js";
import type { Problem } from "../problem/problem.js";
import type { BatchSource } from "../problem/source.js";
import type { PenaltySearch } from "../results/summary.js";
import { searchGrid } from "../validation/cross-validation.js";
import { gridOf } from "../validation/grid.js";
import { type FitArguments, withProblem } from "./call.js";
import type {
  FamilyOf,
  LabelOf,
  LabelsIn,
  MultiLabelOptions,
  OutcomeOf,
  TypedFitOptions,
  TypedTable,
  WithLabelSets,
} from "./call-types.js";
import { warmStartOf } from "./warm-start.js";

/** @internal A problem's estimation, after cross-validation has chosen any penalty that is `"auto"`. */
export async function withChosenPenalty(
  problem: Problem,
): Promise<{ estimation: Estimation; crossValidation: PenaltySearch | undefined }> {
  const { options } = problem;
  const varies = { l1: options.l1 === "auto", l2: options.l2 === "auto" };
  const isAuto = varies.l1 || varies.l2;
  if (options.cv && !isAuto) {
    refuseOption(
      phrase`Option ${option("cv")} needs ${option("l1", "auto")} or ${option("l2", "auto")}.`,
      useOption("l2", "auto"),
      {
        advice: ["call crossValidate"],
        fix: { call: "crossValidate" },
      },
    );
  }
  const given = estimationOf(problem);
  const crossValidation = isAuto
    ? await searchGrid(problem, await gridOf(problem, await given.penalizedLoss(), varies))
    : undefined;
  return { estimation: crossValidation ? { ...given, penalty: crossValidation.best } : given, crossValidation };
}

async function fitProblem(problem: Problem): Promise<Model> {
  const { estimation: given, crossValidation } = await withChosenPenalty(problem);
  const estimation = extended(given, {
    start: await warmStartOf(problem),
    recorder: recorderFor(problem),
  });
  const fitted = await estimate(estimation);
  const model = await assemble(fitted, { crossValidation, trace: await traceOf(estimation, fitted) });
  // The model is then the same before and after it is saved.
  const pruned = withoutUnusedWords(model.parameters, model.fitRecord());
  return pruned ? new Model(...pruned) : model;
}

/** Fits a model to unnamed predictors. The arrays are borrowed until the promise settles, and never changed. */
export function fit<
  L extends Label,
  F extends SingleLabelFamily = SingleLabelFamily,
  Terms extends string | undefined = undefined,
>(
  data: Arrays<L> | BatchSource<Arrays<L>>,
  options?: TypedFitOptions<F, Terms>,
): Promise<Model<LabelOf<L, F>, FamilyOf<L, F, Terms>>>;
/** Fits a model to unnamed predictors, with an outcome that is an array of labels in each row. */
export function fit(data: Arrays<readonly string[]>, options?: FitOptions): Promise<Model<string, "multilabel">>;
/** Fits a model to a table whose outcome is an array of labels in each row. */
export function fit(
  formula: string,
  table: TableInput,
  options: MultiLabelOptions,
): Promise<Model<string, "multilabel">>;
/** Fits a model to a table whose type says that its outcome is an array of labels. */
export function fit<Formula extends string, Table extends TypedTable<Table>>(
  formula: Formula,
  table: Table & WithLabelSets<Formula, Table>,
  options?: FitOptions,
): Promise<Model<string, "multilabel">>;
/** Fits a model to a table, by a formula in R's notation. The type of the labels is that of the outcome's column. */
export function fit<
  Formula extends string,
  Table extends TypedTable<Table>,
  L extends Label = LabelsIn<OutcomeOf<Formula, Table>>,
  F extends SingleLabelFamily = SingleLabelFamily,
  Terms extends string | undefined = undefined,
>(
  formula: Formula,
  table: Table,
  options?: TypedFitOptions<F, Terms>,
): Promise<Model<LabelOf<L, F>, FamilyOf<L, F, Terms>>>;
/** Fits a model to a table, by a formula in R's notation. */
export function fit<
  L extends Label = Label,
  F extends SingleLabelFamily = SingleLabelFamily,
  Terms extends string | undefined = undefined,
>(
  formula: string,
  table: TableInput | BatchSource<TableInput>,
  options?: TypedFitOptions<F, Terms>,
): Promise<Model<LabelOf<L, F>, FamilyOf<L, F, Terms>>>;
export function fit(...call: unknown[]): Promise<unknown> {
  return withProblem(call as FitArguments, { run: fitProblem, isSingleFit: true });
}
