// The measures of a classifier, as sums over one batch of rows or many.

import type { Label } from "../core/data.js";
import { criticalValue } from "../core/distributions.js";
import { brierScore, confusion, errorRate, logLoss, meanOverEvents, type Observed } from "../core/metrics.js";
import { present } from "../core/present.js";
import { sortedOrder } from "../core/sorting.js";
import { type Areas, areasOf, aucVariance, type Ranking, type Ties, tiesOf } from "../core/ties.js";
import { range, sum } from "../core/vectors.js";
import { leftOut } from "../core/warning.js";
import type { WeightKind } from "../core/weight-kind.js";
import type { ModelParameters } from "../model/parameters.js";
import type { Evaluation } from "../results/summary.js";
import { asLogits, calibrationOf } from "./calibration.js";
import { clusteredAucVariance, type RowClusters } from "./clustered-auc.js";
import type { MeasureOptions } from "./evaluation-options.js";
import { ThresholdCounts } from "./thresholds.js";

/** Rows with their predictions. Classes are given by their indices. */
export interface Classified extends Observed {
  predictedAt(row: number): number;
  /** Row by row. Empty for a numeric outcome. */
  probabilities: Float64Array;
  /** For a classifier: what ranks the rows for a level. */
  keysOf(level: number): Float64Array;
}

/** Gathers the ties of each batch. */
export interface RankingBuilder extends Ranking {
  add(ties: Ties): void;
}

/** The options that bear on the measures. Where the `weightKind` or the clusters are not known, the AUC has no confidence interval. */
export interface MeasureSettings extends Pick<MeasureOptions, "curves" | "confidence"> {
  weightKind: WeightKind | "unstated";
  /** Known clusters need all rows in one batch. */
  clusters?: RowClusters;
}

/** Sums over batches, from which the measures follow. */
export class ClassSums {
  private readonly table: number[][];
  /** The levels that are each set against the rest. Of two, both would give the same AUC. */
  private readonly ranked: number[];
  private firstRanking: Ranking | undefined;
  private readonly builders: RankingBuilder[] | undefined;
  private readonly areas: Areas[] = [];
  private readonly thresholds: ThresholdCounts | undefined;
  private clusteredVariance = NaN;
  private losses = 0;
  private squaredErrors = 0;

  /** Without `newRanking` there must be just one batch. */
  constructor(
    private readonly model: Pick<ModelParameters, "levels" | "event" | "family">,
    private readonly settings: MeasureSettings,
    newRanking?: () => RankingBuilder,
  ) {
    const { levels, event = 1 } = model;
    const { curves } = settings;
    this.table = levels.map(() => levels.map(() => 0));
    this.ranked = levels.length === 2 ? [event] : [...range(levels.length)];
    this.builders = newRanking && this.ranked.map(newRanking);
    this.firstRanking = this.builders?.[0];
    this.thresholds = curves ? new ThresholdCounts(curves === true ? undefined : curves) : undefined;
  }

  /** `weight` is that of the batch. */
  add(rows: Classified, weight: number): void {
    const { levels, event = 1 } = this.model;
    const { predictedAt, probabilities } = rows;
    const { clusters } = this.settings;
    for (const [actual, row] of confusion(rows, levels.length, predictedAt).entries()) {
      for (const [predicted, cell] of row.entries()) this.table[actual][predicted] += cell;
    }
    this.losses += weight * logLoss(rows, probabilities, levels.length);
    this.squaredErrors += weight * brierScore(rows, probabilities, levels.length);
    this.thresholds?.add(rows, probabilities, event);
    for (const [k, level] of this.ranked.entries()) {
      const keys = rows.keysOf(level);
      const order = sortedOrder(keys);
      const ties = tiesOf(rows, level, keys, order, this.settings.weightKind === "sampling");
      this.builders?.[k].add(ties);
      if (this.builders) continue;
      this.areas.push(areasOf([ties]));
      if (typeof clusters === "object" && this.ranked.length === 1)
        this.clusteredVariance = clusteredAucVariance(rows, { event, keys, order, ties }, this.areas[0], clusters);
      // Only the first ranking is needed again.
      this.firstRanking ??= [ties];
    }
  }

  /** `total` is the weight of all batches. */
  measures(total: number): Omit<Evaluation, "cases"> {
    const { table, model } = this;
    const areas = this.builders?.map(areasOf) ?? this.areas;
    const auc = meanOverEvents(areas.map((area) => area.auc));
    const averagePrecision = meanOverEvents(areas.map((area) => area.averagePrecision));
    const loss = this.losses / total;
    const supports = table.map(sum);
    const classes = classRows(model.levels, table);
    const { event } = model;
    return {
      errorRate: errorRate(table),
      baselineErrorRate: (sum(supports) - Math.max(...supports)) / sum(supports),
      ...(loss < Infinity && { logLoss: loss }),
      brier: this.squaredErrors / total,
      ...(auc >= 0 && { auc, ...(areas.length === 1 && this.aucInterval(areas[0])) }),
      ...(averagePrecision >= 0 && { averagePrecision }),
      ...(event !== undefined && {
        ...(supports[event] > 0 && { sensitivity: classes[event].recall }),
        ...(supports[1 - event] > 0 && { specificity: classes[1 - event].recall }),
        ...this.calibration(),
      }),
      levels: [...model.levels],
      confusion: table,
      classes,
      ...(this.thresholds && { thresholds: this.thresholds.measures() }),
      warnings: present([
        loss === Infinity && leftOut("The log loss", "a row's own class has a probability of 0"),
        Number.isNaN(auc) && leftOut("The AUC", "all rows have the same class"),
      ]),
    };
  }

  /** Where the predictions split the outcomes, DeLong's variance is 0, which is no measure of the uncertainty. */
  private aucInterval(areas: Areas): Pick<Evaluation, "aucLower" | "aucUpper"> | undefined {
    const { weightKind, clusters, confidence = 0.95 } = this.settings;
    if (!clusters && weightKind === "unstated") return undefined;
    const variance = clusters ? this.clusteredVariance : aucVariance(this.firstRanking as Ranking, areas);
    if (!(variance > 0) || areas.auc === 0 || areas.auc === 1) return undefined;
    const halfWidth = criticalValue(confidence) * Math.sqrt(variance);
    return { aucLower: Math.max(areas.auc - halfWidth, 0), aucUpper: Math.min(areas.auc + halfWidth, 1) };
  }

  private calibration(): Pick<Evaluation, "calibration"> | undefined {
    const calibration = calibrationOf(asLogits(this.firstRanking as Ranking, this.model.family.link));
    return calibration && { calibration };
  }
}

function classRows(levels: readonly Label[], table: number[][]): NonNullable<Evaluation["classes"]> {
  return levels.map((level, c) => {
    const hits = table[c][c];
    const support = sum(table[c]);
    const called = sum(table.map((row) => row[c]));
    return {
      level,
      support,
      ...(called > 0 && { precision: hits / called }),
      ...(support > 0 && { recall: hits / support }),
      ...(support + called > 0 && { f1: (2 * hits) / (support + called) }),
    };
  });
}
