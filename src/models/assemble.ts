// From an estimate to a model: its parameters, and the record of what is known of them.
import type { Summary } from "../core/summary.js";
import { leftOut } from "../inference/goodness.js";
import { columnMoments } from "../matrix/moments.js";
import type { Parameters } from "../scoring/parameters.js";
import { NEWTON_PARAMETERS } from "../solvers/costs.js";
import { aliasingMessage, divergingPlaces, separationMessage } from "./diagnosis.js";
import { errorsOf, standardErrors } from "./errors.js";
import { type Estimation, freeParameters } from "./estimation.js";
import { Model } from "./model.js";
import type { Problem } from "./problem.js";
import type { Facts, FitRecord } from "./record.js";
import { interceptName, namer } from "./rows.js";
import { modelStatistics } from "./statistics.js";
import { termTests, waldTests } from "./term-tests.js";

function parametersOf({ kind, levels, event, objective, table, options }: Problem, point: Float64Array): Parameters {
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
    (classWeights || solver !== "auto" || freeParameters(problem) > NEWTON_PARAMETERS
      ? "none"
      : problem.table
        ? "full"
        : "coefficients")
  );
}

function describe(problem: Problem, estimation: Estimation): Facts {
  const { kind, levels, options, objective, table } = problem;
  const { base } = objective.settings;
  const terms = table?.encoding.terms;
  const textTerms = terms?.filter((term) => term.isText).map((term) => term.name);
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
    terms: terms?.map(({ name, columns, references }) => ({ name, columns, references })),
    factors: table?.encoding.factors,
    labels: options.labels && structuredClone(options.labels),
    units: table?.frame.units,
    textTerms: textTerms?.length ? textTerms : undefined,
    penalty: estimation.penalty,
    objective: estimation.value,
    warnings: problem.warnings,
  };
}

/** Adds what is known of a maximum of the likelihood. */
async function addInference(
  record: FitRecord,
  problem: Problem,
  parameters: Parameters,
  { point, status, likelihood }: Estimation,
): Promise<void> {
  if (!likelihood) return;
  const { given, maximum } = likelihood;
  const { summary } = record;
  const { objective, warnings } = problem;
  const diverging = await divergingPlaces(problem, maximum);
  if (maximum.aliased.length || diverging.length) {
    const nameOf = namer(parameters);
    const nameAt = (k: number): string =>
      k < objective.slopes ? nameOf(k % objective.columns) : interceptName(parameters, k - objective.slopes);
    if (maximum.aliased.length) summary.aliased = maximum.aliased.map(nameOf);
    if (diverging.length)
      summary.separated = [
        ...new Set(
          [...diverging].sort((a, b) => Number(a < objective.slopes) - Number(b < objective.slopes)).map(nameAt),
        ),
      ];
  }
  // Gradient ascent keeps every column, so only the default solver leaves the aliased ones out.
  if (summary.solver === "auto") record.aliasedColumns = maximum.aliased;
  else summary.aliased = undefined;
  if (summary.aliased) warnings.push({ code: "aliased", message: aliasingMessage(summary.aliased) });
  if (summary.separated)
    warnings.push({
      code: "separation",
      message: separationMessage(problem, maximum.divergence === "complete", summary.separated),
    });

  if (summary.inference === "none") return;
  if (status === "stopped" || (summary.solver !== "auto" && maximum.aliased.length)) {
    summary.inference = "none";
    warnings.push(leftOut("Inference", "it holds only at a single maximum, which this fit has not reached"));
    return;
  }
  const { facts, covariance } = await errorsOf(problem, maximum);
  Object.assign(summary, facts);
  const errors = covariance && standardErrors(covariance);
  if (errors) {
    for (const k of diverging) errors[k] = NaN;
    record.errors = [...errors].map((error) => (error > 0 && error < Infinity ? error : null));
  }
  if (summary.inference !== "full") return;

  const hasTests = facts.logLik !== undefined;
  Object.assign(summary, await modelStatistics(problem, maximum, hasTests));
  if (hasTests) summary.termTests = await termTests(problem, given, maximum);
  if (covariance && errors && problem.kind === "binary")
    summary.waldTests = waldTests(problem, point, covariance, errors);
  if (problem.kind === "linear" && objective.intercepts && objective.totals.nullValue > 0) {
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
    trace: more.trace,
  };
  if (estimation.status === "stopped" && !warnings.some(({ code }) => code === "far-from-optimum")) {
    const message =
      estimation.likelihood?.maximum.divergence === "undecided"
        ? "The likelihood is so flat that it may have no finite maximum. Add an l2 penalty."
        : `The solver stopped after ${estimation.iterations} iterations, short of the optimum. Raise maxIterations or tolerance, or add an l2 penalty.`;
    warnings.push({ code: "not-converged", message });
  }
  if (estimation.penalty && (options.inference ?? "none") !== "none") {
    warnings.push(
      leftOut("Inference", "a penalty biases the estimates, so the usual errors and p-values would not hold"),
    );
  }
  await addInference(record, problem, parameters, estimation);
  return new Model(parameters, tidy(record));
}
