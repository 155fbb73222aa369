// Marks the rows of a table that a fit leaves out, cause by cause.

import { indicesWhere } from "../core/vectors.js";
import type { CaseCounts } from "../results/summary.js";
import { type Cause, DROPPED, DroppedRows, IN_NO_BAND, KEPT, OUTSIDE_SUBSET } from "./dropped-rows.js";

/** The fate of each row of a table. */
export class RowFilter {
  private readonly fates: Uint8Array;
  private readonly causes: Cause[] = [];
  private readonly outside: number | undefined;
  private dropped = 0;

  /** `subset` is 1 for a row inside, 0 for one outside, and NaN where that is unknown. */
  constructor(rows: number, subset?: Float64Array) {
    this.fates = new Uint8Array(rows);
    if (!subset) return;
    const outside = indicesWhere(rows, (row) => subset[row] !== 1);
    for (const row of outside) this.fates[row] = OUTSIDE_SUBSET;
    this.outside = outside.length;
    const causes: Cause[] = [
      { reason: "subset", rows: outside.filter((row) => subset[row] === 0) },
      { reason: "subset-unknown", rows: outside.filter((row) => subset[row] !== 0) },
    ];
    this.causes.push(...causes.filter((cause) => cause.rows.length > 0));
  }

  /** Those of some rows that are in the subset. */
  inSubset(rows: ArrayLike<number>): ArrayLike<number> {
    return this.outside ? Int32Array.from(rows).filter((row) => this.fates[row] !== OUTSIDE_SUBSET) : rows;
  }

  /** Leaves out some rows of the subset. */
  drop(reason: "missing" | "no-band", column: string, rows: ArrayLike<number>): void {
    const fate = reason === "missing" ? DROPPED : IN_NO_BAND;
    for (let k = 0; k < rows.length; k++) {
      if (this.fates[rows[k]] !== KEPT) continue;
      this.fates[rows[k]] = fate;
      this.dropped++;
    }
    this.causes.push({ reason, column, rows });
  }

  /** The rows that are left and have a weight above 0. Nothing if that is all. */
  kept(weights: Float64Array | undefined): Int32Array | undefined {
    const { fates } = this;
    if (this.causes.length === 0 && !weights?.includes(0)) return undefined;
    return indicesWhere(fates.length, (row) => fates[row] === KEPT && weights?.[row] !== 0);
  }

  /** How many of some rows are left. */
  countKept(rows: ArrayLike<number>): number {
    let count = 0;
    for (let k = 0; k < rows.length; k++) count += Number(this.fates[rows[k]] === KEPT);
    return count;
  }

  counts(): CaseCounts {
    const { dropped, outside } = this;
    const used = this.fates.length - dropped - (outside ?? 0);
    return outside === undefined ? { used, dropped } : { used, dropped, outsideSubset: outside };
  }

  tally(frequencies: Float64Array | undefined): DroppedRows {
    return DroppedRows.of(this.causes, this.fates, frequencies);
  }
}
