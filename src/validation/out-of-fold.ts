// Each row's prediction from the fold that held it out.

import { sum } from "../core/vectors.js";
import { leftOut, type Warning } from "../core/warning.js";
import { levelCode } from "../families/levels.js";
import type { Problem } from "../problem/problem.js";
import type { RowSubset } from "./splits.js";

/** Gathers the fitted values of held-out rows. */
export class OutOfFold {
  private readonly width: number;
  private readonly sums: Float64Array;
  /** The share of each row that has been held out. The cases of a row with a frequency may lie in several folds. */
  private readonly shares: Float64Array;

  constructor(private readonly problem: Problem) {
    const { rows } = problem.objective.shape;
    this.width = problem.outcome.levels.length || 1;
    this.sums = new Float64Array(rows * this.width);
    this.shares = new Float64Array(rows);
  }

  /** Takes in a subset's fitted values, which come row by row, with the levels as the family numbers them. */
  add({ rows, shares }: RowSubset, fitted: Float64Array): void {
    const { width, sums, problem } = this;
    for (let k = 0; k < rows.length; k++) {
      const share = shares ? shares[k] : 1;
      this.shares[rows[k]] += share;
      for (let c = 0; c < width; c++)
        sums[rows[k] * width + c] += share * fitted[k * width + levelCode(problem.outcome, c)];
    }
  }

  /** For each row of the data, its probabilities or its mean; NaN if no fold held it out. */
  predictions(warnings: Warning[]): number[][] | number[] {
    const { width, sums, shares } = this;
    const { cases, rowIndices, isBatched, outcome, weighting } = this.problem;
    const count = cases.used + cases.dropped + (cases.outsideSubset ?? 0);
    if (isBatched && count > shares.length) {
      warnings.push(
        leftOut("Each row's prediction", "some rows of the batches were not used", "pass the data in memory"),
      );
      return [];
    }
    const all = Array.from({ length: count }, () => new Array<number>(width).fill(NaN));
    for (let row = 0; row < shares.length; row++) {
      // A row of trials is here as its others and its events, and gets the mean over the trials that were held out.
      const parts = rowIndices && rowIndices[row + 1] === rowIndices[row] ? [row, ++row] : [row];
      const total = (valueAt: (part: number) => number): number =>
        parts.length > 1 ? sum(parts.map((part) => (weighting.ofRows?.[part] ?? 1) * valueAt(part))) : valueAt(row);
      const held = total((part) => shares[part]);
      for (let c = 0; c < width; c++)
        all[rowIndices ? rowIndices[row] : row][c] = total((part) => sums[part * width + c]) / held;
    }
    return outcome.levels.length > 0 ? all : all.map(([mean]) => mean);
  }
}
