// What every way of fitting starts from: checked data, a family, and the options that apply.

import type { Cell } from "../core/data.js";
import { FastlogitError, refuseOption } from "../core/error.js";
import type { Monitor } from "../core/monitor.js";
import type { TableInput } from "../core/table.js";
import { pick, sum, tabulate } from "../core/vectors.js";
import type { Warning } from "../core/warning.js";
import { labelOf } from "../design/columns.js";
import { type Encoding, type ModelFrame, refersToLast } from "../design/frame-options.js";
import { type Coded, codeValues } from "../design/levels.js";
import { modelFrame } from "../design/model-frame.js";
import { tiesOf } from "../estimators/location-scale.js";
import type { Family } from "../families/family.js";
import { multinomialFamily } from "../families/multinomial.js";
import { flexibleFamily, isFlexible, ordinalFamily } from "../families/ordinal.js";
import { binaryFamily, linearFamily } from "../families/single.js";
import { isCanonical } from "../inference/covariance.js";
import type { Matrix } from "../matrix/matrix.js";
import { nearestPowerOfTwo } from "../matrix/moments.js";
import { MOST_SLOPES } from "../model/saved-parameters.js";
import { Objective } from "../objectives/glm.js";
import type { Role, Summary } from "../results/summary.js";
import { type Arrays, checkLength, cleanRows, type scanPredictors } from "./arrays.js";
import { checkForKind, checkWithoutLikelihood } from "./option-rules.js";
import type { FitOptions } from "./options.js";
import { classWeightsOf, encodeOutcome, levelCode, type Outcome, type OutcomeSource, placeOf } from "./outcome.js";

export interface Problem extends Omit<Outcome, "outcomes"> {
  options: FitOptions;
  outcomeName: string;
  /** The loss on the user's columns, without a penalty. */
  objective: Objective;
  /** The user's weights are the objective's times this power of two, which keeps extreme ones in range. */
  weightScale: number;
  /** Whether each row counts as many times as its weight says, so that the likelihood is a real one. */
  hasLikelihood: boolean;
  weights: Summary["weights"];
  classWeights: number[] | undefined;
  /** The weight at each level, before any class weights. */
  counts: number[];
  groups: ArrayLike<unknown> | undefined;
  /** Each row's cluster. */
  clusters: Coded | undefined;
  /** The user's weights, without any class weights. */
  rowWeights: Float64Array | undefined;
  /** With nominal or scale terms: each column's role, and the ties between parameters that follow. */
  roles: Role[] | undefined;
  ties: Int32Array | undefined;
  cases: Summary["cases"];
  warnings: Warning[];
  /** Whether the rows came in batches, even if all of them are held. */
  isBatched?: boolean;
  /** Left out for unnamed predictors. */
  table: { frame: ModelFrame; encoding: Encoding } | undefined;
}

type Source = OutcomeSource &
  Pick<ModelFrame, "intercept" | "weights" | "offsets" | "groups" | "clusters" | "cases" | "warnings">;

function familyOf({ kind, levels }: Outcome, { link = "logit", scale, nominal }: FitOptions): Family {
  if (scale || nominal) return flexibleFamily(levels.length, link);
  if (kind === "linear") return linearFamily;
  if (kind === "binary") return binaryFamily(link);
  return kind === "ordinal" ? ordinalFamily(levels.length, link) : multinomialFamily(levels.length);
}

function baseOf({ levels }: Outcome, outcomeName: string, options: FitOptions): number {
  const { reference } = options;
  if (typeof reference === "object" && Object.hasOwn(reference, outcomeName))
    return placeOf(levels, reference[outcomeName], "reference");
  return refersToLast(options) ? levels.length - 1 : 0;
}

function problemOf(
  source: Source,
  matrix: Matrix,
  table: Problem["table"],
  options: FitOptions,
  monitor: Monitor,
): Problem {
  const { outcomeName, offsets, intercept } = source;
  const warnings = [...source.warnings];
  const outcome = encodeOutcome(source, options, warnings);
  const { kind, levels, event, outcomes } = outcome;
  checkForKind(options, kind, { hasOffset: !!offsets, intercept, outcomeName });
  const family = familyOf(outcome, options);
  if (family.predictors * matrix.columns >= MOST_SLOPES)
    throw new FastlogitError(
      "limit",
      `The model would have ${MOST_SLOPES} slopes or more. Use fewer columns or classes.`,
    );
  const settings = {
    family,
    intercept,
    monitor,
    base: kind === "multinomial" ? baseOf(outcome, outcomeName, options) : undefined,
  };
  const weighted = (weights: Float64Array | undefined): { objective: Objective; weightScale: number } => {
    const weightScale = weights ? nearestPowerOfTwo(sum(weights) / weights.length) : 1;
    const own = weightScale === 1 ? weights : weights?.map((weight) => weight / weightScale);
    return { objective: new Objective({ matrix, outcomes, weights: own, offsets }, settings), weightScale };
  };

  const plain = weighted(source.weights);
  const total = plain.objective.totals.weight * plain.weightScale;
  const isFrequency = source.weights?.every(Number.isInteger) ?? true;
  const levelOf = (code: number): number => levelCode(outcome, code);
  const shares = levels.map((_, place) => plain.objective.totals.shares[levelOf(place)] * total);
  const counts = isFrequency ? shares.map(Math.round) : shares;
  const classWeights = classWeightsOf(outcome, counts, options.classWeights);
  const { objective, weightScale } = classWeights
    ? weighted(tabulate(matrix.rows, (i) => (source.weights?.[i] ?? 1) * classWeights[levelOf(outcomes[i])]))
    : plain;
  const hasLikelihood = isFrequency && !classWeights;
  if (!hasLikelihood) checkWithoutLikelihood(options);
  if (options.firth && options.interval === "profile" && !isCanonical(family))
    refuseOption("With firth, only binary logit and multinomial models have profile limits; leave out interval.");
  const clusters = source.clusters && codeValues(source.clusters);
  if (clusters?.levels.length === 1) refuseOption("Option cluster puts all used rows in one cluster; it needs many.");
  const roles = isFlexible(family)
    ? table?.encoding.terms.flatMap(({ start, end, role }) => new Array<Role>(end - start).fill(role))
    : undefined;
  return {
    objective,
    weightScale,
    options,
    kind,
    levels,
    event,
    outcomeName,
    hasLikelihood,
    clusters,
    rowWeights: source.weights,
    roles,
    ties: roles && tiesOf(objective, roles),
    weights: source.weights && { kind: isFrequency ? "frequency" : "sampling", name: options.weights, total },
    classWeights,
    counts,
    groups: source.groups,
    cases: source.cases,
    warnings,
    table,
  };
}

/** For a formula and a table in memory. */
export function tableProblem(formula: string, table: TableInput, options: FitOptions, monitor: Monitor): Problem {
  const group = options.cv?.group as string | undefined;
  const frame = modelFrame(formula, table, { ...options, group, cluster: options.cluster as string | undefined });
  const encoding = frame.learn();
  return problemOf(frame, encoding.matrix, { frame, encoding }, options, monitor);
}

/** For arrays. With a `scan` of the predictors, their missing values are dealt with too. */
export function arrayProblem(
  data: Arrays,
  matrix: Matrix,
  options: FitOptions,
  monitor: Monitor,
  scan?: ReturnType<typeof scanPredictors>,
): Problem {
  const cluster = options.cluster as ArrayLike<Cell> | undefined;
  if (cluster) checkLength(cluster, "cluster", matrix.rows);
  const clusters = cluster && Array.from(cluster, labelOf);
  const gaps: [number, string][] = [];
  clusters?.forEach((label, row) => {
    if (label === null) gaps.push([row, "cluster"]);
  });
  const usable = cleanRows(data, matrix, options.missing, scan, gaps);
  const { kept } = usable;
  const groups = options.cv?.group as ArrayLike<unknown> | undefined;
  if (groups) checkLength(groups, "cv.group", matrix.rows);
  const source = {
    ...usable,
    outcomeName: "y",
    isFactorOutcome: false,
    intercept: options.intercept ?? true,
    groups: groups && kept ? pick(groups, kept) : groups,
    clusters: clusters && kept ? pick(clusters, kept) : clusters,
    warnings: [],
  };
  return problemOf(source, usable.matrix, undefined, options, monitor);
}
