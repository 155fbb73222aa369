// A likelihood whose independent units are groups of rows.

import { groupCount, type SortedGroups } from "../../core/groups.js";
import type { Monitor } from "../../core/monitor.js";
import { addScaled } from "../../core/vectors.js";
import type { Family } from "../../families/family.js";
import type { Dataset, Totals } from "../dataset.js";
import type { HessianEvaluation, PointEvaluation } from "../evaluation.js";
import type { GlmObjective } from "../glm.js";
import { meanProducts } from "../group-scores.js";
import type { Layout } from "../layout.js";
import { type FittedValues, hessianAt, type Likelihood } from "../likelihood.js";
import type { ScoreListener } from "./pass.js";

/** What a pass computes besides the value and the gradient. */
export interface Wanted {
  hessian?: boolean;
  onScore?: ScoreListener;
}

/** Minus the log-likelihood of the groups, over the number of cases. */
export abstract class GroupedLikelihood implements Likelihood {
  readonly family: Family;
  readonly monitor: Monitor;
  readonly dataset: Dataset;
  readonly totals: Totals;
  abstract readonly layout: Layout;
  abstract readonly nullLoss: number;
  abstract readonly heldParameters: readonly number[];

  /** `independent` is the model in which the rows are unrelated. They are sorted by group, and their weights are counts. */
  constructor(
    readonly independent: GlmObjective,
    readonly groups: SortedGroups,
  ) {
    this.family = independent.family;
    this.monitor = independent.monitor;
    this.dataset = independent.dataset;
    this.totals = independent.totals;
  }

  abstract nullPoint(): Float64Array;
  abstract provesSeparation(value: number): boolean;
  abstract margins(direction: Float64Array): Promise<Float64Array>;
  /** The Hessian is empty unless it is wanted. */
  protected abstract pass(point: Float64Array, wanted: Wanted): Promise<HessianEvaluation>;

  evaluate(point: Float64Array): Promise<PointEvaluation> {
    return this.pass(point, {});
  }

  withHessian(point: Float64Array): Promise<HessianEvaluation> {
    return this.pass(point, { hessian: true });
  }

  identified(point: Float64Array): Float64Array {
    return point;
  }

  async *parts(): AsyncIterable<Likelihood> {
    yield this;
  }

  /** The observed information stands in. For matched sets the two are one. */
  expectedInformation(point: Float64Array): Promise<Float64Array> {
    return hessianAt(this, point);
  }

  /** `clusters` go by the rows before sorting, and hold whole groups. Without them each group is one. */
  async scoreProducts(point: Float64Array, clusters?: Int32Array): Promise<Float64Array> {
    const { order, starts } = this.groups;
    const { size } = this.layout;
    const count = clusters ? groupCount(clusters) : starts.length - 1;
    const scores = new Float64Array(count * size);
    await this.pass(point, {
      onScore(group, score) {
        const cluster = clusters ? clusters[order[starts[group]]] : group;
        addScaled(scores.subarray(cluster * size, (cluster + 1) * size), 1, score);
      },
    });
    return meanProducts(scores, size, this.totals.weight, this.monitor);
  }

  /** Those of the sorted rows, without any part that their group adds. */
  fittedValues(point: Float64Array): Promise<FittedValues> {
    return this.independent.fittedValues(point.subarray(0, this.independent.layout.size));
  }

  reweighted(): never {
    throw new TypeError("A group's likelihood is no weighted sum over its rows.");
  }
}
