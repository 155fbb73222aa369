// The ordinal model with nominal and scale terms: P(y <= j) = F((threshold j - x·b_j - offset) / exp(z·t)).
// A point has a row of coefficients for each threshold, a row for the scale, and the thresholds.

import type { Monitor } from "../core/monitor.js";
import { indicesWhere, range } from "../core/vectors.js";
import type { Family } from "../families/family.js";
import { inOrdinalForm } from "../families/ordinal.js";
import type { Role } from "../results/summary.js";
import type { Dataset, Totals } from "./dataset.js";
import type { HessianEvaluation, PointEvaluation } from "./evaluation.js";
import type { GlmObjective } from "./glm.js";
import { hessianCollector } from "./hessian.js";
import type { Layout } from "./layout.js";
import type { FittedValues, Likelihood } from "./likelihood.js";
import { runPass } from "./pass.js";
import { groupScoreProducts, untied } from "./row-model.js";
import { scaleHessianCollector } from "./scale-hessian.js";

/** For each parameter, the index of the one whose value it has, or -1 if it is 0. A column without a role is left out. */
export function tiesOf({ columns, coefficients, size }: Layout, roles: (Role | undefined)[]): Int32Array {
  return range(size).map((k) => {
    if (k >= coefficients) return k;
    const role = roles[k % columns];
    const isInScaleRow = k >= coefficients - columns;
    if (!role || (role === "scale") !== isInScaleRow) return -1;
    return role === "location" ? k % columns : k;
  });
}

/** The mean loss of that model, for rows in memory: that of a model without ties, whose derivatives are then added up. */
export class LocationScaleLikelihood implements Likelihood {
  readonly family: Family;
  readonly layout: Layout;
  readonly monitor: Monitor;
  readonly dataset: Dataset;
  readonly totals: Totals;
  readonly nullLoss: number;
  readonly heldParameters: number[];
  /** The ordinal model with the fewest linear predictors that can stand for this one. */
  private readonly summed: GlmObjective;
  /** For each of its parameters, the index of the one here whose value it has, or -1. */
  private readonly sources: Int32Array;
  private readonly hasNominal: boolean;

  constructor(
    private readonly untiedModel: GlmObjective,
    readonly ties: Int32Array,
  ) {
    this.family = untiedModel.family;
    this.layout = untiedModel.layout;
    this.monitor = untiedModel.monitor;
    this.dataset = untiedModel.dataset;
    this.totals = untiedModel.totals;
    this.nullLoss = untiedModel.nullLoss;
    this.heldParameters = [...indicesWhere(ties.length, (k) => ties[k] !== k)];
    const { columns, coefficients } = this.layout;
    const isUsed = (start: number, end: number): boolean =>
      ties.subarray(start, end).some((tie, k) => tie === start + k);
    const scaleRow = coefficients - columns;
    this.hasNominal = isUsed(columns, scaleRow);
    const form = isUsed(scaleRow, coefficients) ? "scaled" : this.hasNominal ? "general" : "parallel";
    this.summed = untiedModel.with({ family: inOrdinalForm(this.family, form) });
    this.sources = ties.filter((_, k) => k < this.summed.layout.coefficients || k >= coefficients);
  }

  nullPoint(): Float64Array {
    return this.untiedModel.nullPoint();
  }

  identified(point: Float64Array): Float64Array {
    return point;
  }

  provesSeparation(value: number): boolean {
    return this.untiedModel.provesSeparation(value);
  }

  async evaluate(point: Float64Array): Promise<PointEvaluation> {
    const { value, gradient } = await this.summed.evaluate(this.summedPoint(point), true);
    return { point, value: value >= 0 ? value : Infinity, gradient: this.tiedVector(gradient) };
  }

  async withHessian(point: Float64Array): Promise<HessianEvaluation> {
    const { summed } = this;
    const collector =
      summed.family.hasScale && !this.hasNominal ? scaleHessianCollector(summed) : hessianCollector(summed);
    const { value, gradient, collected } = await runPass(summed, this.summedPoint(point), true, collector);
    return {
      point,
      value: value >= 0 ? value : Infinity,
      gradient: this.tiedVector(gradient),
      hessian: this.tiedMatrix(collected),
    };
  }

  async *parts(): AsyncIterable<Likelihood> {
    yield this;
  }

  reweighted(weights: Float64Array): Likelihood {
    return new LocationScaleLikelihood(this.untiedModel.reweighted(weights), this.ties);
  }

  async expectedInformation(point: Float64Array): Promise<Float64Array> {
    return this.tiedMatrix(await this.summed.expectedInformation(this.summedPoint(point)));
  }

  scoreProducts(point: Float64Array, groups?: Int32Array): Promise<Float64Array> {
    return groupScoreProducts(this, point, groups);
  }

  margins(direction: Float64Array): Promise<Float64Array> {
    return this.untiedModel.margins(untied(direction, this.ties));
  }

  fittedValues(point: Float64Array): Promise<FittedValues> {
    return this.untiedModel.fittedValues(untied(point, this.ties));
  }

  private summedPoint(point: Float64Array): Float64Array {
    return untied(point, this.sources);
  }

  /** The gradient by the tied parameters, from that by the summed model's. */
  private tiedVector(gradient: Float64Array): Float64Array {
    const result = new Float64Array(this.layout.size);
    for (const [k, source] of this.sources.entries()) if (source >= 0) result[source] += gradient[k];
    return result;
  }

  private tiedMatrix(matrix: Float64Array): Float64Array {
    const { sources } = this;
    const { size } = this.layout;
    const result = new Float64Array(size * size);
    for (const [a, source] of sources.entries()) {
      for (let b = 0; source >= 0 && b < sources.length; b++)
        if (sources[b] >= 0) result[source * size + sources[b]] += matrix[a * sources.length + b];
    }
    return result;
  }
}
