// A model as contrasts see it.

import { range } from "../core/vectors.js";
import { columnsIn } from "../design/expression.js";
import { DesignRows } from "../inference/contrasts/design-rows.js";
import type { SparseVector } from "../inference/contrasts/directions.js";
import type { Estimates } from "../inference/contrasts/estimates.js";
import { covarianceReader } from "./covariance.js";
import { forEachListed, listedTerm } from "./listing.js";
import type { ModelParameters } from "./parameters.js";
import type { FitRecord } from "./record.js";

/** What a model knows of its parameters. */
export function estimatesOf(parameters: ModelParameters, record: FitRecord): Estimates {
  const { family, levels, columns, coefficients, intercepts, design } = parameters;
  const { summary, errors, limits, roots, roles, aliasedColumns, estimability = {} } = record;
  const aliased = new Set(aliasedColumns);
  const base = summary.base === undefined ? -1 : levels.indexOf(summary.base);
  const stored = record.covariance && covarianceReader(record.covariance);
  const varianceOf = (index: number): number | undefined => {
    const error = errors?.[index];
    return error ? error * error : undefined;
  };
  return {
    family,
    design,
    columns,
    roles,
    facts: summary,
    valueAt: (index) => (index < coefficients.length ? coefficients[index] : intercepts[index - coefficients.length]),
    isAliased: aliased.size > 0 ? (column) => aliased.has(column) : undefined,
    isFixed: (index) =>
      index < coefficients.length
        ? aliased.has(index % columns) || Math.floor(index / columns) === base
        : !record.hasIntercept || index - coefficients.length === base,
    covariance: (a, b) => stored?.(a, b) ?? (a === b ? varianceOf(a) : undefined),
    profile:
      limits &&
      ((index) => ({
        lower: limits[2 * index] ?? undefined,
        upper: limits[2 * index + 1] ?? undefined,
        root: roots?.[index] ?? undefined,
      })),
    estimability: {
      aliased: estimability.aliased ?? suspectCoefficients(parameters, aliased).map(alone),
      diverging: estimability.diverging ?? divergingParameters(parameters, record).map(alone),
      withoutError: estimability.withoutError,
    },
  };
}

/** Where the directions themselves are not known, no contrast that involves one of their parameters is estimated. */
function alone(index: number): SparseVector {
  return { indices: [index], values: [1] };
}

/** The coefficients of the terms that share a column of the table with an aliased one. */
function suspectCoefficients({ family, columns, design }: ModelParameters, aliased: Set<number>): number[] {
  let suspects = [...aliased];
  if (design && aliased.size > 0) {
    const rows = new DesignRows(design);
    const damaged = design.terms.filter((_, term) => rows.columnsOf(term).some((column) => aliased.has(column)));
    const names = damaged.flat().flatMap(([index]) => columnsIn(design.variables[index].value));
    suspects = [...new Set(names.flatMap((name) => rows.termsOf(name)))].flatMap((term) => [...rows.columnsOf(term)]);
  }
  return [...range(family.predictors)].flatMap((c) => suspects.map((column) => c * columns + column));
}

function divergingParameters(parameters: ModelParameters, record: FitRecord): number[] {
  const { summary, errors } = record;
  if (!summary.separated) return [];
  const names = new Set(summary.separated);
  const indices: number[] = [];
  forEachListed(parameters, record, (parameter) => {
    if (!errors?.[parameter.index] && names.has(listedTerm(parameter))) indices.push(parameter.index);
  });
  return indices;
}
