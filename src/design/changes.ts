// The changes of one predictor, in all terms at once, whose effects `marginalEffects` averages.
import { exp, log, nearestPowerOfTwo, power } from "../core/elementary.js";
import { largest, tabulate } from "../core/vectors.js";
import type { Columns } from "./columns.js";
import type { Design, Input, Rows } from "./design.js";
import { encoderOf } from "./encoder.js";
import { type Expression, evaluateExpression, numberColumnsIn, type OPERATIONS } from "./expression.js";
import { levelName } from "./levels.js";
import { termOf } from "./terms/registry.js";
import type { LearntVariable } from "./trainers/trainer.js";

/** The rows before and after one predictor is changed. */
export interface Change {
  term: string;
  /** Left out for a predictor that has no derivative. */
  ends?: Rows[];
  /** How far apart the ends are in each row. Left out for a change of level. */
  widths?: Float64Array;
}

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

/** Each factor's levels against its reference, and a small step in each numeric column, in the formula's order. */
export function* changesOf(design: Design, learnt: LearntVariable[], table: Columns): Generator<Change> {
  const encoder = (inputAt: (given: Input, index: number) => Input) =>
    encoderOf(
      design,
      learnt.map(({ input }, index) => inputAt(input, index)),
    );
  const done = new Set<string>();
  for (const [index, { variable, reference = 0 }] of learnt.entries()) {
    const { name, value, levels } = variable;
    const { variation } = termOf(variable);
    const atLevel = (level: number) =>
      encoder((given, k) => (k === index ? new Int32Array(table.rows).fill(level) : given));
    for (const [level, label] of levels?.entries() ?? [])
      if (level !== reference)
        yield { term: `${name}[${levelName(label)}]`, ends: [atLevel(reference), atLevel(level)] };
    if (variation === "words" || variation === "vector") yield { term: name };
    if (variation !== "numeric") continue;
    if (numberColumnsIn(value).length === 0) yield { term: name };
    for (const term of numberColumnsIn(value)) {
      if (done.has(term)) continue;
      done.add(term);
      // Variables move along their tangents, so that no step leaves a function's domain or jumps at a comparison.
      const rates = new Float64Array(table.rows);
      const tangents = learnt.map(({ variable: other, input }) => {
        if (termOf(other).variation !== "numeric" || !numberColumnsIn(other.value).includes(term)) return undefined;
        const tangent = derivative(other.value, term, table);
        const x = input as Float64Array;
        const spread = largest(x.map((value) => value - x[0])) || Math.abs(x[0]) || 1;
        for (let i = 0; i < rates.length; i++) rates[i] = Math.max(rates[i], Math.abs(tangent[i]) / spread);
        return tangent;
      });
      // A step that is a power of two is not rounded when it is added.
      const widths = rates.map((rate) => (rate ? nearestPowerOfTwo(STEP_SHARE / rate) : 1));
      const moved = (share: number) =>
        encoder((given, k) => {
          const tangent = tangents[k];
          return tangent
            ? tabulate(table.rows, (i) => (given as Float64Array)[i] + share * widths[i] * tangent[i])
            : given;
        });
      const fastest = largest(rates);
      yield fastest > 0 && fastest < Infinity ? { term, ends: [moved(-0.5), moved(0.5)], widths } : { term };
    }
  }
}
