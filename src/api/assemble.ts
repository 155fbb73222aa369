// From an estimate to a model: its parameters, and the record of what is known of them.

import { leftOut } from "../core/warning.js";
import {
  aliasingMessage,
  divergingPlaces,
  separationMessage,
  stoppedMessage,
} from "../estimators/likelihood/warnings.js";
import type { Estimation } from "../estimators/maximum-likelihood.js";
import { limitsOf } from "../inference/confidence-intervals.js";
import { isCanonical } from "../inference/covariance.js";
import { estimatedParameters } from "../inference/refits.js";
import { errorsOf } from "../inference/standard-errors.js";
import { marginalEffects } from "../inference/statistics/marginal-effects.js";
import { roleName, termTests, waldTests } from "../inference/statistics/term-tests.js";
import { inflationFactors } from "../inference/statistics/variance-inflation.js";
import { columnMoments } from "../matrix/moments.js";
import { Model } from "../model/model.js";
import type { Parameters } from "../model/parameters.js";
import type { Facts, FitRecord } from "../model/record.js";
import { interceptName, namer, waldRows } from "../model/summarize.js";
import { modelStatistics } from "../models/statistics.js";
import { asksForErrors } from "../problem/option-rules.js";
import type { Problem } from "../problem/problem.js";
import type { Summary } from "../results/summary.js";
import { NEWTON_PARAMETERS } from "../solvers/costs.js";

function parametersOf(
  { kind, levels, event, objective, table, options, roles }: Problem,
  point: Float64Array,
): Parameters {
  // Adding 0 turns -0 into 0, which is all that JSON can hold.
  const own = point.map((value) => value + 0);
  return {
    kind,
    link: objective.family.link,
    levels,
    event,
    columns: objective.columns,
    intercepts: objective.interceptsOf(own),
    coefficients: own.slice(0, objective.slopes),
    ...(roles && { isFlexible: true }),
    design: table?.encoding.design,
    needsOffset: !table && !!objective.dataset.offsets,
    fillsZeros: options.missing === "zero",
  };
}

function inferenceOf(problem: Problem, { penalty }: Estimation): Summary["inference"] {
  const { inference, classWeights, solver = "auto" } = problem.options;
  if (penalty) return "none";
  return (
    inference ??
    (!asksForErrors(problem.options) &&
    (classWeights || solver !== "auto" || estimatedParameters(problem.objective) > NEWTON_PARAMETERS)
      ? "none"
      : problem.table && !problem.isBatched
        ? "full"
        : "coefficients")
  );
}

function describe(problem: Problem, estimation: Estimation): Facts {
  const { kind, levels, options, objective, table } = problem;
  const { base } = objective.settings;
  const terms = table?.encoding.terms;
  const textTerms = terms?.filter((term) => term.isText).map((term) => term.name);
  const termsIn = (isScale: boolean) =>
    terms
      ?.filter(({ role }) => (role === "scale") === isScale)
      .map(({ name, columns, references }) => ({ name, columns, references }));
  return {
    model: kind,
    link: kind === "binary" || kind === "ordinal" ? objective.family.link : undefined,
    formula: table?.frame.formula,
    outcome: problem.outcomeName,
    status: estimation.status,
    iterations: estimation.iterations,
    solver: options.solver ?? "auto",
    style: options.style ?? "plain",
    inference: inferenceOf(problem, estimation),
    cases: problem.cases,
    weights: problem.weights,
    classWeights: problem.classWeights,
    hasOffset: objective.dataset.offsets && true,
    levels: kind === "linear" ? undefined : levels,
    counts: kind === "linear" ? undefined : problem.counts,
    positive: kind === "binary" ? levels[problem.event] : undefined,
    base: base === undefined || estimation.penalty ? undefined : levels[base],
    terms: termsIn(false),
    scaleTerms: options.scale ? termsIn(true) : undefined,
    factors: table?.encoding.factors,
    labels: options.labels && structuredClone(options.labels),
    units: table?.frame.units,
    textTerms: textTerms?.length ? textTerms : undefined,
    penalty: estimation.penalty,
    firth: options.firth || undefined,
    objective: estimation.value,
    warnings: problem.warnings,
  };
}

/** Adds what is known of a maximum of the likelihood. Returns the estimates' covariance, if there is one. */
async function addInference(
  record: FitRecord,
  problem: Problem,
  parameters: Parameters,
  { point, status, likelihood }: Estimation,
): Promise<Float64Array | undefined> {
  if (!likelihood) return;
  const { given, maximum } = likelihood;
  const { summary } = record;
  const { objective, warnings, roles, kind } = problem;
  const diverging = await divergingPlaces(problem, maximum);
  // Naming many columns is slow, and most fits need no name.
  let columnName: ((column: number) => string) | undefined;
  const nameAt = (k: number): string => {
    if (k >= objective.slopes) return interceptName(parameters, k - objective.slopes);
    columnName ??= namer(parameters);
    return roleName(columnName(k % objective.columns), roles?.[k % objective.columns]);
  };
  if (maximum.aliased.length) summary.aliased = maximum.aliased.map(nameAt);
  if (diverging.length)
    summary.separated = [
      ...new Set(diverging.toSorted((a, b) => Number(a < objective.slopes) - Number(b < objective.slopes)).map(nameAt)),
    ];
  // Gradient ascent keeps every column, so only the default solver leaves the aliased ones out.
  if (summary.solver === "auto") record.aliasedColumns = maximum.aliased;
  else summary.aliased = undefined;
  if (summary.aliased) warnings.push({ code: "aliased", message: aliasingMessage(summary.aliased) });
  if (summary.separated)
    warnings.push({
      code: "separation",
      message: await separationMessage(problem, maximum.divergence === "complete", summary.separated),
    });

  if (summary.inference === "none") return;
  if (status === "stopped" || (summary.solver !== "auto" && maximum.aliased.length)) {
    summary.inference = "none";
    warnings.push(leftOut("Inference", "the fit has not reached a single maximum"));
    return;
  }
  const { facts, covariance, errors, usual } = await errorsOf(problem, maximum, diverging, nameAt);
  Object.assign(summary, facts);
  record.errors = errors && [...errors].map((error) => (error > 0 && error < Infinity ? error : null));
  // The profile limits of least squares are its t limits.
  if (summary.interval && kind !== "linear") record.limits = await limitsOf(problem, maximum, diverging, nameAt);
  if (summary.inference !== "full") return covariance;

  const hasTests = facts.logLik !== undefined;
  const hasRatios = hasTests && (!maximum.firth || isCanonical(objective.family));
  Object.assign(summary, await modelStatistics(problem, maximum, hasTests));
  if (hasRatios) summary.termTests = await termTests(problem, given, maximum);
  const needsWald = !hasRatios || facts.covariance !== "model";
  if (covariance && errors && (needsWald || kind === "binary"))
    summary.waldTests = waldTests(problem, point, covariance, errors, needsWald);
  if (usual && status === "converged" && objective.family.predictors === 1 && !summary.textTerms)
    summary.vif = inflationFactors(problem, usual);
  if (kind === "linear" && objective.intercepts && objective.totals.nullValue > 0) {
    const { deviations } = await columnMoments(
      given.objective.dataset.matrix,
      objective.dataset.weights,
      objective.monitor,
    );
    record.spreads = Array.from(
      deviations,
      (deviation, j) => deviation / given.scales[j] / Math.sqrt(2 * objective.totals.nullValue),
    );
  }
  return covariance;
}

/** A copy without, at any depth, the keys that JSON would lose or turn into `null`. */
function tidy<T extends object>(data: T): T {
  const kept: Record<string, unknown> = {};
  for (const key in data) {
    const value: unknown = data[key];
    if (value === undefined || (typeof value === "number" && !Number.isFinite(value))) continue;
    kept[key] = key === "labels" || key === "units" ? value : tidyValue(value);
  }
  return kept as T;
}

function tidyValue(value: unknown): unknown {
  if (typeof value !== "object" || !value) return value === 0 ? 0 : value;
  return Array.isArray(value) ? value.map(tidyValue) : tidy(value);
}

/** The model of an estimate, with all the inference that its options ask for. */
export async function assemble(
  shared: Problem,
  estimation: Estimation,
  more: Partial<Pick<FitRecord, "trace"> & Pick<Facts, "crossValidation">> = {},
): Promise<Model> {
  const problem = { ...shared, warnings: [...shared.warnings] };
  const { warnings, options } = problem;
  const parameters = parametersOf(problem, estimation.point);
  const summary = describe(problem, estimation);
  summary.crossValidation = more.crossValidation;
  const record: FitRecord = {
    summary,
    hasIntercept: problem.objective.intercepts > 0,
    aliasedColumns: [],
    roles: problem.roles,
    trace: more.trace,
  };
  if (estimation.status === "stopped" && !warnings.some(({ code }) => code === "far-from-optimum")) {
    warnings.push({ code: "not-converged", message: stoppedMessage(problem, estimation) });
  }
  if (estimation.penalty && (options.inference ?? "none") !== "none") {
    warnings.push(leftOut("Inference", "a penalty biases the estimates"));
  }
  const covariance = await addInference(record, problem, parameters, estimation);
  if (options.marginalEffects && estimation.status !== "converged")
    warnings.push(leftOut("Every marginal effect", "the fit has not reached a finite maximum"));
  else if (options.marginalEffects) {
    const effects = await marginalEffects(problem, estimation.point, summary.aliased, covariance);
    summary.marginalEffects = effects.map(waldRows(summary));
  }
  return new Model(parameters, tidy(record));
}
