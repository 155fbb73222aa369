// Checks what a saved model says of its fit, so that a damaged one is refused when it is loaded, not when it is printed.
import {
  anyOf,
  type Fields,
  faultOf,
  flag,
  label,
  listOf,
  oneOf,
  positive,
  recordOf,
  type Schema,
  satisfying,
  shape,
  text,
} from "../core/schema.js";
import type { Parameters } from "../scoring/parameters.js";
import { refuseSaved } from "../scoring/saved.js";
import { fitOptions, metric } from "./options.js";
import type { FitRecord } from "./record.js";

const number = satisfying((value) => typeof value === "number" && !Number.isNaN(value));
const nothing = satisfying((value) => value === null);
const numbers = listOf(number);
const texts = listOf(text);
const pair = { ...numbers, fields: each(number, "0 1") };

function each(schema: Schema, keys: string): Fields {
  return Object.fromEntries(keys.split(" ").map((key) => [key, schema]));
}

const test = (more?: Fields) =>
  shape({ ...each(number, "statistic df p"), ...more }, each(number, "dfResidual logLik"));
const candidate = shape(each(number, "l1 l2 mean se"));

const termTests = listOf(test({ term: text }));

const FACTS = shape(
  {
    model: text,
    outcome: text,
    status: oneOf(["converged", "separated", "stopped"]),
    iterations: number,
    solver: fitOptions.solver.schema,
    style: fitOptions.style.schema,
    inference: fitOptions.inference.schema,
    cases: shape(each(number, "used dropped"), { filled: number }),
    warnings: listOf(shape(each(text, "code message"))),
  },
  {
    ...each(number, "objective logLik nullLogLik aic bic likelihoodConstant auc sigma rSquared adjustedRSquared"),
    ...each(text, "formula information covariance interval"),
    ...each(texts, "aliased separated textTerms"),
    ...each(numbers, "classWeights counts"),
    ...each(label, "positive base"),
    ...each(termTests, "termTests waldTests"),
    link: fitOptions.link.schema,
    confidence: fitOptions.confidence.schema,
    labels: fitOptions.labels.schema,
    dfResidual: positive,
    ...each(flag, "hasOffset firth"),
    cluster: shape({ count: number }, { name: text }),
    marginalEffects: listOf(
      shape({ term: text, estimate: number }, { outcome: text, ...each(number, "se statistic p lower upper") }),
    ),
    vif: listOf(shape({ term: text, ...each(number, "vif df adjusted") })),
    levels: listOf(label),
    units: recordOf(text),
    weights: shape({ kind: text, total: number }, { name: text }),
    ...each(listOf(shape({ name: text }, each(texts, "columns references"))), "terms scaleTerms"),
    factors: listOf(shape({ name: text, levels: texts, counts: numbers }, { reference: text })),
    penalty: shape({ ...each(number, "l1 l2"), standardize: flag }),
    crossValidation: shape({
      metric,
      folds: number,
      candidates: listOf(candidate),
      ...each(candidate, "best oneStandardError"),
    }),
    pseudoR2: shape({}, each(number, "coxSnell nagelkerke mcFadden")),
    patterns: shape(each(number, "count cells empty")),
    classification: listOf(numbers),
    sumsOfSquares: shape({}, each(number, "regression residual total")),
    tests: shape(
      {},
      {
        ...each(test(), "likelihoodRatio pearson deviance parallelLines f"),
        brant: test({ terms: termTests }),
        hosmerLemeshow: test({ groups: listOf(shape(each(pair, "observed expected"))) }),
      },
    ),
  },
);

const RECORD = shape(
  { summary: FACTS, hasIntercept: flag, aliasedColumns: numbers },
  {
    errors: listOf(anyOf(positive, nothing)),
    limits: listOf(anyOf(number, nothing)),
    roles: listOf(oneOf(["location", "nominal", "scale"])),
    spreads: numbers,
    trace: listOf(shape({ ...each(number, "epoch update loss"), weights: numbers })),
  },
);

/** A checked copy of a saved model's record. */
export function restoreRecord(
  saved: object,
  { kind, levels, event, columns, coefficients, intercepts, isFlexible }: Parameters,
): FitRecord {
  const fault = faultOf(RECORD, saved);
  if (fault) refuseSaved(fault.keys.join("."));
  const entries = Object.entries(saved).filter(([key]) => Object.hasOwn(RECORD.fields as Fields, key));
  const record = structuredClone(Object.fromEntries(entries)) as FitRecord;
  const { summary, hasIntercept, errors, limits, roles, spreads } = record;
  const { counts = [], classification = [], factors = [], base } = summary;
  if (
    summary.model !== kind ||
    JSON.stringify(summary.levels ?? []) !== JSON.stringify(levels) ||
    (kind === "binary" && summary.positive !== levels[event]) ||
    (base !== undefined && !levels.includes(base)) ||
    [counts, ...classification].some((row) => row.length !== levels.length) ||
    ![0, levels.length].includes(classification.length) ||
    factors.some((factor) => factor.levels.length !== factor.counts.length)
  )
    refuseSaved("summary");
  // A run of gd or sgd may stop at an objective too large to compute.
  if (summary.objective === undefined && summary.status !== "stopped") refuseSaved("summary.objective");
  const size = coefficients.length + (hasIntercept ? intercepts.length : 0);
  if (errors && errors.length !== size) refuseSaved("list of errors");
  if (limits && limits.length !== 2 * size) refuseSaved("list of limits");
  if (roles?.length !== (isFlexible ? columns : undefined)) refuseSaved("list of roles");
  if (spreads && spreads.length !== columns) refuseSaved("list of spreads");
  return record;
}
