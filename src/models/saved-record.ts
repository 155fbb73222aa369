// Checks what a saved model says of its fit, so that a damaged one is refused when it is loaded, not when it is printed.
import * as v from "valibot";
import type { Parameters } from "../scoring/parameters.js";
import { refuseSaved } from "../scoring/saved.js";
import { fitOptions } from "./options.js";
import type { FitRecord } from "./record.js";

const [number, text, flag] = [v.number(), v.string(), v.boolean()];
const [numbers, texts] = [v.array(number), v.array(text)];
const positive = v.pipe(number, v.gtValue(0));
const label = fitOptions.positive.schema;

/** An object with some entries that it must have, and some that it may. */
function shape(required: v.ObjectEntries, optional: v.ObjectEntries = {}) {
  return v.looseObject({ ...required, ...v.partial(v.object(optional)).entries });
}

function each(schema: v.GenericSchema, keys: string): v.ObjectEntries {
  return v.entriesFromList(keys.split(" "), schema);
}

const test = (more?: v.ObjectEntries) =>
  shape({ ...each(number, "statistic df p"), ...more }, each(number, "dfResidual logLik"));
const candidate = shape(each(number, "l1 l2 mean se"));

const termTests = v.array(test({ term: text }));

const FACTS = shape(
  {
    model: text,
    outcome: text,
    status: v.picklist(["converged", "separated", "stopped"]),
    iterations: number,
    solver: fitOptions.solver.schema,
    style: fitOptions.style.schema,
    inference: fitOptions.inference.schema,
    cases: shape(each(number, "used dropped"), { filled: number }),
    warnings: v.array(shape(each(text, "code message"))),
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
    marginalEffects: v.array(
      shape({ term: text, estimate: number }, { outcome: text, ...each(number, "se statistic p lower upper") }),
    ),
    vif: v.array(shape({ term: text, ...each(number, "vif df adjusted") })),
    levels: v.array(label),
    units: v.record(text, text),
    weights: shape({ kind: text, total: number }, { name: text }),
    ...each(v.array(shape({ name: text }, each(texts, "columns references"))), "terms scaleTerms"),
    factors: v.array(shape({ name: text, levels: texts, counts: numbers }, { reference: text })),
    penalty: shape({ ...each(number, "l1 l2"), standardize: flag }),
    crossValidation: shape({
      metric: fitOptions.cv.schema.entries.metric.wrapped,
      folds: number,
      candidates: v.array(candidate),
      ...each(candidate, "best oneStandardError"),
    }),
    pseudoR2: shape({}, each(number, "coxSnell nagelkerke mcFadden")),
    patterns: shape(each(number, "count cells empty")),
    classification: v.array(numbers),
    sumsOfSquares: shape({}, each(number, "regression residual total")),
    tests: shape(
      {},
      {
        ...each(test(), "likelihoodRatio pearson deviance parallelLines f"),
        brant: test({ terms: termTests }),
        hosmerLemeshow: test({ groups: v.array(shape(each(v.tuple([number, number]), "observed expected"))) }),
      },
    ),
  },
);

const RECORD = v.object({
  summary: FACTS,
  hasIntercept: flag,
  aliasedColumns: numbers,
  errors: v.optional(v.array(v.nullable(positive))),
  limits: v.optional(v.array(v.nullable(number))),
  roles: v.optional(v.array(v.picklist(["location", "nominal", "scale"]))),
  spreads: v.optional(numbers),
  trace: v.optional(v.array(shape({ ...each(number, "epoch update loss"), weights: numbers }))),
});

/** A checked copy of a saved model's record. */
export function restoreRecord(
  saved: object,
  { kind, levels, columns, coefficients, intercepts, isFlexible }: Parameters,
): FitRecord {
  const { success, output, issues } = v.safeParse(RECORD, saved);
  if (!success) refuseSaved(v.getDotPath(issues[0]) ?? "summary");
  const record = structuredClone(output) as unknown as FitRecord;
  const { summary, hasIntercept, errors, limits, roles, spreads } = record;
  const { counts = [], classification = [] } = summary;
  const isSquare = classification.every((row) => row.length === levels.length && row.length === classification.length);
  const hasLevels = JSON.stringify(summary.levels ?? []) === JSON.stringify(levels) && counts.length === levels.length;
  if (summary.model !== kind || !hasLevels || !isSquare) refuseSaved("summary");
  const size = coefficients.length + (hasIntercept ? intercepts.length : 0);
  if (errors && errors.length !== size) refuseSaved("list of errors");
  if (limits && limits.length !== 2 * size) refuseSaved("list of limits");
  if (roles?.length !== (isFlexible && columns)) refuseSaved("list of roles");
  if (spreads && spreads.length !== columns) refuseSaved("list of spreads");
  return record;
}
