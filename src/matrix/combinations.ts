// The way between a matrix's columns and the tables of its crossed factors, in both directions. With T the matrix that has
// each combination's dummies in a row: β becomes Tβ, sums s become Tᵀs, and a Gram matrix G becomes TᵀGT.
import type { Levels } from "./levels.js";
import { gramStart } from "./window.js";

/** Factors that share their codes, in the order of their columns. */
export class Combinations {
  readonly size: number;
  readonly codes: Int32Array;
  /** Each factor's column and value, by code. */
  private readonly factors: Omit<Levels, "codes">[];

  constructor(private readonly levels: Levels[]) {
    this.codes = levels[0].codes;
    this.factors = levels.map(({ columns, values }) => ({ columns: columns.subarray(1), values: values.subarray(1) }));
    this.size = this.factors[0].values.length;
  }

  /** The columns that any combination has. */
  columns(): Set<number> {
    return new Set(this.factors.flatMap(({ columns }) => [...columns]));
  }

  /** The same combinations, with their values squared. */
  squared(): Combinations {
    return new Combinations(this.levels.map((factor) => ({ ...factor, values: factor.values.map((x) => x * x) })));
  }

  /** table[code * step] += the combination's row · vector. */
  addProducts(vector: Float64Array, table: Float64Array, step: number): void {
    for (const { columns, values } of this.factors)
      for (let code = 0; code < values.length; code++) table[code * step] += values[code] * vector[columns[code]];
  }

  /** sum += table[code * step] * the combination's row, over all combinations. */
  addRows(table: Float64Array, step: number, sum: Float64Array): void {
    for (const { columns, values } of this.factors)
      for (let code = 0; code < values.length; code++) sum[columns[code]] += values[code] * table[code * step];
  }

  /** Adds table[code * step] * rowᵀ row, over all combinations, to the lower triangle of a Gram matrix. */
  addGram(table: Float64Array, step: number, lower: Float64Array): void {
    for (const [f, { columns, values }] of this.factors.entries())
      for (const earlier of this.factors.slice(0, f + 1))
        for (let code = 0; code < values.length; code++)
          lower[gramStart(columns[code]) + earlier.columns[code]] +=
            values[code] * earlier.values[code] * table[code * step];
  }

  /** table[code * step] += row A rowᵀ / 2, for a symmetric A of some side. */
  addHalfForms(form: Float64Array, side: number, table: Float64Array, step: number): void {
    for (const [f, { columns, values }] of this.factors.entries())
      for (const [g, earlier] of this.factors.slice(0, f + 1).entries()) {
        const share = f === g ? 0.5 : 1;
        for (let code = 0; code < values.length; code++)
          table[code * step] +=
            share * values[code] * earlier.values[code] * form[columns[code] * side + earlier.columns[code]];
      }
  }
}
