// The things that a reader thinks of as changing: a factor, a number, or a column that enters by several terms.

import type { Predictors, Variable } from "../../design/design.js";
import { columnsIn, type Expression, textMatchesIn, valueColumnsIn } from "../../design/expression.js";
import { numericTerm } from "../../design/terms/numeric.js";
import { termOf } from "../../design/terms/registry.js";

/** One predictor. */
export interface Covariate {
  /** A variable's name, or for the last two kinds a column's. */
  name: string;
  /**
   * A `factor`, a `number` or a `text` is one variable that shares its columns with no other. A `curve` is a numeric column
   * from which several values are computed. An `entangled` column is shared with a factor, a text or an offset.
   */
  kind: "factor" | "number" | "text" | "curve" | "entangled";
  /** The variables that depend on it, by their indices in the design. */
  variables: number[];
}

/** The covariates of some of a design's terms, in the order of the formula. */
export function covariatesOf({ variables, terms, offsets }: Predictors): Covariate[] {
  const used = [...new Set(terms.flatMap((term) => term.map(([index]) => index)))].sort((a, b) => a - b);
  const readers = new Map<string, number[]>();
  for (const index of used) {
    for (const column of columnsOf(variables[index])) readers.set(column, [...(readers.get(column) ?? []), index]);
  }
  const inOffsets = new Set(offsets.flatMap(({ value }) => columnsIn(value)));
  const covariates = new Map<string, Covariate>();
  for (const index of used) {
    const variable = variables[index];
    const { variation } = termOf(variable);
    const columns = columnsOf(variable);
    const isAlone = columns.every((column) => readers.get(column)?.length === 1 && !inOffsets.has(column));
    if (isAlone && (variation !== "numeric" || termOf(variable) === numericTerm)) {
      const kind = ({ numeric: "number", levels: "factor", words: "text", vector: "text" } as const)[variation];
      covariates.set(variable.name, { name: variable.name, kind, variables: [index] });
      continue;
    }
    for (const name of columns) {
      const sharers = readers.get(name) ?? [];
      const isSmooth = !inOffsets.has(name) && sharers.every((k) => isNumberIn(variables[k], name));
      covariates.set(name, { name, kind: isSmooth ? "curve" : "entangled", variables: sharers });
    }
  }
  return [...covariates.values()];
}

function isNumberIn(variable: Variable, name: string): boolean {
  return (
    termOf(variable).variation === "numeric" && !textMatchesIn(variable.value).some(({ column }) => column === name)
  );
}

/** A test for gaps is a predictor of its own: it does not move with its column's values. */
function columnsOf({ value }: Variable): string[] {
  return typeof value === "string" ? [value] : [...new Set(valueColumnsIn(value))];
}

/** For the logarithm of a column: that column, and what its doubling adds. The parser writes log2(x) as log(x) / log(2). */
export function doublingOf(value: Expression): { column: string; units: number } | undefined {
  const [inner, divisor] = Array.isArray(value) && value[0] === "/" ? [value[1], value[2]] : [value, 1];
  if (!Array.isArray(inner) || inner[0] !== "log" || typeof inner[1] !== "string") return undefined;
  return typeof divisor === "number" && divisor > 0 ? { column: inner[1], units: Math.LN2 / divisor } : undefined;
}

/** For a column that is only shifted and scaled, as in `I((age - 50) / 10)`: by how much it rises with one unit of that. */
export function stepOf(value: Expression): { column: string; size: number } | undefined {
  if (typeof value === "string") return { column: value, size: 1 };
  if (!Array.isArray(value)) return undefined;
  const [operation, left, right] = value;
  const isCommuted = typeof left === "number" && (operation === "+" || operation === "*");
  const [inner, constant] = isCommuted ? [right as Expression, left] : [left, right];
  const step = typeof constant === "number" && stepOf(inner);
  if (!step || operation === "+" || operation === "-") return step || undefined;
  const factor = operation === "/" ? (constant as number) : operation === "*" ? 1 / (constant as number) : NaN;
  return factor > 0 && factor < Infinity ? { column: step.column, size: step.size * factor } : undefined;
}
