// How many rows a fit leaves out for missing values, and for which columns.

import { type Warning, warning } from "../core/warning.js";
import { column, dropColumn, type Phrase, phrase } from "../core/wording.js";

/** Dropping this share of the rows may bias a fit, and costs it power. */
const NOTABLE_SHARE = 0.1;
const NAMED_COLUMNS = 5;

/** A tally of dropped rows. With frequency weights, a row counts as often as its weight says. */
export class DroppedRows {
  private total = 0;
  private dropped = 0;
  private readonly byColumn = new Map<string, number>();

  /** `gaps` has the rows that each column lacks, and `isDropped` marks all of them. */
  static of(gaps: Map<string, ArrayLike<number>>, isDropped: Uint8Array, frequencies?: ArrayLike<number>): DroppedRows {
    const tally = new DroppedRows();
    // A row without a weight counts once.
    const countOf = (row: number): number => (frequencies && frequencies[row] >= 0 ? frequencies[row] : 1);
    if (gaps.size === 0 && !frequencies) return Object.assign(tally, { total: isDropped.length });
    for (let row = 0; row < isDropped.length; row++) {
      tally.total += countOf(row);
      if (isDropped[row]) tally.dropped += countOf(row);
    }
    for (const [name, rows] of gaps) {
      let count = 0;
      for (let k = 0; k < rows.length; k++) count += countOf(rows[k]);
      tally.byColumn.set(name, count);
    }
    return tally;
  }

  /** Adds the rows of another batch. */
  add(other: DroppedRows): void {
    this.total += other.total;
    this.dropped += other.dropped;
    for (const [name, count] of other.byColumn) this.byColumn.set(name, (this.byColumn.get(name) ?? 0) + count);
  }

  /** The columns with gaps and the number of those, most first. */
  get columns(): [name: string, count: number][] {
    return [...this.byColumn].sort(([first, a], [second, b]) => b - a || (first < second ? -1 : 1));
  }

  /** The warning, if enough rows are dropped. `isPredictor` says whether a formula could do without a column. */
  warnings(isPredictor?: (name: string) => boolean): Warning[] {
    if (!(this.dropped > 0 && this.dropped / this.total >= NOTABLE_SHARE)) return [];
    const { columns } = this;
    const listed = columns
      .slice(0, NAMED_COLUMNS)
      .flatMap(([name, count], k): Phrase => phrase`${k > 0 ? ", " : ""}${column(name)} in ${count}`);
    const more = columns.length > NAMED_COLUMNS ? `, and ${columns.length - NAMED_COLUMNS} more columns` : "";
    const share = Math.round((100 * this.dropped) / this.total);
    const problem = phrase`Missing values leave out ${this.dropped} of ${this.total} rows (${share}%): ${listed}${more}. The fit may be biased if those rows differ from the others.`;
    const [emptiest] = columns[0];
    return [
      warning(
        "dropped-rows",
        problem,
        "fill the values in",
        ...(isPredictor?.(emptiest) ? [dropColumn(emptiest)] : []),
      ),
    ];
  }
}
