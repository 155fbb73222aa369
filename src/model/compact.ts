// `model.compact()`: only what scoring needs, with the coefficients of wide terms rounded.

import * as v from "valibot";
import { checkOptions, type Declarations } from "../core/options.js";
import { largest } from "../core/vectors.js";
import { termStarts } from "../design/design.js";
import { sizeOf, termOf } from "../design/terms/registry.js";
import type { RandomIntercept } from "../results/designs.js";
import { LARGEST_PACKED, type Precision, packCoefficients, unpackCoefficients } from "./packing.js";
import { columnsInUse, type ModelParameters } from "./parameters.js";
import { withoutUnusedWords } from "./pruning.js";
import type { Facts, FitRecord } from "./record.js";

/** The options of `compact`. */
export interface CompactOptions {
  /** Whether a coefficient of a wide term takes one byte, or four. Default: `"int8"`. */
  precision?: Precision | undefined;
}

/** @internal */
export const compactOptions: Declarations<CompactOptions> = {
  precision: { schema: v.picklist(["int8", "f32"]) },
};

/** Rounding a narrower term would save next to nothing. */
const FEWEST_PACKED_COLUMNS = 64;

/** The most that rounding an unnamed predictor's coefficient may move the linear predictor of the average row. */
const LARGEST_SHIFT = 0.01;

/** The columns that may be rounded: those of a wide term that has no number in it, since a number may be of any size. */
function roundableColumns({ design, columns }: ModelParameters): Uint8Array {
  const isRoundable = new Uint8Array(columns);
  if (!design) return isRoundable.fill(Number(columns >= FEWEST_PACKED_COLUMNS));
  const starts = termStarts(design.terms, design.variables.map(sizeOf));
  for (const [t, term] of design.terms.entries()) {
    const hasNumber = term.some(([index]) => termOf(design.variables[index]).variation === "numeric");
    if (starts[t + 1] - starts[t] >= FEWEST_PACKED_COLUMNS && !hasNumber) isRoundable.fill(1, starts[t], starts[t + 1]);
  }
  return isRoundable;
}

/** The parameters with those columns rounded that have a coefficient. */
function rounded(parameters: ModelParameters, precision: Precision): ModelParameters {
  const { columns, coefficients, family, design, averages } = parameters;
  const isRoundable = roundableColumns(parameters);
  const isPacked = columnsInUse(parameters).map((isUsed, j) => isUsed & isRoundable[j]);
  // Unnamed predictors may have any units too, but their means show which are large. Those stay exact.
  const means = design ? undefined : averages;
  const step = largest(coefficients) * (precision === "int8" ? 1 / 64 : 1e-7);
  for (let j = 0; means && j < columns; j++)
    if (Math.abs(means[j]) * step > LARGEST_SHIFT && Math.abs(means[j]) > 1) isPacked[j] = 0;
  const slim = { ...parameters, averages: design && averages, packed: undefined };
  if (!isPacked.includes(1) || largest(coefficients) > LARGEST_PACKED) return slim;
  const packed = packCoefficients(coefficients, isPacked, precision);
  const values = coefficients.slice();
  unpackCoefficients(packed, { columns, predictors: family.predictors }, (index, value) => {
    values[index] = value;
  });
  return { ...slim, coefficients: values, packed };
}

/** What says how a model was fitted and how to read it. None of it grows with the model. */
const KEPT_FACTS = [
  "model",
  "link",
  "ratio",
  "formula",
  "subset",
  "outcome",
  "status",
  "iterations",
  "solver",
  "cases",
  "trials",
  "cluster",
  "matched",
  "survey",
  "fillsMeans",
  "weights",
  "classWeights",
  "hasOffset",
  "levels",
  "counts",
  "positive",
  "base",
  "scaleTerms",
  "textTerms",
  "penalty",
  "firth",
  "objective",
  "warnings",
] as const satisfies readonly (keyof Facts)[];

const withoutInference = ({ lower: _, upper: __, test: ___, ...estimates }: RandomIntercept): RandomIntercept =>
  estimates;

/** A model's parameters and record, made small. */
export function compacted(
  given: ModelParameters,
  full: FitRecord,
  options?: CompactOptions,
): [ModelParameters, FitRecord] {
  const { precision = "int8" } = checkOptions(compactOptions, options);
  const { summary, hasIntercept, aliasedColumns, roles, prunedCoefficients } = full;
  const facts = {
    ...Object.fromEntries(KEPT_FACTS.flatMap((key) => (summary[key] === undefined ? [] : [[key, summary[key]]]))),
    ...(summary.random && { random: withoutInference(summary.random) }),
    style: "plain",
    inference: "none",
    isCompact: true,
  } as Facts;
  const slim: FitRecord = {
    summary: facts,
    hasIntercept,
    aliasedColumns,
    ...(roles && { roles }),
    ...(prunedCoefficients && { prunedCoefficients }),
  };
  const [parameters, record] = withoutUnusedWords(given, slim) ?? [given, slim];
  return [given.packed?.precision === precision ? given : rounded(parameters, precision), record];
}
