// The variance of the AUC where rows come in clusters, such as the visits of one patient.

import type { Observed } from "../core/metrics.js";
import { present } from "../core/present.js";
import type { TableInput } from "../core/table.js";
import type { Areas, Ties } from "../core/ties.js";
import { dot } from "../core/vectors.js";
import { labelOf } from "../design/cells.js";
import { type Coded, codeValues } from "../design/codes.js";
import { openTable } from "../design/columns.js";
import { hasColumn } from "../design/reading.js";
import type { Summary } from "../results/summary.js";

/** What a summary says of how the rows were sampled. */
type Sampling = Pick<Summary, "cluster" | "random" | "survey" | "formula">;

/** Each judged row's cluster; `unknown` if they have clusters that cannot be read; or nothing for independent rows. */
export type RowClusters = Coded<unknown> | "unknown" | undefined;

/** Whether a model was fitted to clusters of rows. */
export function isClustered(summary: Sampling | undefined): boolean {
  return !!(summary?.cluster ?? summary?.random);
}

/** The clusters of some rows of a table, by the fit's column. A table without it, or with one cluster, has independent rows. */
export function clustersIn(summary: Sampling | undefined, table: TableInput, rows: () => Int32Array): RowClusters {
  if (!summary || !isClustered(summary)) return undefined;
  const name = summary.cluster ? summary.cluster.name : summary.random?.name;
  if (name === undefined || !summary.formula) return "unknown";
  if (!hasColumn(table, name)) return undefined;
  // A survey's units may be numbered within its strata.
  const names = present([name, summary.survey?.name]).filter((column) => hasColumn(table, column));
  const opened = openTable(table, { names });
  const columns = names.map((column) => opened.cells(column));
  const keys = Array.from(rows(), (row) => {
    const labels = columns.map((cells) => labelOf(cells[row]));
    // A row without a cluster is one by itself.
    return labels[0] === null ? row : JSON.stringify(labels);
  });
  const clusters = codeValues<unknown>(keys);
  return clusters.levels.length > 1 ? clusters : undefined;
}

/**
 * DeLong's placements, less the AUC, are summed within each of G clusters. The variance is G / (G - 1) times the sum of
 * their squares (Obuchowski 1997). `order` has the rows by rising key, and `ties` are their runs.
 */
export function clusteredAucVariance(
  { outcomes, weights }: Observed,
  { event, keys, order, ties }: { event: number; keys: Float64Array; order: Int32Array; ties: Ties },
  areas: Areas,
  { codes, levels: { length: count } }: Coded<unknown>,
): number {
  const sums = new Float64Array(count);
  let [run, othersAbove, eventsAbove] = [0, 0, 0];
  for (let k = order.length - 1; k >= 0; k--) {
    const row = order[k];
    if (keys[row] !== ties.keys[run]) {
      othersAbove += ties.others[run];
      eventsAbove += ties.events[run++];
    }
    const influence =
      outcomes[row] === event
        ? (1 - (othersAbove + ties.others[run] / 2) / areas.others - areas.auc) / areas.events
        : ((eventsAbove + ties.events[run] / 2) / areas.events - areas.auc) / areas.others;
    sums[codes[row]] += (weights ? weights[row] : 1) * influence;
  }
  return (count / (count - 1)) * dot(sums, sums);
}
