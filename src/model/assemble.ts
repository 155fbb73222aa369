// From a fit to a model: its parameters, and the record of what is known of them.

import { extended } from "../core/extended.js";
import type { Design } from "../design/design.js";
import type { Fit } from "../estimators/estimator.js";
import type { LinkName } from "../families/links/registry.js";
import { type Coverage, coverageOf } from "../inference/effects/coverage.js";
import { infer } from "../inference/infer.js";
import { columnMeansOf } from "../problem/problem.js";
import type { PenaltySearch, TermInfo, TracePoint } from "../results/summary.js";
import { averagesOf } from "./averages.js";
import { checksumsOf } from "./checksums.js";
import { storedCovariance } from "./covariance.js";
import { Model } from "./model.js";
import type { ModelParameters } from "./parameters.js";
import type { Facts, FitRecord } from "./record.js";

/** The design of the columns, with what the fit knows of any sets or groups. */
function designOf({ problem: { encoding, grouping }, groups }: Fit): Design | undefined {
  if (!encoding || !grouping) return encoding?.design;
  const { kind, printed, columns, variable } = grouping;
  const random = groups?.modes && { random: { ...variable, modes: groups.modes } };
  return { ...encoding.design, grouping: { kind, printed, columns }, ...random };
}

function parametersOf(fit: Fit): ModelParameters {
  const { problem, point } = fit;
  const { outcome, objective, encoding, options } = problem;
  const { family, layout } = objective;
  // Adding 0 turns -0 into 0, which is all that JSON can hold.
  const values = point.map((value) => value + 0);
  return {
    model: outcome.model,
    family,
    levels: outcome.levels,
    event: outcome.event,
    columns: layout.columns,
    intercepts: layout.interceptsOf(values),
    coefficients: values.slice(0, layout.coefficients),
    design: designOf(fit),
    needsOffset: !encoding && !!objective.dataset.offsets,
    fillsZeros: options.missing === "zero" || options.missing === "mean",
  };
}

/** What was fitted, to what, and how it ended. */
function describe({ problem, status, iterations, penalty, value }: Fit): Omit<Facts, "inference" | "warnings"> {
  const { outcome, options, objective, encoding, table, weighting } = problem;
  const { family, settings } = objective;
  const { levels, event } = outcome;
  const textTerms = encoding?.terms.filter((term) => term.isText).map((term) => term.name);
  const droppedRows = table?.frame.dropped.counts;
  const termsIn = (isScale: boolean): TermInfo[] | undefined =>
    encoding?.terms
      .filter(({ role }) => (role === "scale") === isScale)
      .map(({ name, columns, references }) => ({ name, columns, references }));
  return {
    model: outcome.model,
    link: family.withLink && (family.link.name as LinkName),
    ratio: outcome.ratio,
    formula: table?.frame.formula,
    outcome: outcome.name,
    status,
    iterations,
    solver: options.solver ?? "auto",
    style: options.style ?? "plain",
    cases: problem.cases,
    subset: options.subset,
    droppedRows: droppedRows?.length ? droppedRows : undefined,
    fillsMeans: options.missing === "mean" || undefined,
    weights: weighting.summary,
    trials: table?.frame.isTrials ? weighting.cases : undefined,
    classWeights: weighting.classWeights,
    hasOffset: objective.dataset.offsets && true,
    levels: family.levels ? [...levels] : undefined,
    counts: family.levels ? problem.counts : undefined,
    positive: event === undefined ? undefined : levels[event],
    base: settings.base === undefined || penalty ? undefined : levels[settings.base],
    terms: termsIn(false),
    scaleTerms: options.scale ? termsIn(true) : undefined,
    factors: encoding?.factors,
    labels: options.labels && structuredClone(options.labels),
    variableLabels: table ? table.frame.variableLabels : options.variableLabels && { ...options.variableLabels },
    units: table?.frame.units,
    textTerms: textTerms?.length ? textTerms : undefined,
    penalty,
    firth: options.firth || undefined,
    objective: value,
  };
}

/** The keys whose own keys are users' names. Their values are text, and stay as they are. */
const BY_NAME = new Set(["labels", "variableLabels", "units"]);

/** A copy without, at any depth, the keys that JSON would lose or turn into `null`. */
function withoutGaps<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value === 0 ? (0 as T) : value;
  if (Array.isArray(value)) return value.map(withoutGaps) as T;
  const kept: Record<string, unknown> = {};
  for (const key in value) {
    const part: unknown = value[key];
    if (part === undefined || (typeof part === "number" && !Number.isFinite(part))) continue;
    kept[key] = BY_NAME.has(key) ? part : withoutGaps(part);
  }
  return kept as T;
}

/** The model of a fit, with all the inference that its options ask for. The fits of one problem may share their `coverage`. */
export async function assemble(
  fit: Fit,
  more: {
    crossValidation?: PenaltySearch | undefined;
    trace?: TracePoint[] | undefined;
    coverage?: Coverage | undefined;
  } = {},
): Promise<Model> {
  const { problem } = fit;
  const coverage = "coverage" in more ? more.coverage : await coverageOf(problem);
  const { facts, warnings, covariance: whole, partial, errors: found, ...inference } = await infer(fit, coverage);
  const { warnings: validationWarnings = [], ...crossValidation } = more.crossValidation ?? {};
  const errors = found && Array.from(found, (error) => (error > 0 && error < Infinity ? error : null));
  const summary = extended(describe(fit), {
    ...facts,
    crossValidation: more.crossValidation && crossValidation,
    warnings: [...problem.warnings, ...validationWarnings, ...fit.warnings, ...warnings],
  }) as Facts;
  const hasIntercept = problem.objective.layout.intercepts > 0;
  const record: FitRecord = withoutGaps({
    summary,
    hasIntercept,
    ...inference,
    errors,
    coverage,
    roles: problem.roles,
    parameterCount: fit.likelihood?.parameters,
    checksums: errors && checksumsOf(problem),
    trace: more.trace,
  });
  const covariance = whole ?? partial?.covariance;
  if (covariance && errors) {
    // A parameter without a standard error may still be part of a contrast that has one.
    const { diverging = [], withoutError = [] } = inference.estimability ?? {};
    const inContrasts = new Set([...diverging, ...withoutError].flatMap(({ indices }) => indices));
    record.covariance = storedCovariance(covariance, errors, inContrasts, partial?.indices);
  }
  const parameters = parametersOf(fit);
  const means = await columnMeansOf(problem);
  return new Model(extended(parameters, { averages: means && averagesOf(parameters, means) }), record);
}
