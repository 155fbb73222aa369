// Checks what a saved model says of its fit, so that a damaged one is refused when it is loaded, not when it is printed.

import * as v from "valibot";
import { faultOf } from "../core/schema.js";
import type { Parameters } from "./parameters.js";
import type { FitRecord } from "./record.js";
import { refuseSaved } from "./saved-parameters.js";

const RECORD = v.partial(
  v.object({
    summary: v.any(),
    hasIntercept: v.any(),
    aliasedColumns: v.any(),
    errors: v.any(),
    limits: v.any(),
    roles: v.any(),
    spreads: v.any(),
    trace: v.any(),
  }),
);

/** A checked copy of a saved model's record. */
export function restoreRecord(
  saved: object,
  { kind, levels, event, columns, coefficients, intercepts, isFlexible }: Parameters,
): FitRecord {
  const fault = faultOf(RECORD, saved);
  if (fault) refuseSaved(fault.keys.join("."));
  const entries = Object.entries(saved).filter(([key]) => Object.hasOwn(RECORD.entries, key));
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
