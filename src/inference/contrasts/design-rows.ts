// Rows of the design matrix at chosen values of the predictors, and the contrasts between them.

import { range } from "../../core/vectors.js";
import { rowAt } from "../../core/wording.js";
import type { Columns } from "../../design/column-types.js";
import { type Input, type Predictors, type TermComponent, type Variable, widthOf } from "../../design/design.js";
import { encoderOf } from "../../design/encoder.js";
import { columnsIn } from "../../design/expression.js";
import { sizeOf, termOf } from "../../design/terms/registry.js";
import type { Comparison, Response, Setting } from "../../results/effects.js";
import type { SparseVector } from "./directions.js";
import type { Estimates } from "./estimates.js";

/** A sum that is this share of its terms is what rounding leaves of 0. */
const CANCELLED = 1e-13;

/** A design with what it takes to encode a few of its terms alone. */
export class DesignRows {
  private readonly starts: number[] = [];
  private readonly widths: number[];
  /** The terms that depend on each variable and each column, by its name. */
  private readonly termsByName = new Map<string, Set<number>>();

  /** `starts` has each term's first column, where the design is a part of a model's. */
  constructor(
    readonly design: Predictors,
    starts?: ArrayLike<number>,
  ) {
    const { variables, terms } = design;
    const sizes = variables.map(sizeOf);
    this.widths = terms.map((components) => widthOf([components], sizes));
    for (const [term, components] of terms.entries()) {
      this.starts.push(starts?.[term] ?? (term > 0 ? this.starts[term - 1] + this.widths[term - 1] : 0));
      for (const [index] of components) {
        for (const name of [variables[index].name, ...columnsIn(variables[index].value)]) {
          this.termsByName.set(name, (this.termsByName.get(name) ?? new Set<number>()).add(term));
        }
      }
    }
  }

  /** The terms that depend on a variable or a column. */
  termsOf(name: string): number[] {
    return [...(this.termsByName.get(name) ?? [])];
  }

  /** The first column of a term. */
  startOf(term: number): number {
    return this.starts[term];
  }

  /** All columns of a term. */
  columnsOf(term: number): Int32Array {
    return range(this.widths[term]).map((k) => this.starts[term] + k);
  }

  /**
   * The design row after a comparison's change, less the row before it; with several changes, that difference of those
   * differences. Only the terms that depend on every change are encoded, since the others cancel.
   */
  difference({ changes, conditions }: Comparison, isWanted: (term: number) => boolean = () => true): SparseVector {
    const corners = cornersOf({ changes, conditions });
    const holdsAll = (term: number): boolean => changes.every(({ to }) => this.termsByName.get(to.name)?.has(term));
    const terms = this.termsOf(changes[0].to.name).filter((term) => isWanted(term) && holdsAll(term));
    const signs = corners.map(({ sign }) => sign);
    return this.combination(terms, signs, (variable) => inputAt(variable, corners)) ?? { indices: [], values: [] };
  }

  /** Some terms' part of the sum of a few design rows, each times its sign. Nothing if a row has a missing value. */
  combination(terms: number[], signs: number[], inputOf: (variable: Variable) => Input): SparseVector | undefined {
    const sums = new Map<number, { total: number; size: number }>();
    for (const term of terms) {
      const components = this.design.terms[term];
      const variables = components.map(([index]) => this.design.variables[index]);
      const alone = components.map(([, omitted], k): TermComponent => [k, omitted]);
      const { indices, values, read } = encoderOf({ variables, terms: [alone] }, variables.map(inputOf));
      for (const [row, sign] of signs.entries()) {
        const count = read(row);
        if (count < 0) return undefined;
        for (let k = 0; k < count; k++) {
          const sum = sums.get(this.starts[term] + indices[k]) ?? { total: 0, size: 0 };
          sum.total += sign * values[k];
          sum.size += Math.abs(values[k]);
          sums.set(this.starts[term] + indices[k], sum);
        }
      }
    }
    const kept = [...sums].filter(([, { total, size }]) => Math.abs(total) > CANCELLED * size);
    return { indices: kept.map(([column]) => column), values: kept.map(([, { total }]) => total) };
  }
}

/** One of the rows that a comparison is made of. */
export interface Corner {
  settings: Setting[];
  sign: number;
}

/** The two rows of one change, the four of two, and so on, each with its sign in the difference. */
export function cornersOf({ changes, conditions }: Comparison): Corner[] {
  return changes.reduce<Corner[]>(
    (corners, { from, to }) =>
      corners.flatMap(({ settings, sign }) => [
        { settings: [...settings, to], sign },
        { settings: [...settings, from], sign: -sign },
      ]),
    [{ settings: conditions, sign: 1 }],
  );
}

/** A variable's data in some rows, which set either the variable itself or the columns that it is computed from. */
function inputAt(variable: Variable, rows: Corner[]): Input {
  const valuesOf = (name: string): Float64Array =>
    Float64Array.from(rows, ({ settings }) => settings.find((setting) => setting.name === name)?.value ?? NaN);
  if (rows[0].settings.some(({ name }) => name === variable.name)) return valuesOf(variable.name);
  const table: Columns = { rows: rows.length, cells: valuesOf, numbers: valuesOf, locate: rowAt };
  return termOf(variable).read(variable, table, { fillsZeros: false });
}

/** A difference of design rows as multipliers of the parameters, for one response, and for a nominal term one cut. */
export function contrastOf(
  { family, columns }: Pick<Estimates, "family" | "columns">,
  { indices, values }: SparseVector,
  { levels, isSpread }: Response,
  cut = 0,
): SparseVector {
  const on = (predictor: number): number[] => indices.map((column) => predictor * columns + column);
  if (!levels) return { indices: on(isSpread ? family.predictors - 1 : cut), values };
  return { indices: levels.flatMap(on), values: [...values, ...values.map((value) => -value)] };
}
