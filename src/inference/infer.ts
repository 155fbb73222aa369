// All that is learnt of a fit beyond its estimates.

import { leftOut, type Warning } from "../core/warning.js";
import type { Fit, LikelihoodFit } from "../estimators/estimator.js";
import { aliasingWarning, separationWarning } from "../estimators/likelihood/warnings.js";
import { needsWholeCovariance } from "../estimators/likelihood/whole-covariance.js";
import { ArrowCholesky } from "../matrix/arrow.js";
import { columnMoments } from "../matrix/moments.js";
import { conditionedBasis } from "../objectives/basis.js";
import type { GlmObjective } from "../objectives/glm.js";
import { estimatedParameters } from "../objectives/likelihood.js";
import { asksForGradientDescent, asksForStandardErrors } from "../problem/option-rules.js";
import { type Problem, parameterNamer } from "../problem/problem.js";
import { refuseUnstatedWeights, unstatedWeightsWarning } from "../problem/weights.js";
import type { Summary } from "../results/summary.js";
import { NEWTON } from "../solvers/tuning.js";
import { profileIntervals } from "./confidence-intervals.js";
import { aliasedDirections, divergingDirections, type Estimability } from "./contrasts/estimability.js";
import type { Coverage } from "./effects/coverage.js";
import { type Precision, precisionOf } from "./standard-errors.js";
import { likelihoodContext } from "./statistics/context.js";
import { GROUPED_STATISTICS, STATISTICS } from "./statistics/registry.js";
import type { EstimateContext, LikelihoodContext, Statistic } from "./statistics/statistic.js";

/** The results of inference, for a model to keep. */
export interface Inference {
  facts: Partial<Summary>;
  warnings: Warning[];
  /** The columns that the estimates leave out. */
  aliasedColumns: number[];
  /** Of a point on the user's columns. See `Precision`. */
  covariance?: Float64Array | undefined;
  partial?: Precision["partial"] | undefined;
  errors?: Float64Array | undefined;
  /** Profile limits: the lower and the upper of each parameter in turn. */
  limits?: (number | null)[];
  /** Beside those: the signed root of each parameter's likelihood-ratio test. */
  roots?: (number | null)[];
  estimability?: Estimability;
  /** Least squares: each column's standard deviation over the outcome's. */
  spreads?: number[];
}

/** The option `inference`, or its default. */
function levelOf({ problem, penalty, likelihood }: Fit): Summary["inference"] {
  const { options, objective, table, isBatched } = problem;
  if (penalty) return "none";
  if (options.inference) return options.inference;
  const isLarge = estimatedParameters(objective) > NEWTON.mostParameters;
  const isPartial = isLarge && !needsWholeCovariance(problem) && likelihood?.factor instanceof ArrowCholesky;
  const isForPrediction = options.classWeights || asksForGradientDescent(options) || (isLarge && !isPartial);
  if (isForPrediction && !asksForStandardErrors(options)) return "none";
  return table && !isBatched && !isPartial ? "full" : "coefficients";
}

/** Computes all that the options ask for. */
export async function infer(fit: Fit, coverage: Coverage | undefined): Promise<Inference> {
  const { problem, likelihood } = fit;
  const { options } = problem;
  const inference: Inference = { facts: { inference: levelOf(fit) }, warnings: [], aliasedColumns: [] };
  const { facts, warnings } = inference;
  const warn = (warning: Warning): void => void warnings.push(warning);
  if (fit.penalty && (options.inference ?? "none") !== "none")
    warn(leftOut("Inference", "a penalty biases the estimates"));

  if (facts.inference !== "none" && problem.weighting.kind === "unstated") {
    if (problem.table) refuseUnstatedWeights();
    facts.inference = "none";
    warn(unstatedWeightsWarning());
  }

  let precision: Precision | undefined;
  if (likelihood) {
    // Gradient descent keeps every column, so only the default solver leaves the aliased ones out.
    const keepsAliased = asksForGradientDescent(options) && likelihood.aliased.length > 0;
    if (!keepsAliased) inference.aliasedColumns = likelihood.aliased;
    await addDiagnosis(inference, fit, likelihood);
    if (facts.inference !== "none" && (fit.status === "stopped" || keepsAliased)) {
      facts.inference = "none";
      warn(leftOut("Inference", "the fit has not reached a single maximum"));
    }
    if (facts.inference !== "none") precision = await addPrecision(inference, fit, likelihood, warn);
  }

  const estimates = estimateContext(inference, fit, coverage);
  const context = likelihood && precision && likelihoodContext(estimates, likelihood, precision);
  for (const statistic of problem.grouping ? GROUPED_STATISTICS : STATISTICS) {
    const found = await computeIfApplies(statistic, estimates, context);
    if (found) Object.assign(facts, found, found.tests && { tests: { ...facts.tests, ...found.tests } });
  }
  return inference;
}

/** A statistic's part of the summary, if the fit has what it needs and it applies. */
function computeIfApplies(
  statistic: Statistic,
  estimates: EstimateContext,
  context: LikelihoodContext | undefined,
): Promise<Partial<Summary> | undefined> | undefined {
  if (statistic.needs === "estimates") return statistic.appliesTo(estimates) ? statistic.compute(estimates) : undefined;
  if (!context || (statistic.needs === "full" && context.facts.inference !== "full")) return undefined;
  return statistic.appliesTo(context) ? statistic.compute(context) : undefined;
}

function estimateContext(inference: Inference, fit: Fit, coverage: Coverage | undefined): EstimateContext {
  const { facts, warnings, covariance, estimability = {} } = inference;
  return {
    fit,
    problem: fit.problem,
    facts,
    covariance,
    estimability,
    coverage,
    warn: (warning) => void warnings.push(warning),
    note(note) {
      facts.notes = [...(facts.notes ?? []), note];
    },
  };
}

/** Names the aliased and the diverging terms. */
async function addDiagnosis(inference: Inference, { problem, groups }: Fit, likelihood: LikelihoodFit): Promise<void> {
  const { facts, warnings, aliasedColumns } = inference;
  const nameOf = parameterNamer(problem);
  const { diverging, divergence } = likelihood;
  if (aliasedColumns.length > 0) {
    facts.aliased = aliasedColumns.map(nameOf);
    const unexplained = facts.aliased.filter((name) => !groups?.explained?.includes(name));
    if (unexplained.length > 0) warnings.push(aliasingWarning(unexplained));
    const objective = groups?.withinSets ?? problem.objective;
    inference.estimability = { aliased: await aliasedDirections({ ...problem, objective }, aliasedColumns) };
  }
  if (diverging.length > 0) {
    const isIntercept = (k: number): boolean => k >= problem.objective.layout.coefficients;
    const interceptsFirst = [...diverging.filter(isIntercept), ...diverging.filter((k) => !isIntercept(k))];
    facts.separated = [...new Set(interceptsFirst.map(nameOf))];
    warnings.push(await separationWarning(problem, divergence === "complete", facts.separated));
    inference.estimability = { ...inference.estimability, diverging: divergingDirections(likelihood) };
  }
}

/** Adds the standard errors, the covariance and any profile intervals. */
async function addPrecision(
  inference: Inference,
  fit: Fit,
  likelihood: LikelihoodFit,
  warn: (warning: Warning) => void,
): Promise<Precision> {
  const { problem } = fit;
  const { family, monitor } = problem.objective;
  const { facts } = inference;
  const precision = await precisionOf(problem, likelihood, warn);
  Object.assign(facts, precision.facts);
  inference.covariance = precision.covariance;
  inference.errors = precision.errors;
  if (precision.partial) {
    inference.partial = precision.partial;
    facts.largeFactor = largeFactorOf(problem, precision.partial.indices);
  }
  if (precision.withoutError?.length) {
    inference.estimability = { ...inference.estimability, withoutError: precision.withoutError };
  }
  // The profile intervals of least squares are its t intervals.
  if (facts.interval && !family.isQuadratic)
    Object.assign(inference, await profileIntervals(problem, likelihood, warn));
  if (facts.inference === "full") {
    monitor.beginTask("inference", 0, 1);
    if (family.isQuadratic) inference.spreads = await relativeSpreads(problem.objective);
  }
  return precision;
}

/** The term with the most columns that are not among some parameters. */
function largeFactorOf(problem: Problem, others: Int32Array): Summary["largeFactor"] {
  const { columns, coefficients } = problem.objective.layout;
  const isOther = new Set(others.filter((k) => k < coefficients).map((k) => k % columns));
  const [widest] = (problem.encoding?.terms ?? []).toSorted((a, b) => b.end - b.start - (a.end - a.start));
  return { term: widest?.name, columns: columns - isOther.size };
}

/** What turns a coefficient of least squares into a standardised one. Nothing without an intercept, or for a constant outcome. */
async function relativeSpreads(user: GlmObjective): Promise<number[] | undefined> {
  if (!user.layout.intercepts || !(user.nullLoss > 0)) return undefined;
  const { objective, scales } = conditionedBasis(user);
  const { deviations } = await columnMoments(objective.dataset.matrix, objective.dataset.weights, objective.monitor);
  return Array.from(deviations, (deviation, j) => deviation / scales[j] / Math.sqrt(2 * user.nullLoss));
}
