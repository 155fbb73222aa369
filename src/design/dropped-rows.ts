// How many rows a fit leaves out, why, and for which columns.

import { type Warning, warning } from "../core/warning.js";
import { column, dropColumn, type Phrase, phrase } from "../core/wording.js";
import { DROP_REASONS, type DroppedCount } from "../results/summary.js";

/** Dropping this share of the rows may bias a fit, and costs it power. */
const NOTABLE_SHARE = 0.1;
const NAMED_COLUMNS = 5;

/** The rows that one cause leaves out. A row may have several. */
export interface Cause extends Omit<DroppedCount, "rows"> {
  rows: ArrayLike<number>;
}

/** What becomes of a row. */
export const KEPT = 0;
export const DROPPED = 1;
export const OUTSIDE_SUBSET = 2;
export const IN_NO_BAND = 3;

/** A tally of the rows that are left out. */
export class DroppedRows {
  /** Of the rows in the subset. With frequency weights, a row counts here as often as its weight says. */
  private total = 0;
  private dropped = 0;
  private readonly byCause = new Map<string, DroppedCount & { weight: number }>();

  /** `fates` says what becomes of each row. */
  static of(causes: Cause[], fates: Uint8Array, frequencies?: ArrayLike<number>): DroppedRows {
    const tally = new DroppedRows();
    // A row without a weight counts once.
    const countOf = (row: number): number => (frequencies && frequencies[row] >= 0 ? frequencies[row] : 1);
    if (causes.length === 0 && !frequencies) return Object.assign(tally, { total: fates.length });
    for (let row = 0; row < fates.length; row++) {
      if (fates[row] !== OUTSIDE_SUBSET) tally.total += countOf(row);
      if (fates[row] === DROPPED) tally.dropped += countOf(row);
    }
    for (const { rows, ...cause } of causes) {
      let weight = 0;
      for (let k = 0; k < rows.length; k++) weight += countOf(rows[k]);
      tally.count({ ...cause, rows: rows.length, weight });
    }
    return tally;
  }

  private count(more: DroppedCount & { weight: number }): void {
    const key = `${more.reason} ${more.column}`;
    const { rows = 0, weight = 0 } = this.byCause.get(key) ?? {};
    this.byCause.set(key, { ...more, rows: rows + more.rows, weight: weight + more.weight });
  }

  /** Adds the rows of another batch. */
  add(other: DroppedRows): void {
    this.total += other.total;
    this.dropped += other.dropped;
    for (const cause of other.byCause.values()) this.count(cause);
  }

  /** The rows of each cause: by reason, and then most first. */
  get counts(): DroppedCount[] {
    const rankOf = ({ reason }: DroppedCount): number => DROP_REASONS.indexOf(reason);
    return [...this.byCause.values()]
      .map(({ weight: _, ...count }) => count)
      .sort((a, b) => rankOf(a) - rankOf(b) || b.rows - a.rows || ((a.column ?? "") < (b.column ?? "") ? -1 : 1));
  }

  /** The columns with gaps and the number of those, most first. */
  get columns(): [name: string, count: number][] {
    return [...this.byCause.values()]
      .flatMap(({ reason, column = "", weight }): [string, number][] =>
        reason === "missing" ? [[column, weight]] : [],
      )
      .sort(([first, a], [second, b]) => b - a || (first < second ? -1 : 1));
  }

  /** `isPredictor` says whether a formula could do without a column. */
  warnings(isPredictor?: (name: string) => boolean): Warning[] {
    const outside = this.counts.filter(({ reason }) => reason === "no-band");
    return [...this.gapWarnings(isPredictor), ...outside.map(noBandWarning)];
  }

  private gapWarnings(isPredictor?: (name: string) => boolean): Warning[] {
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

/** R drops such rows in silence, and the commonest cause is a lowest value that equals the first limit. */
function noBandWarning({ column: name = "", rows }: DroppedCount): Warning {
  return warning(
    "no-band",
    phrase`The bands of ${column(name)} leave out ${rows} ${rows === 1 ? "row" : "rows"}.`,
    "begin the limits with -Inf and end them with Inf",
    "add include.lowest = TRUE",
  );
}
