// The changes of one predictor, in all terms at once, whose effects `marginalEffects` averages.
import { exp, log, nearestPowerOfTwo, power } from "../core/elementary.js";
import { largest, tabulate } from "../core/vectors.js";
import type { Columns } from "./column-types.js";
import type { Input } from "./design.js";
import { type Expression, evaluateExpression, numberColumnsIn, type OPERATIONS } from "./expression.js";
import { levelName } from "./level-spelling.js";
import { numericTerm } from "./terms/numeric.js";
import { termOf } from "./terms/registry.js";
import type { LearntVariable } from "./trainers/trainer.js";

/** A factor's levels, with its reference first. */
export interface LevelChange {
  variable: number;
  levels: { term: string; code: number }[];
}

/** A small step in one column. */
export interface NumberChange {
  term: string;
  /** The variables that move with it. */
  variables: number[];
  /** Where that is the column itself and no other: the width of a step. */
  width?: number | undefined;
  /** Nothing for a predictor that has no derivative. */
  step(): Step | undefined;
}

/** How far apart a step's ends are in each row, and the inputs at a share of that from the row. */
export interface Step {
  widths: Float64Array;
  inputsAt(share: number): Input[];
}

/** What is changed of one predictor. */
export type Change = LevelChange | NumberChange;

/** The derivative of each operation, from its operands a and b and their derivatives. Comparisons have none. */
const DERIVATIVES: { [Name in keyof typeof OPERATIONS]?: (a: number, da: number, b: number, db: number) => number } = {
  "+": (_, da, __, db) => da + db,
  "-": (_, da, __, db) => da - db,
  "*": (a, da, b, db) => da * b + a * db,
  "/": (a, da, b, db) => (da - (a * db) / b) / b,
  "^": (a, da, b, db) => (da && da * b * power(a, b - 1)) + (db && db * log(a) * power(a, b)),
  abs: (a, da) => Math.sign(a) * da,
  exp: (a, da) => exp(a) * da,
  log: (a, da) => da / a,
};

function derivative(value: Expression, column: string, table: Columns): Float64Array {
  if (!Array.isArray(value)) return new Float64Array(table.rows).fill(Number(value === column));
  const [, left, right = left] = value;
  const [a, b] = [left, right].map((operand) => evaluateExpression({ name: column, value: operand }, table));
  const da = derivative(left, column, table);
  const db = right === left ? da : derivative(right, column, table);
  return a.map((_, i) => DERIVATIVES[value[0]]?.(a[i], da[i], b[i], db[i]) ?? 0);
}

/** A central difference over this share of a variable's range is good to about nine digits. */
export const STEP_SHARE = 1e-5;

function spreadOf(x: Float64Array): number {
  let spread = 0;
  for (let i = 0; i < x.length; i++) spread = Math.max(spread, Math.abs(x[i] - x[0]));
  return spread || Math.abs(x[0]) || 1;
}

/** A step that is a power of two is not rounded when it is added. `rate` is the share of a range for each unit. */
const widthAt = (rate: number): number => (rate ? nearestPowerOfTwo(STEP_SHARE / rate) : 1);

/** Variables move along their tangents, so that no step leaves a function's domain or jumps at a comparison. */
function stepIn(column: string, variables: number[], learnt: LearntVariable[], table: Columns): Step | undefined {
  const rates = new Float64Array(table.rows);
  const tangents = learnt.map(({ variable, input }, k) => {
    if (!variables.includes(k)) return undefined;
    const tangent = derivative(variable.value, column, table);
    const spread = spreadOf(input as Float64Array);
    for (let i = 0; i < rates.length; i++) rates[i] = Math.max(rates[i], Math.abs(tangent[i]) / spread);
    return tangent;
  });
  const fastest = largest(rates);
  if (!(fastest > 0 && fastest < Infinity)) return undefined;
  const widths = rates.map(widthAt);
  const inputsAt = (share: number): Input[] =>
    learnt.map(({ input }, k) => {
      const tangent = tangents[k];
      return tangent ? tabulate(table.rows, (i) => (input as Float64Array)[i] + share * widths[i] * tangent[i]) : input;
    });
  return { widths, inputsAt };
}

/** Each factor's levels, and a small step in each numeric column, in the formula's order. */
export function* changesOf(learnt: LearntVariable[], table: Columns): Generator<Change> {
  const numberColumns = learnt.map(({ variable }) =>
    termOf(variable).variation === "numeric" ? numberColumnsIn(variable.value) : [],
  );
  const done = new Set<string>();
  for (const [index, { variable, input, reference = 0 }] of learnt.entries()) {
    const { name, value } = variable;
    const kind = termOf(variable);
    if (variable.levels) {
      const levels = variable.levels.map((label, code) => ({ term: `${name}[${levelName(label)}]`, code }));
      yield { variable: index, levels: [levels[reference], ...levels.toSpliced(reference, 1)] };
    }
    if (["words", "vector", "numeric"].includes(kind.variation) && numberColumns[index].length === 0)
      yield { term: name, variables: [], step: () => undefined };
    for (const term of numberColumns[index]) {
      if (done.has(term)) continue;
      done.add(term);
      const variables = [...numberColumns.keys()].filter((k) => numberColumns[k].includes(term));
      const isPlain = kind === numericTerm && value === term && variables.length === 1;
      const width = isPlain ? widthAt(1 / spreadOf(input as Float64Array)) : undefined;
      yield { term, variables, width, step: () => stepIn(term, variables, learnt, table) };
    }
  }
}
