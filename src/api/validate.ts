import { refuseOption } from "../core/error.js";
import { Monitor } from "../core/monitor.js";
import { checkOptions, type Declarations } from "../core/options.js";
import { wholeFrom } from "../core/schema.js";
import type { TableInput } from "../core/table.js";
import { estimate } from "../estimators/registry.js";
import type { Arrays } from "../problem/arrays.js";
import { checkResampled } from "../problem/designs.js";
import { type FitOptions, fitOptions } from "../problem/options.js";
import type { Problem } from "../problem/problem.js";
import { refuseStream } from "../problem/stream-limits.js";
import { refuseUnstatedWeights } from "../problem/weights.js";
import type { Validation } from "../results/validation.js";
import { bootstrapOptimism } from "../validation/optimism.js";
import { type FitArguments, withProblem } from "./call.js";
import { withChosenPenalty } from "./fit.js";

/** The options of `validate`: those of `fit`, and one more. */
export interface ValidationOptions extends FitOptions {
  /** The number of bootstrap samples. Default: 200. */
  resamples?: number | undefined;
}

const validationOptions: Declarations<ValidationOptions> = { ...fitOptions, resamples: { schema: wholeFrom(1) } };

/** No resample needs standard errors, so these would only cost time. */
const WITHOUT_INFERENCE = {
  inference: "none",
  interval: undefined,
  marginalEffects: undefined,
  trace: undefined,
} as const;

function validateProblem(given: Problem, resamples: number): Promise<Validation> {
  if (given.objective.shape.isStreamed) refuseStream({ job: ["The bootstrap"], remedy: "hold out rows to test on" });
  if (given.objective.family.isMultiLabel)
    refuseOption("The bootstrap is not supported for a multi-label model.", "use crossValidate");
  checkResampled(given);
  if (given.weighting.kind === "unstated") refuseUnstatedWeights();
  const { signal, threads } = given.options;
  const problem = { ...given, options: { ...given.options, ...WITHOUT_INFERENCE } };
  const procedure = async (one: Problem, start?: Float64Array) =>
    estimate({ ...(await withChosenPenalty(one)).estimation, start });
  const monitors = { quiet: new Monitor(signal, undefined, threads), progress: problem.objective.monitor };
  return bootstrapOptimism(problem, procedure, resamples, monitors);
}

/** Corrects how well a model of unnamed predictors does on its own rows, by the bootstrap. */
export function validate(data: Arrays, options?: ValidationOptions): Promise<Validation>;
/** Corrects how well a model does on its own rows, by the bootstrap. Every step of the fit is repeated in each resample. */
export function validate(formula: string, table: TableInput, options?: ValidationOptions): Promise<Validation>;
export async function validate(first: Arrays | string, second?: unknown, third?: unknown): Promise<Validation> {
  const hasFormula = typeof first === "string";
  const { resamples = 200, ...options } = checkOptions(validationOptions, hasFormula ? third : second);
  const call = (hasFormula ? [first, second, options] : [first, options, third]) as FitArguments;
  return withProblem(call, { run: (problem) => validateProblem(problem, resamples), isSingleFit: true });
}
