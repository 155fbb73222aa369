// Value labels, which make a factor of a variable if every valid value has one.
import type { ColumnInfo } from "../../core/table.js";
import { forcedType, type ReadOptions } from "../options.js";
import type { NamedColumn } from "../table.js";

/** A value as the file stores it. */
export type Code = string | number;

/** Orders codes of one type. */
function compareCodes(a: Code, b: Code): number {
  return a < b ? -1 : 1;
}

/** The labels as `ColumnInfo` lists them. */
export function listLabels(labels: ReadonlyMap<Code, string>): ColumnInfo["valueLabels"] {
  return Array.from(labels, ([code, label]) => ({ code, label })).sort((a, b) => compareCodes(a.code, b.code));
}

/** The labels as levels in the order of their codes; undefined unless every valid value has a label. */
export function labelledColumn(
  name: string,
  codes: readonly (Code | null)[],
  labels: ReadonlyMap<Code, string>,
  options: ReadOptions,
): NamedColumn | undefined {
  const type = forcedType(options, name);
  if (labels.size === 0 || type === "number") return undefined;
  const present = [...new Set(codes)].filter((code) => code !== null).sort(compareCodes);
  const isLabelled = present.length > 0 && present.every((code) => labels.has(code));
  // A model that knows the column by its labels must meet them again, even beside a new code.
  if (!isLabelled && (type !== "text" || options.types === "text")) return undefined;
  const levels = levelNames(present, labels);
  const valueLabels = listLabels(new Map(Array.from(labels, ([code, label]) => [code, levels.get(code) ?? label])));
  const values = codes.map((code) => (code === null ? null : (levels.get(code) as string)));
  return { name, values, info: { order: [...levels.values()], valueLabels } };
}

/** The name of each code's level. Codes that share a label are still different levels. */
function levelNames(codes: readonly Code[], labels: ReadonlyMap<Code, string>): Map<Code, string> {
  const uses = new Map<string | undefined, number>();
  for (const code of codes) uses.set(labels.get(code), (uses.get(labels.get(code)) ?? 0) + 1);
  const nameOf = (code: Code): string => {
    const label = labels.get(code);
    if (label === undefined) return String(code);
    return uses.get(label) === 1 ? label : `${label} (${code})`;
  };
  return new Map(codes.map((code) => [code, nameOf(code)]));
}
