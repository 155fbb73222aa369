import * as v from "valibot";
import { refuseOption } from "../core/error.js";
import { checkOptions, type Declarations } from "../core/options.js";
import { proportion } from "../core/schema.js";
import type { WeightKind } from "../core/weight-kind.js";
import { omitOption, option, phrase } from "../core/wording.js";
import { type SubsetOptions, subsetOption } from "../design/within-subset.js";
import type { ModelParameters } from "../model/parameters.js";
import { type PredictOptions, predictOptions } from "../model/scoring-options.js";
import { fitOptions } from "../problem/options.js";

/** What `evaluate` takes beside the options of `predict`. */
export interface MeasureOptions extends SubsetOptions {
  /** Binary: give `thresholds`, at each percent or at those of a list. */
  curves?: boolean | readonly number[] | undefined;
  /** The level of the AUC's confidence interval. Default: 0.95. */
  confidence?: number | undefined;
  /** What the weights mean, which that interval depends on. Default: as in the fit, or `sampling` if any has a fraction. */
  weightKind?: WeightKind | undefined;
}

/** The options of `evaluate`. */
export interface EvaluationOptions extends PredictOptions, MeasureOptions {}

/** @internal */
export const measureOptions: Declarations<MeasureOptions> = {
  curves: {
    schema: v.union([v.boolean(), v.pipe(v.array(proportion), v.minLength(1))]),
    takes: "true, or a list of thresholds between 0 and 1",
    help: "Binary: add the sensitivity, specificity, precision and net benefit at each threshold.",
  },
  subset: subsetOption,
  confidence: { schema: proportion, help: "The level of the AUC's confidence interval. Default: 0.95." },
  weightKind: { ...fitOptions.weightKind, help: "What the weights mean, for that interval. Default: as in the fit." },
};

/** @internal Checks the options of `evaluate`, and parts those of the measures from those of the predictions. */
export function splitOptions(
  { event }: ModelParameters,
  given: EvaluationOptions | undefined,
): [MeasureOptions, PredictOptions] {
  const { curves, confidence, weightKind, subset, ...predicting } = checkOptions<EvaluationOptions>(
    { ...predictOptions, ...measureOptions },
    given,
  );
  if (curves && event === undefined)
    refuseOption(phrase`Option ${option("curves")} is only for a binary model.`, omitOption("curves"));
  return [{ curves, confidence, weightKind, subset }, predicting];
}
