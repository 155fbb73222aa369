// Grouped binary data, cbind(events, others). Each row stands for two rows under frequency weights: its events, and its others.

import { refuseData, refuseOption } from "../core/error.js";
import { memoized } from "../core/once.js";
import { pick } from "../core/vectors.js";
import { column, omitOption, phrase, quote, useOption } from "../core/wording.js";
import type { Cases } from "./cases.js";
import { selectScan } from "./column-scan.js";
import type { Columns } from "./column-types.js";
import type { OutcomeValue } from "./design.js";
import { type Expression, evaluateExpression } from "./expression.js";

/** Rows of trials, each split into its events and its others. A part without any trial is left out. */
export interface SplitTrials {
  /** The row that each part comes from. */
  rows: Int32Array;
  /** 1 for events, and 0 for the others. */
  outcomes: Uint8Array;
  counts: Float64Array;
}

/** A count that is computed, as from a share, may miss its whole number by this share of itself. */
const ROUNDING = 1e-9;

/** The expressions of the events and of the others. */
function partsOfTrials({ value }: OutcomeValue): [events: Expression, others: Expression] {
  return (value as Expression[]).slice(1) as [Expression, Expression];
}

/** Each row's others and events, with NaN where missing. Refuses a value that is no count. */
export function trialCounts(outcome: OutcomeValue, table: Columns): [others: Float64Array, events: Float64Array] {
  const [events, others] = partsOfTrials(outcome).map((value, part) =>
    evaluateExpression({ name: outcome.name, value }, table).map((count, row) => {
      const whole = Math.round(count);
      if (Number.isNaN(count) || (whole >= 0 && Math.abs(count - whole) <= ROUNDING * (whole + 1))) return whole;
      return refuseData(
        phrase`For ${column(outcome.name)}, the number of ${part ? "others" : "events"} is ${quote(count)} in ${table.locate(row)}.`,
        "give whole numbers from 0 up, with no more events than trials",
      );
    }),
  );
  return [others, events];
}

/** Splits rows by their `trialCounts`. */
export function splitTrials(bySide: Float64Array[]): SplitTrials {
  const rows = new Int32Array(2 * bySide[0].length);
  const outcomes = new Uint8Array(rows.length);
  const counts = new Float64Array(rows.length);
  let length = 0;
  for (let row = 0; row < bySide[0].length; row++) {
    if (Number.isNaN(bySide[0][row] + bySide[1][row])) continue;
    for (let side = 0; side < 2; side++) {
      if (bySide[side][row] === 0) continue;
      rows[length] = row;
      outcomes[length] = side;
      counts[length++] = bySide[side][row];
    }
  }
  return { rows: rows.subarray(0, length), outcomes: outcomes.subarray(0, length), counts: counts.subarray(0, length) };
}

/** Usable rows, and for trials each one's outcome. */
export type OutcomeCases = Cases & { trialOutcomes?: Uint8Array };

/** The usable rows as a binary model sees them, if the outcome is trials. Their `counts` stay those of the table's rows. */
export function withTrialsSplit(cases: Cases, outcome: OutcomeValue): OutcomeCases {
  if (!outcome.isTrials) return cases;
  const { table, weights, rowIndices } = cases;
  if (weights && cases.weightKind !== "frequency") {
    refuseOption(
      "Weights multiply the counts of events and trials, so they must be frequencies.",
      useOption("weightKind", "frequency"),
      omitOption("weights"),
      "give each trial a row of its own, for sampling weights",
    );
  }
  const { rows, outcomes, counts } = splitTrials(trialCounts(outcome, table));
  if (table.rows > 0 && rows.length === 0) refuseData("Every usable row has 0 trials.");
  const frequencies = weights ? counts.map((count, k) => count * weights[rows[k]]) : counts;
  const scanOf = memoized((name: string) => {
    const scan = cases.scanOf(name);
    return scan && selectScan(scan, rows);
  });
  return {
    table: {
      ...table,
      rows: rows.length,
      locate: (row) => table.locate(rows[row]),
      cells: (name) => pick(table.cells(name), rows),
      numbers: (name) => pick(table.numbers(name), rows),
    },
    source: cases.source,
    names: cases.names,
    unfilledDates: cases.unfilledDates,
    weights: frequencies,
    weightKind: "frequency",
    frequencies,
    rowIndices: rowIndices ? pick(rowIndices, rows) : rows,
    counts: cases.counts,
    dropped: cases.dropped,
    unmatched: cases.unmatched,
    typeOf: cases.typeOf,
    daysOf: (name) => (scanOf(name)?.isDate ? scanOf(name)?.numbers : undefined),
    scanOf,
    trialOutcomes: outcomes,
  };
}
