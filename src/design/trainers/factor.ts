import { valueForColumn } from "../../core/column-names.js";
import { refuseOption } from "../../core/error.js";
import type { ColumnInfo } from "../../core/table.js";
import { pick } from "../../core/vectors.js";
import { column, option, phrase, quote, quoteList } from "../../core/wording.js";
import { codedLabelsOf } from "../case-labels.js";
import type { Cases } from "../cases.js";
import { type Coded, renameLevels } from "../codes.js";
import type { Columns } from "../column-types.js";
import { AVERAGE_LEVEL, type Variable } from "../design.js";
import { isBands, type Named } from "../expression.js";
import { expressionOf, nameOf, onlyOperand } from "../formula/arithmetic.js";
import { bandsOfCall } from "../formula/cut.js";
import { findSimilarLevel } from "../level-index.js";
import { inOrder, ordersByColumn } from "../level-order.js";
import { levelName } from "../level-spelling.js";
import { countLevels, sortCoded } from "../levels.js";
import { type DesignOptions, namedReference, refersToLast } from "../options.js";
import { poolRareLevels } from "../rare-levels.js";
import { checkMissingIsClear } from "../refusals.js";
import { mergeSpellings, refuseSimilarLabel } from "../similar-levels.js";
import { checkUndeclaredFactor, factorWarnings } from "../suspicions.js";
import { asLevel, type Factor, factorTerm, indexOfLabel, pooledIndex } from "../terms/factor.js";
import type { Extension, LearntVariable, TermTrainer, TrainingRows, VariableData, VariableSpec } from "./trainer.js";
import { allRowsOf } from "./trainer.js";

/** Learns a factor's levels, their order and its reference. */
export const factorTrainer: TermTrainer = {
  term: factorTerm,
  functions: ["factor", "as.factor", "cut"],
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
  const whole = pool(allRowsOf(cases));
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
      input: levels.length === counts.length ? coded.codes : pick(indices, coded.codes),
      reference: chosen >= 0 ? chosen : refersToLast(options) ? Math.max(last, 0) : 0,
    };
  };
  const warnings = factorWarnings(spec.name, whole, isDeclaredFactor(spec, options.factors), cases);
  return { warnings, learn, codes: () => whole.codes };
}

/** The code of the level that the option `reference` names for a factor, or -1. */
function chosenReference(factor: Factor, table: Columns, options: DesignOptions): number {
  const { name, levels } = factor;
  const reference = namedReference(name, options);
  if (reference === undefined) return -1;
  const found = indexOfLabel(factor, reference, table);
  const code = found < 0 && reference === levelName(null) ? levels.indexOf(null) : found;
  if (code >= 0) return code;
  refuseOption(
    phrase`The ${option("reference")} ${quote(reference)} is not a level of ${column(name)} in the used rows.`,
    `use one of ${quoteList(levels)}`,
  );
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
  const input = pick(new Int32Array(indices), codes);
  const observe = (row: number, count?: number): void => {
    // A sampling weight counts here too, though its step stands for one row.
    const weight = (weights && !cases.frequencies ? weights[row] : count) ?? weights?.[row] ?? 1;
    if (variable.counts) variable.counts[input[row]] += weight;
  };
  return { input, undo, observe };
}
