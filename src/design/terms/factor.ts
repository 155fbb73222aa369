import * as v from "valibot";
import type { Label } from "../../core/data.js";
import { formatIsoDate, parseIsoDate } from "../../core/dates.js";
import { refuse } from "../../core/error.js";
import { label, nonNegative } from "../../core/schema.js";
import { pick } from "../../core/vectors.js";
import { column, phrase, quote, quoteList, useOption } from "../../core/wording.js";
import { NO_BAND_LABEL } from "../bands.js";
import { adviceFor, codeCells, isLabel, labelOf } from "../cells.js";
import { renameLevels } from "../codes.js";
import type { Columns } from "../column-types.js";
import { AVERAGE_LEVEL, NO_LEVEL, type Variable } from "../design.js";
import { cellsOf, isBands } from "../expression.js";
import { findLevel, findSimilarLevel, indexByKey, keyOf } from "../level-index.js";
import { levelName } from "../level-spelling.js";
import { cellOptions } from "../options.js";
import { OTHER_LEVEL } from "../rare-levels.js";
import { checkUnambiguous, refuseCell } from "../refusals.js";
import { refuseSimilarLabel } from "../similar-levels.js";
import { valueLabelsOf } from "../value-labels.js";
import type { ReadPolicy, Term } from "./term.js";

/** A learnt factor. */
export type Factor = Variable & Required<Pick<Variable, "levels">>;

/** A factor has an indicator column for each level. The encoder leaves out the reference level, where a term has one. */
export const factorTerm: Term = {
  key: "levels",
  schema: v.pipe(
    v.object({
      levels: v.array(v.nullable(label)),
      counts: v.optional(v.array(nonNegative)),
      isDate: v.optional(v.literal(true)),
      isPooled: v.optional(v.literal(true)),
      unseenLevels: v.optional(cellOptions.unseenLevels.schema),
      similarLevels: v.optional(cellOptions.similarLevels.schema),
    }),
    v.check(({ levels, counts }) => !counts || counts.length === levels.length, "a count for each level"),
    v.check(({ levels, isPooled }) => !isPooled || levels.includes(OTHER_LEVEL), "a level for the pooled ones"),
  ),
  variation: "levels",
  plainInput: "level",
  read,
  encoder: (_, input, out) => (row) => {
    const level = (input as ArrayLike<number>)[row];
    if (Number.isNaN(level)) return -1;
    out.indices[0] = level;
    out.values[0] = 1;
    return level < 0 ? 0 : 1;
  },
  size: ({ levels }: Factor) => levels.length,
  storedValues: () => 1,
  label: ({ levels }: Factor, index) => levelName(levels[index]),
  isNewFormat: ({ levels, counts, unseenLevels = "error", similarLevels, isPooled }: Factor, fillsZeros) =>
    !!isPooled ||
    unseenLevels !== "error" ||
    similarLevels === "merge" ||
    (fillsZeros && !!counts && !levels.includes(null)),
};

/** A date's level is its ISO text, whether it came as text, as a `Date` or from a file. */
export function asLevel({ isDate }: Variable, label: Label | null): Label | null {
  if (!isDate || label === null) return label;
  return formatIsoDate(typeof label === "number" ? label : parseIsoDate(String(label))) ?? label;
}

/** The index of the level that a label stands for, or -1. An SPSS code stands for its value label, and the reverse. */
export function indexOfLabel(
  factor: Variable,
  label: Label | null,
  table?: Columns,
  similar = factor.similarLevels,
): number {
  const { levels = [], value } = factor;
  const level = asLevel(factor, label);
  let index = findLevel(levels, level);
  if (index < 0 && similar === "merge") index = findSimilarLevel(levels, level);
  if (index >= 0 || label === null || !table || typeof value !== "string") return index;
  const pair = valueLabelsOf(table, value)?.find((pair) => pair.label === label || String(pair.code) === String(label));
  return pair ? findLevel(levels, pair.label === label ? pair.code : pair.label) : -1;
}

/** The index of the level that takes the labels which a factor has no level for, or -1. */
export function pooledIndex({ levels = [], isPooled }: Variable): number {
  return isPooled ? findLevel(levels, OTHER_LEVEL) : -1;
}

function read(variable: Factor, table: Columns, policy: ReadPolicy): Float64Array {
  const { name, value, levels } = variable;
  const { fillsZeros, unseenLevels = variable.unseenLevels, similarLevels = variable.similarLevels } = policy;
  const { levels: labels, codes } = renameLevels(codeCells(cellsOf(variable, table)), labelOf);
  const doubtful = table.info?.[value as string]?.ambiguousMissing;
  // Numbers that a file could not read would all pass for new levels.
  if (typeof levels[0] === "number" && !table.isUnrecorded) checkUnambiguous(table, value as string);

  const indexOfOther = (label: Label | null, code: number): number => {
    const row = (): number => codes.indexOf(code);
    if (label !== null && !isLabel(label))
      refuseCell(table, value as string, row(), adviceFor(label, "use one of its levels"));
    const index = indexOfLabel(variable, label, table, similarLevels);
    if (index >= 0) return index;
    // A model of version 0.3.0 has no counts, and gives a filled blank that it never saw no effect.
    if (label === null) return fillsZeros ? (variable.counts ? AVERAGE_LEVEL : NO_LEVEL) : NaN;
    if (doubtful?.includes(label as string)) return indexOfOther(null, code);
    if (unseenLevels === "missing" && !variable.isPooled) return NaN;
    if (!similarLevels && findSimilarLevel(levels, label) >= 0)
      refuseSimilarLabel(name, levels, label, table.locate(row()));
    if (variable.isPooled) return pooledIndex(variable);
    if (unseenLevels === "average") return AVERAGE_LEVEL;
    const isOutside = label === NO_BAND_LABEL && isBands(value);
    refuse(
      "unseen-level",
      isOutside
        ? phrase`Column ${column(name)} is in none of its bands in ${table.locate(row())}.`
        : phrase`Column ${column(name)} is ${quote(asLevel(variable, label))} in ${table.locate(row())}, which the model never saw.`,
      `use ${isBands(value) ? "a value in " : ""}one of ${quoteList(levels)}`,
      useOption("unseenLevels", "missing"),
      useOption("unseenLevels", "average"),
    );
  };

  const known = indexByKey(levels);
  const indices = new Float64Array(labels.length);
  for (let code = 0; code < labels.length; code++) {
    const label = labels[code];
    indices[code] =
      (label === null || isLabel(label) ? known.get(keyOf(label)) : undefined) ?? indexOfOther(label, code);
  }
  return pick(indices, codes);
}
