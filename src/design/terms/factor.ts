import * as v from "valibot";
import { valueForColumn } from "../../core/column-names.js";
import type { Label } from "../../core/data.js";
import { formatIsoDate, parseIsoDate } from "../../core/dates.js";
import { refuse, refuseOption } from "../../core/error.js";
import { label, nonNegative } from "../../core/schema.js";
import type { ColumnInfo } from "../../core/table.js";
import { column, option, phrase, quote, quoteList, useOption } from "../../core/wording.js";
import { NO_BAND_LABEL } from "../bands.js";
import { type Cases, codedLabelsOf } from "../cases.js";
import { adviceFor, codeCells, isLabel, labelOf } from "../cells.js";
import { type Coded, numbersByCode, recode, renameLevels } from "../codes.js";
import type { Columns } from "../columns.js";
import { AVERAGE_LEVEL, NO_LEVEL, type Variable } from "../design.js";
import { cellsOf, isBands, type Named } from "../expression.js";
import { expressionOf, nameOf, onlyOperand } from "../formula/arithmetic.js";
import { bandsOfCall } from "../formula/cut.js";
import { findLevel, findSimilarLevel, indexByKey, keyOf } from "../level-index.js";
import { inOrder, ordersByColumn } from "../level-order.js";
import { countLevels, levelName, sortCoded } from "../levels.js";
import { cellOptions, type DesignOptions, refersToLast } from "../options.js";
import { OTHER_LEVEL, poolRareLevels } from "../rare-levels.js";
import { checkMissingIsClear, checkUnambiguous, refuseCell } from "../refusals.js";
import { mergeSpellings, refuseSimilarLabel } from "../similar-levels.js";
import { checkUndeclaredFactor, factorWarnings } from "../suspicions.js";
import type { Extension, LearntVariable, ReadPolicy, Term, TrainingRows, VariableData, VariableSpec } from "./term.js";

type Factor = Variable & Required<Pick<Variable, "levels">>;

/** A factor has an indicator column for each level. The encoder leaves out the reference level, where a term has one. */
export const factorTerm: Term = {
  functions: ["factor", "as.factor", "cut"],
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
  parse(call) {
    // `factor(race)` is named `race`, and `cut(age, c(0, 20, Inf))` is named `age`.
    if (call.head === "cut")
      return { term: factorTerm, name: nameOf(call.operands[0]), value: bandsOfCall(call), call: call.printed };
    const operand = onlyOperand(call);
    return { term: factorTerm, name: nameOf(operand), value: expressionOf(operand) };
  },
  open,
  start: (spec, cases, options) => ({ ...settingsOf(spec, cases, options), levels: [], counts: [] }),
  extend,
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
  labels: ({ levels }: Factor) => levels.map(levelName),
  isNewFormat: ({ levels, counts, unseenLevels = "error", similarLevels, isPooled }: Factor, fillsZeros) =>
    !!isPooled ||
    unseenLevels !== "error" ||
    similarLevels === "merge" ||
    (fillsZeros && !!counts && !levels.includes(null)),
};

/** Whether `factor()` or the option `factors` makes a variable a factor. */
export function isDeclaredFactor({ term, name, value }: VariableSpec, factors: readonly string[] = []): boolean {
  return term ? term === factorTerm : name === value && factors.includes(name);
}

/** All of a factor but its levels. */
function settingsOf({ name, value }: VariableSpec, cases: Cases, options: DesignOptions): Variable {
  const { unseenLevels, similarLevels } = options;
  return {
    name,
    value,
    ...(cases.daysOf(value as string) && { isDate: true }),
    ...(unseenLevels && { unseenLevels }),
    ...(similarLevels && { similarLevels }),
  };
}

/** A date's level is its ISO text, whether it came as text, as a `Date` or from a file. */
function asLevel({ isDate }: Variable, label: Label | null): Label | null {
  if (!isDate || label === null) return label;
  return formatIsoDate(typeof label === "number" ? label : parseIsoDate(String(label))) ?? label;
}

/** The levels in the order that `cut()` or a file gives them, if either does. */
export function naturalOrder({ name, value }: Named, table: Columns): Pick<ColumnInfo, "order" | "isUnordered"> {
  return isBands(value) ? { order: value.labels } : (table.info?.[name] ?? {});
}

/** A factor's usable rows, with its levels in their order. */
function sortedLevelsOf(spec: VariableSpec, settings: Variable, cases: Cases, options: DesignOptions): Coded {
  const { name } = spec;
  const { table } = cases;
  const { order, isUnordered } = naturalOrder(spec, table);
  checkMissingIsClear(table, spec.value as string);
  const unsorted = renameLevels(codedLabelsOf(spec, cases), (level) => asLevel(settings, level));
  if (!isDeclaredFactor(spec, options.factors) && (!order || isUnordered))
    checkUndeclaredFactor(name, unsorted, cases, !!options.rareLevels);
  const merged = mergeSpellings(unsorted, phrase`Column ${column(name)}`, options.similarLevels, cases.weights);
  const listed = valueForColumn(ordersByColumn(options.order), name);
  if (!listed) return sortCoded(merged, order);
  const levels = merged.levels.filter((level) => level !== null);
  const spelt = listed.map((label) => levels[indexOfLabel({ ...settings, levels }, label, table)] ?? label);
  return sortCoded(merged, inOrder(levels, spelt, name).map(String));
}

function open(spec: VariableSpec, cases: Cases, options: DesignOptions): VariableData {
  const settings = settingsOf(spec, cases, options);
  const all = sortedLevelsOf(spec, settings, cases, options);
  const fewest = isBands(spec.value) ? undefined : options.rareLevels;
  const pool = (training: TrainingRows): Coded => (fewest && poolRareLevels(all, fewest, training)) || all;
  const whole = pool({ rows: undefined, weights: cases.weights, frequencies: cases.frequencies });
  const chosenLevel = whole.levels[chosenReference({ ...settings, levels: whole.levels }, cases.table, options)];
  // Where no level is rare, none takes the unseen ones.
  if (fewest) settings.unseenLevels ??= "average";

  const learn = (training: TrainingRows): LearntVariable => {
    const { rows, weights } = training;
    const coded = rows || weights !== cases.weights ? pool(training) : whole;
    const counts = countLevels(coded, weights, rows);
    const levels = coded.levels.filter((_, code) => counts[code] > 0);
    let seen = 0;
    const indices = new Int32Array(counts.map((count) => (count > 0 ? seen++ : AVERAGE_LEVEL)));
    const isPooled = coded !== all;
    // Neither blanks nor pooled levels are a natural baseline, though they come last.
    const last = levels.length - 1 - Number(levels.includes(null)) - Number(isPooled);
    const chosen = chosenLevel === undefined ? -1 : levels.indexOf(chosenLevel);
    return {
      variable: { ...settings, ...(isPooled && { isPooled }), levels, counts: counts.filter((count) => count > 0) },
      input: levels.length === counts.length ? coded.codes : recode(coded.codes, indices),
      reference: chosen >= 0 ? chosen : refersToLast(options) ? Math.max(last, 0) : 0,
    };
  };
  const warnings = factorWarnings(spec.name, whole, isDeclaredFactor(spec, options.factors), cases);
  return { warnings, learn, codes: () => whole.codes };
}

/** The code of the level that the option `reference` names for a factor, or -1. */
function chosenReference(factor: Factor, table: Columns, { reference }: DesignOptions): number {
  const { name, levels } = factor;
  if (typeof reference !== "object" || !Object.hasOwn(reference, name)) return -1;
  const found = indexOfLabel(factor, reference[name], table);
  const code = found < 0 && reference[name] === levelName(null) ? levels.indexOf(null) : found;
  if (code >= 0) return code;
  refuseOption(
    phrase`The ${option("reference")} ${quote(reference[name])} is not a level of ${column(name)} in the used rows.`,
    `use one of ${quoteList(levels)}`,
  );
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
  if (index >= 0 || label === null || typeof value !== "string") return index;
  const pair = (table?.info?.[value]?.valueLabels ?? table?.recordOf?.(value)?.valueLabels)?.find(
    (pair) => pair.label === label || String(pair.code) === String(label),
  );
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
  return numbersByCode(codes, indices);
}

function extend(variable: Factor, cases: Cases): Extension {
  const { table, weights } = cases;
  const before = variable.levels.length;
  const isFirstDate =
    !variable.isDate &&
    variable.counts &&
    cases.daysOf(variable.value as string) &&
    variable.levels.every((level) => level === null);
  const undo = (): void => {
    // A new list, because the index of the longer one is cached.
    if (variable.levels.length > before) variable.levels = variable.levels.slice(0, before);
    variable.counts?.splice(before);
    if (isFirstDate) delete variable.isDate;
  };
  checkMissingIsClear(table, variable.value as string);
  if (isFirstDate) variable.isDate = true;
  const { levels, codes } = codedLabelsOf(variable, cases);
  const indices = levels.map((label, code) => {
    const index = indexOfLabel(variable, label, table);
    if (index >= 0) return index;
    // A learner of version 0.3.0 has no counts, and has always kept such levels apart.
    if (!variable.similarLevels && variable.counts && findSimilarLevel(variable.levels, label) >= 0) {
      const known = variable.levels;
      undo();
      refuseSimilarLabel(variable.name, known, label, table.locate(codes.indexOf(code)));
    }
    if (variable.isPooled && label !== null) return pooledIndex(variable);
    variable.counts?.push(0);
    return variable.levels.push(asLevel(variable, label)) - 1;
  });
  const input = recode(codes, new Int32Array(indices));
  const observe = (row: number, count?: number): void => {
    // A sampling weight counts here too, though its step stands for one row.
    const weight = (weights && !cases.frequencies ? weights[row] : count) ?? weights?.[row] ?? 1;
    if (variable.counts) variable.counts[input[row]] += weight;
  };
  return { input, undo, observe };
}
