import * as v from "valibot";
import { refuse, refuseOption } from "../../core/error.js";
import { label } from "../../core/schema.js";
import { tabulate } from "../../core/vectors.js";
import { column, option, phrase, quote, quoteList, useOption } from "../../core/wording.js";
import { type Cases, labelsOf } from "../cases.js";
import { type Columns, labelOf } from "../columns.js";
import type { Variable } from "../design.js";
import { cellsOf } from "../expression.js";
import { expressionOf, nameOf, onlyOperand } from "../formula/arithmetic.js";
import { indexByKey, indexOrAppend, keyOf } from "../level-index.js";
import { type Coded, codeValues, countLevels, levelName, sortCoded } from "../levels.js";
import { type DesignOptions, refersToLast } from "../options.js";
import { factorWarnings, refuseIdentifiers } from "../suspicions.js";
import type { Extension, LearntVariable, ReadPolicy, Term, TrainingRows, VariableData, VariableSpec } from "./term.js";

type Factor = Variable & Required<Pick<Variable, "levels">>;

/** A factor has an indicator column for each level. The encoder leaves out the reference level, where a term has one. */
export const factorTerm: Term = {
  functions: ["factor", "as.factor"],
  key: "levels",
  schema: v.object({ levels: v.array(v.nullable(label)) }),
  variation: "levels",
  parse(call) {
    // `factor(race)` is named `race`.
    const operand = onlyOperand(call);
    return { term: factorTerm, name: nameOf(operand), value: expressionOf(operand) };
  },
  open,
  start: ({ name, value }) => ({ name, value, levels: [] }),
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
};

/** Whether `factor()` or the option `factors` makes a variable a factor. */
export function isDeclaredFactor({ term, name, value }: VariableSpec, factors: readonly string[] = []): boolean {
  return term ? term === factorTerm : name === value && factors.includes(name);
}

function open(spec: VariableSpec, cases: Cases, options: DesignOptions): VariableData {
  const { name, value } = spec;
  const isDeclared = isDeclaredFactor(spec, options.factors);
  const order = cases.table.info?.[name]?.order;
  const unsorted = codeValues(labelsOf(spec, cases));
  if (!isDeclared && !order) refuseIdentifiers(name, unsorted);
  const coded = sortCoded(unsorted, order);
  const chosen = chosenReference(name, coded, options);

  const learn = ({ rows, weights }: TrainingRows): LearntVariable => {
    const counts = countLevels(coded, weights, rows);
    const levels = coded.levels.filter((_, code) => counts[code] > 0);
    let seen = 0;
    const indices = counts.map((count) => (count > 0 ? seen++ : -1));
    // Blanks are no natural baseline, though their level comes last.
    const last = levels.length - (levels.includes(null) ? 2 : 1);
    const usual = refersToLast(options) ? Math.max(last, 0) : 0;
    return {
      variable: { name, value, levels },
      input: levels.length === counts.length ? coded.codes : coded.codes.map((code) => indices[code]),
      reference: counts[chosen] > 0 ? indices[chosen] : usual,
      counts: counts.filter((count) => count > 0),
    };
  };
  return { warnings: factorWarnings(name, coded, isDeclared), learn, codes: () => coded.codes };
}

/** The code of the level that the option `reference` names for a factor, or -1. */
function chosenReference(name: string, { levels }: Coded, { reference }: DesignOptions): number {
  if (typeof reference !== "object" || !Object.hasOwn(reference, name)) return -1;
  const code = levels.map(levelName).indexOf(String(reference[name]));
  if (code >= 0) return code;
  refuseOption(
    phrase`The ${option("reference")} ${quote(reference[name])} is not a level of ${column(name)} in the used rows.`,
    `use one of ${quoteList(levels)}`,
  );
}

function read(variable: Factor, table: Columns, { fillsZeros, unseenLevels }: ReadPolicy): Float64Array {
  const { name, levels } = variable;
  const cells = cellsOf(variable, table);
  const known = indexByKey(levels);
  const indexOf = (row: number): number => {
    const level = labelOf(cells[row]);
    const index = known.get(keyOf(level));
    if (index !== undefined) return index;
    if (level === null) return fillsZeros ? -1 : NaN;
    if (unseenLevels === "zero") return -1;
    if (unseenLevels === "missing") return NaN;
    refuse(
      "unseen-level",
      phrase`Column ${column(name)} is ${quote(level)} in ${table.locate(row)}, which the model never saw.`,
      `use one of ${quoteList(levels)}`,
      useOption("unseenLevels", "missing"),
      useOption("unseenLevels", "zero"),
    );
  };
  return tabulate(table.rows, indexOf);
}

function extend(variable: Factor, cases: Cases): Extension {
  const before = variable.levels.length;
  const input = Int32Array.from(labelsOf(variable, cases), (level) => indexOrAppend(variable.levels, level));
  const undo = (): void => {
    // A new list, because the index of the longer one is cached.
    variable.levels = variable.levels.slice(0, before);
  };
  return { input, undo };
}
