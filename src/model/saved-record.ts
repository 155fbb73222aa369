// What a saved model says of its fit. It is checked when it is loaded, so that a damaged one does not fail when it is printed.

import * as v from "valibot";
import { finite, label, positive, recordOf, wholeFrom } from "../core/schema.js";
import { METRICS, RATIOS } from "../families/family.js";
import { STATISTICS } from "../inference/statistics/registry.js";
import { fitOptions } from "../problem/options.js";
import { DROP_REASONS } from "../results/summary.js";
import { MOST_SAVED_PARAMETERS } from "./covariance.js";
import type { ModelParameters } from "./parameters.js";
import type { Facts, FitRecord, SavedRecord } from "./record.js";
import { checkSaved, refuseSaved } from "./saved-parameters.js";

const number = v.number();
const numbers = v.array(number);
const texts = v.array(v.string());
const terms = v.array(v.object({ name: v.string(), columns: v.optional(texts), references: v.optional(texts) }));
const candidate = v.object({ l1: number, l2: number, mean: number, se: number });

const standardization = v.union([v.boolean(), v.literal("numeric")]);

const phraseSchema = v.array(
  v.union([
    v.string(),
    v.object({ option: v.string() }),
    v.object({ term: v.string() }),
    v.object({ column: v.string() }),
    v.object({ row: number }),
    v.object({ line: number }),
  ]),
);
const warningSchema = v.object({
  code: v.string(),
  message: v.string(),
  problem: v.optional(phraseSchema),
  remedies: v.optional(v.array(v.object({ advice: phraseSchema, fix: v.optional(v.object({})) }))),
});

/** An object whose keys may all be left out. */
const optionalKeys = (...entries: (v.ObjectEntries | undefined)[]) =>
  v.partial(v.object(Object.assign({}, ...entries) as v.ObjectEntries));

const factsSchema = v.object({
  model: v.string(),
  outcome: v.string(),
  status: v.picklist(["converged", "separated", "stopped", "given"]),
  iterations: number,
  solver: fitOptions.solver.schema,
  style: fitOptions.style.schema,
  inference: fitOptions.inference.schema,
  cases: v.object({ used: number, dropped: number, outsideSubset: v.optional(number), filled: v.optional(number) }),
  warnings: v.array(warningSchema),
  ...optionalKeys(
    {
      link: fitOptions.link.schema,
      ratio: v.picklist(RATIOS),
      formula: v.string(),
      weights: v.object({ kind: v.optional(v.string()), total: number, name: v.optional(v.string()) }),
      classWeights: numbers,
      hasOffset: v.boolean(),
      trials: positive,
      survey: v.object({ name: v.string(), strata: positive, units: positive, df: positive }),
      levels: v.array(label),
      counts: numbers,
      positive: label,
      base: label,
      terms,
      scaleTerms: terms,
      factors: v.array(
        v.object({ name: v.string(), levels: texts, counts: numbers, reference: v.optional(v.string()) }),
      ),
      labels: fitOptions.labels.schema,
      variableLabels: recordOf(v.string()),
      units: recordOf(v.string()),
      aliased: texts,
      separated: texts,
      textTerms: texts,
      subset: v.string(),
      droppedRows: v.array(
        v.object({ reason: v.picklist(DROP_REASONS), column: v.optional(v.string()), rows: number }),
      ),
      fillsMeans: v.boolean(),
      isCompact: v.boolean(),
      penalty: v.object({ l1: number, l2: number, standardize: standardization }),
      firth: v.boolean(),
      crossValidation: v.object({
        metric: v.picklist(METRICS),
        folds: number,
        candidates: v.array(candidate),
        best: candidate,
        oneStandardError: candidate,
        standardize: v.optional(standardization),
      }),
      objective: number,
      confidence: fitOptions.confidence.schema,
      information: v.string(),
      covariance: v.string(),
      cluster: v.object({ count: number, name: v.optional(v.string()) }),
      largeFactor: v.object({ term: v.optional(v.string()), columns: number }),
      interval: v.string(),
      notes: v.array(warningSchema),
      sigma: number,
      dfResidual: positive,
      tests: optionalKeys(...STATISTICS.map(({ savedTests }) => savedTests)),
    },
    ...STATISTICS.map(({ saved }) => saved),
  ).entries,
});

const indices = v.array(wholeFrom(0));
const directions = v.array(
  v.pipe(
    v.object({ indices, values: v.array(finite) }),
    v.check((vector) => vector.indices.length === vector.values.length, "a value for each index"),
  ),
);
const coverageSchema = v.object({
  landmarks: v.array(v.object({ name: v.string(), values: v.pipe(v.array(finite), v.minLength(2), v.maxLength(3)) })),
  interactions: v.array(v.object({ names: texts, sizes: indices, cells: v.array(indices), areFilled: v.boolean() })),
});

const recordSchema = v.object({
  summary: factsSchema,
  hasIntercept: v.boolean(),
  aliasedColumns: numbers,
  prunedCoefficients: v.optional(wholeFrom(0)),
  errors: v.optional(v.array(v.nullable(positive))),
  covariance: v.optional(v.object({ indices, lower: v.array(finite), withoutError: v.optional(indices) })),
  limits: v.optional(v.array(v.nullable(number))),
  roots: v.optional(v.array(v.nullable(number))),
  estimability: v.optional(optionalKeys({ aliased: directions, diverging: directions, withoutError: directions })),
  coverage: v.optional(coverageSchema),
  roles: v.optional(v.array(v.picklist(["location", "nominal", "scale"]))),
  spreads: v.optional(numbers),
  parameterCount: v.optional(wholeFrom(0)),
  checksums: v.optional(v.array(v.object({ name: v.string(), sum: finite, size: finite }))),
  trace: v.optional(v.array(v.object({ epoch: number, update: number, loss: number, weights: numbers }))),
});

/** A copy of a record that JSON can hold. */
export function saveRecord({ covariance, ...record }: FitRecord): SavedRecord {
  const saved: SavedRecord = structuredClone(record);
  if (covariance && covariance.indices.length <= MOST_SAVED_PARAMETERS) {
    saved.covariance = structuredClone({ ...covariance, lower: Array.from(covariance.lower) });
  }
  return saved;
}

/** A checked copy of a saved model's record. */
export function restoreRecord(saved: object, parameters: ModelParameters): FitRecord {
  checkSaved(recordSchema, saved);
  const entries = Object.entries(saved).filter(([key]) => Object.hasOwn(recordSchema.entries, key));
  const { covariance, ...rest } = structuredClone(Object.fromEntries(entries)) as SavedRecord;
  const record: FitRecord = rest;
  if (covariance) record.covariance = { ...covariance, lower: new Float64Array(covariance.lower) };
  checkSummary(record.summary, parameters);
  checkLengths(record, parameters);
  return record;
}

function checkSummary(summary: Facts, { model, levels, event }: ModelParameters): void {
  const { counts = [], classification = [], factors = [], base } = summary;
  const agrees =
    summary.model === model &&
    JSON.stringify(summary.levels ?? []) === JSON.stringify(levels) &&
    (event === undefined || summary.positive === levels[event]) &&
    (base === undefined || levels.includes(base)) &&
    [summary.status === "given" ? levels : counts, ...classification].every((row) => row.length === levels.length) &&
    [0, levels.length].includes(classification.length) &&
    factors.every((factor) => factor.levels.length === factor.counts.length);
  if (!agrees) refuseSaved("summary", "one with the model's own family and levels");
  // A run of gd or sgd may stop at an objective too large to compute.
  if (summary.objective === undefined && summary.status !== "stopped" && summary.status !== "given")
    refuseSaved("summary.objective", "a number");
}

function checkLengths(record: FitRecord, { family, columns, coefficients, intercepts }: ModelParameters): void {
  const { hasIntercept, errors, limits, roots, roles, spreads, covariance } = record;
  const size = coefficients.length + (hasIntercept ? intercepts.length : 0);
  if (errors && errors.length !== size) refuseSaved("errors", `${size} of them`);
  if (limits && limits.length !== 2 * size) refuseSaved("limits", `${2 * size} of them`);
  if (roots && roots.length !== size) refuseSaved("roots", `${size} of them`);
  if (roles?.length !== (family.hasScale ? columns : undefined))
    refuseSaved("roles", "one for each column of a model with nominal or scale terms");
  if (spreads && spreads.length !== columns) refuseSaved("spreads", `${columns} of them`);
  if (!covariance) return;
  const { indices, lower } = covariance;
  if (
    lower.length !== (indices.length * (indices.length + 1)) / 2 ||
    indices.some((index, k) => index >= size || index <= indices[k - 1])
  ) {
    refuseSaved("covariance", "rising indices of parameters, and their lower triangle");
  }
}
