// A model's parameters as JSON. docs/saved-format.md describes each format.

import type { Label } from "../core/data.js";
import { indicesWhere } from "../core/vectors.js";
import type { Design } from "../design/design.js";
import { isNewFormat, savedDesign } from "../design/saved-design.js";
import type { Family } from "../families/family.js";
import type { LinkName } from "../families/links/registry.js";
import { FAMILIES, type FamilyName } from "../families/registry.js";
import { saveAverages } from "./averages.js";
import { type PackedCoefficients, unpackCoefficients } from "./packing.js";
import type { ModelParameters } from "./parameters.js";

/** The latest format, which is the highest that this release reads. */
export const LATEST_FORMAT = 3;

/** A model as JSON. A fitted model adds the key `summary`, and a learner the key `learner`. */
export interface SavedModel {
  /** The earliest format whose readers score this model rightly. */
  format: number;
  kind: FamilyName;
  link: LinkName;
  levels: Label[];
  event: number;
  columns: number;
  needsOffset: boolean;
  fillsZeros: boolean;
  intercepts: number[];
  coefficients: number[];
  /** Where most coefficients are 0, only the others are saved, and these are their indices. */
  places?: number[];
  /** A compact model's rounded coefficients. `places` and `coefficients` then have only the others. */
  packed?: PackedCoefficients;
  /** The default of `predict`. */
  threshold?: number;
  /** The average training row, which `explain` compares a row with. */
  averages?: number[];
  /** Whether rows of numbers may stand for a table of the design's columns. */
  isPositional?: true;
  /** Whether an ordinal model has nominal or scale terms. Format 2 always has. */
  hasScale?: boolean;
  design?: Design;
}

/** A model shares no object with its saved form, which the caller may edit. `structuredClone` would refuse a proxy. */
export function copyOfJson<T>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}

/** A family without a choice of link is saved with the default, which it does not use. */
export function savedLink({ link, withLink }: Family): LinkName {
  return withLink ? (link.name as LinkName) : "logit";
}

/** The coefficients, with 0 for those that are packed. */
function unpackedPart({ coefficients, columns, family }: ModelParameters, packed: PackedCoefficients): Float64Array {
  const rest = coefficients.slice();
  unpackCoefficients(packed, { columns, predictors: family.predictors }, (index) => {
    rest[index] = 0;
  });
  return rest;
}

/** JSON keeps every digit of a number, and loses only the sign of a zero. */
export function saveParameters(parameters: ModelParameters): SavedModel {
  const {
    model,
    family,
    levels,
    event = 0,
    columns,
    intercepts,
    design,
    needsOffset,
    fillsZeros,
    packed,
    threshold,
  } = parameters;
  const coefficients = packed ? unpackedPart(parameters, packed) : parameters.coefficients;
  const places = [...indicesWhere(coefficients.length, (k) => coefficients[k] !== 0)];
  const isMostlyZero = !!packed || 2 * places.length < coefficients.length;
  const isNew = packed || threshold !== undefined || (design && isNewFormat(design, fillsZeros));
  const averages = saveAverages(parameters, isMostlyZero ? places : undefined);
  return {
    format: Math.max(FAMILIES[model].format, family.hasScale ? 2 : 1, isNew ? 3 : 1),
    kind: model,
    link: savedLink(family),
    levels: [...levels],
    event,
    columns,
    needsOffset,
    fillsZeros,
    intercepts: Array.from(intercepts, (value) => value + 0),
    ...(isMostlyZero
      ? { places, coefficients: places.map((k) => coefficients[k]) }
      : { coefficients: Array.from(coefficients, (value) => value + 0) }),
    ...(packed && { packed: { ...packed } }),
    ...(threshold !== undefined && { threshold }),
    ...(averages && { averages }),
    ...(parameters.isPositional && { isPositional: true }),
    ...(isNew && family.hasScale && { hasScale: true }),
    ...(design && { design: copyOfJson(savedDesign(design)) }),
  };
}
