// Reads a saved model's parameters, and checks every part of them.

import * as v from "valibot";
import { refuse } from "../core/error.js";
import { faultOf, finite, label, nonNegative, wholeFrom } from "../core/schema.js";
import { quote } from "../core/wording.js";
import { type Design, MOST_COEFFICIENTS, widthOf } from "../design/design.js";
import { designSchema } from "../design/saved-design.js";
import { sizeOf } from "../design/terms/registry.js";
import type { FamilyDefinition } from "../families/family.js";
import { LINK_NAMES, LINKS } from "../families/links/registry.js";
import { FAMILIES, FAMILY_NAMES } from "../families/registry.js";
import { restoreAverages } from "./averages.js";
import { packedSchema, unpackCoefficients } from "./packing.js";
import type { ModelParameters } from "./parameters.js";
import { copyOfJson, LATEST_FORMAT, type SavedModel } from "./saved-form.js";
import { predictOptions } from "./scoring-options.js";

const UNCHANGED = "use what toJSON() gave, unchanged";

/** Refuses a saved model whose `key` is not as it was written. */
export function refuseSaved(key: string, expected: string): never {
  refuse("invalid-model", `The saved model has a bad ${quote(key)}. Expected ${expected}.`, UNCHANGED);
}

/** Refuses a saved model, or its part under `key`, that does not fit a schema. */
export function checkSaved(schema: v.GenericSchema, value: unknown, key?: string): void {
  const fault = faultOf(schema, value);
  if (!fault) return;
  const path = quote((key ? [key, ...fault.keys] : fault.keys).join("."));
  if (fault.found === undefined) refuse("invalid-model", `The saved model has no ${path}.`, UNCHANGED);
  refuse("invalid-model", `The saved model's ${path} is ${quote(fault.found)}. Expected ${fault.expected}.`, UNCHANGED);
}

/** Reads a saved model from its text or its object, and checks the format number. */
export function parseSaved(source: unknown): SavedModel {
  let saved: SavedModel | undefined;
  try {
    saved = typeof source === "string" ? JSON.parse(source) : ((source as { toJSON?(): unknown }).toJSON?.() ?? source);
  } catch {
    refuse("invalid-model", "The saved model is not JSON text, or not the whole of it.", UNCHANGED);
  }
  const format: unknown = saved?.format;
  if (typeof format === "number" && format > LATEST_FORMAT) {
    refuse("invalid-model", `The saved model has the newer format ${quote(format)}.`, "update fastlogit");
  }
  checkSaved(wholeFrom(1), format, "format");
  return saved as SavedModel;
}

const parametersSchema = v.object({
  kind: v.picklist(FAMILY_NAMES),
  link: v.picklist(LINK_NAMES),
  levels: v.pipe(
    v.array(label),
    v.check((levels) => new Set(levels).size === levels.length, "levels that differ"),
  ),
  columns: wholeFrom(0),
  needsOffset: v.boolean(),
  fillsZeros: v.boolean(),
  intercepts: v.array(finite),
  coefficients: v.array(finite),
  places: v.optional(v.array(wholeFrom(0))),
  averages: v.optional(v.array(finite)),
  packed: v.optional(packedSchema),
  threshold: v.optional(predictOptions.threshold.schema),
  isPositional: v.optional(v.literal(true)),
  hasScale: v.optional(v.boolean()),
  design: v.optional(designSchema),
});

/** The fewest and the most levels. A learner that has met one class is saved as a softmax over that one. */
function levelRange({ outcome }: FamilyDefinition): { fewest: number; most: number } {
  if (outcome.kind === "numbers") return { fewest: 0, most: 0 };
  if (outcome.kind === "labels") return { fewest: 1, most: Infinity };
  return { fewest: outcome.levels === "unordered" ? 1 : 2, most: outcome.levels === "two" ? 2 : Infinity };
}

/** The parameters of a saved model. They share nothing with it. */
export function restoreParameters(saved: SavedModel): ModelParameters {
  checkSaved(parametersSchema, saved);
  const { kind: model, link, levels, columns, intercepts, design, needsOffset, fillsZeros } = saved;
  const definition = FAMILIES[model];
  const hasScale = saved.format === 2 || saved.hasScale;
  if (hasScale && !(definition.options.includes("scale") && design))
    refuseSaved("format", "that of a model without scale terms");
  const { fewest, most } = levelRange(definition);
  if (levels.length < fewest || levels.length > most) refuseSaved("levels", `as many as a ${model} model has`);
  const hasEvent = definition.options.includes("positive");
  if (hasEvent) checkSaved(v.picklist([0, 1]), saved.event, "event");
  else if (saved.threshold !== undefined && definition.outcome.kind !== "labels")
    refuseSaved("threshold", `none in a ${model} model`);

  const family = definition.create({ levels: levels.length, link: LINKS[link], hasScale });
  if (intercepts.length !== family.intercepts) refuseSaved("intercepts", `${family.intercepts} of them`);
  if (family.hasThresholds && !hasScale && intercepts.some((value, k) => value < intercepts[k - 1])) {
    refuseSaved("intercepts", "thresholds that rise");
  }
  if (design && widthOf(design.terms, design.variables.map(sizeOf)) !== columns)
    refuseSaved("design", `one of ${columns} columns`);
  const coefficients = restoreCoefficients(saved, columns * family.predictors);
  const averages = saved.averages && restoreAverages(saved.averages, { design, columns, family }, saved.places);
  if (saved.averages && !averages) refuseSaved("averages", "as many as were saved");
  return {
    model,
    family,
    levels: [...levels],
    event: hasEvent ? saved.event : undefined,
    columns,
    needsOffset,
    fillsZeros,
    intercepts: new Float64Array(intercepts),
    coefficients,
    ...(averages && { averages }),
    ...(saved.packed && { packed: { ...saved.packed } }),
    ...(saved.threshold !== undefined && { threshold: saved.threshold }),
    ...(saved.isPositional && { isPositional: true }),
    design: design && copyOfJson(design),
    ...(design && !design.columns && { levelCounts: levelCountsOf(saved, design) }),
  };
}

const factorsSchema = v.object({
  summary: v.object({ factors: v.array(v.object({ name: v.string(), counts: v.array(nonNegative) })) }),
});

/** Version 0.3.0 saved the weights of a factor's levels only in the summary. */
function levelCountsOf(saved: unknown, { variables }: Design): ModelParameters["levelCounts"] {
  if (!v.is(factorsSchema, saved)) return undefined;
  const byName = new Map(saved.summary.factors.map(({ name, counts }) => [name, [...counts]]));
  return variables.map(({ name, levels }) =>
    byName.get(name)?.length === levels?.length ? byName.get(name) : undefined,
  );
}

function restoreCoefficients({ coefficients, places, packed, columns }: SavedModel, size: number): Float64Array {
  if (Math.max(size, columns) >= MOST_COEFFICIENTS)
    refuseSaved("columns", `fewer than ${MOST_COEFFICIENTS} coefficients in all`);
  if (places?.some((index, k) => index >= size || index <= places[k - 1]))
    refuseSaved("places", `rising indices below ${size}`);
  const expected = places ? places.length : size;
  if (coefficients.length !== expected) refuseSaved("coefficients", `${expected} of them`);
  const all = new Float64Array(size);
  if (places) for (const [k, index] of places.entries()) all[index] = coefficients[k];
  else all.set(coefficients);
  const set = (index: number, value: number): void => {
    all[index] = value;
  };
  if (packed && !unpackCoefficients(packed, { columns, predictors: size / columns }, set))
    refuseSaved("packed", `coefficients for ${columns} columns`);
  return all;
}
