// Which bin has how many of which unit's cases. The bins are the folds, or a holdout's parts and then its training rows.
import { once } from "../core/once.js";
import { pick, tabulate } from "../core/vectors.js";
import type { Outcomes } from "../families/family.js";
import type { RowSubset } from "./splits.js";
import type { Units } from "./units.js";

/** The bin of a unit that has several cases, which may lie in several. */
const DIVIDED = -1;

/** The portions of all units, as they are dealt. */
export class Portions {
  private readonly binOfUnit: Int32Array;
  private readonly divided: { unit: number; bin: number; cases: number }[] = [];
  /** For the first subset, after which nothing is dealt or moved. */
  private readonly binOfRow = once(() => pick(this.binOfUnit, this.units.ofRow));

  constructor(private readonly units: Units) {
    this.binOfUnit = new Int32Array(units.cases.length).fill(DIVIDED);
  }

  add(unit: number, bin: number, cases: number): void {
    if (this.units.cases[unit] === 1) this.binOfUnit[unit] = bin;
    else this.divided.push({ unit, bin, cases });
  }

  /** Moves all cases of some units to one bin. */
  move(units: Set<number>, bin: number): void {
    for (const unit of units) if (this.binOfUnit[unit] !== DIVIDED) this.binOfUnit[unit] = bin;
    for (const portion of this.divided) if (units.has(portion.unit)) portion.bin = bin;
  }

  /** For each level of the outcome, whether each bin has any of its cases. Only a row is ever divided, and no group. */
  occurrences(outcomes: Outcomes, levels: number, bins: number): Uint8Array[] {
    const { ofRow } = this.units;
    const occurs = new Uint8Array(levels * bins);
    for (let row = 0; row < ofRow.length; row++) {
      const bin = this.binOfUnit[ofRow[row]];
      if (bin !== DIVIDED) occurs[outcomes[row] * bins + bin] = 1;
    }
    for (const { unit, bin } of this.divided) occurs[outcomes[unit] * bins + bin] = 1;
    return Array.from({ length: levels }, (_, level) => occurs.subarray(level * bins, (level + 1) * bins));
  }

  /** The rows with cases in the bins that are marked with 1. */
  subset(isChosen: Uint8Array): RowSubset {
    const { ofRow, cases } = this.units;
    const bins = this.binOfRow();
    const held = new Float64Array(this.divided.length > 0 ? cases.length : 0);
    for (const portion of this.divided) held[portion.unit] += isChosen[portion.bin] * portion.cases;
    const shareOf = (row: number): number => (bins[row] === DIVIDED ? held[ofRow[row]] / cases[ofRow[row]] : 1);
    const all = new Int32Array(bins.length);
    let count = 0;
    for (let row = 0; row < bins.length; row++) {
      // The bins come at random, so a branch on them would often be guessed wrong.
      all[count] = row;
      count += bins[row] === DIVIDED ? Number(shareOf(row) > 0) : isChosen[bins[row]];
    }
    const rows = all.slice(0, count);
    const isDivided = held.some((part, unit) => part > 0 && part < cases[unit]);
    return { rows, shares: isDivided ? tabulate(count, (k) => shareOf(rows[k])) : undefined };
  }
}
