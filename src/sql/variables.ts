// Each kind of variable in SQL.

import type { Cell, Label } from "../core/data.js";
import { FastlogitError, refuse } from "../core/error.js";
import { addScaled, tabulate } from "../core/vectors.js";
import { quote } from "../core/wording.js";
import { openTable } from "../design/columns.js";
import type { Variable } from "../design/design.js";
import { isBands } from "../design/expression.js";
import { OTHER_LEVEL } from "../design/rare-levels.js";
import { factorTerm } from "../design/terms/factor.js";
import { numericTerm } from "../design/terms/numeric.js";
import { polynomialTerm } from "../design/terms/polynomial.js";
import { termOf } from "../design/terms/registry.js";
import { splineTerm } from "../design/terms/spline.js";
import { splinePieces } from "../design/terms/spline-basis.js";
import type { Term } from "../design/terms/term.js";
import { caseOf, literal, polynomial } from "./arithmetic.js";
import type { LabelReading, SqlCells } from "./cells.js";

/**
 * Writes the sum of a variable's columns times their effects. An effect is a number, or in an interaction the SQL of the
 * other variables. `effectOf` gives that of a weighted sum of the columns, as pairs of a column and its weight.
 */
export type SqlVariable = (effectOf: (weights: [column: number, weight: number][]) => string) => string;

/** The levels of a factor that a missing cell and an unknown label have, or NaN where they leave no prediction. */
export function fallbackLevels(factor: Variable, fillsZeros: boolean): Float64Array {
  const levelOf = (cell: Cell): number => {
    try {
      const table = openTable({ cell: [cell] }, { names: ["cell"] });
      return (factorTerm.read({ ...factor, value: "cell" }, table, { fillsZeros }) as Float64Array)[0];
    } catch (error) {
      if (error instanceof FastlogitError && error.code === "unseen-level") return NaN;
      throw error;
    }
  };
  // SQL is refused for a level with this character, so no level is this one.
  return Float64Array.of(levelOf(null), levelOf("\0"));
}

function readingOf({ value, levels = [], isDate, isPooled, similarLevels }: Variable, cells: SqlCells): LabelReading {
  const all = levels.filter((level): level is Label => level !== null);
  // The pooled level's name says nothing of the column's type. Where it stands alone, text suits any column.
  const labels = isPooled && all.length > 1 ? all.filter((level) => level !== OTHER_LEVEL) : all;
  if (typeof value === "string") return cells.labels(value, labels, { isDate, ignoresCase: similarLevels === "merge" });
  const numberOf = (label: Label): number => (isBands(value) ? value.labels.indexOf(label as string) : Number(label));
  return { subject: cells.value(value), keysOf: (label) => [literal(numberOf(label))] };
}

function factor(
  variable: Variable,
  cells: SqlCells,
  [blank, unknown]: ArrayLike<number> & Iterable<number>,
): SqlVariable {
  const { subject, keysOf } = readingOf(variable, cells);
  return (effectOf) => {
    const effectAt = (level: number): string =>
      Number.isNaN(level) ? "NULL" : effectOf(level < 0 ? [] : [[level, 1]]);
    const [ofBlank, ofUnknown] = [effectAt(blank), effectAt(unknown)];
    const cases = (variable.levels ?? []).flatMap((label, level) => {
      const effect = effectAt(level);
      return label === null || effect === ofUnknown ? [] : keysOf(label).map((key): [string, string] => [key, effect]);
    });
    const otherwise = caseOf(ofBlank === ofUnknown ? [] : [[`${subject} IS NULL`, ofBlank]], ofUnknown);
    return caseOf(cases, otherwise, subject);
  };
}

function numeric({ value }: Variable, cells: SqlCells): SqlVariable {
  return (effectOf) => `${effectOf([[0, 1]])} * ${cells.value(value)}`;
}

/** Columns that are polynomials in `x`. `byPower[p][j]` is the coefficient of x^p in column j. */
function polynomials(x: string, byPower: Float64Array[]): SqlVariable {
  return (effectOf) =>
    polynomial(
      x,
      byPower.map((weights) => effectOf([...weights.entries()].filter(([, weight]) => weight))),
    );
}

/** The powers of an orthogonal polynomial of a higher degree cancel to fewer than nine digits. */
const HIGHEST_ORTHOGONAL_DEGREE = 10;

/** The recurrence of `poly()`, multiplied out in powers of the distance from the first centre. */
function poly({ name, value, basis = [] }: Variable, cells: SqlCells): SqlVariable {
  if (basis.length > HIGHEST_ORTHOGONAL_DEGREE && basis.some(([, back]) => back))
    refuse(
      "limit",
      `SQL takes ${quote(name)} up to a degree of ${HIGHEST_ORTHOGONAL_DEGREE}.`,
      "lower the degree",
      "use ns()",
    );
  const origin = basis[0][0];
  let previous: Float64Array = new Float64Array(basis.length + 1);
  let current = tabulate(basis.length + 1, (power) => Number(power === 0));
  const columns = basis.map(([centre, back, divisor]) => {
    const next = current.map((coefficient, power) => (current[power - 1] ?? 0) + (origin - centre) * coefficient);
    addScaled(next, -back, previous);
    [previous, current] = [current, next.map((coefficient) => coefficient / divisor)];
    return current;
  });
  const byPower = Array.from(current, (_, power) => tabulate(columns.length, (j) => columns[j][power]));
  return polynomials(`(${cells.value(value)} - ${literal(origin)})`, byPower);
}

/** A cubic between each two knots, and a line beyond the ends. */
function spline({ value, knots = [] }: Variable, cells: SqlCells): SqlVariable {
  const x = cells.value(value);
  const pieces = splinePieces(knots).map(({ origin, unit, coefficients }) =>
    polynomials(`((${x} - ${literal(origin)}) / ${literal(unit)})`, coefficients),
  );
  return (effectOf) =>
    caseOf(
      knots.map((knot, k) => [`${x} < ${literal(knot)}`, pieces[k](effectOf)]),
      pieces[knots.length](effectOf),
    );
}

const SQL_TERMS = new Map<Term, typeof factor>([
  [numericTerm, numeric],
  [factorTerm, factor],
  [polynomialTerm, poly],
  [splineTerm, spline],
]);

/** A variable in SQL. `fallbacks` are a factor's `fallbackLevels`, with any average level numbered after the others. */
export function sqlVariable(variable: Variable, cells: SqlCells, fallbacks: Float64Array): SqlVariable {
  const write = SQL_TERMS.get(termOf(variable));
  if (write) return write(variable, cells, fallbacks);
  refuse(
    "invalid-model",
    `SQL cannot hold the term ${quote(variable.name)}: it takes no text(), hash(), tags or vectors.`,
    "fit the model without it",
    "score with fastlogit/predict",
  );
}
